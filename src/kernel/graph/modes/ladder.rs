//! Finding out how many modes a purpose needs, by asking for more until they will do.
//!
//! The modes of a rung depend on its count alone, so no result depends on what was asked before.

use std::sync::{Arc, Mutex, PoisonError};

use crate::error::Result;
use crate::graph::Laplacian;
use crate::graph::modes::{Modes, Ties};
use crate::work::Work;

/// How many rungs are remembered.
const KEPT: usize = 3;
/// A graph of up to this many vertices has one rung: all of its modes.
pub(super) const SMALL: usize = 256;

/// What a purpose makes of some modes.
pub(crate) enum Verdict<T> {
    /// They will do, with this result.
    Enough(T),
    /// It needs every mode below about this eigenvalue.
    Needs(f64),
}

#[derive(Default)]
pub(super) struct Ladder {
    recent: Mutex<Vec<Arc<Modes>>>,
}

impl Ladder {
    /// The `count` lowest modes.
    fn rung(&self, laplacian: &Laplacian, count: usize, work: &Work) -> Result<Arc<Modes>> {
        let lock = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(modes) = lock().iter().find(|modes| modes.count() == count) {
            return Ok(modes.clone());
        }
        let modes = Arc::new(Modes::lowest(laplacian, count, Ties::Cut, work)?);
        let mut recent = lock();
        recent.insert(0, modes.clone());
        recent.truncate(KEPT);
        Ok(modes)
    }

    /// Shows `judge` at least `least` modes, and then more, but never more than `most`. `None` if
    /// those would not do.
    pub fn climb<T>(
        &self,
        laplacian: &Laplacian,
        [least, most]: [usize; 2],
        work: &Work,
        mut judge: impl FnMut(&Arc<Modes>) -> Result<Verdict<T>>,
    ) -> Result<Option<T>> {
        let (size, nulls) = (laplacian.size(), laplacian.network.components().len());
        let most = most.min(Modes::limit(laplacian));
        if most < least.max(nulls) {
            return Ok(None);
        }
        let mut count = first_rung(laplacian, [least, most], work)?;
        loop {
            let modes = self.rung(laplacian, count, work)?;
            let moving = match judge(&modes)? {
                Verdict::Enough(result) => return Ok(Some(result)),
                Verdict::Needs(value) => count_below(&modes, nulls, value),
            };
            if count == most || (most < size && moving > (most - nulls) as f64) {
                return Ok(None);
            }
            count = rung_for(laplacian, 1.05 * moving, most, work)?.max(count + 1);
        }
    }
}

/// How many modes a climb starts with: a quarter more than the `least`.
pub(super) fn first_rung(
    laplacian: &Laplacian,
    [least, most]: [usize; 2],
    work: &Work,
) -> Result<usize> {
    let moving = least.saturating_sub(laplacian.network.components().len());
    rung_for(laplacian, 1.25 * moving as f64 + 4.0, most, work)
}

/// The count of the rung with so many positive eigenvalues. Rungs are a quarter of an octave apart,
/// so that similar purposes share one. The last has every mode, and stands in for any nearly as dear.
fn rung_for(laplacian: &Laplacian, moving: f64, most: usize, work: &Work) -> Result<usize> {
    let (size, nulls) = (laplacian.size(), laplacian.network.components().len());
    let moving = ((4.0 * moving.max(16.0).log2()).ceil() / 4.0).exp2() as usize;
    let count = moving.saturating_add(nulls).min(most);
    let seconds = |count| Modes::seconds(laplacian, count, work);
    let is_last = most == size
        && (size <= SMALL || moving > (size - nulls) / 5 || seconds(count)? > 0.7 * seconds(size)?);
    Ok(if is_last { size } else { count })
}

/// A guess at how many positive eigenvalues lie below `value`, which is above those of `modes`.
/// Their number grows about as a power (Weyl's law). A guess too low costs little, so it is wary.
fn count_below(modes: &Modes, nulls: usize, value: f64) -> f64 {
    if modes.next == 0.0 {
        return f64::INFINITY;
    }
    let known = (modes.count() - nulls) as f64;
    let at = |place: usize| modes.values.get(nulls + place).copied().unwrap_or(0.0);
    let middle = at((modes.count() - nulls) / 2);
    // On a well-knit graph they start far above 0. Copies of one value tell nothing of the start.
    let start = if modes.next > middle * (1.0 + 1e-6) { 0.99 * at(0) } else { 0.0 };
    let power = ((modes.next - start) / (middle - start)).log2().recip().clamp(0.5, 1.25);
    let growth = ((value - start) / (modes.next - start)).powf(power);
    known * growth.max(1.2)
}
