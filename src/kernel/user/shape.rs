//! How similarity falls with distance.

use crate::linalg::vectorized;

/// A function of the distance r, in bandwidths, that is 1 at 0 and falls towards 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// (1 + s) exp(-s), with s = √3 r.
    #[default]
    Matern32,
    /// (1 + s + s²/3) exp(-s), with s = √5 r.
    Matern52,
    /// exp(-r).
    Exponential,
    /// exp(-r²/2).
    Gaussian,
}

impl Shape {
    /// Each shape by its name in options.
    pub(crate) const NAMES: &[(&str, Self)] = &[
        ("matern32", Self::Matern32),
        ("matern52", Self::Matern52),
        ("exponential", Self::Exponential),
        ("gaussian", Self::Gaussian),
    ];

    /// Replaces each squared distance by its similarity.
    pub(crate) fn apply(self, squares: &mut [f64]) {
        // The cap keeps an infinite distance from making infinity times 0.
        let root = |square: f64| if square < 1e6 { square.sqrt() } else { 1e3 };
        vectorized(
            #[inline(always)]
            |arithmetic| match self {
                Self::Matern32 => {
                    for x in squares {
                        let s = root(3.0 * *x);
                        *x = (1.0 + s) * arithmetic.exp(-s);
                    }
                }
                Self::Matern52 => {
                    for x in squares {
                        let s = root(5.0 * *x);
                        *x = (1.0 + s + s * s * (1.0 / 3.0)) * arithmetic.exp(-s);
                    }
                }
                Self::Exponential => {
                    for x in squares {
                        *x = arithmetic.exp(-root(*x));
                    }
                }
                Self::Gaussian => {
                    for x in squares {
                        *x = arithmetic.exp(-0.5 * *x);
                    }
                }
            },
        );
    }
}
