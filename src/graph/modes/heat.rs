//! Rows and the diagonal of exp(-time × Laplacian): on a ball of vertices if the time is short, and
//! otherwise by a [`Flow`] over the whole graph.

use super::ball::Ball;
use super::block::{Block, WIDTH};
use super::flow::{Flow, NEGLIGIBLE, STAGE, series};
use super::sparse::Sparse;
use crate::error::{Result, ensure};
use crate::graph::{Laplacian, Network};
use crate::memory::{self, Grow};
use crate::work::Work;

/// The most that the whole diagonal may be expected to take.
const MOST_SECONDS: f64 = 600.0;

/// The entries of one Laplacian's exponential at one time.
pub(crate) struct Heat {
    size: usize,
    diagonal_seconds: f64,
    way: Way,
}

enum Way {
    Balls { matrix: Sparse, exponent: f64, series: Vec<f64> },
    Whole(Flow),
}

/// Roughly the seconds that entries take.
#[derive(Clone, Copy)]
pub(crate) struct Seconds {
    pub row: f64,
    pub diagonal: f64,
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

    fn new(entries: impl Iterator<Item = (usize, f64)> + Clone) -> Result<Self> {
        let kept = entries.filter(|&(_, entry)| entry > NEGLIGIBLE);
        let first = kept.clone().map(|(node, _)| node).min().unwrap_or(0);
        let end = kept.clone().map(|(node, _)| node + 1).max().unwrap_or(0);
        let mut entries = memory::zeroed(end - first)?;
        kept.for_each(|(node, entry)| entries[node - first] = entry);
        Ok(Self { first, entries })
    }
}

impl Seconds {
    /// On balls. The `exponent` is as for [`Flow::terms`].
    fn on_balls(network: &Network, exponent: f64) -> Result<Self> {
        let row = 1e-9 * mean_steps(network, Flow::terms(exponent))?;
        let block = 1.5e-9 * mean_steps(network, Flow::terms(exponent / 2.0))?;
        Ok(Self { row, diagonal: block * network.nodes().div_ceil(WIDTH) as f64 })
    }
}

/// How often a series of `radius` terms visits a node or an arc, on average over a few sources.
fn mean_steps(network: &Network, radius: f64) -> Result<f64> {
    let size = network.nodes();
    let (mut seen_from, mut queue) = (memory::filled(size, u32::MAX)?, Vec::new());
    let (sources, mut total) = ((size / 8..size).step_by(size.div_ceil(4).max(1)), 0.0);
    for source in sources.clone() {
        queue.clear();
        queue.try_push((source as u32, 0u32))?;
        seen_from[source] = source as u32;
        let mut place = 0;
        while let Some(&(node, distance)) = queue.get(place) {
            place += 1;
            // Finding the ball costs as much as a few terms.
            let visits = radius - f64::from(distance) + 5.0;
            total += visits * (1 + network.arcs(node as usize).len()) as f64;
            for (next, _) in network.neighbours(node as usize) {
                if f64::from(distance) < radius && seen_from[next] != source as u32 {
                    seen_from[next] = source as u32;
                    queue.try_push((next as u32, distance + 1))?;
                }
            }
        }
    }
    Ok(total / sources.len().max(1) as f64)
}

impl Heat {
    /// The cost of the quicker way, and whether that is over the whole graph.
    pub fn seconds(laplacian: &Laplacian, exponent: f64, work: &Work) -> Result<(Seconds, bool)> {
        let on_balls = Seconds::on_balls(&laplacian.network, exponent)?;
        let (row, by_factor) = Flow::seconds(laplacian, exponent, work)?;
        let whole = Seconds { row, diagonal: row * laplacian.size().div_ceil(WIDTH) as f64 };
        let is_whole = row.is_infinite() || (by_factor && row < on_balls.row);
        Ok((if is_whole { whole } else { on_balls }, is_whole))
    }

    /// From the Laplacian's [`spectral_bound`](super::spectral_bound), and [`seconds`](Self::seconds).
    pub fn new(
        laplacian: &Laplacian,
        bound: f64,
        exponent: f64,
        (seconds, is_whole): (Seconds, bool),
        work: &Work,
    ) -> Result<Self> {
        let size = laplacian.size();
        let way = match is_whole {
            true => Way::Whole(Flow::new(laplacian, bound, exponent, work)?),
            false => Way::Balls {
                series: series(exponent)?,
                matrix: Sparse::new(laplacian, 0..size, bound)?,
                exponent,
            },
        };
        Ok(Self { size, diagonal_seconds: seconds.diagonal, way })
    }

    /// The rows of some distinct nodes.
    pub fn rows(&self, nodes: &[usize], work: &Work) -> Result<Vec<Row>> {
        let (mut rows, mut ball) = (memory::with_capacity(nodes.len())?, Ball::new(self.size)?);
        for sources in nodes.chunks(WIDTH) {
            match &self.way {
                Way::Balls { matrix, series, .. } => {
                    ball.grow(matrix, sources, series.len() - 1)?;
                    let nodes = ball.nodes.iter().map(|&node| node as usize);
                    if sources.len() == 1 {
                        let sums = ball.spread::<1>(series, work)?;
                        rows.push(Row::new(nodes.zip(sums.iter().map(|sum| sum[0])))?);
                        continue;
                    }
                    let sums = ball.spread::<WIDTH>(series, work)?;
                    for lane in 0..sources.len() {
                        rows.push(Row::new(nodes.clone().zip(sums.iter().map(|sum| sum[lane])))?);
                    }
                }
                Way::Whole(flow) => {
                    let sums = self.spread(flow, sources, work)?;
                    for lane in 0..sources.len() {
                        rows.push(Row::new(sums.iter().map(|sum| sum[lane]).enumerate())?);
                    }
                }
            }
        }
        Ok(rows)
    }

    /// The row of each source, in a lane of its own.
    fn spread(&self, flow: &Flow, sources: &[usize], work: &Work) -> Result<Block> {
        let mut block = Block::zeroed(self.size)?;
        sources.iter().enumerate().for_each(|(lane, &node)| block[node][lane] = 1.0);
        flow.apply(&mut block, &mut Flow::spare(self.size)?, work)?;
        Ok(block)
    }

    /// The diagonal, by node. On balls it is the squared lengths of the rows at half the time.
    pub fn diagonal(&self, work: &Work) -> Result<Vec<f64>> {
        ensure!(
            self.diagonal_seconds <= MOST_SECONDS,
            TooLarge,
            "this needs the diffusion's whole diagonal, which would take about {:.0} seconds, past \
             the limit of {MOST_SECONDS}; use a shorter or a much longer time, or the \
             low_frequency kernel",
            self.diagonal_seconds
        );
        let (order, half) = match &self.way {
            Way::Balls { matrix, exponent, .. } => (huddles(matrix)?, series(exponent / 2.0)?),
            Way::Whole(_) => (memory::collected(0..self.size)?, Vec::new()),
        };
        let mut diagonal = memory::zeroed(self.size)?;
        let balls = (0..work.threads()).map(|_| Ball::new(self.size));
        let jobs = order.chunks(WIDTH).zip(diagonal.chunks_mut(WIDTH));
        let mut balls = balls.collect::<Result<Vec<_>>>()?;
        work.for_each(STAGE, jobs, &mut balls, |ball, (sources, out): (_, &mut [f64]), work| {
            match &self.way {
                Way::Balls { matrix, .. } => {
                    ball.grow(matrix, sources, half.len() - 1)?;
                    for row in ball.spread::<WIDTH>(&half, work)? {
                        out.iter_mut().zip(row).for_each(|(sum, x)| *sum += x * x);
                    }
                }
                Way::Whole(flow) => {
                    let rows = self.spread(flow, sources, work)?;
                    (0..out.len()).for_each(|lane| out[lane] = rows[sources[lane]][lane]);
                }
            }
            Ok(())
        })?;
        let mut by_node = memory::zeroed(self.size)?;
        order.iter().zip(diagonal).for_each(|(&node, entry)| by_node[node] = entry);
        Ok(by_node)
    }
}

/// The nodes in depth-first order, in which neighbours in the list share most of their balls.
fn huddles(matrix: &Sparse) -> Result<Vec<usize>> {
    let size = matrix.size();
    let (mut order, mut seen) = (memory::with_capacity(size)?, memory::zeroed::<bool>(size)?);
    let mut stack = memory::with_capacity(size)?;
    for seed in 0..size {
        stack.extend((!std::mem::replace(&mut seen[seed], true)).then_some(seed));
        while let Some(node) = stack.pop() {
            order.push(node);
            let neighbours = matrix.row(node).map(|(next, _)| next);
            stack.extend(neighbours.filter(|&next| !std::mem::replace(&mut seen[next], true)));
        }
    }
    Ok(order)
}
