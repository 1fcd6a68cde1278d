//! The part of a graph that a short series reaches from some sources: one edge for each term.

use super::flow::STAGE;
use super::sparse::Sparse;
use crate::error::Result;
use crate::memory::{self, Grow};
use crate::work::Work;

/// The matrix on the nodes near some sources, which are renumbered in order of distance.
#[derive(Default)]
pub(super) struct Ball {
    pub nodes: Vec<u32>,
    /// How many nodes lie within each distance.
    within: Vec<usize>,
    matrix: Sparse,
    /// One more than each node's number here, or 0 if it is outside.
    numbers: Vec<u32>,
}

impl Ball {
    /// An empty ball, for a matrix of this size.
    pub fn new(size: usize) -> Result<Self> {
        Ok(Self { numbers: memory::zeroed(size)?, ..Self::default() })
    }

    /// Becomes the ball around some distinct sources.
    pub fn grow(&mut self, whole: &Sparse, sources: &[usize], radius: usize) -> Result<()> {
        let Self { nodes, within, matrix, numbers } = self;
        nodes.drain(..).for_each(|node| numbers[node as usize] = 0);
        within.clear();
        matrix.diagonal.clear();
        matrix.columns.clear();
        matrix.entries.clear();
        matrix.starts.clear();
        matrix.starts.try_push(0)?;
        for &source in sources {
            nodes.try_push(source as u32)?;
            numbers[source] = nodes.len() as u32;
        }
        while matrix.size() < nodes.len() {
            within.try_push(nodes.len())?;
            for own in matrix.size()..nodes.len() {
                let row = whole.row(nodes[own] as usize);
                matrix.diagonal.try_push(whole.diagonal[nodes[own] as usize])?;
                matrix.columns.make_room(row.len())?;
                matrix.entries.make_room(row.len())?;
                for (next, entry) in row {
                    if numbers[next] == 0 && within.len() <= radius {
                        nodes.try_push(next as u32)?;
                        numbers[next] = nodes.len() as u32;
                    }
                    if numbers[next] > 0 {
                        matrix.columns.push(numbers[next] - 1);
                        matrix.entries.push(entry);
                    }
                }
                matrix.starts.try_push(matrix.columns.len() as u32)?;
            }
        }
        Ok(())
    }

    /// Sums a series from each source, in a lane of its own.
    pub fn spread<const W: usize>(&self, series: &[f64], work: &Work) -> Result<Vec<[f64; W]>> {
        let zeros = || memory::filled(self.nodes.len(), [0.0; W]);
        let (mut older, mut newer, mut sums) = (zeros()?, zeros()?, zeros()?);
        (0..self.within[0]).for_each(|lane| newer[lane][lane] = 1.0);
        for (degree, &term) in series.iter().enumerate() {
            let reached = self.within.get(degree).copied().unwrap_or(self.nodes.len());
            if degree > 0 {
                work.tick(STAGE, degree as u64, series.len() as u64)?;
                let line = if degree == 1 { [1.0, -2.0] } else { [2.0, -4.0] };
                self.matrix.recur(line, &newer, (0, &mut older), 0..reached);
                std::mem::swap(&mut older, &mut newer);
            }
            let sums = sums[..reached].as_flattened_mut().iter_mut();
            sums.zip(newer.as_flattened()).for_each(|(sum, x)| *sum += term * x);
        }
        Ok(sums)
    }
}
