//! Signs for K that agree with all the triples of items at once. A climb cannot take an entry
//! through zero, so wrong signs make local maxima of the likelihood; these signs leave them.

use super::sets::Sets;
use crate::error::Result;
use crate::linalg::square::Square;
use crate::memory;
use crate::work::Work;

/// The table has items³ entries, and the search takes items⁴ steps.
pub(super) const MOST_ITEMS: usize = 64;
const MOST_SWEEPS: usize = 20;

/// The third central moment of each three items, which estimates 2 K(i, j) K(j, k) K(k, i), over
/// the variance of that estimate. It is 0 where two of the items are the same.
pub(super) struct Triples {
    items: usize,
    evidence: Vec<f64>,
}

impl Triples {
    pub fn new(sets: &Sets, work: &Work) -> Result<Self> {
        let (n, p) = (sets.seen.len(), &sets.frequency);
        let mut together: Vec<f64> = memory::zeroed(n * n * n)?;
        for (done, (set, share)) in sets.iter().enumerate() {
            work.tick("counting triples", done as u64, sets.len() as u64)?;
            for (first, &i) in set.iter().enumerate() {
                for (second, &j) in set.iter().enumerate().skip(first) {
                    set[second..].iter().for_each(|&k| together[(i * n + j) * n + k] += share);
                }
            }
        }
        let share = |i: usize, j: usize, k: usize| together[(i * n + j) * n + k];
        let evidence = (0..n * n * n).map(|place| {
            let mut three = [place / n / n, place / n % n, place % n];
            three.sort_unstable();
            let [i, j, k] = three;
            let pairs = p[i] * share(j, k, k) + p[j] * share(i, k, k) + p[k] * share(i, j, j);
            let moment = share(i, j, k) - pairs + 2.0 * p[i] * p[j] * p[k];
            let variance: f64 = three.iter().map(|&item| p[item] * (1.0 - p[item])).product();
            if i < j && j < k && variance > 0.0 { moment / variance } else { 0.0 }
        });
        Ok(Self { items: n, evidence: memory::collected(evidence)? })
    }

    fn of(&self, i: usize, j: usize) -> &[f64] {
        &self.evidence[(i * self.items + j) * self.items..][..self.items]
    }

    /// The matrix with the signs that the triples support best. Each item in turn proposes the
    /// signs that its own triples ask for, and then every entry follows the vote of all of its.
    pub fn sign(&self, matrix: &Square, work: &Work) -> Result<Square> {
        let mut best = (f64::NEG_INFINITY, matrix.try_clone()?);
        for proposer in 0..self.items {
            work.tick("recovering signs", proposer as u64, self.items as u64)?;
            let entry = |i: usize, j: usize| matrix[(i, j)].copysign(self.of(i, j)[proposer]);
            let mut signed = Square::from_fn(self.items, entry)?;
            let mut support = f64::NEG_INFINITY;
            for _ in 0..MOST_SWEEPS {
                let changed;
                (support, changed) = self.vote(&mut signed);
                if !changed {
                    break;
                }
            }
            if support > best.0 {
                best = (support, signed);
            }
        }
        Ok(best.1)
    }

    /// One sweep of votes. Gives the total support, and whether any sign changed.
    fn vote(&self, signed: &mut Square) -> (f64, bool) {
        let (mut total, mut changed) = (0.0, false);
        for (i, j) in (0..self.items).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let thirds = self.of(i, j).iter().zip(signed.row(i)).zip(signed.row(j));
            let support = signed[(i, j)] * thirds.map(|((t, a), b)| t * a * b).sum::<f64>();
            if support < 0.0 {
                (signed[(i, j)], signed[(j, i)], changed) =
                    (-signed[(i, j)], -signed[(j, i)], true);
            }
            total += support.abs();
        }
        (total, changed)
    }
}
