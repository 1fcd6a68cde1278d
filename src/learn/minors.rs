//! The data's part of the likelihood of L = VVᵀ: the mean of log det L_S, and its gradient. Unless
//! the sets use a good share of L, only the entries that they use are formed.

use faer::{Accum, MatMut, MatRef};

use super::sets::Sets;
use crate::error::{Result, ensure};
use crate::linalg::square::{Square, multiply};
use crate::linalg::{axpy, dot};
use crate::memory::{self, Grow};
use crate::work::Work;

/// The most entries that the distinct sets' triangles may hold in all.
const MOST_ENTRIES: usize = u32::MAX as usize;
/// Items or sets between two reports of progress.
const BATCH: usize = 8192;
const STAGE: &str = "computing the likelihood";

pub(super) struct Minors {
    /// The pairs (i, j), j ≤ i, that share a set: those of item i are `rows[i]..rows[i + 1]`.
    rows: Vec<usize>,
    partners: Vec<u32>,
    /// The size and share of each set, smallest first so that branches are predictable.
    sets: Vec<(usize, f64)>,
    /// Each set's lower triangle, as numbers of pairs.
    triangles: Vec<u32>,
    /// L at each pair.
    entries: Vec<f64>,
    /// The derivative by L at each pair.
    slopes: Vec<f64>,
    /// Room for the largest set's matrix, and one row more.
    square: Vec<f64>,
    /// Room for L, if matrix products beat going pair by pair.
    whole: Option<Square>,
}

impl Minors {
    pub fn new(sets: &Sets, work: &Work) -> Result<Self> {
        let triangle = |size: usize| size * (size + 1) / 2;
        let mut order = memory::collected(0..sets.len())?;
        order.sort_unstable_by_key(|&set| (sets.get(set).len(), set));
        let (mut starts, mut total): (Vec<usize>, usize) = (memory::zeroed(sets.len())?, 0);
        for &set in &order {
            starts[set] = total;
            total += triangle(sets.get(set).len());
            ensure!(
                total <= MOST_ENTRIES,
                TooLarge,
                "the sets hold more than {MOST_ENTRIES} pairs of items, which is the limit"
            );
        }

        let (mut rows, mut partners) = (vec![0], Vec::new());
        let mut triangles = memory::zeroed(total)?;
        let mut latest_pair = memory::filled(sets.seen.len(), None)?;
        for (item, holders) in sets.holders()?.into_iter().enumerate() {
            work.tick("reading the sets", item as u64, sets.seen.len() as u64)?;
            for set in holders {
                let members = &sets.get(set)[..sets.get(set).partition_point(|&j| j <= item)];
                let row = &mut triangles[starts[set] + triangle(members.len() - 1)..];
                for (&partner, pair) in members.iter().zip(row) {
                    *pair = match latest_pair[partner] {
                        Some(known) if known as usize >= rows[item] => known,
                        _ => {
                            partners.try_push(partner as u32)?;
                            *latest_pair[partner].insert(partners.len() as u32 - 1)
                        }
                    };
                }
            }
            rows.try_push(partners.len())?;
        }
        let dense = partners.len() as f64 > 0.1 * (sets.seen.len() as f64).powi(2);
        Ok(Self {
            whole: dense.then(|| Square::zeros(sets.seen.len())).transpose()?,
            sets: memory::collected(order.iter().map(|&s| (sets.get(s).len(), sets.share[s])))?,
            entries: memory::zeroed(partners.len())?,
            slopes: memory::zeroed(partners.len())?,
            square: memory::zeroed(memory::area(sets.largest() + 1, sets.largest())?)?,
            rows,
            partners,
            triangles,
        })
    }

    /// Gives the mean log minor of the rows of `factor`, and adds its gradient to `gradient`.
    pub fn evaluate(&mut self, factor: &[f64], gradient: &mut [f64], work: &Work) -> Result<f64> {
        self.gather(factor, work)?;
        let value = self.invert_all(work)?;
        if value.is_finite() {
            self.scatter(factor, gradient, work)?;
        }
        Ok(value)
    }

    fn gather(&mut self, factor: &[f64], work: &Work) -> Result<()> {
        let items = self.rows.len() - 1;
        let rank = factor.len() / items;
        if let Some(whole) = &mut self.whole {
            let factor = MatRef::from_row_major_slice(factor, items, rank);
            multiply(whole.view_mut(), Accum::Replace, factor, factor.transpose(), 1.0, work);
        }
        let row = |item: usize| &factor[item * rank..][..rank];
        for item in 0..items {
            report(item, items, work)?;
            for pair in self.rows[item]..self.rows[item + 1] {
                let partner = self.partners[pair] as usize;
                self.entries[pair] = match &self.whole {
                    Some(whole) => whole[(item, partner)],
                    None => dot(row(item), row(partner)),
                };
            }
        }
        Ok(())
    }

    fn invert_all(&mut self, work: &Work) -> Result<f64> {
        self.slopes.fill(0.0);
        let (mut value, mut triangles) = (0.0, &self.triangles[..]);
        let (entries, slopes, square) =
            (&self.entries[..], &mut self.slopes[..], &mut self.square[..]);
        for (set, &(size, share)) in self.sets.iter().enumerate() {
            if size > 64 || (set + 1).is_multiple_of(BATCH) {
                work.tick(STAGE, set as u64, self.sets.len() as u64)?;
            }
            let pairs;
            (pairs, triangles) = triangles.split_at(size * (size + 1) / 2);
            // Constant sizes let the compiler unroll the commonest sets.
            value += share
                * match size {
                    2 => invert(2, pairs, share, entries, slopes, &mut [0.0; 6]),
                    3 => invert(3, pairs, share, entries, slopes, &mut [0.0; 12]),
                    4 => invert(4, pairs, share, entries, slopes, &mut [0.0; 20]),
                    5 => invert(5, pairs, share, entries, slopes, &mut [0.0; 30]),
                    6 => invert(6, pairs, share, entries, slopes, &mut [0.0; 42]),
                    7 => invert(7, pairs, share, entries, slopes, &mut [0.0; 56]),
                    8 => invert(8, pairs, share, entries, slopes, &mut [0.0; 72]),
                    _ => invert(size, pairs, share, entries, slopes, square),
                };
        }
        Ok(value)
    }

    fn scatter(&mut self, factor: &[f64], gradient: &mut [f64], work: &Work) -> Result<()> {
        let items = self.rows.len() - 1;
        let rank = factor.len() / items;
        let row = |item: usize| &factor[item * rank..][..rank];
        self.whole.iter_mut().for_each(|whole| whole.values.fill(0.0));
        for item in 0..items {
            report(item, items, work)?;
            let (earlier, own) = gradient[..(item + 1) * rank].split_at_mut(item * rank);
            for pair in self.rows[item]..self.rows[item + 1] {
                let (partner, slope) = (self.partners[pair] as usize, 2.0 * self.slopes[pair]);
                if let Some(whole) = &mut self.whole {
                    (whole[(item, partner)], whole[(partner, item)]) = (slope, slope);
                    continue;
                }
                axpy(slope, row(partner), own);
                if partner < item {
                    axpy(slope, row(item), &mut earlier[partner * rank..][..rank]);
                }
            }
        }
        if let Some(whole) = &self.whole {
            let gradient = MatMut::from_row_major_slice_mut(gradient, items, rank);
            let factor = MatRef::from_row_major_slice(factor, items, rank);
            multiply(gradient, Accum::Add, whole.view(), factor, 1.0, work);
        }
        Ok(())
    }
}

/// Small problems report between iterations only.
#[inline]
fn report(done: usize, total: usize, work: &Work) -> Result<()> {
    if (done + 1).is_multiple_of(BATCH) {
        work.tick(STAGE, done as u64, total as u64)
    } else {
        Ok(())
    }
}

/// Gives the log determinant of one set, and adds `share` times its inverse to the slopes.
#[inline(always)]
fn invert(
    size: usize,
    pairs: &[u32],
    share: f64,
    entries: &[f64],
    slopes: &mut [f64],
    room: &mut [f64],
) -> f64 {
    let (square, pivot_row) = room[..size * (size + 1)].split_at_mut(size * size);
    let pair = |i: usize, j: usize| pairs[i * (i + 1) / 2 + j] as usize;
    for i in 0..size {
        for j in 0..=i {
            square[i * size + j] = entries[pair(i, j)];
            square[j * size + i] = square[i * size + j];
        }
    }
    // Gauss-Jordan elimination, which needs no exchanges on a positive definite matrix.
    let (mut product, mut log_det) = (1.0, 0.0);
    for step in 0..size {
        let pivot = square[step * size + step];
        if pivot <= 0.0 {
            return f64::NEG_INFINITY;
        }
        product *= pivot;
        if !(1e-100..1e100).contains(&product) {
            (product, log_det) = (1.0, log_det + product.ln());
        }
        let inverse = pivot.recip();
        for j in 0..size {
            pivot_row[j] = inverse * if j == step { 1.0 } else { square[step * size + j] };
        }
        for row in square.chunks_exact_mut(size) {
            let multiple = std::mem::take(&mut row[step]);
            row.iter_mut().zip(&*pivot_row).for_each(|(entry, pivot)| *entry -= multiple * pivot);
        }
        square[step * size..][..size].copy_from_slice(pivot_row);
    }
    for i in 0..size {
        for j in 0..=i {
            slopes[pair(i, j)] += share * square[i * size + j];
        }
    }
    log_det + product.ln()
}
