//! Draws of m items in O(nm²) each, from one factorisation of I + L.
//!
//! Eliminating some items from I + L sums over their cases, and leaves I + C, where C is the L of
//! the process seen on the others. A draw undoes the elimination a block at a time. With S the
//! items taken so far and G the inverse of C on S, the next block has the marginal kernel
//! I - N - QGP, where N is the inverse of its pivot and P and Q are its multipliers on S.

use faer::linalg::matmul::matmul;
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{Accum, MatMut, MatRef, Par};
use rand::RngExt;

use super::check_chance;
use crate::error::Result;
use crate::linalg::elimination::eliminate;
use crate::linalg::square::Square;
use crate::linalg::{self, lanes, product, subtract_product, vectorized};
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::work::Work;

const BLOCK: usize = 16;
/// A pivot must keep this share of the terms that made it, which leaves ten digits.
const LEAST_SHARE: f64 = 1e-6;

type Row = [f64; BLOCK];
type Tile = [Row; BLOCK];

/// One step of the block elimination.
struct Stage {
    /// N.
    inverse: Tile,
    /// P and Qᵀ: a row for each place from the block's first on.
    multipliers: [Vec<Row>; 2],
}

pub(super) struct Stages {
    stages: Vec<Stage>,
    /// The places before this one are padding, or in every draw.
    settled: usize,
}

/// The time for one draw of `size` of `n` items.
pub(super) fn attempt_seconds(n: f64, size: f64) -> f64 {
    2e-6 + n * (3e-8 + size * (1.5e-9 + size * 2e-11))
}

impl Stages {
    /// Factorises the L whose entries `write_row` gives, given that its first `forced` items are
    /// drawn. It is `None` if rounding would spoil the draws.
    pub fn new(
        size: usize,
        forced: usize,
        symmetric: bool,
        write_row: impl Fn(usize, &mut [f64]),
        work: &Work,
    ) -> Result<Option<Self>> {
        let mut factors = Square::zeros(size.next_multiple_of(BLOCK))?;
        let (padding, size) = (factors.size - size, factors.size);
        for place in padding..size {
            work.tick("scaling the kernel", place as u64, size as u64)?;
            write_row(place - padding, &mut factors.row_mut(place)[padding..]);
        }
        let finished = eliminate(&mut factors, symmetric, work, |place, pivot| {
            let pivot = pivot + f64::from(!(padding..padding + forced).contains(&place));
            pivot.is_normal().then_some(pivot)
        })?;
        if !finished {
            return Ok(None);
        }
        let (mut stages, mut terms) = (memory::with_capacity(size / BLOCK)?, memory::zeroed(size)?);
        for first in (0..size).step_by(BLOCK) {
            work.tick("eliminating", first as u64, size as u64)?;
            stages.push(Stage::new(&factors, first, symmetric, &mut terms[first..])?);
        }
        let sound = factors.diagonal().zip(terms).all(|(pivot, terms)| pivot > LEAST_SHARE * terms);
        Ok(sound.then_some(Self { stages, settled: padding + forced }))
    }

    /// Space for G, for draws of up to `most` items.
    pub fn room(most: usize) -> Result<Square> {
        // An odd number of cache lines a row.
        Square::zeros(most.next_multiple_of(BLOCK) + BLOCK + 8)
    }

    /// Draws from the `items` after the forced ones, and gives the positions of those taken, in
    /// descending order. It stops soon after there are more than `most`.
    pub fn draw(
        &self,
        items: &[usize],
        most: usize,
        slack: f64,
        stream: &mut Stream,
        room: &mut Square,
        work: &Work,
    ) -> Result<Vec<usize>> {
        linalg::reserve()?;
        let (mut taken, mut panels): (Vec<usize>, Vec<Row>) = Default::default();
        for (number, stage) in self.stages.iter().enumerate().skip(self.settled / BLOCK).rev() {
            let (first, count) = (number * BLOCK, taken.len());
            if count > most {
                break;
            }
            work.tick("drawing", count as u64, 0)?;
            panels.clear();
            panels.make_room(4 * count)?;
            for multipliers in &stage.multipliers {
                panels.extend(taken.iter().map(|place| multipliers[place - first]));
            }
            panels.resize(4 * count, [0.0; BLOCK]);
            // Q and QG are held transposed.
            let (given, products) = panels.split_at_mut(2 * count);
            let ((p, q), (gp, qg)) = (given.split_at_mut(count), products.split_at_mut(count));
            let mut tile = stage.inverse;
            if count > 0 {
                let g = room.view().submatrix(0, 0, count, count);
                product(view_mut(gp), g, view(p), Par::Seq);
                product(view_mut(qg), g.transpose(), view(q), Par::Seq);
                let out = view_mut(&mut tile);
                matmul(out, Accum::Add, view(q).transpose(), view(gp), 1.0, Par::Seq);
            }

            taken.make_room(BLOCK)?;
            for offset in (self.settled.saturating_sub(first)..BLOCK).rev() {
                let chance = 1.0 - tile[offset][offset];
                check_chance(items[first + offset - self.settled], chance, slack)?;
                if stream.random::<f64>() < chance {
                    taken.push(first + offset);
                    tile[offset][offset] = -chance;
                }
                exchange(&mut tile, offset);
            }
            grow(room, &taken[count..], &tile, [gp, qg], p);
        }
        taken.iter_mut().for_each(|place| *place -= self.settled);
        Ok(taken)
    }
}

/// Brings G past a block, and adds a row and a column for each `new` place. `inverse` is E⁻¹, where
/// E is N + QGP less 1 at those places. G loses GPE⁻¹QG, and its border comes from the same factors.
fn grow(g: &mut Square, new: &[usize], inverse: &Tile, [gp, qg]: [&[Row]; 2], gpe: &mut [Row]) {
    let (count, mut chosen) = (gp.len(), Tile::default());
    chosen.iter_mut().zip(new).for_each(|(row, place)| *row = inverse[place % BLOCK]);
    if count > 0 {
        let columns = g.view_mut().submatrix_mut(0, 0, count + new.len(), count);
        let (old, border) = columns.split_at_row_mut(count);
        product(view_mut(gpe), view(gp), view(inverse), Par::Seq);
        subtract_product(old, view(gpe), view(qg).transpose(), Par::Seq);
        product(border, view(&chosen[..new.len()]), view(qg).transpose(), Par::Seq);
    }
    if new.is_empty() {
        return;
    }
    for (row, source) in gpe.iter().chain(&chosen[..new.len()]).enumerate() {
        let sign = if row < count { 1.0 } else { -1.0 };
        let border = g.row_mut(row)[count..].iter_mut().zip(new);
        border.for_each(|(entry, place)| *entry = sign * source[place % BLOCK]);
    }
    (count..count + new.len()).for_each(|row| g[(row, row)] -= 1.0);
}

impl Stage {
    /// The block from `first` of the `factors`, whose unit triangle is the upper one. It adds what
    /// the block puts into each pivot to `terms`.
    fn new(factors: &Square, first: usize, symmetric: bool, terms: &mut [f64]) -> Result<Self> {
        let places = first..factors.size;
        let upper = memory::collected(places.clone().map(|i| -> Row {
            lanes(
                |t| if first + t < i { factors[(first + t, i)] } else { f64::from(first + t == i) },
            )
        }))?;
        let pivots: Row = lanes(|t| factors[(first + t, first + t)]);
        let lower = memory::collected(places.zip(&upper).map(|(i, upper)| -> Row {
            match symmetric || i < first + BLOCK {
                false => lanes(|t| factors[(i, first + t)]),
                true if symmetric => lanes(|t| upper[t] * pivots[t]),
                true => lanes(|t| if first + t <= i { factors[(i, first + t)] } else { 0.0 }),
            }
        }))?;
        for ((terms, lower), upper) in terms.iter_mut().zip(&lower).zip(&upper) {
            *terms += lower.iter().zip(upper).map(|(a, b)| (a * b).abs()).sum::<f64>();
        }
        let divided = |panel: &[Row]| -> Result<(Tile, Vec<Row>)> {
            let (mut inverse, mut ratio) = (Tile::default(), memory::zeroed(panel.len())?);
            invert_lower_triangular(view_mut(&mut inverse), view(&panel[..BLOCK]), Par::Seq);
            product(view_mut(&mut ratio), view(panel), view(&inverse), Par::Seq);
            Ok((inverse, ratio))
        };
        let ((below, p), (above, q)) = (divided(&lower)?, divided(&upper)?);
        let mut inverse = Tile::default();
        product(view_mut(&mut inverse), view(&above).transpose(), view(&below), Par::Seq);
        Ok(Self { inverse, multipliers: [p, q] })
    }
}

fn view(rows: &[Row]) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(rows.as_flattened(), rows.len(), BLOCK)
}

fn view_mut(rows: &mut [Row]) -> MatMut<'_, f64> {
    let count = rows.len();
    MatMut::from_row_major_slice_mut(rows.as_flattened_mut(), count, BLOCK)
}

/// One step of Gauss-Jordan inversion in place.
fn exchange(tile: &mut Tile, step: usize) {
    vectorized(
        #[inline(always)]
        |arithmetic| {
            let inverse = tile[step][step].recip();
            let own: Row = lanes(|t| if t == step { inverse } else { tile[step][t] * inverse });
            let kept: Row = lanes(|t| f64::from(t != step));
            for row in tile.iter_mut() {
                let multiple = -row[step];
                *row = lanes(|t| arithmetic.mul_add(multiple, own[t], kept[t] * row[t]));
            }
            tile[step] = own;
        },
    );
}
