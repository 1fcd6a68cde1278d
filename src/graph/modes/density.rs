//! How a Laplacian's modes are spread, from one block of noise and at far less than the cost of
//! finding them. At a given time, a mode's *depth* is minus the logarithm of its weight.

use std::f64::consts::PI;

use super::block::{Block, randomise};
use super::flow::Flow;
use crate::error::Result;
use crate::graph::Laplacian;
use crate::linalg::logistic;
use crate::random::stream;
use crate::work::Work;

/// Modes are counted down to this depth, in steps of this much.
const DEEPEST: usize = 120;
const STEP: usize = 2;
/// The moments are damped by a Gaussian, which has fallen by so many deviations at the last.
const DEVIATIONS: f64 = 5.5;

/// The number of modes within each depth. A count is off by about half its root, and a depth is
/// blurred by about a third of its own.
pub(crate) struct Density {
    counts: [f64; DEEPEST / STEP + 1],
}

impl Density {
    /// The `exponent` is the time times the Laplacian's `bound`.
    pub fn new(laplacian: &Laplacian, bound: f64, exponent: f64, work: &Work) -> Result<Self> {
        let (flow, size) = (Flow::new(laplacian, bound, exponent / 2.0, work)?, laplacian.size());
        let mut noise = Block::zeroed(size)?;
        randomise(&mut noise, 0, &mut stream(0, 0));
        let mut terms = flow.moments(noise, work)?;
        // They become the Fourier series of the count, by angle.
        let (unit, width) = (size as f64 / terms[0], terms.len() as f64 / DEVIATIONS);
        for (degree, term) in terms.iter_mut().enumerate().skip(1) {
            *term *= 2.0 * unit / degree as f64 * (-0.5 * (degree as f64 / width).powi(2)).exp();
        }
        let mut count = laplacian.network.components().len() as f64;
        let counts = std::array::from_fn(|place| {
            let angle = flow.angle((place * STEP) as f64 / exponent);
            count = count.max((size as f64 * angle + sine_series(&terms, angle)) / PI);
            count.min(size as f64)
        });
        Ok(Self { counts })
    }

    /// How many modes lie within a depth. Far down, there may be many more.
    pub fn count(&self, depth: f64) -> f64 {
        let place = (depth / STEP as f64).clamp(0.0, (DEEPEST / STEP) as f64);
        let [low, high] = [place.floor(), place.ceil()].map(|place| self.counts[place as usize]);
        low + (high - low) * place.fract()
    }

    /// The mean size of a draw from the kernel times exp(`log_scale`).
    pub fn mean_size(&self, log_scale: f64) -> f64 {
        let share = |(place, pair): (usize, &[f64])| {
            (pair[1] - pair[0]) * logistic(log_scale - (place as f64 + 0.5) * STEP as f64)
        };
        let moving: f64 = self.counts.windows(2).enumerate().map(share).sum();
        moving + self.counts[0] * logistic(log_scale)
    }

    /// The logarithm of the scale at which draws have about this size. It is the depth of the
    /// weakest modes that they use, and may be far more if it is large.
    pub fn log_scale(&self, size: f64) -> f64 {
        let (mut low, mut high) = (-30.0, DEEPEST as f64);
        while high - low > 0.25 {
            let middle = (low + high) / 2.0;
            *if self.mean_size(middle) < size { &mut low } else { &mut high } = middle;
        }
        high
    }
}

/// The sum of each term times the sine of its place times the angle, by Clenshaw's recurrence.
fn sine_series(terms: &[f64], angle: f64) -> f64 {
    let twice = 2.0 * angle.cos();
    let step = |(newer, older): (f64, f64), term: &f64| (term + twice * newer - older, newer);
    terms[1..].iter().rev().fold((0.0, 0.0), step).0 * angle.sin()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Graph;
    use crate::work::Control;

    /// The shorter time goes by a series in the Laplacian, and the longer by a factor.
    #[test]
    fn it_is_near_that_of_a_cycles_known_modes() {
        let (size, work) = (20_000, Control::default().start());
        let graph = Graph::joining(size, (0..size).map(|node| (node, (node + 1) % size, 1.0)));
        let laplacian = Laplacian::new(graph, &Default::default()).unwrap();
        for time in [30.0, 3000.0] {
            let density = Density::new(&laplacian, 2.0, 2.0 * time, &work).unwrap();
            let depth = |mode: usize| time * (1.0 - (2.0 * PI * mode as f64 / size as f64).cos());
            for level in [4.0, 17.0, 45.0] {
                let count = (0..size).filter(|&mode| depth(mode) < level).count() as f64;
                assert!((density.count(level) / count - 1.0).abs() < 0.07, "{time} {level}");
                let mean = (0..size).map(|mode| logistic(level - depth(mode))).sum();
                assert!((density.log_scale(mean) / level - 1.0).abs() < 0.15, "{time} {level}");
            }
        }
    }
}
