//! Exact draws from a whole matrix, deciding one item after another, and the choice between the
//! two ways to do that.

mod factored;
mod plain;
mod stages;

use std::f64::consts::TAU;

use factored::Factored;

use super::dense::{Loaded, Process, SizeMoments, still_wanted};
use crate::error::{Index, Result, ensure};
use crate::kernel::Form;
use crate::kernel::admissible::is_accretive;
use crate::law::{Law, Size};
use crate::linalg::square::Square;
use crate::random::Stream;
use crate::work::Work;

/// How far rounding may take a probability out of [0, 1], as a rule.
pub(crate) const SLACK: f64 = 1e-5;

/// A law that is ready to be drawn from.
pub(crate) enum Prepared {
    /// Each attempt factorises K.
    Plain(Process),
    /// I + L is factorised once, which suits draws of few items, or of all but a few.
    Factored(Factored),
}

impl Prepared {
    /// The factored form, if that is expected to be faster and rounding allows it.
    pub fn factored(
        loaded: &Loaded,
        law: &Law,
        costs: &Costs,
        work: &Work,
    ) -> Result<Option<Self>> {
        let factored = match costs.factored < costs.plain {
            true => Factored::new(loaded, still_wanted(law), costs.draws, work)?,
            false => None,
        };
        Ok(factored.map(Self::Factored))
    }

    /// The form that always works. At any size it shows how large draws are, and many small ones
    /// then pay for factorising after all.
    pub fn through(process: Process, law: &Law, draws: f64, work: &Work) -> Result<Self> {
        if let Some(wanted) = still_wanted(law) {
            process.check_reachable(wanted, work)?;
            return Ok(Self::Plain(process));
        }
        let (n, mean) = (process.items.len() as f64, process.matrix.diagonal().sum());
        let elimination = elimination_seconds(n, process.symmetric);
        let saving = elimination - stages::attempt_seconds(n, mean);
        if draws * saving < solution_seconds(n) + 2.0 * elimination {
            return Ok(Self::Plain(process));
        }
        let loaded = Loaded::from_process(process)?;
        Ok(match Factored::new(&loaded, None, draws, work)? {
            Some(factored) => Self::Factored(factored),
            None => Self::Plain(loaded.into_plain_process()),
        })
    }

    /// The space that draws need.
    pub fn room(&self) -> Result<Square> {
        match self {
            Self::Plain(process) => Square::zeros(process.items.len()),
            Self::Factored(factored) => factored.room(),
        }
    }

    /// Fills `out` with the items that a draw adds to the included ones, by as many attempts as a
    /// fixed size takes. A probability further than `slack` outside [0, 1] is an error.
    pub fn draw(
        &self,
        law: &Law,
        slack: f64,
        stream: &mut Stream,
        room: &mut Square,
        work: &Work,
        out: &mut Vec<usize>,
    ) -> Result<()> {
        loop {
            let hit = match self {
                Self::Plain(process) => {
                    process.attempt(still_wanted(law), slack, stream, room, work, out)?
                }
                Self::Factored(factored) => factored.attempt(slack, stream, room, work, out)?,
            };
            if hit {
                return Ok(());
            }
            work.tick("drawing", 0, 0)?;
        }
    }

    /// Whether a symmetric kernel is positive semidefinite, by a test that, unlike an unlikely
    /// draw, does not magnify rounding.
    pub fn is_semidefinite(&self, law: &Law, work: &Work) -> Result<bool> {
        match self {
            Self::Plain(process) => is_accretive(&process.matrix, Form::Marginal, work),
            Self::Factored(_) => {
                let pencil = Loaded::new(law, work)?.pencil;
                is_accretive(&pencil.matrix, pencil.form, work)
            }
        }
    }
}

fn check_chance(item: usize, chance: f64, slack: f64) -> Result<()> {
    ensure!(
        (-slack..=1.0 + slack).contains(&chance),
        InvalidKernel,
        "the kernel is not admissible: given the items decided before it, item {} would be drawn \
         with probability {chance}",
        Index(item)
    );
    Ok(())
}

/// The seconds that each form takes for the set-up and all the draws, once the matrix is read.
pub(crate) struct Costs {
    pub plain: f64,
    pub factored: f64,
    draws: f64,
}

impl Costs {
    /// For a matrix of `rows` rows. `moments` are those of a K that needs no conditions applied,
    /// and `typical` is about the size of a draw from L.
    pub fn new(
        law: &Law,
        rows: usize,
        draws: f64,
        moments: Option<SizeMoments>,
        typical: Option<f64>,
    ) -> Self {
        let (n, properties) = (rows as f64, law.kernel.properties());
        let (elimination, solution) =
            (elimination_seconds(n, properties.symmetric), solution_seconds(n));
        let marginal = properties.form == Form::Marginal;
        let (plain, factored) = match law.size {
            Size::Any { expected: Some(_) } => (8.0 * solution + draws * elimination, f64::MAX),
            Size::Any { expected: None } if marginal => {
                (f64::from(!law.is_plain()) * solution + draws * elimination, f64::MAX)
            }
            // If the size is not known yet, the draws may cost as much either way.
            Size::Any { expected: None } => {
                let draw = typical
                    .map_or(0.7 * elimination, |size| stages::attempt_seconds(n, size))
                    .min(elimination);
                (solution + draws * elimination, 3e-5 + 1.3 * elimination + draws * draw)
            }
            Size::Fixed(k) => {
                let (taken, left) = ((k - law.include.len()) as f64, n - k as f64);
                let rare = taken.min(left);
                let (scalings, variance) = match moments {
                    Some(SizeMoments { mean, variance }) if (mean - k as f64).abs() < 0.25 => {
                        (0.0, variance)
                    }
                    _ => (4.0, 0.7 * rare * (1.0 - rare / (taken + left).max(1.0))),
                };
                // Only without symmetry must the size be shown to occur, which takes one more draw.
                let attempts = (draws + f64::from(!properties.symmetric)) * attempts(variance);
                let conversion = match (marginal, left < taken) {
                    (false, false) => 0.0,
                    (false, true) if properties.symmetric => 0.4 * solution,
                    _ => solution,
                };
                let attempt = stages::attempt_seconds(n, rare);
                // The first guess at the scale leaves out repulsion, which grows with the size.
                let scales = (1.2 + rare / 10.0).min(if left < taken { 2.6 } else { 4.0 });
                // Near its rank, a symmetric L loses in the conversion what eigenvectors would keep.
                let is_barred = properties.symmetric && !marginal;
                let plain = scalings * solution + attempts * elimination;
                (
                    if is_barred { f64::MAX } else { plain },
                    conversion
                        + scales
                            * (2e-5 + 1e-6 * rare + elimination + 3e-9 * n * n + 8.0 * attempt)
                        + attempts * attempt,
                )
            }
        };
        Self { plain, factored, draws }
    }

    pub fn least(&self) -> f64 {
        self.plain.min(self.factored)
    }
}

/// How many attempts hit a size near the mean.
fn attempts(variance: f64) -> f64 {
    (1.0 + TAU * variance.max(0.0)).sqrt()
}

fn elimination_seconds(n: f64, symmetric: bool) -> f64 {
    n * (n * (n * 7e-12 + 1.5e-9) + 1e-7) * if symmetric { 0.6 } else { 1.0 }
}

/// A factorisation, and a solve for every row.
pub(crate) fn solution_seconds(n: f64) -> f64 {
    5.0 * elimination_seconds(n, false)
}
