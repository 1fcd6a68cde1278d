//! The angles at which a Fourier sum must factor.
//!
//! The sum's terms are functions of the angle θ that are smooth up to θ = π, and their weights die
//! away within a few 1/σ. So the values at the first few angles give those at the rest.

use std::f64::consts::PI;

use num_complex::Complex64;

use crate::scaling::Fourier;

/// The error that extrapolation may add to the sum.
const NEGLIGIBLE: f64 = 1e-13;

/// How many of the first terms must be computed, for a size of at least this variance.
pub(super) fn needed(fourier: &Fourier, variance: f64) -> usize {
    let step = fourier.turn(1).arg();
    let error = |known: usize, term: usize| {
        let angle = step * term as f64;
        // Extrapolating the nearest pole, whose residue grows with the size, errs by this.
        let shrinking = angles(known).map(|other| (angle - other * step) / (PI - other * step));
        let error = (1.0 + variance) * shrinking.product::<f64>() / (PI - angle);
        (variance * (angle.cos() - 1.0)).exp() * error.exp_m1()
    };
    let is_enough =
        |&known: &usize| (known..fourier.terms()).all(|term| error(known, term) < NEGLIGIBLE);
    (1..fourier.terms()).find(is_enough).unwrap_or(fourier.terms())
}

/// Lagrange's coefficients for a term. With f(-θ) the conjugate of f(θ), the term's value is the
/// sum of a Re f + i b Im f over the `known` ones, and this gives each one's a and b.
pub(super) fn coefficients(known: usize, term: usize) -> impl Iterator<Item = [f64; 2]> {
    let lagrange = move |own: f64| -> f64 {
        let others = angles(known).filter(|&other| other != own);
        others.map(|other| (term as f64 - other) / (own - other)).product()
    };
    (0..known).map(move |own| {
        let (ahead, mirrored) =
            (lagrange(own as f64), if own > 0 { lagrange(-(own as f64)) } else { 0.0 });
        [ahead + mirrored, ahead - mirrored]
    })
}

/// Multiplies the real and imaginary parts of a value by their own factors.
pub(super) fn stretched(value: Complex64, [real, imaginary]: [f64; 2]) -> Complex64 {
    Complex64::new(value.re * real, value.im * imaginary)
}

/// The known angles and their mirror images, in steps.
fn angles(known: usize) -> impl Iterator<Item = f64> {
    (1 - known as i32..known as i32).map(f64::from)
}
