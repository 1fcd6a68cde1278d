//! Drawing from the projection on some orthonormal columns.

use faer::{MatMut, MatRef, Par};
use rand::RngExt;

use crate::error::{Result, ensure};
use crate::linalg::{self, dot, vectorized};
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::work::Work;

/// How many proposals are made together.
const POOL: usize = 32;

/// The rows of some orthonormal columns.
pub(super) trait Rows {
    /// The number of columns.
    fn width(&self) -> usize;

    /// A row, in proportion to its squared length.
    fn propose(&self, stream: &mut Stream) -> Result<usize>;

    fn copy(&self, row: usize, out: &mut [f64]);
}

/// The space for one draw. A row is proposed in proportion to its squared length, and accepted
/// with the share of that length which the rows drawn so far leave.
#[derive(Default)]
pub(super) struct Projection {
    /// An orthonormal basis of what is left, each vector after the pool's coordinates on it.
    basis: Vec<f64>,
    /// The rows in the pool, one after another.
    pool: Vec<f64>,
}

impl Projection {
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
        zero(&mut self.pool, count * k)?;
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
            for (&row, out) in rows.iter().zip(self.pool.chunks_exact_mut(k)) {
                source.copy(row, out);
            }
            let left = basis.len() / stride;
            let (coordinates, vectors) =
                MatMut::from_row_major_slice_mut(basis, left, stride).split_at_col_mut(count);
            let pool = MatRef::from_column_major_slice(&self.pool, k, count);
            linalg::product(coordinates, vectors.as_ref().subcols(0, k), pool, Par::Seq);
            for (place, whole) in self.pool.chunks_exact(k).enumerate() {
                let residual: f64 = basis.iter().skip(place).step_by(stride).map(|x| x * x).sum();
                let bar = stream.random::<f64>().max(1e-18) * dot(whole, whole);
                if residual > bar && !out[first..].contains(&rows[place]) {
                    out.push(rows[place]);
                    basis = remove_direction(basis, stride, place);
                    idle = 0;
                }
            }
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

/// Rotates the rows until only the first has an entry in `column`, and gives the others.
fn remove_direction(basis: &mut [f64], stride: usize, column: usize) -> &mut [f64] {
    let (first, others) = basis.split_at_mut(stride);
    let (mut length, mut squared) = (first[column], first[column].powi(2));
    vectorized(
        #[inline(always)]
        |arithmetic| {
            for row in others.chunks_exact_mut(stride) {
                let entry = row[column];
                squared += entry * entry;
                if squared < 1e-200 {
                    length = 0.0;
                    continue;
                }
                let longer = squared.sqrt();
                let (cosine, sine) = (length / longer, entry / longer);
                length = longer;
                for (a, b) in first.iter_mut().zip(row) {
                    (*a, *b) = (
                        arithmetic.mul_add(cosine, *a, sine * *b),
                        arithmetic.mul_add(cosine, *b, -sine * *a),
                    );
                }
            }
        },
    );
    others
}
