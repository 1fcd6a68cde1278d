//! Vector instructions, chosen at run time.

use std::ops::{AddAssign, Mul};

use pulp::{Arch, Simd, WithSimd};

/// Scalar arithmetic that the compiler can turn into vector instructions inside [`vectorized`].
#[derive(Clone, Copy)]
pub(crate) struct Arithmetic {
    fused: bool,
}

/// Runs `body` compiled for the widest vectors that the processor has. Mark the closure
/// `#[inline(always)]`, and write plain loops over slices in it.
#[inline]
pub(crate) fn vectorized<T>(body: impl FnOnce(Arithmetic) -> T) -> T {
    struct Body<F>(F);
    impl<T, F: FnOnce(Arithmetic) -> T> WithSimd for Body<F> {
        type Output = T;
        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> T {
            (self.0)(Arithmetic { fused: S::F64_LANES > 1 })
        }
    }

    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512vl") {
        #[target_feature(enable = "avx512dq,avx512vl")]
        fn widest<T>(body: impl FnOnce(Arithmetic) -> T) -> T {
            body(Arithmetic { fused: true })
        }
        // SAFETY: the processor has just reported both features.
        return unsafe { widest(body) };
    }
    Arch::new().dispatch(Body(body))
}

impl Arithmetic {
    /// a·b + c, in one instruction where there is one.
    #[inline(always)]
    pub fn mul_add(self, a: f64, b: f64, c: f64) -> f64 {
        if self.fused { a.mul_add(b, c) } else { a * b + c }
    }

    /// eˣ for x up to 709, within two units in the last place. It is 0 below -708.
    #[inline(always)]
    pub fn exp(self, x: f64) -> f64 {
        // Adding this rounds to an integer, and leaves its biased value in the lowest bits.
        const ROUNDER: f64 = 6_755_399_441_055_744.0 + 1023.0;
        const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
        const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
        const TAYLOR: [f64; 14] = {
            let (mut terms, mut degree) = ([1.0; 14], 1);
            while degree < 14 {
                terms[degree] = terms[degree - 1] / degree as f64;
                degree += 1;
            }
            terms
        };
        let rounded = self.mul_add(x, std::f64::consts::LOG2_E, ROUNDER);
        let twos = rounded - ROUNDER;
        let rest = self.mul_add(twos, -LN_2_LOW, self.mul_add(twos, -LN_2_HIGH, x));
        let square = rest * rest;
        let (mut even, mut odd) = (TAYLOR[12], TAYLOR[13]);
        for pair in [10, 8, 6, 4, 2] {
            even = self.mul_add(even, square, TAYLOR[pair]);
            odd = self.mul_add(odd, square, TAYLOR[pair + 1]);
        }
        let series = 1.0 + self.mul_add(self.mul_add(odd, rest, even), square, rest);
        if x < -708.0 { 0.0 } else { series * f64::from_bits(rounded.to_bits() << 52) }
    }
}

/// The dot product of two slices of one length.
#[inline]
pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    struct Dot<'a>(&'a [f64], &'a [f64]);
    impl WithSimd for Dot<'_> {
        type Output = f64;
        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f64 {
            let (left, left_tail) = S::as_simd_f64s(self.0);
            let (right, right_tail) = S::as_simd_f64s(self.1);
            let mut sums = [simd.splat_f64s(0.0); 2];
            for (a, b) in left.chunks_exact(2).zip(right.chunks_exact(2)) {
                sums[0] = simd.mul_add_e_f64s(a[0], b[0], sums[0]);
                sums[1] = simd.mul_add_e_f64s(a[1], b[1], sums[1]);
            }
            if left.len() % 2 == 1 {
                let last = left.len() - 1;
                sums[0] = simd.mul_add_e_f64s(left[last], right[last], sums[0]);
            }
            let tail: f64 = left_tail.iter().zip(right_tail).map(|(a, b)| a * b).sum();
            simd.reduce_sum_f64s(simd.add_f64s(sums[0], sums[1])) + tail
        }
    }
    debug_assert_eq!(left.len(), right.len());
    Arch::new().dispatch(Dot(left, right))
}

/// An array filled lane by lane, inside [`vectorized`], where `array::from_fn` may not be inlined.
#[inline(always)]
pub(crate) fn lanes<const W: usize>(value: impl Fn(usize) -> f64) -> [f64; W] {
    let mut values = [0.0; W];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

/// Adds `factor` times `values` to `sums`, inside [`vectorized`].
#[inline(always)]
pub(crate) fn add_multiple<T: Copy + AddAssign + Mul<Output = T>>(
    sums: &mut [T],
    factor: T,
    values: &[T],
) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

/// Adds `scale` times `source` to `target`, choosing its own vector instructions.
#[inline]
pub(crate) fn axpy(scale: f64, source: &[f64], target: &mut [f64]) {
    vectorized(
        #[inline(always)]
        |arithmetic| {
            for (target, &source) in target.iter_mut().zip(source) {
                *target = arithmetic.mul_add(scale, source, *target);
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_matches_the_standard_library() {
        for arithmetic in [Arithmetic { fused: false }, Arithmetic { fused: true }] {
            for x in (-7070..7090).map(|step| f64::from(step) * 0.100_001) {
                assert!((arithmetic.exp(x) / x.exp() - 1.0).abs() < 5e-16, "at {x}");
            }
            assert_eq!([0.0, -1e9, f64::NEG_INFINITY].map(|x| arithmetic.exp(x)), [1.0, 0.0, 0.0]);
        }
    }
}
