//! `sketch`: a diffusion at any time, from a few more random features than k.
//!
//! Let the rows of Y be m = k + e Gaussian features whose covariance is L. Then det(Y Yᵀ) on a set
//! has a mean in proportion to the set's minor. So weigh pairs of a table and a set by it, and
//! draw each given the other. The set given Y is an exact draw from features. Y given the set is a
//! fresh table of m + 2 columns, less two directions that are orthogonal to the set's rows.
//!
//! The squared correlation between any functions of the two is at most ρ = 2/(e - 1):
//! - Going from a + k columns to one fewer, by dropping a direction u, multiplies a set's weight by
//!   1 - uᵀPu, where P projects on its rows.
//! - As ln eₖ is concave, the variance of tr AP over the sets is at most ‖A‖², for any A.
//! - Averaging over u, that step explains at most 2/(a(a - 2)) of any function's variance, and the
//!   sum over a > e is below ρ.
//!
//! The first table is not weighted, which is a χ² divergence of at most m(m - 1)/(e(e - 1)) - 1.
//! Each half of a round multiplies that by ρ, and the total variation is at most half its root.

use std::sync::Arc;

use super::chosen::Chosen;
use super::singular::{Tall, orthonormalise};
use crate::error::{Error, Result, failure};
use crate::graph::modes::WIDTH;
use crate::kernel::graph::modes::Root;
use crate::law::Law;
use crate::linalg::dot;
use crate::memory::{self, Grow};
use crate::random::{Stream, stream};
use crate::sampler::general::projection::Projection;
use crate::sampler::method::Method;
use crate::work::Work;

/// Beside the noise that the features are made from: a singular value that keeps six digits, one
/// that no draw should meet if a pilot has kept those, and one that is rounding.
const PRECISE: f64 = 1e-9;
const USABLE: f64 = 1e-12;
const ROUNDING: f64 = 1e-14;

/// The size of a sketch, and how often it is drawn.
#[derive(Clone, Copy)]
pub(super) struct Length {
    /// k + e + 2.
    pub width: usize,
    pub rounds: u32,
    pub error_bound: f64,
}

impl Length {
    /// The fewest columns in all that meet a positive tolerance, with `free` of k items to draw.
    pub fn new(k: usize, free: usize, tolerance: f64) -> Self {
        if free == 0 {
            return Self { width: 0, rounds: 0, error_bound: 0.0 };
        }
        let with = |blocks: usize| {
            let width = (k + 6).next_multiple_of(WIDTH) + blocks * WIDTH;
            let (e, m) = ((width - k - 2) as f64, (width - k - 2 + free) as f64);
            let (rate, divergence) = (2.0 / (e - 1.0), m * (m - 1.0) / (e * (e - 1.0)) - 1.0);
            let start = (divergence / rate).sqrt() / 2.0;
            let rounds = ((tolerance / start).ln() / rate.ln() + 1e-9).ceil().max(1.0);
            Self { width, rounds: rounds as u32, error_bound: start * rate.powf(rounds) }
        };
        // A round has a cost of its own, and its products grow as the square of the width.
        let cost =
            |length: &Self| length.rounds as usize * (length.width + 8) * (length.width + 2000);
        (0..k / WIDTH + 16).map(with).min_by_key(cost).unwrap_or(with(0))
    }
}

struct Shared {
    include: Vec<usize>,
    free: usize,
    root: Root,
    length: Length,
    /// By item: its quality over the largest, or 0 if it is included.
    amplitudes: Vec<f64>,
}

pub(super) struct Sketch(Arc<Shared>);

impl Sketch {
    pub fn new(law: &Law, free: usize, root: Root, length: Length) -> Result<Self> {
        let (amplitudes, include) = (law.amplitudes()?.0, memory::copied(&law.include)?);
        Ok(Self(Arc::new(Shared { include, free, root, length, amplitudes })))
    }

    /// Whether the features keep enough digits, as one round on a stream of its own shows.
    pub fn is_precise(&self, work: &Work) -> Result<bool> {
        let (mut table, include) = (self.0.table()?, &self.0.include);
        Ok(self.0.round(&mut table, include, PRECISE, &mut stream(0, 0), work)?.is_some())
    }
}

impl Shared {
    fn table(&self) -> Result<Vec<f64>> {
        memory::zeroed(memory::area(self.amplitudes.len(), self.length.width)?)
    }

    /// Draws the features given a set, whose included items come first, and makes them orthogonal.
    /// Gives their squared lengths, unless too few are above the share `least` of the noise.
    fn round(
        &self,
        table: &mut [f64],
        set: &[usize],
        least: f64,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<Option<Vec<f64>>> {
        let (width, included) = (self.length.width, self.include.len());
        self.root.features(table, stream, work)?;

        // The included items' rows go too, which conditions the others on them.
        let mut axes = memory::with_capacity((set.len() + 2) * width)?;
        set.iter().for_each(|&item| axes.extend(&table[item * width..][..width]));
        (0..2).for_each(|axis| axes.extend((0..width).map(|place| f64::from(place == axis))));
        let lengths = orthonormalise(&mut axes, width, work)?;
        if lengths[..included].iter().any(|&length| length < least * (width as f64).sqrt()) {
            return Ok(None);
        }
        axes.drain(included * width..set.len() * width);
        for (row, &amplitude) in table.chunks_exact_mut(width).zip(&self.amplitudes) {
            if amplitude != 1.0 {
                row.iter_mut().for_each(|entry| *entry *= amplitude);
            }
        }
        let mut tall = Tall { values: table, width, work };
        tall.project_out(&axes)?;

        let noise = dot(&self.amplitudes, &self.amplitudes);
        let drawable = self.amplitudes.iter().filter(|&&amplitude| amplitude > 0.0).count();
        let squares =
            tall.decompose(drawable.min(width - included - 2), noise * ROUNDING.powi(2))?;
        let is_enough =
            squares.get(self.free - 1).is_some_and(|&last| last > noise * least * least);
        Ok(is_enough.then_some(squares))
    }
}

impl Method for Sketch {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let (Shared { include, free, length, .. }, mut table) = (&*self.0, self.0.table()?);
        out.make_room(include.len())?;
        out.extend(include);
        for _ in 0..length.rounds {
            let squares =
                self.0.round(&mut table, out, USABLE, stream, work)?.ok_or_else(imprecise)?;
            let chosen = Chosen::new(&table, length.width, &squares, *free, stream)?;
            out.truncate(include.len());
            Projection::default().draw(&chosen, stream, work, out)?;
        }
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(Self(self.0.clone())))
    }

    fn error_bound(&self) -> f64 {
        self.0.length.error_bound
    }
}

pub(super) fn imprecise() -> Error {
    failure!(
        Unsupported,
        "at this time the diffusion's weights span more than method \"sketch\" can resolve; \
         shorten the time, or narrow the range of \"quality\""
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Graph;
    use crate::kernel::graph::modes::Diffusion;
    use crate::law::{Conditions, Size};
    use crate::work::Control;

    /// The narrowest sketch is visibly wrong at first, so this shows that later rounds mend it.
    #[test]
    fn rounds_remove_the_bias_of_a_narrow_sketch() {
        const DRAWS: u64 = 8000;
        let graph = Graph::from_edges(3, &[], &[], None, &Default::default()).unwrap();
        let kernel = Arc::new(Diffusion::new(Arc::new(graph), 0.0, &Default::default()).unwrap());
        let quality = Some(Arc::new(vec![1.0, 2.5, 2.5]));
        let conditions = Conditions { quality, ..Default::default() };
        let law = Law::new(kernel.clone(), Size::Fixed(2), &conditions, 1.0).unwrap();
        let work = Control::default().start();
        let deviations = |rounds: u32| {
            let (root, length) =
                (Root::new(&kernel, &work), Length { width: 8, rounds, error_bound: 1.0 });
            let mut sketch = Sketch::new(&law, 2, root.unwrap(), length).unwrap();
            let holds_first = |&draw: &u64| {
                let mut set = Vec::new();
                sketch.draw(&mut stream(1, draw), &work, &mut set).unwrap();
                set.contains(&0)
            };
            let (found, p) = ((0..DRAWS).filter(holds_first).count() as f64, 2.0 / (2.0 + 6.25));
            (found - p * DRAWS as f64).abs() / (p * (1.0 - p) * DRAWS as f64).sqrt()
        };
        assert!(deviations(1) > 6.0 && deviations(5) < 3.0);
    }
}
