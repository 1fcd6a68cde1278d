//! The law of a draw's size. Its generating function is det(I - K + xK).

use std::f64::consts::TAU;

use num_complex::Complex64;

use crate::error::{Result, ensure};
use crate::law::{Law, Size};
use crate::linalg::dot;
use crate::linalg::square::{Square, largest_size};
use crate::memory;
use crate::work::Work;

const STAGE: &str = "computing the law of the size";

/// A size less likely than this is the rounding of an impossible one.
const LEAST_POSSIBLE: f64 = 1e-12;

/// The mean and variance of a draw's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeMoments {
    /// The mean.
    pub mean: f64,
    /// The variance.
    pub variance: f64,
}

impl SizeMoments {
    /// Under a marginal kernel: tr K and tr K(I - K).
    pub(crate) fn of(matrix: &Square, symmetric: bool, work: &Work) -> Result<Self> {
        let (mean, mut shared) = (matrix.diagonal().sum(), 0.0);
        let mut variance: f64 = matrix.diagonal().map(|chance| chance * (1.0 - chance)).sum();
        for i in 0..matrix.size {
            work.tick(STAGE, i as u64, matrix.size as u64)?;
            let row = &matrix.row(i)[..i];
            shared += match symmetric {
                true => dot(row, row),
                false => row.iter().enumerate().map(|(j, entry)| entry * matrix[(j, i)]).sum(),
            };
        }
        variance -= 2.0 * shared;
        Ok(Self { mean, variance })
    }
}

/// How many items a law leaves to be drawn, if its size is fixed.
pub(crate) fn still_wanted(law: &Law) -> Option<usize> {
    match law.size {
        Size::Fixed(k) => Some(k - law.include.len()),
        Size::Any { .. } => None,
    }
}

/// Refuses a size that has no probability.
pub(crate) fn check_possible(probability: f64) -> Result<()> {
    ensure!(
        probability > LEAST_POSSIBLE,
        Infeasible,
        "no set of that size has positive probability, although larger and smaller ones do"
    );
    Ok(())
}

/// The eigenvalues of a marginal kernel.
pub(crate) fn eigenvalues(matrix: &Square, symmetric: bool, work: &Work) -> Result<Vec<Complex64>> {
    work.tick(STAGE, 0, 0)?;
    // The solvers square entries, which must not underflow.
    let size = matrix.diagonal().len();
    let largest = (0..size).map(|row| largest_size(matrix.row(row))).fold(0.0, f64::max);
    if 0.0 < largest && largest < 1e-100 {
        let larger = Square::from_fn(size, |row, column| 1e90 * matrix.row(row)[column])?;
        let values = eigenvalues(&larger, symmetric, work)?;
        return memory::collected(values.into_iter().map(|value| value * 1e-90));
    }
    if !symmetric {
        return matrix.eigenvalues(work);
    }
    let values = matrix.symmetric_eigenvalues(work)?;
    memory::collected(values.into_iter().map(|value| Complex64::from(value.clamp(0.0, 1.0))))
}

/// The generating function of the size.
pub(super) fn generating(eigenvalues: &[Complex64], x: Complex64) -> Complex64 {
    eigenvalues.iter().map(|value| 1.0 + (x - 1.0) * value).product()
}

/// The angles of an odd `count` of roots of unity, each with its weight in their mean: the real
/// part at an angle stands for its mirror image too.
pub(super) fn angles(count: usize) -> impl Iterator<Item = (f64, f64)> {
    let weight = move |j| if j == 0 { 1.0 } else { 2.0 } / count as f64;
    (0..=count / 2).map(move |j| (TAU * j as f64 / count as f64, weight(j)))
}

/// The probability of each size, up to the number of eigenvalues. It is right to 15 digits when
/// they are all in [0, 1], and otherwise to about 15 decimal places.
pub(crate) fn size_law(eigenvalues: &[Complex64], work: &Work) -> Result<Vec<f64>> {
    let most = eigenvalues.len();
    let mut law: Vec<f64> = memory::zeroed(most + 1)?;
    if eigenvalues.iter().all(|value| value.im == 0.0 && (0.0..=1.0).contains(&value.re)) {
        let certain = eigenvalues.iter().filter(|value| value.re == 1.0).count();
        let chances = eigenvalues.iter().map(|value| value.re).filter(|&chance| chance < 1.0);
        law[certain] = 1.0;
        for (coins, chance) in chances.enumerate() {
            work.tick(STAGE, coins as u64, most as u64)?;
            for size in (certain..=certain + coins).rev() {
                law[size + 1] += chance * law[size];
                law[size] *= 1.0 - chance;
            }
        }
        return Ok(law);
    }
    for (done, (angle, weight)) in angles((most + 1) | 1).enumerate() {
        work.tick(STAGE, done as u64, most as u64 / 2)?;
        let mut term = weight * generating(eigenvalues, Complex64::cis(angle));
        let turn = Complex64::cis(-angle);
        for probability in &mut law {
            *probability += term.re;
            term *= turn;
        }
    }
    for (size, probability) in law.iter_mut().enumerate() {
        ensure!(
            *probability > -1e-6,
            InvalidKernel,
            "the kernel is not admissible: it gives the size {size} a negative probability"
        );
        *probability = probability.max(0.0);
    }
    Ok(law)
}
