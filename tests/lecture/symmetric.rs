//! The methods for a symmetric L, on a symmetric K.

use kdpp::kernel::Form::Marginal;
use kdpp::{ErrorKind, SamplerOptions};

use crate::common::assert_fails;
use crate::common::law::*;
use crate::fixtures::*;

/// With no eigenvalue of 1, with some, and with no others.
const SPECTRA: [[f64; 6]; 3] = [
    [0.9, 0.8, 0.5, 0.4, 0.1, 0.0],
    [1.0, 1.0, 0.7, 0.4, 0.2, 0.0],
    [1.0, 1.0, 1.0, 0.0, 0.0, 0.0],
];

#[test]
fn every_method_follows_the_law() {
    for spectrum in SPECTRA {
        let kernel = dense(&with_spectrum(&spectrum, 3), Marginal, true).unwrap();
        for (method, k, count) in [
            ("spectral", None, 20_000),
            ("spectral", Some(3), 20_000),
            ("banded", Some(3), 10_000),
            ("down-up", Some(3), 4000),
            ("swap", Some(3), 1500),
        ] {
            for options in variations(method, 6) {
                let mut sampler = sampler(&kernel, k, &options).unwrap();
                assert!(
                    sampler.error_bound()
                        <= if ["spectral", "banded"].contains(&method) { 0.0 } else { 1e-6 }
                );
                assert_draws_follow(&mut sampler, &under(&law_of(&kernel), 6, k, &options), count);
            }
        }
    }
}

#[test]
fn a_k_of_zeros_draws_nothing() {
    let kernel = dense(&[0.0; 9], Marginal, true).unwrap();
    for method in ["lu", "spectral"] {
        assert!(sampler(&kernel, None, &by(method)).unwrap().draw().unwrap().is_empty());
    }
}

#[test]
fn an_expected_size_is_met_beside_eigenvalues_of_one() {
    let kernel = dense(&with_spectrum(&SPECTRA[1], 3), Marginal, true).unwrap();
    let options = SamplerOptions { expected_size: Some(4.2), ..by("spectral") };
    let law = under(&law_of(&kernel), 6, None, &options);
    assert_sharp_fit(&law, &draws(&mut sampler(&kernel, None, &options).unwrap(), 60_000));
}

#[test]
fn an_item_that_is_certain_is_in_every_draw() {
    let kernel = dense(&[1.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.5], Marginal, true).unwrap();
    let halves = normalised([(vec![0, 1], 1.0), (vec![0, 2], 1.0)]);
    for method in ["lu", "spectral", "down-up", "swap"] {
        let mut sampler = sampler(&kernel, Some(2), &by(method)).unwrap();
        assert_probabilities(&mut sampler, &halves, 1e-10);
        assert_draws_follow(&mut sampler, &halves, 3000);
        assert_fails(self::sampler(&kernel, Some(0), &by(method)), ErrorKind::Infeasible, &[]);
        let without = SamplerOptions { conditions: given(&[], &[0]), ..by(method) };
        assert_fails(self::sampler(&kernel, Some(2), &without), ErrorKind::Infeasible, &[]);
    }
}

#[test]
fn a_power_needs_an_l_or_a_projection() {
    let options = SamplerOptions { power: 0.5, ..Default::default() };
    let [plain, mixed, projection] =
        SPECTRA.map(|values| dense(&with_spectrum(&values, 3), Marginal, true).unwrap());
    for kernel in [plain, projection] {
        let mut sampler = sampler(&kernel, Some(3), &options).unwrap();
        assert_eq!(sampler.method(), "down-up");
        assert_draws_follow(&mut sampler, &under(&law_of(&kernel), 6, Some(3), &options), 5000);
    }
    assert_fails(sampler(&mixed, Some(3), &options), ErrorKind::Unsupported, &["power"]);
}

#[test]
fn a_few_draws_from_a_large_kernel_need_no_eigenvectors() {
    let spectrum = Vec::from_iter(uniform(400, 1).iter().map(|value| 0.45 + 0.4 * value));
    let kernel = dense(&with_spectrum(&spectrum, 2), Marginal, true).unwrap();
    let exact = SamplerOptions { tolerance: Some(0.0), ..Default::default() };
    for k in [5, 200, 395] {
        assert_ne!(
            sampler(&kernel, Some(k), &SamplerOptions::default()).unwrap().method(),
            "spectral"
        );
    }
    assert_eq!(sampler(&kernel, Some(5), &exact).unwrap().error_bound(), 0.0);
    assert_eq!(sampler(&kernel, None, &SamplerOptions::default()).unwrap().method(), "lu");
}
