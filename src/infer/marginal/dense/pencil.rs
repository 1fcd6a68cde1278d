//! One description for K and L, symmetric or not.
//!
//! Each item has two rows: in and out are L and I, or K and I - K. A set's weight is the
//! determinant that takes the row "in" for its items and "out" for the others. Determinants are
//! linear in each row, so mixing an item's rows with shares (a, b) sums over both of its cases,
//! and conditions, qualities and scales are all choices of shares. Nothing here needs L to exist.

use crate::error::{Result, ensure};
use crate::kernel::classical::{check_dense, is_trusted, matrix_of};
use crate::kernel::{Form, Kernel, admissible};
use crate::linalg::logistic;
use crate::linalg::square::{Determinant, Lu, Square, largest_size};
use crate::memory;
use crate::work::Work;

/// The smallest pivot of a balanced matrix that leaves six digits in what is solved with it.
const LEAST_SOUND: f64 = 1e-10;
/// A smaller pivot is the rounding of a zero.
const LEAST_NONZERO: f64 = 1e-13;
/// A smaller negative pivot may be single-precision rounding.
const LEAST_NEGATIVE: f64 = 1e-6;

pub(crate) struct Pencil {
    pub matrix: Square,
    pub form: Form,
    pub symmetric: bool,
}

/// A mixture of the rows, balanced by scaling rows and columns, and factorised.
pub(crate) struct Mixture {
    lu: Lu,
    /// The scale of each row.
    pub rows: Vec<f64>,
    columns: Vec<f64>,
    /// Of the mixture itself, but with the pivots of the balanced one.
    pub determinant: Determinant,
}

impl Mixture {
    pub fn is_sound(&self) -> bool {
        self.determinant.least_pivot > LEAST_SOUND
    }

    pub fn is_singular(&self) -> bool {
        self.determinant.least_pivot < LEAST_NONZERO * (self.rows.len() as f64).sqrt()
    }

    /// The logarithm of the determinant, which is a sum of weights of sets.
    pub fn log_weight(&self) -> Result<f64> {
        let Determinant { log, sign, least_pivot } = self.determinant;
        ensure!(
            sign > 0.0 || least_pivot < LEAST_NEGATIVE,
            InvalidKernel,
            "the kernel is not admissible: it gives some set a negative probability"
        );
        Ok(if sign < 0.0 || self.is_singular() { f64::NEG_INFINITY } else { log })
    }
}

/// The log odds that make an item certain to be in, or out.
pub(crate) fn certain(inside: bool) -> f64 {
    if inside { f64::INFINITY } else { f64::NEG_INFINITY }
}

/// An item's weights in and out of a set, which add up to 1, from the logarithm of their ratio.
pub(crate) fn shares(log_odds: f64) -> (f64, f64) {
    (logistic(log_odds), logistic(-log_odds))
}

impl Pencil {
    pub fn new(kernel: &dyn Kernel, items: &[usize], work: &Work) -> Result<Self> {
        let (form, symmetric) = (kernel.properties().form, kernel.properties().symmetric);
        Ok(Self { matrix: matrix_of(kernel, items, work)?, form, symmetric })
    }

    pub fn whole(kernel: &dyn Kernel, work: &Work) -> Result<Self> {
        check_dense(kernel.size())?;
        Self::new(kernel, &memory::collected(0..kernel.size())?, work)
    }

    /// Whether the kernel of these `items` is known to be admissible; an error if it is not.
    pub fn prove(&self, kernel: &dyn Kernel, items: &[usize], work: &Work) -> Result<bool> {
        Ok(is_trusted(kernel) || admissible::prove(&self.matrix, self.form, items, work)?)
    }

    /// Writes a times the row "in" plus b times the row "out".
    fn write_row(&self, item: usize, (a, b): (f64, f64), out: &mut [f64]) {
        let (row, marginal) = (self.matrix.row(item), self.form == Form::Marginal);
        let multiple = if marginal { a - b } else { a };
        out.iter_mut().zip(row).for_each(|(out, entry)| *out = multiple * entry);
        out[item] = a * row[item] + b * if marginal { 1.0 - row[item] } else { 1.0 };
    }

    /// Mixes each item's rows at the given log odds.
    pub fn mix(&self, log_odds: impl Fn(usize) -> f64, work: &Work) -> Result<Mixture> {
        let size = self.matrix.size;
        let mut mixed = Square::zeros(size)?;
        let mut rows: Vec<f64> = memory::zeroed(size)?;
        let mut columns = memory::filled(size, f64::MIN_POSITIVE)?;
        for (item, scale) in rows.iter_mut().enumerate() {
            work.tick("factorising", 0, 0)?;
            let ((a, b), row) = (shares(log_odds(item)), mixed.row_mut(item));
            self.write_row(item, (a, b), row);
            // The terms set the scale, so that what is left of 1 - 1 stays small.
            let terms = a * self.matrix[(item, item)].abs() + b;
            *scale = largest_size(row).max(terms).max(f64::MIN_POSITIVE).recip();
            for (entry, largest) in row.iter_mut().zip(&mut columns) {
                *entry *= *scale;
                *largest = largest.max(entry.abs());
            }
            columns[item] = columns[item].max(terms * *scale);
        }
        columns.iter_mut().for_each(|largest| *largest = largest.recip());
        (0..size).for_each(|item| scale(mixed.row_mut(item), 1.0, &columns));
        work.tick("factorising", 0, 0)?;
        let lu = mixed.factorise(work)?;
        let mut determinant = lu.determinant();
        determinant.log -= rows.iter().chain(&columns).map(|scale| scale.ln()).sum::<f64>();
        Ok(Mixture { lu, rows, columns, determinant })
    }

    /// Other combinations of the rows, over a mixture. The result is R X R⁻¹, which has the
    /// minors of the true ratio X; R holds the mixture's scales of rows.
    pub fn ratio(
        &self,
        shares: impl Fn(usize) -> (f64, f64),
        mixture: &Mixture,
        work: &Work,
    ) -> Result<Square> {
        let mut ratio = Square::zeros(self.matrix.size)?;
        for (item, &row_scale) in mixture.rows.iter().enumerate() {
            work.tick("solving", 0, 0)?;
            self.write_row(item, shares(item), ratio.row_mut(item));
            scale(ratio.row_mut(item), row_scale, &mixture.columns);
        }
        mixture.lu.divide(&mut ratio.values, work)?;
        Ok(ratio)
    }

    /// The matrix whose minor at some items is what moving them into or out of a set does to its
    /// weight, with the set's own rows. It is `None` if the set is impossible, or all but.
    pub fn moves(&self, inside: &[bool], work: &Work) -> Result<Option<(Square, Mixture)>> {
        let mixture = self.mix(|item| certain(inside[item]), work)?;
        if mixture.log_weight()? == f64::NEG_INFINITY {
            return Ok(None);
        }
        let moves = self.ratio(|item| shares(certain(!inside[item])), &mixture, work)?;
        Ok(Some((moves, mixture)))
    }

    /// L, which holds the moves from the empty set; or those from the `full` set, which are its
    /// inverse. It is `None` if solving for it would magnify rounding over `most_growth` times.
    pub fn likelihood(&self, full: bool, most_growth: f64, work: &Work) -> Result<Option<Square>> {
        if full && self.symmetric && self.form == Form::Likelihood {
            return self.definite_inverse(work);
        }
        let found = self.moves(&memory::filled(self.matrix.size, full)?, work)?;
        let Some((mut matrix, mixture)) = found.filter(|(_, mixture)| mixture.is_sound()) else {
            return Ok(None);
        };
        let growth =
            |i: usize| largest_size(matrix.row(i)) / (mixture.rows[i] * mixture.columns[i]);
        if (0..matrix.size).any(|i| growth(i) > most_growth) {
            return Ok(None);
        }
        let log_scales = memory::collected(mixture.rows.iter().map(|scale| scale.ln()))?;
        unbalance(&mut matrix, &log_scales, self.symmetric, work)?;
        Ok(Some(matrix))
    }

    /// Through a Cholesky factor, which magnifies rounding only by the root of what a solve would.
    fn definite_inverse(&self, work: &Work) -> Result<Option<Square>> {
        let mut inverse = Square::zeros(self.matrix.size)?;
        let is_sound = self.matrix.invert_definite(&mut inverse, work)?.is_some()
            && inverse
                .diagonal()
                .zip(self.matrix.diagonal())
                .all(|(x, l)| x * l * LEAST_SOUND < 1.0);
        Ok(is_sound.then_some(inverse))
    }
}

fn scale(row: &mut [f64], by: f64, columns: &[f64]) {
    row.iter_mut().zip(columns).for_each(|(entry, column)| *entry = *entry * by * column);
}

/// Turns S X S⁻¹ back into X, given the logarithms of S's diagonal. A symmetric X takes each entry
/// from the side where the scales shrink the rounding.
pub(super) fn unbalance(
    matrix: &mut Square,
    log_scales: &[f64],
    symmetric: bool,
    work: &Work,
) -> Result<()> {
    /// This many neighbouring columns share their cache lines.
    const BAND: usize = 16;
    for first in (0..matrix.size).step_by(BAND) {
        work.tick("solving", first as u64, matrix.size as u64)?;
        let band = first..matrix.size.min(first + BAND);
        for (i, j) in (0..band.end).flat_map(|j| (first.max(j + 1)..band.end).map(move |i| (i, j)))
        {
            let ratio = (log_scales[j] - log_scales[i]).exp();
            let (lower, upper) = (matrix[(i, j)] * ratio, matrix[(j, i)] / ratio);
            let surer = if ratio <= 1.0 { lower } else { upper };
            (matrix[(i, j)], matrix[(j, i)]) =
                if symmetric { (surer, surer) } else { (lower, upper) };
        }
    }
    Ok(())
}
