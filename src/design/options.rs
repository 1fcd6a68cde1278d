//! The options of the best design and of scoring.

use crate::error::Result;
use crate::options::{Matrix, OptionInfo, OptionType, Options, THREADS};
use crate::work::Control;

/// A measure of how well points fill the unit cube.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Criterion {
    /// The smallest distance between two points. Higher is better.
    #[default]
    Maximin,
    /// The mean over pairs of 1/Π Δ², to the power 1/d. Lower is better.
    MaxPro,
    /// The square of the centred L2 discrepancy. Lower is better.
    Discrepancy,
    /// The log determinant of the kernel's matrix. Higher is better.
    Entropy,
}

impl Criterion {
    const OPTION: OptionInfo = OptionInfo::optional(
        "criterion",
        OptionType::Text,
        "maximin",
        "maximin, maxpro, discrepancy, or entropy (the kernel's own determinant)",
    );

    fn from_options(options: &Options) -> Result<Self> {
        let names = [
            ("maximin", Self::Maximin),
            ("maxpro", Self::MaxPro),
            ("discrepancy", Self::Discrepancy),
            ("entropy", Self::Entropy),
        ];
        Ok(options.choice("criterion", &names)?.unwrap_or_default())
    }
}

/// The options of [`best`](super::best).
#[derive(Clone, Debug)]
pub struct BestDesignOptions {
    /// What to optimise.
    pub criterion: Criterion,
    /// The work grows in proportion to this.
    pub effort: f64,
    /// Points already run, in the units of the bounds and the kernel's layout. They count towards
    /// k, and come back first and unchanged.
    pub existing: Option<Matrix>,
    /// Threads and progress.
    pub control: Control,
}

impl Default for BestDesignOptions {
    fn default() -> Self {
        let (criterion, control) = Default::default();
        Self { criterion, effort: 1.0, existing: None, control }
    }
}

impl BestDesignOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] = &[
        Criterion::OPTION,
        OptionInfo::optional(
            "effort",
            OptionType::Real,
            "1",
            "the work grows in proportion to this",
        ),
        OptionInfo::optional(
            "existing",
            OptionType::Matrix,
            "none",
            "points already run, in the units of the bounds; they count towards k, and come back \
             first and unchanged",
        ),
        THREADS,
    ];

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("the best design", Self::OPTIONS)?;
        Ok(Self {
            criterion: Criterion::from_options(options)?,
            effort: options.real("effort")?.unwrap_or(1.0),
            existing: options.matrix("existing")?.cloned(),
            control: options.control()?,
        })
    }
}

/// The options of [`score`](super::score).
#[derive(Clone, Debug, Default)]
pub struct ScoreOptions {
    /// What to measure.
    pub criterion: Criterion,
    /// Threads and progress.
    pub control: Control,
}

impl ScoreOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] = &[Criterion::OPTION, THREADS];

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("a design's score", Self::OPTIONS)?;
        Ok(Self { criterion: Criterion::from_options(options)?, control: options.control()? })
    }
}
