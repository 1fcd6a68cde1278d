//! The eigenpairs of F Fᵀ, from the small matrix Fᵀ F.

use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{MatMut, MatRef, Par};

use super::Weighted;
use crate::error::Result;
use crate::law::Size;
use crate::linalg::{self, as_square, log_add, rounding_floor};
use crate::memory;
use crate::work::Work;

const STAGE: &str = "finding eigenvectors";

/// F = diag(`row_scales`) × `values`. Each column is divided by its entry of `column_scales`, about
/// its largest value, before anything is squared, so the scales may span any range.
pub(super) struct Columns<'a> {
    pub values: MatRef<'a, f64>,
    pub row_scales: &'a [f64],
    pub column_scales: &'a [f64],
}

/// Which eigenvalues decide a law.
#[derive(Clone, Copy)]
pub(super) enum Focus {
    /// Those about as large as the one with this place, from the largest.
    Place(usize),
    /// Those with about this logarithm.
    Level(f64),
}

/// Eigenvalues, and how the eigenvectors combine the scaled columns.
pub(super) struct Dual {
    /// In descending order, without those that rounding has swallowed.
    pub log_values: Vec<f64>,
    /// One eigenvector's weights after another.
    weights: Vec<f64>,
}

impl Focus {
    pub fn of(weighted: &Weighted) -> Self {
        let included = weighted.law.include.len();
        match weighted.law.size {
            Size::Fixed(k) => Self::Place((k - included).saturating_sub(1)),
            Size::Any { expected: Some(mean) } => Self::Place(mean as usize - included),
            Size::Any { expected: None } => Self::Level(-weighted.log_unit),
        }
    }

    /// The logarithm of the smallest eigenvalue that matters, among some in descending order.
    fn level(self, log_values: &[f64]) -> f64 {
        let last = log_values.len() - 1;
        match self {
            Self::Place(place) => log_values[place.min(last)],
            Self::Level(level) => level.max(log_values[last]),
        }
    }
}

impl Columns<'_> {
    /// An ordinary eigensolver is trusted down to this log ratio to the largest eigenvalue.
    const TRUSTED: f64 = -14.0;

    /// Calls `visit` on bands of the scaled rows, with the number of each one's first.
    fn for_each_band(
        &self,
        work: &Work,
        mut visit: impl FnMut(usize, MatRef<f64>) -> Result<()>,
    ) -> Result<()> {
        let (n, width) = self.values.shape();
        let height = ((1 << 17) / width.max(1)).max(band_for(width)).min(n.max(1));
        let mut band = memory::zeroed(memory::area(height, width)?)?;
        let inverses = memory::collected(self.column_scales.iter().map(|scale| 1.0 / scale))?;

        for first in (0..n).step_by(height) {
            work.tick(STAGE, first as u64, n as u64)?;
            let height = height.min(n - first);
            let (band, scales) = (&mut band[..height * width], &self.row_scales[first..][..height]);
            let values = self.values.subrows(first, height);
            let band = if let Some(values) = values.try_as_row_major() {
                for (row, out) in band.chunks_exact_mut(width).enumerate() {
                    let terms = out.iter_mut().zip(values.row(row).as_slice()).zip(&inverses);
                    terms.for_each(|((out, x), inverse)| *out = x * (scales[row] * inverse));
                }
                MatRef::from_row_major_slice(band, height, width)
            } else {
                for (column, out) in band.chunks_exact_mut(height).enumerate() {
                    let terms = out.iter_mut().zip(values.col(column).iter()).zip(scales);
                    terms.for_each(|((out, x), scale)| *out = x * (scale * inverses[column]));
                }
                MatRef::from_column_major_slice(band, height, width)
            };
            visit(first, band)?;
        }
        Ok(())
    }

    fn gram(&self, work: &Work) -> Result<Vec<f64>> {
        let width = self.values.ncols();
        let mut gram = memory::zeroed(memory::area(width, width)?)?;
        self.for_each_band(work, |_, band| {
            linalg::on_threads((band.nrows() * width * width / 2) as f64, work, |par| {
                linalg::gram(as_square(&mut gram), band, par);
                Ok(())
            })
        })?;
        Ok(gram)
    }

    /// The eigenvalues of any columns, unless rounding would spoil those in focus.
    pub fn dual_if_well_conditioned(&self, focus: Focus, work: &Work) -> Result<Option<Dual>> {
        let dual = self.plain(self.gram(work)?, work)?;
        let mut all = memory::copied(&dual.log_values)?;
        all.push(f64::NEG_INFINITY);
        all.truncate(self.values.ncols());
        let beyond = matches!(focus, Focus::Place(place) if place >= all.len());
        Ok((!beyond && focus.level(&all) - all[0] > Self::TRUSTED).then_some(dual))
    }

    /// The eigenvalues of a pivoted Cholesky factor, which its scaling leaves well conditioned.
    pub fn dual(&self, focus: Focus, work: &Work) -> Result<Dual> {
        let (gram, width) = (self.gram(work)?, self.values.ncols());
        if width == 0 {
            return Ok(Dual { log_values: Vec::new(), weights: Vec::new() });
        }
        let log_length =
            |at: usize| gram[at * (width + 1)].ln() + 2.0 * self.column_scales[at].ln();
        let mut guesses = memory::collected((0..width).map(log_length))?;
        guesses.sort_unstable_by(|a, b| b.total_cmp(a));
        let level = focus.level(&guesses);
        if level - guesses[0] > Self::TRUSTED + 3.0 {
            self.plain(gram, work)
        } else {
            self.graded(gram, level, work)
        }
    }

    fn plain(&self, mut gram: Vec<f64>, work: &Work) -> Result<Dual> {
        let largest = self.column_scales.iter().copied().fold(0.0, f64::max);
        let scales = memory::collected(self.column_scales.iter().map(|scale| scale / largest))?;
        linalg::scale_both_sides(&mut gram, &scales);
        let (values, mut weights) = whitened_eigenpairs(gram, scales.len(), work)?;
        for vector in weights.chunks_exact_mut(scales.len()) {
            vector.iter_mut().zip(&scales).for_each(|(weight, scale)| *weight *= scale);
        }
        let log_values =
            memory::collected(values.iter().map(|value| value.ln() + 2.0 * largest.ln()))?;
        Ok(Dual { log_values, weights })
    }

    /// Decomposes L (τ + L)⁻¹ instead, for τ at `level`. Its eigenvalues lie in [0, 1] and are
    /// needed only to an absolute precision, and forming it takes only a Cholesky factorisation,
    /// which no scaling harms.
    fn graded(&self, mut gram: Vec<f64>, level: f64, work: &Work) -> Result<Dual> {
        let width = self.column_scales.len();
        let log_shift = |at: usize| (level - 2.0 * self.column_scales[at].ln()).min(400.0);
        let mut shifted = memory::copied(&gram)?;
        for at in 0..width {
            shifted[at * (width + 1)] += log_shift(at).exp();
            (0..at).for_each(|row| gram[at * width + row] = gram[row * width + at]);
        }
        linalg::cholesky_in_steps(as_square(&mut shifted), f64::EPSILON, work)?;
        let factor = MatRef::from_column_major_slice(&shifted, width, width);
        let forwards = |band: MatMut<f64>, par| solve_lower_triangular_in_place(factor, band, par);
        solve_in_bands(as_square(&mut gram), forwards, work)?;
        solve_in_bands(as_square(&mut gram).transpose_mut(), forwards, work)?;
        let (values, mut weights) = whitened_eigenpairs(gram, width, work)?;
        let out = MatMut::from_column_major_slice_mut(&mut weights, width, values.len());
        let backwards =
            |band: MatMut<f64>, par| solve_upper_triangular_in_place(factor.transpose(), band, par);
        solve_in_bands(out, backwards, work)?;

        let log_odds = |&value: &f64| value.ln() - (1.0 - value).max(f64::EPSILON).ln();
        let mut log_values = memory::collected(values.iter().map(log_odds))?;
        // Eigenvalues far above τ are as good as always taken, so only their product matters.
        // It is known from det(I + L/τ), and the first carries it.
        if log_values.first().is_some_and(|&first| first > 16.0) {
            let total: f64 = (0..width).map(|at| 2.0 * factor[(at, at)].ln() - log_shift(at)).sum();
            log_values[0] += total - log_values.iter().map(|&odds| log_add(0.0, odds)).sum::<f64>();
        }
        log_values.iter_mut().for_each(|value| *value += level);
        Ok(Dual { log_values, weights })
    }

    /// The unit eigenvectors, one row an item.
    pub fn vectors(&self, dual: &Dual, work: &Work) -> Result<Vec<f64>> {
        let ((n, width), rank) = (self.values.shape(), dual.log_values.len());
        let mut vectors = memory::zeroed(memory::area(n, rank)?)?;
        let weights = MatRef::from_column_major_slice(&dual.weights, width, rank);
        self.for_each_band(work, |first, band| {
            let out = &mut vectors[first * rank..][..band.nrows() * rank];
            let out = MatMut::from_row_major_slice_mut(out, band.nrows(), rank);
            linalg::on_threads((band.nrows() * width * rank) as f64, work, |par| {
                linalg::product(out, band, weights, par);
                Ok(())
            })
        })?;
        Ok(vectors)
    }
}

/// How many vectors to multiply by a square matrix between two ticks.
fn band_for(side: usize) -> usize {
    if side > 4000 { 128 } else { 512 }
}

fn solve_in_bands(
    mut columns: MatMut<f64>,
    solve: impl Fn(MatMut<f64>, Par) + Sync,
    work: &Work,
) -> Result<()> {
    let (side, count) = columns.shape();
    for first in (0..count).step_by(band_for(side)) {
        work.tick(STAGE, first as u64, count as u64)?;
        let band = columns.as_mut().subcols_mut(first, band_for(side).min(count - first));
        linalg::on_threads((side * side * band.ncols() / 2) as f64, work, |par| {
            solve(band, par);
            Ok(())
        })?;
    }
    Ok(())
}

/// The eigenvalues above rounding, and each one's vector divided by its root.
fn whitened_eigenpairs(
    mut matrix: Vec<f64>,
    side: usize,
    work: &Work,
) -> Result<(Vec<f64>, Vec<f64>)> {
    work.tick(STAGE, 0, 0)?;

    let linalg::Eigen { mut values, mut vectors } =
        linalg::eigenpairs(as_square(&mut matrix), work)?;
    let floor = values[0] * rounding_floor(side.isqrt());
    values.retain(|&value| value > floor && value > 0.0);
    vectors.truncate(values.len() * side);
    for (vector, value) in vectors.chunks_exact_mut(side).zip(&values) {
        let inverse_root = 1.0 / value.sqrt();
        vector.iter_mut().for_each(|weight| *weight *= inverse_root);
    }
    Ok((values, vectors))
}
