//! How a determinant changes when two points move, in O(n²), from the inverse of the matrix.

use super::dense::Dense;
use crate::error::Result;
use crate::linalg::{add_multiple, dot, vectorized};
use crate::memory;
use crate::work::Work;

/// Updates lose digits in proportion to the inverse's diagonal. Past this, each move is factorised.
const LARGEST_TRUSTED: f64 = 1e5;

/// Two distinct points, and the levels that they are to take in one column.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub column: usize,
    pub points: [usize; 2],
    pub levels: [f64; 2],
}

/// A symmetric 2 × 2 matrix: its two diagonal entries, and the other.
#[derive(Clone, Copy, Default)]
struct Pair([f64; 2], f64);

impl Pair {
    fn determinant(self) -> f64 {
        self.0[0] * self.0[1] - self.1 * self.1
    }

    fn inverse(self) -> Self {
        let scale = 1.0 / self.determinant();
        Self([self.0[1] * scale, self.0[0] * scale], -self.1 * scale)
    }

    fn times(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.0[0] * x + self.1 * y, self.1 * x + self.0[1] * y]
    }
}

/// A design, its log determinant, and the inverse of its matrix.
pub(crate) struct Inverse {
    dense: Dense,
    inverse: Vec<f64>,
    trusted: bool,
    updates_left: usize,
    pub log_det: f64,
    /// Of the move last tried: its change, the moved points' similarities to the rest, those solved
    /// against the rest's matrix, and the Schur complement that is left.
    change: f64,
    similarities: [Vec<f64>; 2],
    solved: [Vec<f64>; 2],
    complement: Pair,
}

impl Inverse {
    pub fn new(dense: Dense) -> Result<Self> {
        let two_rows =
            || Ok::<_, crate::Error>([memory::zeroed(dense.n)?, memory::zeroed(dense.n)?]);
        Ok(Self {
            inverse: memory::zeroed(dense.matrix.len())?,
            trusted: false,
            updates_left: 0,
            log_det: 0.0,
            change: 0.0,
            similarities: two_rows()?,
            solved: two_rows()?,
            complement: Pair::default(),
            dense,
        })
    }

    /// The estimated seconds for one move, with its share of the updates.
    pub fn seconds(n: usize, d: usize) -> f64 {
        1e-7 + n as f64 * (8e-9 + 1e-9 * d as f64 + 4e-10 * n as f64)
    }

    /// Starts from the design `level(row, column)`.
    pub fn load(&mut self, level: impl Fn(usize, usize) -> f64, work: &Work) -> Result<()> {
        self.dense.load(level);
        self.factorise(work)
    }

    /// How well the other points predict one: 0 if not at all.
    pub fn crowding(&self, point: usize) -> f64 {
        if self.trusted { self.inverse[point * (self.dense.n + 1)].ln().max(0.0) } else { 1.0 }
    }

    fn factorise(&mut self, work: &Work) -> Result<()> {
        let n = self.dense.n;
        self.log_det = self.dense.log_det(work)?;
        self.updates_left = 4 * n;
        self.trusted = self.log_det.is_finite();
        if self.trusted {
            self.dense.invert_factor(&mut self.inverse, work)?;
            self.trusted = self.inverse.iter().step_by(n + 1).all(|&x| x < LARGEST_TRUSTED);
        }
        Ok(())
    }

    /// Puts coordinates in the cells of a move, and gives those that were there.
    fn place(&mut self, step: &Move, coordinates: [f64; 2]) -> [f64; 2] {
        let d = self.dense.dimensions();
        [0, 1].map(|which| {
            let cell = &mut self.dense.coordinates[step.points[which] * d + step.column];
            std::mem::replace(cell, coordinates[which])
        })
    }

    fn destination(&self, step: &Move) -> [f64; 2] {
        step.levels.map(|level| level * self.dense.similarity.scales[step.column])
    }

    /// What a move would add to the log determinant.
    pub fn change(&mut self, step: &Move, work: &Work) -> Result<f64> {
        let before = self.place(step, self.destination(step));
        let change = match self.trusted {
            true => Ok(vectorized(
                #[inline(always)]
                |_| self.change_by_inverse(step.points),
            )),
            false => self.dense.log_det(work).map(|log_det| log_det - self.log_det),
        };
        self.place(step, before);
        self.change = change?;
        Ok(self.change)
    }

    #[inline(always)]
    fn corner(&self, [a, b]: [usize; 2]) -> Pair {
        let n = self.dense.n;
        Pair([self.inverse[a * n + a], self.inverse[b * n + b]], self.inverse[a * n + b])
    }

    /// The determinant is that of the other points times that of the two's Schur complement, and
    /// the old complement is the inverse of their corner of the inverse.
    #[inline(always)]
    fn change_by_inverse(&mut self, points @ [a, b]: [usize; 2]) -> f64 {
        let (n, d, corner) = (self.dense.n, self.dense.dimensions(), self.corner(points));
        let Self { dense, inverse, similarities, solved, .. } = self;
        let mut between = 0.0;
        for (which, (row, solved)) in similarities.iter_mut().zip(&mut *solved).enumerate() {
            dense.similarity.row(
                &dense.coordinates[points[which] * d..][..d],
                &dense.coordinates,
                row,
            );
            between = row[points[1 - which]];
            (row[a], row[b]) = (0.0, 0.0);
            solved.fill(0.0);
            for (&weight, line) in row.iter().zip(inverse.chunks_exact(n)) {
                if weight > 1e-18 {
                    add_multiple(solved, weight, line);
                }
            }
            let weights = corner.inverse().times([solved[a], solved[b]]);
            for (point, weight) in points.into_iter().zip(weights) {
                add_multiple(solved, -weight, &inverse[point * n..][..n]);
            }
        }
        let explained = |i: usize, j: usize| -> f64 { dot(&similarities[i], &solved[j]) };
        self.complement = Pair([0, 1].map(|i| 1.0 - explained(i, i)), between - explained(0, 1));
        let ratio = self.complement.determinant() * corner.determinant();
        if ratio > 0.0 && self.complement.0[0] > 0.0 { ratio.ln() } else { f64::NEG_INFINITY }
    }

    /// Makes the move whose [`change`](Self::change) was asked for last.
    pub fn commit(&mut self, step: &Move, work: &Work) -> Result<()> {
        self.place(step, self.destination(step));
        let added = self.complement.inverse();
        if !self.trusted || self.updates_left == 0 || added.0[0].max(added.0[1]) > LARGEST_TRUSTED {
            return self.factorise(work);
        }
        self.updates_left -= 1;
        self.log_det += self.change;
        let (n, removed) = (self.dense.n, self.corner(step.points).inverse());
        let Self { inverse, similarities: old, solved: new, .. } = self;
        for (which, point) in step.points.into_iter().enumerate() {
            old[which].copy_from_slice(&inverse[point * n..][..n]);
            (new[which][point], new[1 - which][point]) = (-1.0, 0.0);
        }
        let [p, q, u, v] = [&old[0], &old[1], &new[0], &new[1]].map(|row| &row[..n]);
        vectorized(
            #[inline(always)]
            |_| {
                for (i, line) in inverse.chunks_exact_mut(n).enumerate() {
                    let ([a, b], [c, d]) = (removed.times([p[i], q[i]]), added.times([u[i], v[i]]));
                    for j in 0..n {
                        line[j] += (c * u[j] + d * v[j]) - (a * p[j] + b * q[j]);
                    }
                }
            },
        );
        Ok(())
    }
}
