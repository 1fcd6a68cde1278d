//! The spectrum of V D Vᵀ under `quality`, `include` and `exclude`, however widely D ranges.
//!
//! Let A be the free items' rows of V times their quality, and B the included rows. The marginal
//! kernel of the law at a scale 1/τ is A (AᵀA + τ/D)⁻¹ Aᵀ, with the inverse taken where B is 0. A
//! huge weight is a harmless 0 there, and with τ near the k-th eigenvalue, that kernel's
//! eigenvalues are needed only to an absolute precision.

use std::sync::Arc;

use faer::{MatMut, MatRef, Par};

use super::STAGE;
use super::null_space::NullSpace;
use super::truncated::Trial;
use crate::error::Result;
use crate::graph::modes::Modes;
use crate::infer::general::Spectrum;
use crate::law::{Law, Size};
use crate::linalg::{self, as_square, dot, log_add, log_elementary};
use crate::memory;
use crate::work::Work;

const BAND: usize = 512;
/// An eigenvalue below this, beside 1, has too few digits left.
const DOUBTFUL: f64 = 1e-7;
/// A chance below this is rounding.
const NEVER: f64 = 2e-15;
/// How far the logarithm of τ may be from the ideal, and how far one step can see.
const NEAR: f64 = 3.0;
const STRIDE: f64 = 25.0;

pub(super) struct Conditioned<'a> {
    law: &'a Law,
    modes: &'a Modes,
    log_weights: &'a [f64],
    /// By item, at most 1, and 0 if it is included.
    amplitudes: Vec<f64>,
    /// The logarithm of the q² that an amplitude of 1 stands for.
    log_unit: f64,
    /// AᵀA + BᵀB. The second term changes nothing where B is 0, and steadies the scaling.
    gram: Vec<f64>,
}

/// The law at one τ.
struct Level {
    log_odds: Vec<f64>,
    /// For each of the odds, how its eigenvector combines the columns of A.
    mixes: Vec<f64>,
    /// The logarithm of the total weight of the sets of all sizes, with 1/τ on each free item.
    log_total: f64,
    /// A bound on the trace of the inverse of the included items' covariance, given the rest.
    precision: f64,
}

impl<'a> Conditioned<'a> {
    /// Roughly the seconds for `count` modes of so many `items`.
    pub fn seconds(items: usize, count: f64) -> f64 {
        count * count * (2e-7 + 2e-10 * count + 1e-10 * items as f64)
    }

    pub fn new(
        law: &'a Law,
        modes: &'a Modes,
        log_weights: &'a [f64],
        work: &Work,
    ) -> Result<Self> {
        linalg::reserve()?;
        let (count, (mut amplitudes, largest)) = (modes.count(), law.amplitudes()?);
        law.include.iter().for_each(|&item| amplitudes[item] = 1.0);
        let mut gram = memory::zeroed(memory::area(count, count)?)?;
        for_each_band(modes, &amplitudes, work, |_, band| {
            linalg::gram(as_square(&mut gram), band, Par::Seq);
        })?;
        for (row, column) in (0..count).flat_map(|row| (0..row).map(move |column| (row, column))) {
            gram[row * count + column] = gram[column * count + row];
        }
        law.include.iter().for_each(|&item| amplitudes[item] = 0.0);
        Ok(Self { law, modes, log_weights, amplitudes, log_unit: 2.0 * largest.ln(), gram })
    }

    /// The logarithm of a mode's weight on the items that can be drawn.
    fn log_size(&self, mode: usize) -> f64 {
        self.log_weights[mode] + self.gram[mode * (self.modes.count() + 1)].ln()
    }

    /// Finds a τ at which sets have about the right size, which is about `typical` with the
    /// included items. `None` if these modes cannot give such sets, to double precision.
    pub fn trial(self, typical: usize, work: &Work) -> Result<Option<Trial<'a>>> {
        let included = self.law.include.len();
        let mean = match self.law.size {
            // A little under k puts τ at the top of any gap below the k-th eigenvalue.
            Size::Fixed(k) => (k - included) as f64 - 0.1,
            Size::Any { expected: Some(mean) } => mean - included as f64,
            Size::Any { expected: None } => {
                let log_level = -self.log_unit;
                return self
                    .at(log_level, work)?
                    .map(|level| self.settle(level, log_level, 0.0))
                    .transpose();
            }
        };
        let mut sizes = memory::collected((0..self.modes.count()).map(|mode| self.log_size(mode)))?;
        sizes.sort_unstable_by(|a, b| b.total_cmp(a));
        let mut log_level = sizes[typical - 1];
        for _ in 0..40 {
            let level = if log_level.is_finite() { self.at(log_level, work)? } else { None };
            let Some(level) = level else { break };
            if level.log_odds.len() as f64 <= mean {
                let lower = sizes.iter().find(|&&size| size < log_level - STRIDE);
                log_level = lower.copied().unwrap_or(f64::NEG_INFINITY);
                continue;
            }
            let size = Size::Any { expected: Some(mean + included as f64) };
            let sized = Law { size, ..self.law.clone() };
            let shift =
                Spectrum::from_eigenpairs(&sized, &level.log_odds, Arc::default(), Vec::new())?
                    .log_scale;
            if shift.abs() < NEAR {
                return self.settle(level, log_level, shift).map(Some);
            }
            log_level -= shift;
        }
        Ok(None)
    }

    /// Dropped modes of weight up to δ multiply the total by at most exp(δ t / τ), where t is the
    /// sum of the squared amplitudes and the included items' precision. At a fixed k, the share of
    /// the total that has that size divides the bound. The factor 2 covers the exponential, and
    /// the scale that makes up for the dropped modes. The ideal τ is lower by e to the `shift`.
    fn settle(self, level: Level, log_level: f64, shift: f64) -> Result<Trial<'a>> {
        let log_all: f64 = level.log_odds.iter().map(|&odds| log_add(0.0, odds)).sum();
        let log_rate = match self.law.size {
            Size::Fixed(k) => {
                let free = k - self.law.include.len();
                let shifted = memory::collected(level.log_odds.iter().map(|odds| odds + shift))?;
                let log_all: f64 = shifted.iter().map(|&odds| log_add(0.0, odds)).sum();
                log_all - log_elementary(&shifted, free)?[free]
            }
            Size::Any { .. } => 0.0,
        };
        let trace = dot(&self.amplitudes, &self.amplitudes) + level.precision;
        let finish = move |work: &Work| {
            let (size, count, rank) =
                (self.amplitudes.len(), self.modes.count(), level.log_odds.len());
            let mut vectors = memory::zeroed(memory::area(size, rank)?)?;
            let mixes = MatRef::from_column_major_slice(&level.mixes, count, rank);
            for_each_band(self.modes, &self.amplitudes, work, |first, band| {
                let out = &mut vectors[first * rank..][..band.nrows() * rank];
                linalg::product(
                    MatMut::from_row_major_slice_mut(out, band.nrows(), rank),
                    band,
                    mixes,
                    Par::Seq,
                );
            })?;
            let log_values = memory::collected(
                level.log_odds.iter().map(|odds| odds + log_level + self.log_unit),
            )?;
            let spectrum = Spectrum::from_eigenpairs(
                self.law,
                &log_values,
                Arc::new(vectors),
                memory::collected(0..size)?,
            )?;
            // Huge odds are known only roughly, but the total does not rest on them.
            let log_total = spectrum.log_total + level.log_total - log_all;
            Ok((spectrum, log_total))
        };
        Ok(Trial {
            log_sensitivity: (2.0 * trace).ln() - log_level + shift.max(0.0) + log_rate,
            finish: Box::new(finish),
        })
    }

    fn at(&self, log_level: f64, work: &Work) -> Result<Option<Level>> {
        work.tick(STAGE, 0, 0)?;
        let (count, included) = (self.modes.count(), self.law.include.len());
        let log_odds = memory::collected((0..count).map(|mode| self.log_size(mode) - log_level))?;
        // These give AᵀA + τ/D a diagonal of 1.
        let scale = |mode: usize| match self.gram[mode * (count + 1)] {
            0.0 => 0.0,
            length => (-0.5 * (log_add(0.0, -log_odds[mode]) + length.ln())).exp(),
        };
        let scales = memory::collected((0..count).map(scale))?;
        if included > count || scales.iter().any(|scale| scale * scale * NEVER > 1.0) {
            return Ok(None);
        }
        let Some(NullSpace { basis, log_minor, inverse_trace }) =
            NullSpace::of(self.modes, &self.law.include, &scales, work)?
        else {
            return Ok(None);
        };
        let width = count - included;
        let basis = MatRef::from_row_major_slice(&basis, count, count).subcols(included, width);
        let mut gram = memory::copied(&self.gram)?;
        linalg::scale_both_sides(&mut gram, &scales);
        let mut shifted = memory::copied(&gram)?;
        shifted.iter_mut().step_by(count + 1).for_each(|entry| *entry = 1.0);
        let row_sums = shifted.chunks_exact(count).map(|row| row.iter().map(|x| x.abs()).sum());
        let precision = inverse_trace * row_sums.fold(0.0, f64::max);

        let (values, mut whitened) = eigen_within(&shifted, basis, work)?;
        if values.last().is_some_and(|&least| least < DOUBTFUL) {
            return Ok(None);
        }
        divide_by_roots(&mut whitened, &values);
        let (mut chances, mut mixes) =
            eigen_within(&gram, MatRef::from_column_major_slice(&whitened, count, width), work)?;
        chances.retain(|&chance| chance > NEVER / values[width - 1]);
        mixes.truncate(chances.len() * count);
        divide_by_roots(&mut mixes, &chances);
        mixes.iter_mut().zip(scales.iter().cycle()).for_each(|(mix, scale)| *mix *= scale);
        let log_scaling: f64 = log_odds.iter().map(|&odds| log_add(0.0, odds)).sum();
        let log_rest: f64 = values.iter().map(|value| value.ln()).sum();
        let log_total = included as f64 * log_level + log_scaling + log_minor + log_rest;
        let odds = |chance: &f64| chance.ln() - (1.0 - chance).max(f64::EPSILON).ln();
        Ok(Some(Level {
            log_odds: memory::collected(chances.iter().map(odds))?,
            mixes,
            log_total,
            precision,
        }))
    }
}

/// Shows `visit` bands of the modes' rows times their amplitudes, with the number of the first.
fn for_each_band(
    modes: &Modes,
    amplitudes: &[f64],
    work: &Work,
    mut visit: impl FnMut(usize, MatRef<f64>),
) -> Result<()> {
    let mut band = memory::with_capacity(BAND * modes.count())?;
    for (first, some) in (0..).step_by(BAND).zip(amplitudes.chunks(BAND)) {
        work.tick(STAGE, first as u64, amplitudes.len() as u64)?;
        band.clear();
        for (item, amplitude) in (first..).zip(some) {
            band.extend(modes.row(item).iter().map(|x| x * amplitude));
        }
        visit(first, MatRef::from_row_major_slice(&band, some.len(), modes.count()));
    }
    Ok(())
}

/// The eigenvalues of basisᵀ × matrix × basis, and the basis times each eigenvector.
fn eigen_within(matrix: &[f64], basis: MatRef<f64>, work: &Work) -> Result<(Vec<f64>, Vec<f64>)> {
    work.tick(STAGE, 0, 0)?;
    let (height, width) = basis.shape();
    let (mut long, mut small) = (memory::zeroed(height * width)?, memory::zeroed(width * width)?);
    let mut out = MatMut::from_column_major_slice_mut(&mut long, height, width);
    linalg::product(
        out.as_mut(),
        MatRef::from_column_major_slice(matrix, height, height),
        basis,
        Par::Seq,
    );
    linalg::product(as_square(&mut small), basis.transpose(), out.as_ref(), Par::Seq);
    let eigen = linalg::symmetric_eigen(as_square(&mut small), Par::Seq)?;
    linalg::product(
        out,
        basis,
        MatRef::from_column_major_slice(&eigen.vectors, width, width),
        Par::Seq,
    );
    Ok((eigen.values, long))
}

/// Divides each of some vectors by the root of its value.
fn divide_by_roots(vectors: &mut [f64], values: &[f64]) {
    let length = vectors.len() / values.len().max(1);
    for (vector, value) in vectors.chunks_exact_mut(length.max(1)).zip(values) {
        vector.iter_mut().for_each(|entry| *entry /= value.sqrt());
    }
}
