//! Minors of the pseudo-inverse, and sums of them, without a subtraction.
//!
//! Pin the nodes of a set S, ground the others by κ, and let B be what is left of D - A + diag κ.
//! By the matrix-tree theorem, det B · πᵀB⁻¹π is a constant times the sum, over the sets T that
//! hold S, of the minor of T divided by its masses and multiplied by κ on T less S. That holds for
//! each component; one with nothing pinned or grounded gives the constant.

use num_complex::Complex64;

use crate::error::Result;
use crate::graph::Laplacian;
use crate::graph::factor::{Factor, Scalar};
use crate::memory::{self, Grow};
use crate::work::Work;

/// The factors of such a sum. They stay apart, so that ratios can be taken one by one.
pub(crate) struct Minor<T>(Vec<T>);

impl<T: Scalar + Into<Complex64>> Minor<T> {
    /// The sum for a factor, in which `is_grounded` says whether a node is pinned or has κ.
    pub fn new(
        laplacian: &Laplacian,
        factor: Factor<T>,
        is_grounded: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let (_, energies) = laplacian.response(&factor)?;
        let mut factors = factor.into_pivots();
        let components = laplacian.network.components().zip(energies);
        factors.make_room(components.len())?;
        factors.extend(components.map(
            |(mut nodes, energy)| if nodes.any(&is_grounded) { energy } else { T::from(1.0) },
        ));
        Ok(Self(factors))
    }

    /// The logarithm of this sum divided by another. A factor of 0 stands for none.
    pub fn log_over(&self, other: &Minor<f64>) -> Complex64 {
        let log_ratio = |(&own, &other): (&T, &f64)| {
            let own: Complex64 = if own == T::from(0.0) { 1.0.into() } else { own.into() };
            let other = if other == 0.0 { 1.0 } else { other };
            let ratio = own / other;
            let log_size = match ratio.norm_sqr() {
                square if square.is_normal() => 0.5 * square.ln(),
                _ => own.norm().ln() - other.ln(),
            };
            Complex64::new(log_size, if own.im == 0.0 { 0.0 } else { own.arg() })
        };
        self.0.iter().zip(&other.0).map(log_ratio).sum()
    }
}

impl Minor<f64> {
    /// The logarithm of the minor of `items`, divided by their masses and by another sum. They
    /// must leave out a node of every component.
    pub fn log_of_set(
        laplacian: &Laplacian,
        items: &[usize],
        over: &Self,
        work: &Work,
    ) -> Result<f64> {
        let mut pinned = memory::zeroed::<bool>(laplacian.size())?;
        for &item in items {
            pinned[laplacian.network.node(item)] = true;
        }
        let factor = Factor::new(&laplacian.network, |node| (!pinned[node]).then_some(0.0), work)?;
        Ok(Self::new(laplacian, factor, |node| pinned[node])?.log_over(over).re)
    }
}
