//! exp(-time × Laplacian) times a block, by a Chebyshev series that is summed until rounding.
//!
//! A series in the Laplacian grows as the root of the time. One in the inverse of a shifted
//! Laplacian has the same few terms at any time, but needs a factor.

use std::f64::consts::PI;

use super::block::{Block, Lanes, WIDTH};
use super::inverse::Inverse;
use super::sparse::Sparse;
use super::tiled::Tiled;
use crate::error::{Result, ensure};
use crate::graph::Laplacian;
use crate::linalg::{dot, lanes, vectorized};
use crate::memory;
use crate::work::Work;

pub(super) const STAGE: &str = "diffusing";
/// Terms and entries below this are left out.
pub(super) const NEGLIGIBLE: f64 = 1e-18;
const MOST_TERMS: f64 = 1e6;
/// Up to this many terms, no factor could be quicker.
pub(crate) const FEW_TERMS: f64 = 150.0;
/// The time times the shift, and the terms that then reach rounding.
const SHIFT: f64 = 26.0;
const SOLVES: usize = 37;
/// Past this exponent, the shift is too small for a factor to hold.
const LONGEST: f64 = 1e100;

/// The exponential of one Laplacian at one time.
pub(crate) struct Flow {
    variable: Variable,
    series: Vec<f64>,
}

/// The matrix that a series is in.
enum Variable {
    Laplacian(Tiled),
    /// With its shift.
    Inverse(Inverse, f64),
}

impl Flow {
    /// About how many terms a series in the Laplacian has. The `exponent` is the time times the
    /// Laplacian's [`spectral_bound`](super::spectral_bound).
    pub fn terms(exponent: f64) -> f64 {
        (45.0 * exponent).sqrt() + 12.0
    }

    /// Roughly the seconds for a block, and whether it goes by a factor.
    pub fn seconds(laplacian: &Laplacian, exponent: f64, work: &Work) -> Result<(f64, bool)> {
        let (network, terms) = (&laplacian.network, Self::terms(exponent));
        let by_steps = terms * Sparse::seconds(network, work)?;
        let factor = match terms > FEW_TERMS && exponent < LONGEST {
            true => Inverse::seconds(network, terms > MOST_TERMS, work)?,
            false => None,
        };
        // A factor serves a hundred blocks, or so.
        let by_solves = factor.map(|[factor, solve]| factor / 100.0 + SOLVES as f64 * 1.5 * solve);
        Ok(match by_solves {
            Some(by_solves) if by_solves < by_steps || terms > MOST_TERMS => (by_solves, true),
            _ if terms > MOST_TERMS => (f64::INFINITY, false),
            _ => (by_steps, false),
        })
    }

    pub fn new(laplacian: &Laplacian, bound: f64, exponent: f64, work: &Work) -> Result<Self> {
        match Self::seconds(laplacian, exponent, work)?.1 {
            true => Self::by_solves(laplacian, bound, exponent, work),
            false => Self::by_steps(laplacian, bound, exponent),
        }
    }

    fn by_steps(laplacian: &Laplacian, bound: f64, exponent: f64) -> Result<Self> {
        let series = series(exponent)?;
        let matrix = Tiled::new(Sparse::new(laplacian, 0..laplacian.size(), bound)?)?;
        Ok(Self { variable: Variable::Laplacian(matrix), series })
    }

    fn by_solves(laplacian: &Laplacian, bound: f64, exponent: f64, work: &Work) -> Result<Self> {
        let shift = SHIFT / exponent;
        let inverse = Inverse::new(&laplacian.network, &laplacian.mass, bound, shift, work)?;
        Ok(Self { variable: Variable::Inverse(inverse, shift), series: series_in_inverse() })
    }

    /// Its variable is the cosine of this angle at an eigenvalue, in units of the bound.
    pub fn angle(&self, value: f64) -> f64 {
        2.0 * match self.variable {
            Variable::Laplacian(_) => value.min(1.0).sqrt().asin(),
            Variable::Inverse(_, shift) => (value / shift).sqrt().atan(),
        }
    }

    /// The sums of cos(j × angle) over the eigenvalues, for j from 0 on, as a block of noise shows
    /// them. It takes twice the steps of [`apply`](Self::apply), and each gives two sums.
    pub fn moments(&self, noise: Block, work: &Work) -> Result<Vec<f64>> {
        let (size, steps) = (noise.len(), 2 * self.series.len());
        let (mut newer, mut older, mut image) = (noise, Block::zeroed(size)?, Block::zeroed(size)?);
        let overlap = |a: &Block, b: &Block| dot(a.as_flattened(), b.as_flattened()) / WIDTH as f64;
        let mut moments = memory::with_capacity(2 * steps + 1)?;
        moments.push(overlap(&newer, &newer));
        for step in 0..steps {
            work.tick(STAGE, step as u64, steps as u64)?;
            let scale = if step == 0 { 1.0 } else { 2.0 };
            match &self.variable {
                Variable::Laplacian(matrix) => matrix.step(scale, &newer, &mut older, work)?,
                Variable::Inverse(inverse, shift) => {
                    inverse.apply(&newer, &mut image);
                    for ((old, x), image) in older.iter_mut().zip(&*newer).zip(&*image) {
                        *old = lanes(|l| scale * (2.0 * shift * image[l] - x[l]) - old[l]);
                    }
                }
            }
            std::mem::swap(&mut older, &mut newer);
            let odd = scale * overlap(&newer, &older) - moments.get(1).unwrap_or(&0.0);
            moments.extend([odd, 2.0 * overlap(&newer, &newer) - moments[0]]);
        }
        Ok(moments)
    }

    /// Room for [`apply`](Self::apply) to work in.
    pub fn spare(size: usize) -> Result<[Block; 3]> {
        Ok([Block::zeroed(size)?, Block::zeroed(size)?, Block::zeroed(size)?])
    }

    /// Multiplies a block, which has a row for each node. The `spare` ones are overwritten.
    pub fn apply(&self, block: &mut Block, spare: &mut [Block; 3], work: &Work) -> Result<()> {
        let [newer, older, image] = spare;
        newer.copy_from_slice(block);
        block.as_flattened_mut().iter_mut().for_each(|entry| *entry *= self.series[0]);
        older.fill([0.0; WIDTH]);
        match &self.variable {
            Variable::Laplacian(matrix) => {
                matrix.add_series(&self.series, [newer, older], block, work)
            }
            Variable::Inverse(inverse, shift) => {
                let Inverse { factor, roots } = inverse;
                inverse.scale(newer, image);
                for (degree, &term) in self.series.iter().enumerate().skip(1) {
                    work.tick(STAGE, degree as u64, self.series.len() as u64)?;
                    factor.solve(image);
                    let scale = if degree == 1 { 1.0 } else { 2.0 };
                    let rows = older.iter_mut().zip(&**newer).zip(image.iter_mut().zip(roots));
                    // One pass ends this term and starts the next, as memory is the bottleneck.
                    vectorized(
                        #[inline(always)]
                        |_| {
                            for (((old, x), (image, root)), sum) in rows.zip(block.iter_mut()) {
                                let new: Lanes = lanes(|l| {
                                    scale * (2.0 * shift * root * image[l] - x[l]) - old[l]
                                });
                                (*old, *image, *sum) = (
                                    new,
                                    lanes(|l| new[l] * root),
                                    lanes(|l| sum[l] + term * new[l]),
                                );
                            }
                        },
                    );
                    std::mem::swap(older, newer);
                }
                Ok(())
            }
        }
    }
}

/// The coefficients of exp(-exponent × x) on the Chebyshev polynomials of 1 - 2x. They are Bessel
/// functions, whose ratios are stable when found from the last down, and they sum to 1.
pub(super) fn series(exponent: f64) -> Result<Vec<f64>> {
    let count = Flow::terms(exponent);
    ensure!(
        count <= MOST_TERMS,
        TooLarge,
        "at this time the diffusion needs too many eigenvectors, and a series of {count:.1e} \
         terms, past the limit of {MOST_TERMS:e}; change the time, or narrow the range of the weights"
    );
    let mut terms = memory::filled((1.5 * count) as usize + 20, 1.0)?;
    let mut ratio = 0.0;
    for degree in (1..terms.len()).rev() {
        ratio = exponent / (4.0 * degree as f64 + exponent * ratio);
        terms[degree] = ratio;
    }
    terms[1] *= 2.0;
    (1..terms.len()).for_each(|degree| terms[degree] *= terms[degree - 1]);
    let total: f64 = terms.iter().sum();
    terms.iter_mut().for_each(|term| *term /= total);
    terms.retain(|&term| term > NEGLIGIBLE);
    Ok(terms)
}

/// With y = shift / (shift + eigenvalue), the exponential is exp([`SHIFT`] (1 - 1/y)). These are
/// its coefficients on the Chebyshev polynomials of 2y - 1.
fn series_in_inverse() -> Vec<f64> {
    const NODES: usize = 64;
    let angle = |multiple: usize| PI * (multiple % (4 * NODES)) as f64 / (2 * NODES) as f64;
    let coefficient = |degree: usize| {
        let term = |odd: usize| {
            (-SHIFT * (angle(odd) / 2.0).tan().powi(2)).exp() * angle(degree * odd).cos()
        };
        let sum: f64 = (1..2 * NODES).step_by(2).map(term).sum();
        sum * if degree == 0 { 1.0 } else { 2.0 } / NODES as f64
    };
    (0..=SOLVES).map(coefficient).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::error::ErrorKind;
    use crate::graph::Graph;
    use crate::graph::modes::block::randomise;
    use crate::work::Control;

    #[test]
    fn the_two_series_agree_on_a_weighted_mesh() {
        let (size, side, work) = (3000, 25, Control::default().start());
        let from: Vec<usize> = (0..2 * (size - side)).map(|edge| edge / 2).collect();
        let to: Vec<usize> =
            from.iter().zip([1, side].iter().cycle()).map(|(a, b)| a + b).collect();
        let weights: Vec<f64> = (0..from.len()).map(|edge| (edge % 7 + 1) as f64).collect();
        let graph = Graph::from_edges(size, &from, &to, Some(&weights), &Default::default());
        let laplacian = Laplacian::new(Arc::new(graph.unwrap()), &Default::default()).unwrap();
        for exponent in [0.3, 40.0, 3000.0] {
            let flows = [
                Flow::by_steps(&laplacian, 2.0, exponent),
                Flow::by_solves(&laplacian, 2.0, exponent, &work),
            ];
            let [first, second] = flows.map(|flow| {
                let mut block = Block::zeroed(size).unwrap();
                randomise(&mut block, 0, &mut crate::random::stream(1, 0));
                flow.unwrap().apply(&mut block, &mut Flow::spare(size).unwrap(), &work).unwrap();
                block.as_flattened().to_vec()
            });
            assert!(first.iter().any(|x| x.abs() > 1e-4));
            assert!(first.iter().zip(second).all(|(a, b)| (a - b).abs() < 1e-15), "{exponent}");
        }
    }

    #[test]
    fn a_series_stops_at_its_limit() {
        assert!(series(2.2e10).unwrap().len() as f64 <= MOST_TERMS);
        assert_eq!(series(2.3e10).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
