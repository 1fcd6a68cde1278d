//! Maximin, MaxPro and the centred discrepancy, as sums over pairs.

use super::anneal::between;
use super::pairs::PairEnergy;
use super::rows::{Line, Rows, sum_of};
use crate::design::score::{pair_factor, single_factor};
use crate::design::table::Table;
use crate::error::Result;
use crate::memory;

/// One instruction, where `f32::max` spends more on NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Points as soft balls. A pair's state is its overlap: how far its squared distance falls short
/// of a threshold. Its energy is the square of that, if positive. The threshold is steered so that
/// ever fewer pairs overlap, until only the closest count.
#[derive(Clone)]
pub(super) struct Maximin {
    /// Each column's weight, at most 1.
    weights: Vec<f64>,
    /// How many others each point should overlap, at first and at last.
    contacts: (f64, f64),
    threshold: f32,
    /// The rise that the last review asked for.
    pending: f32,
}

impl Maximin {
    pub fn new(weights: Vec<f64>, contacts: (f64, f64)) -> Self {
        Self { weights, contacts, threshold: 0.0, pending: 0.0 }
    }

    /// Raises the threshold, sets the blame, and gives the number, sum and largest of the overlaps.
    #[inline(always)]
    fn raise(&mut self, states: &mut Rows, by: f32, blame: &mut [f32]) -> [f32; 3] {
        self.threshold += by;
        let (mut count, mut sum, mut largest) =
            (Line::default(), Line::default(), Line([Self::NEUTRAL; _]));
        for (point, blame) in blame.iter_mut().enumerate() {
            let mut energy = Line::default();
            for line in states.lines_mut(point) {
                for (lane, state) in line.0.iter_mut().enumerate() {
                    *state += by;
                    let overlap = larger(*state, 0.0);
                    largest.0[lane] = larger(*state, largest.0[lane]);
                    count.0[lane] += if overlap > 0.0 { 1.0 } else { 0.0 };
                    sum.0[lane] += overlap;
                    energy.0[lane] += overlap * overlap;
                }
            }
            *blame = sum_of(energy);
        }
        [
            sum_of(count),
            sum_of(sum),
            std::hint::black_box(largest).0.into_iter().fold(Self::NEUTRAL, larger),
        ]
    }
}

impl PairEnergy for Maximin {
    const NEUTRAL: f32 = -1e30;

    #[inline(always)]
    fn coordinate(&self, column: usize, level: f64) -> f64 {
        level * self.weights[column]
    }

    #[inline(always)]
    fn empty(&self) -> f64 {
        self.threshold.into()
    }

    #[inline(always)]
    fn extend(&self, state: f64, own: f64, other: f64) -> f64 {
        state - (own - other) * (own - other)
    }

    #[inline(always)]
    fn finish(&self, state: f64) -> f32 {
        state as f32
    }

    #[inline(always)]
    fn moved(state: f32, x: f32, from: f32, to: f32) -> f32 {
        // (x - to)² - (x - from)² is linear in x.
        state + 2.0 * (to - from) * (x - 0.5 * (from + to))
    }

    #[inline(always)]
    fn gain(new: f32, old: f32) -> f32 {
        let (new, old) = (larger(new, 0.0), larger(old, 0.0));
        (new - old) * (new + old)
    }

    #[inline(always)]
    fn review(&mut self, states: &mut Rows, progress: f64, blame: &mut [f32]) -> Option<f64> {
        let wanted = (between(self.contacts, progress) * blame.len() as f64) as f32;
        let mut by = std::mem::take(&mut self.pending);
        let mut loss = 0.0;
        for _ in 0..20 {
            let [count, sum, largest] = self.raise(states, by, blame);
            loss = f64::from(largest) - f64::from(self.threshold);
            // The count grows about e-fold when the threshold rises by the mean overlap.
            by = match count > 0.0 {
                true => 0.5 * sum / count * (wanted / count).ln().clamp(-1.5, 2.0),
                false => 1.0 - largest + 0.01 * self.threshold,
            };
            // Whole thresholds keep the states of whole levels exact.
            by = by.round();
            if count > 0.0 && (by == 0.0 || (0.3..3.0).contains(&(count / wanted))) {
                break;
            }
        }
        self.pending = by;
        Some(loss)
    }
}

/// A pair's state is its term, 1/Π Δ², with each factor scaled to keep the terms near 1.
#[derive(Clone)]
pub(super) struct MaxPro {
    d: f64,
    scale: f64,
    unit: f64,
}

impl MaxPro {
    pub fn new(n: usize, d: usize) -> Self {
        Self { d: d as f64, scale: 5.5 / n as f64, unit: 1.0 }
    }
}

impl PairEnergy for MaxPro {
    /// In many dimensions most terms are too small for single precision and are kept at a floor.
    /// Left for long, they would wander up into the energy, or down to a 0 that hides their rise.
    const LIFETIME: usize = 24;
    const NEUTRAL: f32 = 0.0;

    #[inline(always)]
    fn coordinate(&self, _: usize, level: f64) -> f64 {
        level
    }

    #[inline(always)]
    fn empty(&self) -> f64 {
        1.0
    }

    #[inline(always)]
    fn extend(&self, state: f64, own: f64, other: f64) -> f64 {
        state * ((own - other) * self.scale)
    }

    #[inline(always)]
    fn finish(&self, state: f64) -> f32 {
        let root = (state as f32).abs().clamp(1e-8, 1e10);
        1.0 / (root * root)
    }

    #[inline(always)]
    fn moved(state: f32, x: f32, from: f32, to: f32) -> f32 {
        let ratio = (x - from) / (x - to);
        state * (ratio * ratio)
    }

    #[inline(always)]
    fn review(&mut self, states: &mut Rows, _: f64, blame: &mut [f32]) -> Option<f64> {
        let (size, mut loss) = (blame.len(), 0.0);
        for (point, blame) in blame.iter_mut().enumerate() {
            let share = states.share_of(point, size);
            (*blame, loss) = (share as f32, loss + share);
        }
        if !(1e-8..1e10).contains(&loss) {
            self.scale *= loss.clamp(1e-40, 1e40).powf(0.5 / self.d);
            return None;
        }
        self.unit = loss.recip();
        Some(loss.ln() + 2.0 * self.d * self.scale.ln())
    }

    #[inline(always)]
    fn unit(&self) -> f64 {
        self.unit
    }
}

/// A pair's state is its product of factors, and the energy is n²/2 times the squared discrepancy,
/// up to a constant. Each factor is divided by its mean, so that no product overflows.
#[derive(Clone)]
pub(super) struct Discrepancy {
    n: f64,
    /// For each point, its product with itself and that against the uniform law; zeros for nobody.
    singles: Vec<[f64; 2]>,
}

impl Discrepancy {
    const SHRINK: f64 = 12.0 / 13.0;

    pub fn new(n: usize) -> Self {
        Self { n: n as f64, singles: Vec::new() }
    }

    #[inline(always)]
    fn single_moved(&self, point: usize, from: f64, to: f64) -> [f64; 2] {
        let [own, single] = self.singles[point];
        [
            own * pair_factor(to, to) / pair_factor(from, from),
            single * single_factor(to) / single_factor(from),
        ]
    }

    #[inline(always)]
    fn single_energy(&self, [own, single]: [f64; 2]) -> f64 {
        0.5 * own - self.n * single
    }
}

impl PairEnergy for Discrepancy {
    const IS_LOCAL: bool = false;
    const NEUTRAL: f32 = 0.0;

    #[inline(always)]
    fn coordinate(&self, _: usize, level: f64) -> f64 {
        (level + 0.5) * self.n.recip() - 0.5
    }

    #[inline(always)]
    fn empty(&self) -> f64 {
        1.0
    }

    #[inline(always)]
    fn extend(&self, state: f64, own: f64, other: f64) -> f64 {
        state * (Self::SHRINK * pair_factor(own, other))
    }

    #[inline(always)]
    fn finish(&self, state: f64) -> f32 {
        state as f32
    }

    #[inline(always)]
    fn moved(state: f32, x: f32, from: f32, to: f32) -> f32 {
        let twice_the_factor = |own: f32| (2.0 + own.abs()) + x.abs() - (x - own).abs();
        state * (twice_the_factor(to) / twice_the_factor(from))
    }

    fn load_singles(&mut self, coordinates: &Table<f64>, size: usize) -> Result<()> {
        self.singles = memory::filled(size + 1, [1.0; 2])?;
        for column in 0..coordinates.columns {
            for ([own, single], &x) in self.singles.iter_mut().zip(coordinates.column(column)) {
                *own *= Self::SHRINK * pair_factor(x, x);
                *single *= Self::SHRINK * single_factor(x);
            }
        }
        self.singles[size] = [0.0; 2];
        Ok(())
    }

    #[inline(always)]
    fn single_change(&self, point: usize, from: f64, to: f64) -> f64 {
        self.single_energy(self.single_moved(point, from, to))
            - self.single_energy(self.singles[point])
    }

    #[inline(always)]
    fn move_single(&mut self, point: usize, from: f64, to: f64) {
        self.singles[point] = self.single_moved(point, from, to);
    }

    #[inline(always)]
    fn review(&mut self, states: &mut Rows, _: f64, blame: &mut [f32]) -> Option<f64> {
        blame.fill(1.0);
        let mut loss = 0.0;
        for point in 0..blame.len() {
            loss += states.share_of(point, blame.len()) + self.single_energy(self.singles[point]);
        }
        Some(loss)
    }
}
