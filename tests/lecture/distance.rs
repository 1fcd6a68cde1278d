//! The distance up to signs.

use std::sync::Arc;

use kdpp::kernel::Form::{Likelihood, Marginal};
use kdpp::learn::{DistanceOptions, Norm, distance};
use kdpp::{ErrorKind, Kernel};
use proptest::prelude::*;

use crate::common::law::subsets;
use crate::common::{assert_close, assert_fails, seeded};
use crate::fixtures::*;

pub fn between(first: &Arc<dyn Kernel>, second: &Arc<dyn Kernel>, norm: Norm) -> f64 {
    distance(first, second, &DistanceOptions { norm, ..Default::default() }).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn both_norms_are_the_least_over_all_signs(n in 1..8usize, seed in 0..1000u64) {
        let (a, b) = (accretive(n, seed), gram(&uniform(n * 3, seed + 1), n));
        let gaps = |set: Vec<usize>| matrix(n, |i, j| {
            (a[i * n + j] - b[i * n + j] * if set.contains(&i) == set.contains(&j) { 1.0 } else { -1.0 }).abs()
        });
        let least = |norm: fn(Vec<f64>) -> f64| subsets(n, None).map(gaps).map(norm).fold(f64::MAX, f64::min);
        let (first, second) = (dense(&a, Likelihood, false).unwrap(), dense(&b, Likelihood, true).unwrap());
        assert_close(between(&first, &second, Norm::Max), least(|gaps| gaps.into_iter().fold(0.0, f64::max)), 1e-12);
        assert_close(between(&first, &second, Norm::Frobenius), least(|gaps| gaps.iter().map(|x| x * x).sum::<f64>().sqrt()), 1e-12);
    }
}

#[test]
fn planted_signs_are_found_in_a_large_kernel() {
    let (rows, noise, signs) = (uniform(2000, 1), uniform(2000, 2), uniform(200, 3));
    let near = Vec::from_iter(rows.iter().zip(noise).map(|(x, noise)| x + 0.05 * noise));
    let flipped =
        Vec::from_iter(near.iter().enumerate().map(|(place, x)| x * signs[place / 10].signum()));
    let planted: f64 =
        gram(&rows, 200).iter().zip(gram(&near, 200)).map(|(a, b)| (a - b).powi(2)).sum();
    assert_close(
        between(&features(&rows, 200), &features(&flipped, 200), Norm::Frobenius),
        planted.sqrt(),
        1e-10,
    );
}

#[test]
fn the_two_forms_of_one_process_are_at_no_distance() {
    let entries = gram(&uniform(25, 1), 5);
    let (likelihood, marginal) = (
        dense(&entries, Likelihood, true).unwrap(),
        dense(&marginal_of(&entries), Marginal, true).unwrap(),
    );
    assert!(between(&likelihood, &marginal, Norm::Frobenius) < 1e-12);
    assert_fails(
        distance(&likelihood, &menagerie()[0], &DistanceOptions::default()),
        ErrorKind::InvalidArgument,
        &["5 and 6"],
    );
}
