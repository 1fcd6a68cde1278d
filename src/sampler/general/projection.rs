//! Drawing from the projection on some orthonormal columns.

use faer::{MatMut, MatRef, Par};
use rand::RngExt;

use crate::error::{Result, ensure};
use crate::linalg::{self, dot};
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::work::Work;

/// How many proposals are made together.
const POOL: usize = 32;
/// Past this k, the basis takes all the reflections of a pool at once, which is kinder to the cache.
const LARGEST_EAGER: usize = 40;

/// The rows of some orthonormal columns.
pub(in crate::sampler) trait Rows {
    /// The number of columns.
    fn width(&self) -> usize;

    /// A row, in proportion to its squared length.
    fn propose(&self, stream: &mut Stream) -> Result<usize>;

    fn copy(&self, row: usize, out: &mut [f64]);
}

/// The space for one draw. A row is proposed in proportion to its squared length, and accepted
/// with the share of that length which the rows drawn so far leave.
#[derive(Default)]
pub(in crate::sampler) struct Projection {
    /// An orthonormal basis of what is left, each vector after the pool's coordinates on it.
    basis: Vec<f64>,
    /// The rows in the pool, the normals of those taken, and room for one vector.
    room: Vec<f64>,
}

impl Projection {
    /// The time for a draw of `k` rows.
    pub fn seconds(k: f64) -> f64 {
        3e-7 + k * (1e-7 + k * (1.2e-8 + k * 7e-11))
    }

    /// Appends the rows of one draw from the projection on the columns of `source`.
    pub fn draw(
        &mut self,
        source: &impl Rows,
        stream: &mut Stream,
        work: &Work,
        out: &mut Vec<usize>,
    ) -> Result<()> {
        linalg::reserve()?;
        let (k, first) = (source.width(), out.len());
        let (count, stride) = (POOL.min(2 * k), (POOL.min(2 * k) + k).next_multiple_of(8));
        out.make_room(k)?;
        zero(&mut self.basis, memory::area(k, stride)? + 8)?;
        zero(&mut self.room, 2 * count * k + stride)?;
        let (along, rest) = self.room.split_at_mut(if k > LARGEST_EAGER { POOL } else { stride });
        let (pool, normals) = rest.split_at_mut(count * k);
        let aligned = self.basis.as_ptr().align_offset(64).min(8);
        let mut basis = &mut self.basis[aligned..][..k * stride];
        basis.iter_mut().skip(count).step_by(stride + 1).for_each(|entry| *entry = 1.0);
        let mut idle = 0;
        while !basis.is_empty() {
            work.tick("drawing", (out.len() - first) as u64, k as u64)?;
            ensure!(idle < 1000 * k + 1000, Internal, "the eigenvectors are not independent");
            idle += count;
            let mut rows = [0; POOL];
            for row in &mut rows[..count] {
                *row = source.propose(stream)?;
            }
            rows.iter().zip(pool.chunks_exact_mut(k)).for_each(|(&row, out)| source.copy(row, out));
            let left = basis.len() / stride;
            let (coordinates, vectors) =
                MatMut::from_row_major_slice_mut(basis, left, stride).split_at_col_mut(count);
            let proposed = MatRef::from_column_major_slice(pool, k, count);
            linalg::product(coordinates, vectors.as_ref().subcols(0, k), proposed, Par::Seq);
            // A row that is taken is reflected on to the next vector of the basis, which is then spent.
            let mut taken = 0;
            for (place, whole) in pool.chunks_exact(k).enumerate() {
                let (unspent, normal) =
                    (&mut basis[taken * stride..], &mut normals[taken * left..][..left]);
                let coordinates = || unspent.chunks_exact(stride).map(|row| row[place]);
                let bar = stream.random::<f64>().max(1e-18) * dot(whole, whole);
                if coordinates().map(|x| x * x).sum::<f64>() > bar
                    && !out[first..].contains(&rows[place])
                {
                    out.push(rows[place]);
                    if taken + 1 == left {
                        return Ok(());
                    }
                    let (spent, normal) = normal.split_at_mut(taken);
                    spent.fill(0.0);
                    normal.iter_mut().zip(coordinates()).for_each(|(out, x)| *out = x);
                    linalg::make_normal(normal);
                    linalg::reflect_once(unspent, stride, normal, along);
                    (taken, idle) = (taken + 1, 0);
                }
            }
            if k > LARGEST_EAGER && taken > 0 {
                let vectors =
                    MatMut::from_row_major_slice_mut(basis, left, stride).subcols_mut(count, k);
                linalg::reflect_in_all(
                    vectors,
                    MatRef::from_column_major_slice(&normals[..taken * left], left, taken),
                )?;
            }
            basis = &mut basis[taken * stride..];
        }
        Ok(())
    }
}

fn zero(values: &mut Vec<f64>, count: usize) -> Result<()> {
    values.clear();
    values.make_room(count)?;
    values.resize(count, 0.0);
    Ok(())
}
