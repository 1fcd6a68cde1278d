//! Rows of exp(-time × Laplacian), by a Chebyshev series that is summed until rounding.
//!
//! Each term reaches one edge further, so for a short time only a ball of vertices is touched.

use super::block::WIDTH;
use super::sparse::Sparse;
use crate::error::{Result, ensure};
use crate::graph::Laplacian;
use crate::memory::{self, Grow};
use crate::work::Work;

const STAGE: &str = "diffusing";
/// Terms and entries below this are left out.
const NEGLIGIBLE: f64 = 1e-18;
const MOST_TERMS: f64 = 1e6;
/// The most terms × arcs, over all the blocks of the diagonal: some minutes' work.
const MOST_WORK: f64 = 3e11;

/// The exponential of one Laplacian at one time.
pub(crate) struct Heat {
    matrix: Sparse,
    /// The time, in the matrix's units.
    time: f64,
    series: Vec<f64>,
}

/// The entries of a row, over the range of nodes where they are not negligible.
pub(crate) struct Row {
    first: usize,
    pub entries: Vec<f64>,
}

impl Row {
    #[inline]
    pub fn at(&self, node: usize) -> f64 {
        self.entries.get(node.wrapping_sub(self.first)).copied().unwrap_or(0.0)
    }
}

/// The matrix on the nodes near some sources, which are renumbered in order of distance.
#[derive(Default)]
struct Ball {
    nodes: Vec<u32>,
    /// How many nodes lie within each distance.
    within: Vec<usize>,
    matrix: Sparse,
    /// One more than each node's number here, or 0 if it is outside.
    numbers: Vec<u32>,
}

impl Heat {
    /// About how many terms the series has, if no eigenvalue times the time exceeds `exponent`.
    pub fn terms(exponent: f64) -> f64 {
        (45.0 * exponent).sqrt() + 12.0
    }

    /// `bound` is the Laplacian's [`spectral_bound`](super::spectral_bound).
    pub fn new(laplacian: &Laplacian, bound: f64, time: f64) -> Result<Self> {
        let terms = Self::terms(time * bound);
        ensure!(
            terms <= MOST_TERMS,
            TooLarge,
            "at this time the diffusion needs too many eigenvectors, and a series of {terms:.1e} \
             terms, past the limit of {MOST_TERMS:e}; change the time, or narrow the range of the weights"
        );
        let (matrix, time) = (Sparse::new(laplacian, 0..laplacian.size(), bound)?, time * bound);
        Ok(Self { matrix, time, series: series(time)? })
    }

    /// The rows of some distinct nodes.
    pub fn rows(&self, nodes: &[usize], work: &Work) -> Result<Vec<Row>> {
        let (mut rows, mut ball) = (memory::with_capacity(nodes.len())?, self.empty_ball()?);
        for sources in nodes.chunks(WIDTH) {
            ball.grow(&self.matrix, sources, self.series.len() - 1)?;
            if sources.len() == 1 {
                rows.push(ball.row(&ball.spread::<1>(&self.series, work)?, 0)?);
            } else {
                let sums = ball.spread::<WIDTH>(&self.series, work)?;
                for lane in 0..sources.len() {
                    rows.push(ball.row(&sums, lane)?);
                }
            }
        }
        Ok(rows)
    }

    /// The diagonal, by node: the squared lengths of the rows at half the time.
    pub fn diagonal(&self, work: &Work) -> Result<Vec<f64>> {
        let (size, series) = (self.matrix.size(), series(self.time / 2.0)?);
        let effort = self.mean_arcs(series.len())? * (series.len() * size.div_ceil(WIDTH)) as f64;
        ensure!(
            effort <= MOST_WORK,
            TooLarge,
            "at this time the diffusion needs too many eigenvectors, and its diagonal would take \
             {effort:.1e} steps without them, past the limit of {MOST_WORK:e}; use a longer time, \
             or the low_frequency kernel"
        );
        let mut diagonal = memory::zeroed(size)?;
        let mut balls =
            (0..work.threads()).map(|_| self.empty_ball()).collect::<Result<Vec<_>>>()?;
        let order = self.huddles()?;
        let jobs = order.chunks(WIDTH).zip(diagonal.chunks_mut(WIDTH));
        work.for_each(STAGE, jobs, &mut balls, |ball, (sources, out), work| {
            ball.grow(&self.matrix, sources, series.len() - 1)?;
            for row in ball.spread::<WIDTH>(&series, work)? {
                out.iter_mut().zip(row).for_each(|(sum, x): (&mut f64, f64)| *sum += x * x);
            }
            Ok(())
        })?;
        let mut by_node = memory::zeroed(size)?;
        order.iter().zip(diagonal).for_each(|(&node, entry)| by_node[node] = entry);
        Ok(by_node)
    }

    /// The nodes in depth-first order, in which neighbours in the list share most of their balls.
    fn huddles(&self) -> Result<Vec<usize>> {
        let size = self.matrix.size();
        let (mut order, mut seen) = (memory::with_capacity(size)?, memory::zeroed::<bool>(size)?);
        let mut stack = memory::with_capacity(size)?;
        for seed in 0..size {
            stack.extend((!std::mem::replace(&mut seen[seed], true)).then_some(seed));
            while let Some(node) = stack.pop() {
                order.push(node);
                let neighbours = self.matrix.row(node).map(|(next, _)| next);
                stack.extend(neighbours.filter(|&next| !std::mem::replace(&mut seen[next], true)));
            }
        }
        Ok(order)
    }

    /// The mean size of a few balls.
    fn mean_arcs(&self, radius: usize) -> Result<f64> {
        let (size, mut ball, mut total) = (self.matrix.size(), self.empty_ball()?, 0);
        let sources = (0..size).step_by(size.div_ceil(4).max(1));
        for source in sources.clone() {
            ball.grow(&self.matrix, &[source], radius)?;
            total += ball.matrix.columns.len() + ball.nodes.len();
        }
        Ok(total as f64 / sources.len().max(1) as f64)
    }

    fn empty_ball(&self) -> Result<Ball> {
        Ok(Ball { numbers: memory::zeroed(self.matrix.size())?, ..Ball::default() })
    }
}

/// The coefficients of exp(-time × x) on the Chebyshev polynomials of 1 - 2x. They are Bessel
/// functions, whose ratios are stable when found from the last down, and they sum to 1.
fn series(time: f64) -> Result<Vec<f64>> {
    let mut terms = memory::filled((1.5 * Heat::terms(time)) as usize + 20, 1.0)?;
    let mut ratio = 0.0;
    for degree in (1..terms.len()).rev() {
        ratio = time / (4.0 * degree as f64 + time * ratio);
        terms[degree] = ratio;
    }
    terms[1] *= 2.0;
    (1..terms.len()).for_each(|degree| terms[degree] *= terms[degree - 1]);
    let total: f64 = terms.iter().sum();
    terms.iter_mut().for_each(|term| *term /= total);
    terms.retain(|&term| term > NEGLIGIBLE);
    Ok(terms)
}

impl Ball {
    fn grow(&mut self, whole: &Sparse, sources: &[usize], radius: usize) -> Result<()> {
        let Self { nodes, within, matrix, numbers } = self;
        nodes.drain(..).for_each(|node| numbers[node as usize] = 0);
        within.clear();
        matrix.diagonal.clear();
        matrix.columns.clear();
        matrix.entries.clear();
        matrix.starts = vec![0];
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
    fn spread<const W: usize>(&self, series: &[f64], work: &Work) -> Result<Vec<[f64; W]>> {
        let zeros = || memory::filled(self.nodes.len(), [0.0; W]);
        let (mut older, mut newer, mut sums) = (zeros()?, zeros()?, zeros()?);
        (0..self.within[0]).for_each(|lane| newer[lane][lane] = 1.0);
        for (degree, &term) in series.iter().enumerate() {
            let reached = self.within.get(degree).copied().unwrap_or(self.nodes.len());
            if degree > 0 {
                work.tick(STAGE, degree as u64, series.len() as u64)?;
                let line = if degree == 1 { [1.0, -2.0] } else { [2.0, -4.0] };
                self.matrix.recur(line, &newer, 0, &mut older[..reached]);
                std::mem::swap(&mut older, &mut newer);
            }
            let sums = sums[..reached].as_flattened_mut().iter_mut();
            sums.zip(newer.as_flattened()).for_each(|(sum, x)| *sum += term * x);
        }
        Ok(sums)
    }

    fn row<const W: usize>(&self, sums: &[[f64; W]], lane: usize) -> Result<Row> {
        let all = self.nodes.iter().zip(sums).map(|(&node, sum)| (node as usize, sum[lane]));
        let kept = all.filter(|&(_, entry)| entry > NEGLIGIBLE);
        let first = kept.clone().map(|(node, _)| node).min().unwrap_or(0);
        let end = kept.clone().map(|(node, _)| node + 1).max().unwrap_or(0);
        let mut entries = memory::zeroed(end - first)?;
        kept.for_each(|(node, entry)| entries[node - first] = entry);
        Ok(Row { first, entries })
    }
}
