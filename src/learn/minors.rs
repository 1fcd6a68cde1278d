//! The data's part of the likelihood of L = VVᵀ: the mean of log det L_S, and its gradient. Unless
//! the sets use a good share of L, only the entries that they use are formed.

use faer::{Accum, MatMut, MatRef};

use super::sets::{self, Sets};
use crate::error::{Result, ensure};
use crate::linalg::square::{Square, multiply};
use crate::linalg::{axpy, dot, lanes, vectorized};
use crate::memory::{self, Grow};
use crate::work::Work;

/// The most entries that the distinct sets' triangles may hold in all.
const MOST_ENTRIES: usize = u32::MAX as usize;

const STAGE: &str = "computing the likelihood";

/// Sets of one size are inverted side by side, one in each lane of a vector.
const LANES: usize = 8;
type Lanes = [f64; LANES];
/// Larger sets are inverted one at a time, by blocks.
const MOST_IN_LANES: usize = 96;

pub(super) struct Minors {
    /// The pairs (i, j), j ≤ i, that share a set: those of item i are `rows[i]..rows[i + 1]`.
    rows: Vec<usize>,
    partners: Vec<u32>,
    /// The size and share of each set, in order of size.
    sets: Vec<(usize, f64)>,
    /// Each set's lower triangle, as numbers of pairs.
    triangles: Vec<u32>,
    /// L at each pair.
    entries: Vec<f64>,
    /// The derivative by L at each pair.
    slopes: Vec<f64>,
    /// Room for the largest sets' triangles, and a column.
    room: Vec<Lanes>,
    /// Room for L, if matrix products beat going pair by pair.
    whole: Option<Square>,
    /// What is added to each diagonal entry of L.
    pub ridge: Vec<f64>,
}

impl Minors {
    pub fn new(sets: &Sets, work: &Work) -> Result<Self> {
        let mut order = memory::collected((0..sets.len()).map(|set| (sets.get(set).len(), set)))?;
        order.sort_unstable();
        let (mut starts, mut total): (Vec<usize>, usize) = (memory::zeroed(sets.len())?, 0);
        for &(size, set) in &order {
            starts[set] = total;
            total += triangle(size);
            ensure!(
                total <= MOST_ENTRIES,
                TooLarge,
                "the sets hold more than {MOST_ENTRIES} pairs of items, which is the limit"
            );
        }

        let (mut rows, mut partners) = (vec![0], Vec::new());
        let mut triangles = memory::zeroed(total)?;
        let mut latest_pair = memory::filled(sets.seen.len(), None)?;
        for (item, holders) in sets.holders(work)?.into_iter().enumerate() {
            for set in holders {
                work.tick(sets::STAGE, item as u64, sets.seen.len() as u64)?;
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
            sets: memory::collected(order.iter().map(|&(size, set)| (size, sets.share[set])))?,
            entries: memory::zeroed(partners.len())?,
            slopes: memory::zeroed(partners.len())?,
            room: memory::zeroed(triangle(sets.largest().min(MOST_IN_LANES) + 1))?,
            ridge: memory::zeroed(sets.seen.len())?,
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
            multiply(whole.view_mut(), Accum::Replace, factor, factor.transpose(), 1.0, work)?;
        }
        let row = |item: usize| &factor[item * rank..][..rank];
        for item in 0..items {
            work.tick(STAGE, item as u64, items as u64)?;
            for pair in self.rows[item]..self.rows[item + 1] {
                let partner = self.partners[pair] as usize;
                let ridge = if partner == item { self.ridge[item] } else { 0.0 };
                self.entries[pair] = ridge
                    + match &self.whole {
                        Some(whole) => whole[(item, partner)],
                        None => dot(row(item), row(partner)),
                    };
            }
        }
        Ok(())
    }

    fn invert_all(&mut self, work: &Work) -> Result<f64> {
        self.slopes.fill(0.0);
        let (mut value, mut triangles, mut done) = (0.0, &self.triangles[..], 0);
        for batch in self.sets.chunk_by(|a, b| a.0 == b.0).flat_map(|same| same.chunks(LANES)) {
            let (size, length) = (batch[0].0, triangle(batch[0].0));
            work.tick(STAGE, done as u64, self.sets.len() as u64)?;
            done += batch.len();
            let pairs;
            (pairs, triangles) = triangles.split_at(length * batch.len());
            if size > MOST_IN_LANES {
                for (&(_, share), pairs) in batch.iter().zip(pairs.chunks_exact(length)) {
                    let pair = |i: usize, j: usize| pairs[triangle(i.max(j)) + i.min(j)] as usize;
                    let matrix = Square::from_fn(size, |i, j| self.entries[pair(i, j)])?;
                    let mut inverse = Square::zeros(size)?;
                    value +=
                        share * matrix.invert_definite(&mut inverse, work)?.unwrap_or(f64::NAN);
                    let lower = (0..size).flat_map(|i| &inverse.row(i)[..=i]);
                    lower
                        .zip(pairs)
                        .for_each(|(entry, &pair)| self.slopes[pair as usize] += share * entry);
                }
                continue;
            }
            let (matrices, column) = self.room[..length + size].split_at_mut(length);
            // Spare lanes repeat the last set.
            for lane in 0..LANES {
                let pairs = &pairs[lane.min(batch.len() - 1) * length..];
                matrices
                    .iter_mut()
                    .zip(pairs)
                    .for_each(|(entry, &pair)| entry[lane] = self.entries[pair as usize]);
            }
            let log_dets = vectorized(
                #[inline(always)]
                |_| sweep(matrices, column),
            );
            for (lane, &(_, share)) in batch.iter().enumerate() {
                value += share * log_dets[lane];
                for (entry, &pair) in matrices.iter().zip(&pairs[lane * length..]) {
                    self.slopes[pair as usize] -= share * entry[lane];
                }
            }
        }
        Ok(if value.is_finite() { value } else { f64::NEG_INFINITY })
    }

    fn scatter(&mut self, factor: &[f64], gradient: &mut [f64], work: &Work) -> Result<()> {
        let items = self.rows.len() - 1;
        let rank = factor.len() / items;
        let row = |item: usize| &factor[item * rank..][..rank];
        self.whole.iter_mut().for_each(|whole| whole.values.fill(0.0));
        for item in 0..items {
            work.tick(STAGE, item as u64, items as u64)?;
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
            multiply(gradient, Accum::Add, whole.view(), factor, 1.0, work)?;
        }
        Ok(())
    }
}

/// The number of entries in a lower triangle, and so the place where row `size` starts.
#[inline(always)]
fn triangle(size: usize) -> usize {
    size * (size + 1) / 2
}

/// Replaces the lower triangles of positive definite matrices by those of minus their inverses,
/// and gives their log determinants, which are not finite for any other matrix. `column` is room
/// for a column.
#[inline(always)]
fn sweep(matrices: &mut [Lanes], column: &mut [Lanes]) -> Lanes {
    let (mut products, mut logs) = ([1.0; LANES], [0.0; LANES]);
    for step in 0..column.len() {
        let place = |other: usize| triangle(step.max(other)) + step.min(other);
        column.iter_mut().enumerate().for_each(|(other, entry)| *entry = matrices[place(other)]);
        let (pivots, inverses): (Lanes, Lanes) = (column[step], lanes(|l| column[step][l].recip()));
        products = lanes(|l| products[l] * pivots[l].max(0.0));
        if !products.iter().fold(true, |all, product| all & (1e-100..1e100).contains(product)) {
            (products, logs) = ([1.0; LANES], lanes(|l| logs[l] + products[l].ln()));
        }
        for (row, own) in column.iter().enumerate() {
            let multiples: Lanes = lanes(|l| own[l] * inverses[l]);
            for (entry, other) in
                matrices[triangle(row)..triangle(row + 1)].iter_mut().zip(&*column)
            {
                *entry = lanes(|l| entry[l] - multiples[l] * other[l]);
            }
        }
        for (other, own) in column.iter().enumerate() {
            matrices[place(other)] = lanes(|l| own[l] * inverses[l]);
        }
        matrices[place(step)] = lanes(|l| -inverses[l]);
    }
    lanes(|l| logs[l] + products[l].ln())
}
