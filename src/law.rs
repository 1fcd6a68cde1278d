//! A probability law on sets: a kernel, a size, and what the options add.

use std::sync::Arc;

use crate::error::{Index, Result, ensure};
use crate::kernel::Kernel;
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options};
use crate::work::{Control, Work};

/// How large the sets are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    /// Exactly this many items, the included ones among them.
    Fixed(usize),
    /// Any number. With `expected`, L is scaled so that this is the mean, included items too.
    Any { expected: Option<f64> },
}

/// Weights and conditions on the items, which samplers and the best set share.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// One non-negative real q an item. A set's probability is multiplied by Π q².
    pub quality: Option<Arc<Vec<f64>>>,
    /// Items that every set contains.
    pub include: Vec<usize>,
    /// Items that no set contains.
    pub exclude: Vec<usize>,
}

impl Conditions {
    pub(crate) const OPTIONS: &[OptionInfo] = &[
        OptionInfo::optional(
            "quality",
            OptionType::Reals,
            "all 1",
            "one non-negative real q an item; multiplies a set's probability by the product of q²",
        ),
        OptionInfo::optional(
            "include",
            OptionType::Items,
            "none",
            "items that every set contains; k counts them",
        ),
        OptionInfo::optional("exclude", OptionType::Items, "none", "items that no set contains"),
    ];

    pub(crate) fn from_options(options: &Options) -> Result<Self> {
        let items = |name| memory::copied(options.items(name)?.unwrap_or_default());
        Ok(Self {
            quality: options.reals("quality")?,
            include: items("include")?,
            exclude: items("exclude")?,
        })
    }
}

/// P(S) ∝ (det L_S · Π q²)^power over the sets of the right size that hold `include`.
#[derive(Clone)]
pub(crate) struct Law {
    pub kernel: Arc<dyn Kernel>,
    pub size: Size,
    /// Finite, not negative, and 0 for excluded items. `None` is all 1.
    pub quality: Option<Arc<Vec<f64>>>,
    /// Ascending, distinct, of positive quality, and no more than a fixed size.
    pub include: Vec<usize>,
    /// Positive, and 1 unless the size is fixed.
    pub power: f64,
}

impl Law {
    /// Checks everything that can be checked without the kernel's entries.
    pub fn new(
        kernel: Arc<dyn Kernel>,
        size: Size,
        conditions: &Conditions,
        power: f64,
    ) -> Result<Self> {
        ensure!(
            power > 0.0 && power.is_finite(),
            InvalidArgument,
            "option \"power\" must be above 0, not {power}"
        );
        ensure!(
            power == 1.0 || matches!(size, Size::Fixed(_)),
            InvalidArgument,
            "option \"power\" needs a fixed k"
        );
        if kernel.properties().designs {
            let Conditions { quality, include, exclude } = conditions;
            ensure!(
                quality.is_none() && include.is_empty() && exclude.is_empty(),
                InvalidArgument,
                "options \"quality\", \"include\" and \"exclude\" apply to items, not to designs"
            );
            return Ok(Self { kernel, size, quality: None, include: Vec::new(), power });
        }
        let include = kernel.checked_set("option \"include\"", &conditions.include)?;
        let quality = quality_with_exclusions(&*kernel, conditions, &include)?;
        let law = Self { kernel, size, quality, include, power };
        law.check_room()?;
        Ok(law)
    }

    /// Starts a call on this law. A kernel that is not thread-safe keeps it on one thread.
    pub fn start(&self, control: &Control) -> Work {
        let work = control.start();
        if self.kernel.properties().thread_safe { work } else { work.serial() }
    }

    /// Whether no item is weighted, included or excluded.
    pub fn is_plain(&self) -> bool {
        self.quality.is_none() && self.include.is_empty()
    }

    /// An item's quality: 0 if it is excluded.
    #[inline]
    pub fn quality_of(&self, item: usize) -> f64 {
        self.quality.as_ref().map_or(1.0, |quality| quality[item])
    }

    /// Whether an ascending set has the size and the items that the law asks for.
    pub fn admits(&self, set: &[usize]) -> bool {
        !matches!(self.size, Size::Fixed(k) if k != set.len())
            && self.include.iter().all(|item| set.binary_search(item).is_ok())
            && set.iter().all(|&item| self.quality_of(item) > 0.0)
    }

    fn check_room(&self) -> Result<()> {
        for &item in &self.include {
            ensure!(
                self.quality_of(item) > 0.0,
                Infeasible,
                "{} is included, but its quality is 0",
                self.kernel.describe(item)
            );
        }
        let (items, included) = (self.kernel.size(), self.include.len());
        match self.size {
            Size::Fixed(k) => {
                ensure!(k <= items, Infeasible, "k = {k}, but the kernel has only {items} items");
                ensure!(
                    included <= k,
                    Infeasible,
                    "{included} items are included, but k = {k} counts them too"
                );
                let allowed =
                    self.quality.as_ref().map_or(items, |q| q.iter().filter(|&&q| q > 0.0).count());
                ensure!(
                    k <= allowed,
                    Infeasible,
                    "k = {k}, but only {allowed} items are neither excluded nor of quality 0"
                );
            }
            Size::Any { expected: Some(mean) } => {
                ensure!(
                    mean > 0.0 && mean.is_finite(),
                    InvalidArgument,
                    "option \"expected_size\" must be above 0, not {mean}"
                );
                ensure!(
                    mean > included as f64,
                    Infeasible,
                    "option \"expected_size\" must be above the {included} included items, not {mean}"
                );
            }
            Size::Any { expected: None } => {}
        }
        Ok(())
    }
}

fn quality_with_exclusions(
    kernel: &dyn Kernel,
    conditions: &Conditions,
    include: &[usize],
) -> Result<Option<Arc<Vec<f64>>>> {
    let items = kernel.size();
    if let Some(quality) = &conditions.quality {
        ensure!(
            quality.len() == items,
            InvalidArgument,
            "option \"quality\" has {} values, but the kernel has {items} items",
            quality.len()
        );
        for (item, &q) in quality.iter().enumerate() {
            ensure!(
                q >= 0.0 && q.is_finite(),
                InvalidArgument,
                "option \"quality\" must be finite and not negative, but item {} has {q}",
                Index(item)
            );
        }
    }
    if conditions.exclude.is_empty() {
        return Ok(conditions.quality.clone());
    }
    kernel.check_items("option \"exclude\"", &conditions.exclude)?;
    let mut quality = match &conditions.quality {
        Some(quality) => memory::copied(quality)?,
        None => memory::filled(items, 1.0)?,
    };
    for &item in &conditions.exclude {
        ensure!(
            include.binary_search(&item).is_err(),
            InvalidArgument,
            "{} is in both \"include\" and \"exclude\"",
            kernel.describe(item)
        );
        quality[item] = 0.0;
    }
    Ok(Some(Arc::new(quality)))
}
