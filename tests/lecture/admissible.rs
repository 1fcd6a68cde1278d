//! A non-symmetric kernel is proven admissible, refuted, or given no error bound.

use kdpp::kernel::Form::{Likelihood, Marginal};
use kdpp::{ErrorKind, SamplerOptions};
use proptest::prelude::*;

use crate::common::law::{assert_sharp_fit, draws, enumerate, minor, subsets};
use crate::common::{assert_fails, seeded};
use crate::fixtures::*;

/// Every minor is 1, but L + Lᵀ is far from semidefinite.
fn triangular(n: usize) -> Vec<f64> {
    matrix(n, |i, j| f64::from(i == j) + 3.0 * f64::from(i + 1 == j))
}

/// The identity, with a cycle whose minor is 1 - 1.1^length.
fn bad_cycle(n: usize, cycle: &[usize]) -> Vec<f64> {
    let mut entries = matrix(n, |i, j| f64::from(i == j));
    cycle.iter().zip(cycle.iter().cycle().skip(1)).for_each(|(i, j)| entries[i * n + j] = -1.1);
    entries
}

#[test]
fn a_negative_minor_is_named() {
    assert_fails(
        dense(&[1.0, 2.0, 3.0, 1.0], Likelihood, false),
        ErrorKind::InvalidKernel,
        &["{0, 1}"],
    );
    assert_fails(dense(&[-1.0], Likelihood, false), ErrorKind::InvalidKernel, &["{0}"]);
    assert_fails(
        dense(&bad_cycle(18, &[0, 7, 12, 17]), Likelihood, false),
        ErrorKind::InvalidKernel,
        &["0, ", "7, ", "12, ", "17}"],
    );
    assert_fails(
        dense(&[0.5, 0.6, -0.6, 0.5], Marginal, false),
        ErrorKind::InvalidKernel,
        &["negative probability"],
    );
    assert_fails(
        dense(&[1.2], Marginal, false),
        ErrorKind::InvalidKernel,
        &["negative probability"],
    );
}

#[test]
fn a_fault_outside_the_probe_is_found_by_the_sampler() {
    let mut entries = matrix(600, |i, j| 0.5 * f64::from(i == j));
    (entries[301 * 600 + 599], entries[599 * 600 + 301]) = (0.6, 0.7);
    for form in [Likelihood, Marginal] {
        let kernel = dense(&entries, form, false).unwrap();
        assert_fails(sampler(&kernel, None, &by("lu")), ErrorKind::InvalidKernel, &["301, 599"]);
    }
    entries[301 * 600 + 599] = 0.7;
    let mut symmetric =
        sampler(&dense(&entries, Marginal, true).unwrap(), None, &by("lu")).unwrap();
    assert_fails(symmetric.draw(), ErrorKind::InvalidKernel, &["item 599"]);
}

#[test]
fn every_minor_proves_a_small_kernel() {
    let (entries, options) = (triangular(5), SamplerOptions::default());
    let mut small = sampler(&dense(&entries, Likelihood, false).unwrap(), None, &options).unwrap();
    assert_sharp_fit(&enumerate(&entries, None, &options), &draws(&mut small, 60_000));
    let kernel = dense(&marginal_of(&triangular(16)), Marginal, false).unwrap();
    assert_eq!(sampler(&kernel, None, &options).unwrap().error_bound(), 0.0);
}

#[test]
fn the_symmetric_part_proves_a_large_kernel() {
    let (entries, skew) = (accretive(300, 1), uniform(300 * 300, 2));
    let skew = matrix(300, |i, j| skew[i * 300 + j] - skew[j * 300 + i]);
    for (entries, form) in [
        (marginal_of(&entries), Marginal),
        (entries, Likelihood),
        (marginal_of(&skew), Marginal),
        (skew, Likelihood),
    ] {
        let kernel = dense(&entries, form, false).unwrap();
        assert_eq!(sampler(&kernel, None, &SamplerOptions::default()).unwrap().error_bound(), 0.0);
    }
}

#[test]
fn what_cannot_be_proven_has_no_bound() {
    let kernel = dense(&triangular(21), Likelihood, false).unwrap();
    assert_eq!(sampler(&kernel, None, &SamplerOptions::default()).unwrap().error_bound(), 1.0);
    let strict = SamplerOptions { tolerance: Some(1e-6), ..Default::default() };
    assert_fails(sampler(&kernel, None, &strict), ErrorKind::Unsupported, &["tolerance"]);

    let hidden = dense(&bad_cycle(40, &[0, 15, 30]), Likelihood, false).unwrap();
    let mut sampler = sampler(&hidden, None, &SamplerOptions::default()).unwrap();
    assert_eq!(sampler.error_bound(), 1.0);
    assert_fails(
        (0..100).try_for_each(|_| sampler.draw().map(drop)),
        ErrorKind::InvalidKernel,
        &["would be drawn"],
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    /// Small whole numbers give many minors that are exactly 0.
    #[test]
    fn the_check_agrees_with_every_minor(n in 1..6usize, cells in prop::collection::vec(prop::sample::select(&[0.0, 0.0, 0.0, 1.0, -1.0, 2.0]), 25), scale in -30..30) {
        let entries = matrix(n, |i, j| if i == j { f64::abs(cells[i * 6]) + f64::from(i % 2 == 0) } else { cells[i * 5 + j] });
        let admissible = subsets(n, None).all(|set| minor(&entries, &set) >= 0.0);
        let scaled = Vec::from_iter(entries.iter().map(|entry| entry * 10f64.powi(scale)));
        prop_assert_eq!(dense(&scaled, Likelihood, false).is_ok(), admissible);
    }
}
