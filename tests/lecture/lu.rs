//! The `lu` method, and the probabilities and best sets of marginal and non-symmetric kernels.

use std::ops::ControlFlow;
use std::sync::Arc;

use kdpp::infer::{BestOptions, best};
use kdpp::kernel::Form::{Likelihood, Marginal};
use kdpp::{Control, ErrorKind, SamplerOptions};
use proptest::prelude::*;

use crate::common::law::*;
use crate::common::{assert_close, assert_fails, on_small_stack, seeded};
use crate::fixtures::*;

#[test]
fn draws_follow_the_law_in_both_forms_at_any_size_and_at_a_fixed_one() {
    for kernel in menagerie() {
        for (options, k) in variations("lu", 6).iter().flat_map(|o| [(o, None), (o, Some(3))]) {
            let mut sampler = sampler(&kernel, k, options).unwrap();
            assert_eq!(sampler.error_bound(), 0.0);
            assert_sharp_fit(&under(&law_of(&kernel), 6, k, options), &draws(&mut sampler, 50_000));
        }
    }
}

#[test]
fn probabilities_match_enumeration() {
    for kernel in menagerie() {
        for options in variations("lu", 6) {
            let scaled = SamplerOptions { expected_size: Some(3.3), ..options.clone() };
            for (k, options) in
                (0..=6).map(|k| (Some(k), &options)).chain([(None, &options), (None, &scaled)])
            {
                let law = under(&law_of(&kernel), 6, k, options);
                match sampler(&kernel, k, options) {
                    Ok(mut sampler) => assert_probabilities(&mut sampler, &law, 1e-7),
                    Err(error) => assert!(
                        law.is_empty() && error.kind() == ErrorKind::Infeasible,
                        "{k:?}: {error}"
                    ),
                }
            }
        }
    }
}

/// Items spread over every block of a large matrix must have their own marginal law.
#[test]
fn blocks_carry_the_dependence_between_far_items() {
    let (n, watched) = (150, [3, 20, 127, 128, 149]);
    let mut rows = uniform(n * 6, 5);
    rows.chunks_mut(6)
        .enumerate()
        .filter(|(i, _)| !watched.contains(i))
        .for_each(|(_, row)| row.iter_mut().for_each(|x| *x *= 0.2));
    let symmetric = gram(&rows, n);
    let turn = |i: usize, j: usize| {
        3.0 * (rows[i * 6] * rows[j * 6 + 1] + rows[i * 6 + 2] * rows[j * 6 + 3])
    };
    let skewed = matrix(n, |i, j| symmetric[i * n + j] + turn(i, j) - turn(j, i));
    for (likelihood, symmetric) in [(symmetric, true), (skewed, false)] {
        let kernel = dense(&marginal_of(&likelihood), Marginal, symmetric).unwrap();
        let law =
            law_of(&dense(&kernel.submatrix(&watched).unwrap(), Marginal, symmetric).unwrap());
        let seen =
            |set: Vec<usize>| (0..5).filter(|&place| set.contains(&watched[place])).collect();
        let sets = draws(&mut sampler(&kernel, None, &by("lu")).unwrap(), 3000);
        assert!(p_value(&law, &Vec::from_iter(sets.into_iter().map(seen))) > SIGNIFICANCE);
    }
}

#[test]
fn a_large_projection_always_gives_its_rank_even_in_single_precision() {
    on_small_stack(|| {
        let x = Vec::from_iter((0..400).map(|i| (f64::from(i) / 400.0 * 3.1).cos()));
        let exact = whole(
            &kdpp::kernel::classical::orthogonal_polynomial(&x, None, 150, &Control::default())
                .unwrap(),
        );
        let single = exact.iter().map(|&entry| f64::from(entry as f32)).collect();
        for (entries, symmetric) in [(&exact, true), (&exact, false), (&single, true)] {
            let mut sampler =
                sampler(&dense(entries, Marginal, symmetric).unwrap(), None, &by("lu")).unwrap();
            assert_eq!(sampler.error_bound(), 0.0);
            assert!(draws(&mut sampler, 20).iter().all(|set| set.len() == 150));
        }
    });
}

#[test]
fn extreme_scales_change_nothing() {
    for (n, scale, k) in [(100, 1e4, 80), (100, 1e-5, 70), (4, 1e200, 2), (4, 1e-200, 2)] {
        let kernel =
            dense(&matrix(n, |i, j| f64::from(i == j) * scale), Likelihood, false).unwrap();
        let mut sampler = sampler(&kernel, Some(k), &by("lu")).unwrap();
        let (set, choices) =
            (sampler.draw().unwrap(), statrs::function::factorial::ln_binomial(n as u64, k as u64));
        assert_close(sampler.log_probability(&set).unwrap(), -choices, 1e-9);
    }
    let halves = normalised([(vec![0, 1], 1.0), (vec![0, 2], 1.0)]);
    for (small, form) in [(1e-17, Likelihood), (0.5, Marginal)] {
        let entries = [1.0, 0.0, 0.0, 0.0, small, 0.0, 0.0, 0.0, small];
        let mut sampler =
            sampler(&dense(&entries, form, false).unwrap(), Some(2), &by("lu")).unwrap();
        assert_sharp_fit(&halves, &draws(&mut sampler, 30_000));
    }
}

#[test]
fn impossible_sizes_and_conditions_are_infeasible() {
    let ones = dense(&[1.0; 9], Likelihood, true).unwrap();
    assert_fails(sampler(&ones, Some(2), &by("lu")), ErrorKind::Infeasible, &["rank is 1"]);
    let both = SamplerOptions { conditions: given(&[0, 1], &[]), ..by("lu") };
    assert_fails(sampler(&ones, None, &both), ErrorKind::Infeasible, &["included"]);
    let sure = dense(&with_spectrum(&[1.0, 1.0, 0.5], 1), Marginal, true).unwrap();
    assert_fails(sampler(&sure, Some(1), &by("lu")), ErrorKind::Infeasible, &["at least 2"]);
    let everything = SamplerOptions { expected_size: Some(3.0), ..by("lu") };
    assert_fails(sampler(&sure, None, &everything), ErrorKind::Infeasible, &[]);
}

#[test]
fn a_size_that_no_scale_makes_likely_is_refused() {
    let pair = |diagonal| dense(&[diagonal, 1.0, -1.0, diagonal], Likelihood, false).unwrap();
    assert_fails(sampler(&pair(0.0), Some(1), &by("lu")), ErrorKind::Infeasible, &["that size"]);
    assert_fails(sampler(&pair(1e-8), Some(1), &by("lu")), ErrorKind::Unsupported, &["too seldom"]);
    // Item 0 never comes alone, but it can still be included.
    let first = SamplerOptions { conditions: given(&[0], &[]), ..by("lu") };
    assert_eq!(sampler(&pair(0.0), None, &first).unwrap().draw().unwrap(), [0, 1]);
}

#[test]
fn draws_do_not_depend_on_batches_or_threads() {
    let kernel = dense(&accretive(40, 3), Likelihood, false).unwrap();
    let threaded =
        SamplerOptions { control: Control { threads: 2, progress: None }, ..Default::default() };
    let mut one = sampler(&kernel, Some(9), &SamplerOptions::default()).unwrap();
    assert_eq!(
        draws(&mut one, 30).concat(),
        sampler(&kernel, Some(9), &threaded).unwrap().draw_many(30).unwrap()
    );
}

#[test]
fn long_work_can_be_cancelled_and_a_huge_kernel_is_refused() {
    let progress = Some(Arc::new(|_: &str, _, _| ControlFlow::Break(())) as _);
    let options = SamplerOptions { control: Control { threads: 1, progress }, ..by("lu") };
    let kernel = dense(&accretive(100, 3), Likelihood, false).unwrap();
    let outcome =
        sampler(&kernel, Some(50), &options).and_then(|mut sampler| sampler.draw_many(100_000));
    assert_fails(outcome, ErrorKind::Cancelled, &[]);
    assert_fails(
        sampler(&features(&uniform(20_000, 1), 20_000), None, &by("lu")),
        ErrorKind::TooLarge,
        &["16384"],
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_accretive_kernel_has_the_right_probabilities(n in 1..7usize, seed in 0..1000u64, scale in -8..8, k in 0..7usize) {
        let entries = Vec::from_iter(accretive(n, seed).iter().map(|entry| entry * 10f64.powi(scale)));
        let (kernel, k) = (dense(&entries, Likelihood, false).unwrap(), Some(k.min(n)));
        let options = SamplerOptions::default();
        assert_probabilities(&mut sampler(&kernel, k, &options).unwrap(), &enumerate(&entries, k, &options), 1e-7);
    }

    #[test]
    fn the_best_set_is_nearly_the_likeliest(which in 1..5usize, k in 3..5usize, variation in 0..3usize) {
        let (kernel, options) = (&menagerie()[which], &variations("lu", 6)[variation]);
        let law = under(&law_of(kernel), 6, Some(k), options);
        let set = best(kernel, k, &BestOptions { conditions: options.conditions.clone(), ..Default::default() }).unwrap();
        prop_assert!(law[&set] >= 0.7 * law.values().copied().fold(0.0, f64::max));
    }
}

#[test]
fn no_exchange_improves_the_best_set_of_a_non_symmetric_kernel() {
    let entries = accretive(40, 9);
    let set =
        best(&dense(&entries, Likelihood, false).unwrap(), 10, &BestOptions::default()).unwrap();
    for (place, item) in (0..10).flat_map(|place| (0..40).map(move |item| (place, item))) {
        let mut other = set.clone();
        other[place] = item;
        assert!(minor(&entries, &other) <= minor(&entries, &set) * 1.00001);
    }
}

#[test]
fn a_huge_eigenvalue_of_l_costs_no_accuracy() {
    let entries = matrix(4, |i, j| if i.max(j) < 3 { 1e14 } else { f64::from(i == j) });
    let law = normalised((0..3).flat_map(|item| [(vec![item], 1.0), (vec![item, 3], 1.0)]));
    let mut sampler =
        sampler(&dense(&entries, Likelihood, true).unwrap(), None, &by("lu")).unwrap();
    assert_sharp_fit(&law, &draws(&mut sampler, 40_000));
}

#[test]
fn conditions_may_leave_nothing_to_draw() {
    for kernel in &menagerie()[..4] {
        let options = SamplerOptions { conditions: given(&[0, 1], &[2, 3, 4, 5]), ..by("lu") };
        for k in [None, Some(2)] {
            let mut sampler = sampler(kernel, k, &options).unwrap();
            assert_eq!(sampler.draw().unwrap(), [0, 1]);
            assert_probabilities(&mut sampler, &normalised([(vec![0, 1], 1.0)]), 1e-12);
        }
        let nothing = SamplerOptions { conditions: given(&[], &[0, 1, 2, 3, 4, 5]), ..by("lu") };
        assert!(sampler(kernel, Some(0), &nothing).unwrap().draw().unwrap().is_empty());
    }
}
