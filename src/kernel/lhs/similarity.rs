//! The kernel's entries.

use once_cell::sync::Lazy;

use crate::kernel::user::Shape;

/// A term of the product kernel vanishes in double precision once |Δl| |Δm| is above this.
pub(crate) const REACH: usize = 40;

static TERMS: Lazy<[f64; REACH + 2]> = Lazy::new(|| {
    std::array::from_fn(|product| if product <= REACH { (-(product as f64)).exp() } else { 0.0 })
});

/// exp(-product), or 0 beyond [`REACH`].
#[inline]
pub(crate) fn product_term(product: usize) -> f64 {
    TERMS[product.min(REACH + 1)]
}

/// The kernel for one size of design.
#[derive(Clone)]
pub(crate) struct Similarity {
    /// `None` for the product kernel.
    pub(super) shape: Option<Shape>,
    /// For each column, what turns levels into the coordinates that [`row`](Self::row) takes.
    pub scales: Vec<f64>,
}

impl Similarity {
    /// Sets `out` to the similarities of `point` to the first rows of `others`, all distinct from it.
    pub fn row(&self, point: &[f64], others: &[f64], out: &mut [f64]) {
        let pairs = out.iter_mut().zip(others.chunks_exact(point.len()));
        let Some(shape) = self.shape else {
            return pairs.for_each(|(out, other)| *out = product(point, other));
        };
        for (out, other) in pairs {
            *out = point.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum();
        }
        shape.apply(out);
    }
}

/// The mean over pairs of columns, in O(d): only how often each small gap occurs matters.
fn product(first: &[f64], second: &[f64]) -> f64 {
    let d = first.len();
    let gap = |column: usize| (first[column] - second[column]).abs() as u32 as usize;
    match d {
        1 => return 0.0,
        2 => return product_term(gap(0) * gap(1)),
        _ if (0..d).all(|column| gap(column) > REACH.isqrt()) => return 0.0,
        _ => {}
    }
    let (mut counts, mut present) = ([0u32; REACH + 2], 0u64);
    for gap in (0..d).map(|column| gap(column).min(REACH + 1)) {
        counts[gap] += 1;
        present |= 1 << gap;
    }
    let mut sum = 0.0;
    while present.trailing_zeros() as usize <= REACH.isqrt() {
        let small = present.trailing_zeros() as usize;
        present &= present - 1;
        let count = f64::from(counts[small]);
        let (mut partners, mut larger) =
            ((count - 1.0) / 2.0 * product_term(small * small), present);
        while larger != 0 && small * larger.trailing_zeros() as usize <= REACH {
            let large = larger.trailing_zeros() as usize;
            partners += f64::from(counts[large]) * product_term(small * large);
            larger &= larger - 1;
        }
        sum += count * partners;
    }
    sum / (d as f64 * (d - 1) as f64 / 2.0)
}
