//! Answers for any symmetric kernel, and the linear algebra that its methods share.

mod best;
mod decompose;
mod exchange;
mod factor;
mod outlook;
mod probabilities;
mod screen;
mod spectrum;
mod survey;
mod weighted;

pub(crate) use factor::{Factor, Remainder};
pub(crate) use outlook::Allowance;
pub(crate) use screen::Screen;
pub(crate) use spectrum::Spectrum;
pub(crate) use survey::Survey;
pub(crate) use weighted::Weighted;

use super::Solver;
use crate::kernel::Form;
use crate::law::Law;

pub(crate) const SOLVERS: &[Solver] =
    &[Solver { applies, probabilities: probabilities::of, best: best::best }];

/// Whether the law's kernel is a symmetric L over items.
pub(crate) fn applies(law: &Law) -> bool {
    let properties = law.kernel.properties();
    properties.symmetric && properties.form == Form::Likelihood && !properties.designs
}
