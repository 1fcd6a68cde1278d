//! Random features of a diffusion: its square root, exp(-time × Laplacian / 2), times Gaussian noise.

use std::sync::Arc;

use faer::{MatMut, MatRef, Par};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use super::Diffusion;
use crate::error::Result;
use crate::graph::Network;
use crate::graph::modes::{Block, Flow, Modes, WIDTH};
use crate::random::{Stream, stream};
use crate::work::Work;
use crate::{linalg, memory};

const STAGE: &str = "sketching";
/// The logarithm of the most that one step may magnify rounding.
const STRIDE: f64 = 8.0;
/// The rows of one product.
const BAND: usize = 4096;

/// A square root of a diffusion.
pub(crate) struct Root {
    network: Arc<Network>,
    flow: Flow,
    apart: Option<Apart>,
}

/// Low modes that are weighted on their own. The others then lose no digits to them.
struct Apart {
    /// With a row for each node.
    vectors: Vec<f64>,
    roots: Vec<f64>,
    /// The flow covers one of so many steps, after each of which the block is multiplied by `gain`.
    steps: usize,
    gain: f64,
}

impl Root {
    /// The root itself. Its rounding is in proportion to the noise, not to the features.
    pub fn new(kernel: &Diffusion, work: &Work) -> Result<Self> {
        let flow = Flow::new(&kernel.laplacian, kernel.bound, kernel.exponent() / 2.0, work)?;
        Ok(Self { network: kernel.laplacian.network.clone(), flow, apart: None })
    }

    /// The steps of a [`scaled`](Self::scaled) root, whose `value` lies at this depth.
    pub fn steps(depth: f64) -> f64 {
        (depth / 2.0 / STRIDE).ceil().max(1.0)
    }

    /// The root of the kernel over its weight at the eigenvalue `value`, with no weight above
    /// `cap`. All lower eigenvalues are among the `modes`.
    pub fn scaled(
        kernel: &Diffusion,
        modes: &Modes,
        [value, cap]: [f64; 2],
        work: &Work,
    ) -> Result<Self> {
        let (network, steps) =
            (kernel.laplacian.network.clone(), Self::steps(kernel.time() * value));
        let root = |other: &f64| (kernel.time() * (value - other)).exp().min(cap).sqrt();
        let lower = &modes.values[..modes.values.partition_point(|&other| other < value)];
        let mut vectors = memory::with_capacity(memory::area(network.nodes(), lower.len())?)?;
        for node in 0..network.nodes() {
            vectors.extend(&modes.row(network.vertex(node))[..lower.len()]);
        }
        let apart = Apart {
            vectors,
            roots: memory::collected(lower.iter().map(root))?,
            steps: steps as usize,
            gain: (kernel.time() * value / 2.0 / steps).exp(),
        };
        let exponent = kernel.exponent() / 2.0 / steps;
        let flow = Flow::new(&kernel.laplacian, kernel.bound, exponent, work)?;
        Ok(Self { network, flow, apart: Some(apart) })
    }

    /// Fills a table, which has a row for each item and a multiple of [`WIDTH`] columns. The mean
    /// product of a column's entries for two items is their entry in the kernel.
    pub fn features(&self, table: &mut [f64], random: &mut Stream, work: &Work) -> Result<()> {
        let (size, seed) = (self.network.nodes(), random.next_u64());
        let count = table.len() / size / WIDTH;
        let mut rest = MatMut::from_row_major_slice_mut(table, size, count * WIDTH);
        let mut strips = memory::with_capacity(count)?;
        for _ in 0..count {
            let (strip, others) = rest.split_at_col_mut(WIDTH);
            strips.push(strip);
            rest = others;
        }
        let room = |_| Ok((Block::zeroed(size)?, Flow::spare(size)?));
        let mut rooms = (0..work.threads().min(count)).map(room).collect::<Result<Vec<_>>>()?;
        let jobs = strips.into_iter().enumerate();
        work.for_each(STAGE, jobs, &mut rooms, |(block, spare), (number, mut strip), work| {
            let mut noise = stream(seed, number as u64);
            block.as_flattened_mut().fill_with(|| noise.sample(StandardNormal));
            self.apply(block, spare, &work.showing(STAGE, number, count))?;
            for item in 0..size {
                let row = block[self.network.node(item)];
                (0..WIDTH).for_each(|lane| strip[(item, lane)] = row[lane]);
            }
            Ok(())
        })
    }

    fn apply(&self, block: &mut Block, spare: &mut [Block; 3], work: &Work) -> Result<()> {
        let Some(apart) = &self.apart else { return self.flow.apply(block, spare, work) };
        let mut parts = apart.take_out(block, work)?;
        for _ in 0..apart.steps {
            self.flow.apply(block, spare, work)?;
            block.as_flattened_mut().iter_mut().for_each(|entry| *entry *= apart.gain);
            apart.take_out(block, work)?;
        }
        for (part, root) in parts.iter_mut().zip(&apart.roots) {
            *part = part.map(|x| -x * root);
        }
        apart.subtract(block, &parts, work)
    }
}

impl Apart {
    fn band(&self, first: usize, rows: usize) -> MatRef<'_, f64> {
        let count = self.roots.len();
        MatRef::from_row_major_slice(&self.vectors[first * count..][..rows * count], rows, count)
    }

    /// Takes the modes out of a block, and gives how much it had of each.
    fn take_out(&self, block: &mut Block, work: &Work) -> Result<Vec<[f64; WIDTH]>> {
        linalg::reserve()?;
        let mut parts = memory::filled(self.roots.len(), [0.0; WIDTH])?;
        for (first, rows) in (0..).step_by(BAND).zip(block.chunks_mut(BAND)) {
            work.tick(STAGE, 0, 0)?;
            let (modes, rows) = (self.band(first, rows.len()), as_matrix(rows));
            linalg::subtract_product(
                as_matrix(&mut parts),
                modes.transpose(),
                rows.as_ref(),
                Par::Seq,
            );
        }
        parts.as_flattened_mut().iter_mut().for_each(|part| *part = -*part);
        self.subtract(block, &parts, work)?;
        Ok(parts)
    }

    fn subtract(&self, block: &mut Block, parts: &[[f64; WIDTH]], work: &Work) -> Result<()> {
        let parts = MatRef::from_row_major_slice(parts.as_flattened(), parts.len(), WIDTH);
        for (first, rows) in (0..).step_by(BAND).zip(block.chunks_mut(BAND)) {
            work.tick(STAGE, 0, 0)?;
            let modes = self.band(first, rows.len());
            linalg::subtract_product(as_matrix(rows), modes, parts, Par::Seq);
        }
        Ok(())
    }
}

fn as_matrix(rows: &mut [[f64; WIDTH]]) -> MatMut<'_, f64> {
    let count = rows.len();
    MatMut::from_row_major_slice_mut(rows.as_flattened_mut(), count, WIDTH)
}
