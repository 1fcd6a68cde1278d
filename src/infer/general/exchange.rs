//! Raising a set's weight by swapping one item at a time.

use faer::{Accum, MatMut, MatRef};

use super::Weighted;
use crate::error::Result;
use crate::linalg::square::multiply;
use crate::linalg::{self, Correlations, Pivoted, vectorized};
use crate::memory;
use crate::work::Work;

/// A swap must multiply the weight by this much, which rounding cannot.
const LEAST_GAIN: f64 = 1.0 + 1e-7;

/// A set, and the rivals of its items, regressed on it.
struct Exchange<'a> {
    weighted: &'a Weighted,
    set: Vec<usize>,
    rivals: Vec<usize>,
    /// For each item of the set: its coefficient in each rival, then its row of the set's inverse.
    rows: Vec<f64>,
    residuals: Vec<f64>,
}

/// Swaps the free pivots for the items at the places `rivals`, while that pays.
pub(super) fn improve(
    weighted: &Weighted,
    pivoted: &Pivoted,
    rivals: &[usize],
    work: &Work,
) -> Result<Vec<usize>> {
    let (set, mut exchange) =
        (pivoted.pivot_items()?, Exchange::new(weighted, pivoted, rivals, work)?);
    let (mut swaps, mut idle) = (0, 0);
    let free = weighted.law.include.len()..set.len();
    for slot in free.clone().cycle() {
        if idle == free.len() || swaps == 16 * free.len() {
            break;
        }
        work.tick("swapping items", swaps as u64, 0)?;
        idle += 1;
        if let Some(rival) = exchange.best_rival(slot) {
            exchange.swap(slot, rival)?;
            (swaps, idle) = (swaps + 1, 0);
        }
    }
    // On a nearly singular set the updates drift, so the gain is measured afresh.
    let drifts = (0..set.len())
        .any(|slot| !(0.0..1e6).contains(&exchange.row(slot)[exchange.rivals.len() + slot]));
    let better =
        !drifts || weighted.log_weight(&exchange.set, work)? > weighted.log_weight(&set, work)?;
    Ok(if better { exchange.set } else { set })
}

impl<'a> Exchange<'a> {
    fn new(
        weighted: &'a Weighted,
        pivoted: &Pivoted,
        rivals: &[usize],
        work: &Work,
    ) -> Result<Self> {
        linalg::reserve()?;
        let (k, count) = (pivoted.rank(), rivals.len());
        let (factor, coordinates) = (pivoted.rows_at(&pivoted.pivots)?, pivoted.rows_at(rivals)?);
        let mut inverse = memory::zeroed(memory::area(k, k)?)?;
        let mut inverse = linalg::as_square(&mut inverse);
        linalg::invert_lower(
            inverse.as_mut(),
            MatRef::from_column_major_slice(&factor, k, k),
            work,
        )?;
        let mut rows = memory::zeroed(memory::area(k, count + k)?)?;
        let (coefficients, whole) =
            MatMut::from_column_major_slice_mut(&mut rows, count + k, k).split_at_row_mut(count);
        let coordinates = MatRef::from_column_major_slice(&coordinates, count, k);
        multiply(coefficients, Accum::Replace, coordinates, inverse.as_ref(), 1.0, work)?;
        multiply(whole, Accum::Replace, inverse.as_ref().transpose(), inverse.as_ref(), 1.0, work)?;
        Ok(Self {
            weighted,
            set: pivoted.pivot_items()?,
            rivals: memory::collected(rivals.iter().map(|&place| pivoted.items[place]))?,
            rows,
            residuals: memory::collected(rivals.iter().map(|&place| pivoted.residuals[place]))?,
        })
    }

    fn row(&self, slot: usize) -> &[f64] {
        let width = self.rivals.len() + self.set.len();
        &self.rows[slot * width..][..width]
    }

    /// The rival that gains the most in a slot, if any gains.
    fn best_rival(&self, slot: usize) -> Option<usize> {
        let (row, own) = (self.row(slot), self.weighted.amplitude(self.set[slot]));
        let inverse = row[self.rivals.len() + slot];
        let (mut best, mut most) = (None, LEAST_GAIN);
        for (rival, (residual, x)) in self.residuals.iter().zip(row).enumerate() {
            let ratio = residual * inverse + x * x;
            let gain = ratio * (self.weighted.amplitude(self.rivals[rival]) / own).powi(2);
            if gain > most && ratio > inverse * linalg::rounding_floor(4 * self.set.len()) {
                (best, most) = (Some(rival), gain);
            }
        }
        best
    }

    /// Two updates of rank one: without the slot's item, then with the rival, whose place it takes.
    fn swap(&mut self, slot: usize, rival: usize) -> Result<()> {
        let (k, count) = (self.set.len(), self.rivals.len());
        let mut leaving = memory::copied(self.row(slot))?;
        let (inverse, coefficient) = (leaving[count + slot], leaving[rival]);
        // How much of the leaving item's row each row holds, and the rival's coefficients without it.
        let shares = memory::collected(leaving[count..].iter().map(|entry| entry / inverse))?;
        let regressed =
            memory::collected((0..k).map(|at| self.row(at)[rival] - shares[at] * coefficient))?;
        let residual = self.residuals[rival] + coefficient * coefficient / inverse;

        std::mem::swap(&mut self.set[slot], &mut self.rivals[rival]);
        self.residuals[rival] = 0.0;
        for (at, row) in self.rows.chunks_exact_mut(count + k).enumerate() {
            row[rival] = f64::from(at == slot);
        }
        leaving[rival] = 1.0;

        // What the rest of the set leaves of the entries between the newcomer and each rival.
        let mut joining = memory::zeroed(count + k)?;
        self.weighted.unit.fill(&self.set[slot..=slot], &self.rivals, &mut joining[..count])?;
        let mut entries = memory::zeroed(k)?;
        self.weighted.unit.fill(&self.set[slot..=slot], &self.set, &mut entries)?;
        entries[slot] = 0.0;
        entries[slot] = -linalg::dot(&entries, &shares);
        let (rows, residuals) = (&mut self.rows[..], &mut self.residuals[..]);
        vectorized(
            #[inline(always)]
            |arithmetic| {
                for (row, &entry) in rows.chunks_exact(count + k).zip(&entries) {
                    for (out, &x) in joining[..count].iter_mut().zip(row) {
                        *out = arithmetic.mul_add(-entry, x, *out);
                    }
                }
                for ((left, old), new) in residuals.iter_mut().zip(&leaving).zip(&joining) {
                    *left += old * old / inverse - new * new / residual;
                }
                joining[count..].iter_mut().zip(&regressed).for_each(|(out, x)| *out = -x);
                joining[count + slot] = 1.0;
                joining.iter_mut().for_each(|out| *out /= residual);
                for (at, row) in rows.chunks_exact_mut(count + k).enumerate() {
                    let (share, own) = (shares[at], regressed[at]);
                    for ((out, &old), &new) in row.iter_mut().zip(&leaving).zip(&joining) {
                        *out = arithmetic.mul_add(-own, new, arithmetic.mul_add(-share, old, *out));
                    }
                }
            },
        );
        self.rows[slot * (count + k)..][..count + k].copy_from_slice(&joining);
        Ok(())
    }
}
