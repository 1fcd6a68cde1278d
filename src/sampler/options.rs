//! The options of a sampler.

use crate::error::Result;
use crate::law::Conditions;
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options, THREADS, join};
use crate::work::Control;

/// The options of a [`Sampler`](super::Sampler).
#[derive(Clone, Debug)]
pub struct SamplerOptions {
    /// A method by name; `None` takes the fastest that meets the tolerance.
    pub method: Option<String>,
    /// The total variation allowed; 0 asks for an exact method. `None` asks for 1e-6, but runs a
    /// law that no method can prove instead of refusing it.
    pub tolerance: Option<f64>,
    /// How many draws to expect in all, to weigh set-up against the cost of a draw.
    pub draws: usize,
    /// Weights and conditions on the items.
    pub conditions: Conditions,
    /// Each set's probability is raised to this power. Fixed k only.
    pub power: f64,
    /// Scales L so that draws have this mean size. Any size only.
    pub expected_size: Option<f64>,
    /// A chain's length.
    pub steps: Option<u64>,
    /// A chain's first state.
    pub start: Option<Vec<usize>>,
    /// Whether a design's points are random within their cells (the default) or centred.
    pub jitter: Option<bool>,
    /// Threads and progress.
    pub control: Control,
}

impl Default for SamplerOptions {
    fn default() -> Self {
        Self {
            method: None,
            tolerance: None,
            draws: 1,
            conditions: Conditions::default(),
            power: 1.0,
            expected_size: None,
            steps: None,
            start: None,
            jitter: None,
            control: Control::default(),
        }
    }
}

impl SamplerOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] = {
        use OptionType::{Int, Items, Real, Text};
        join!(
            &[
                OptionInfo::optional(
                    "method",
                    Text,
                    "auto",
                    "a method by name; auto takes the fastest that meets the tolerance"
                ),
                OptionInfo::optional(
                    "tolerance",
                    Real,
                    "1e-6",
                    "the total variation allowed from the true law; 0 asks for an exact method"
                ),
                OptionInfo::optional(
                    "draws",
                    Int,
                    "1",
                    "how many draws to expect in all, to weigh set-up against the cost of a draw"
                ),
            ],
            Conditions::OPTIONS,
            &[
                OptionInfo::optional(
                    "power",
                    Real,
                    "1",
                    "raises each set's probability to this power: towards 0 uniform, above 1 more diverse; fixed k only"
                ),
                OptionInfo::optional(
                    "expected_size",
                    Real,
                    "none",
                    "scales L so that draws have this mean size; any size only"
                ),
                OptionInfo::optional("steps", Int, "from the tolerance", "a chain's length"),
                OptionInfo::optional("start", Items, "the method's own", "a chain's first state"),
                OptionInfo::optional(
                    "jitter",
                    Int,
                    "1",
                    "designs only: 1 puts a random point in each cell, 0 its centre"
                ),
                THREADS,
            ]
        )
    };

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("a sampler", Self::OPTIONS)?;
        Ok(Self {
            method: options.text("method")?.filter(|&name| name != "auto").map(str::to_owned),
            tolerance: options.real("tolerance")?,
            draws: options.count("draws")?.unwrap_or(1),
            conditions: Conditions::from_options(options)?,
            power: options.real("power")?.unwrap_or(1.0),
            expected_size: options.real("expected_size")?,
            steps: options.count("steps")?.map(|steps| steps as u64),
            start: options.items("start")?.map(memory::copied).transpose()?,
            jitter: options.flag("jitter")?,
            control: options.control()?,
        })
    }
}
