//! `lu` on kernels large enough that it factorises I + L once, for all the draws.

use std::sync::Arc;

use kdpp::kernel::Form::{self, Likelihood, Marginal};
use kdpp::{Conditions, ErrorKind, Kernel, SamplerOptions};

use crate::common::law::*;
use crate::common::{assert_close, assert_fails};
use crate::fixtures::*;

const N: usize = 45;
/// Two in each block of the elimination.
const PLACES: [usize; 6] = [0, 9, 14, 28, 29, 44];

/// A kernel of six items, spread among others that have only `filler` on the diagonal.
fn spread(small: &Arc<dyn Kernel>, filler: f64) -> Arc<dyn Kernel> {
    let (entries, place) = (whole(small), |item| PLACES.iter().position(|&place| place == item));
    let large = matrix(N, |i, j| match (place(i), place(j)) {
        (Some(i), Some(j)) => entries[i * 6 + j],
        _ => filler * f64::from(i == j),
    });
    dense(&large, small.properties().form, small.properties().symmetric).unwrap()
}

/// Asserts that the six items have the small kernel's law, with `others` more in every draw.
fn assert_spread_law(
    small: &Arc<dyn Kernel>,
    others: usize,
    k: Option<usize>,
    on: &SamplerOptions,
) {
    const DRAWS: usize = 40_000;
    let Conditions { quality, include, exclude } = &on.conditions;
    let moved = |items: &[usize]| Vec::from_iter(items.iter().map(|&item| PLACES[item]));
    let quality = quality.as_ref().map(|small| {
        let mut large = vec![1.0; N];
        PLACES.iter().zip(small.iter()).for_each(|(&place, &q)| large[place] = q);
        Arc::new(large)
    });
    let conditions = Conditions { quality, include: moved(include), exclude: moved(exclude) };
    let options = SamplerOptions { conditions, draws: DRAWS, ..on.clone() };
    let large = spread(small, f64::from(others > 0));
    let sets = draws(&mut sampler(&large, k.map(|k| k + others), &options).unwrap(), DRAWS);
    let seen = |set: &Vec<usize>| (0..6).filter(|&item| set.contains(&PLACES[item])).collect();
    assert_sharp_fit(&under(&law_of(small), 6, k, on), &Vec::from_iter(sets.iter().map(seen)));
}

#[test]
fn a_few_items_follow_the_law() {
    for kernel in &menagerie()[..4] {
        for options in variations("lu", 6) {
            assert_spread_law(kernel, 0, Some(3), &options);
        }
        assert_spread_law(kernel, 0, None, &variations("lu", 6)[2]);
    }
}

#[test]
fn all_but_a_few_items_follow_the_law() {
    for kernel in menagerie()[..4].iter().filter(|kernel| kernel.properties().form == Marginal) {
        for options in variations("lu", 6) {
            assert_spread_law(kernel, N - 6, Some(3), &options);
        }
    }
}

/// Items are alike within five groups but for `own`, so a group's minor is Π own × (1 + Σ 1/own).
#[test]
fn all_but_two_nearly_equal_items_follow_the_law() {
    const ITEMS: usize = 20;
    let own = |item: usize| (1 + item % 3) as f64 * 2f64.powi(-31);
    let entries = matrix(ITEMS, |i, j| f64::from(i % 5 == j % 5) + f64::from(i == j) * own(i));
    let weight = |set: &[usize]| -> f64 {
        let group = |group| set.iter().filter(move |&&item| item % 5 == group).map(|&i| own(i));
        let minor =
            |at| group(at).product::<f64>() * (1.0 + group(at).map(f64::recip).sum::<f64>());
        (0..5).map(minor).product()
    };
    let options = SamplerOptions { draws: 60_000, ..by("lu") };
    let kernel = dense(&entries, Likelihood, true).unwrap();
    let law = enumerate_weights(ITEMS, Some(ITEMS - 2), &options, weight);
    assert_draws_follow(&mut sampler(&kernel, Some(ITEMS - 2), &options).unwrap(), &law, 60_000);
}

#[test]
fn many_items_have_the_inclusion_that_eigenvalues_give() {
    let entries = accretive(90, 4);
    let forms: [(_, Form); 2] = [(marginal_of(&entries), Marginal), (entries, Likelihood)];
    for ((entries, form), k) in forms.iter().flat_map(|form| [(form, 20), (form, 85)]) {
        let options = SamplerOptions { draws: 1500, ..by("lu") };
        let mut sampler =
            sampler(&dense(entries, *form, false).unwrap(), Some(k), &options).unwrap();
        let inclusion = sampler.inclusion().unwrap();
        assert_close(inclusion.iter().sum(), k as f64, 1e-9);
        let p = inclusion_p_value(&inclusion, &sampler.draw_many(1500).unwrap(), 1500);
        assert!(p > SIGNIFICANCE, "k = {k}: p = {p:e}");
    }
}

#[test]
fn what_one_factorisation_cannot_serve_is_still_drawn_or_refused() {
    let noise = uniform(N * N, 1);
    let skew = dense(&matrix(N, |i, j| noise[i * N + j] - noise[j * N + i]), Likelihood, false);
    let skew = skew.unwrap();
    assert_eq!(sampler(&skew, Some(6), &by("lu")).unwrap().draw().unwrap().len(), 6);
    assert_fails(sampler(&skew, Some(7), &by("lu")), ErrorKind::Infeasible, &["that size"]);

    let thin = dense(&gram(&uniform(200 * 4, 2), 200), Likelihood, true).unwrap();
    assert_eq!(sampler(&thin, Some(4), &by("lu")).unwrap().draw().unwrap().len(), 4);
    assert_fails(sampler(&thin, Some(5), &by("lu")), ErrorKind::Infeasible, &["rank"]);
    let sure = matrix(N, |i, j| f64::from(i == j) * if i == 0 { 1.0 - 1e-16 } else { 0.9 });
    let without = SamplerOptions { conditions: given(&[], &[0]), draws: 100, ..by("lu") };
    let outcome = sampler(&dense(&sure, Marginal, false).unwrap(), Some(N - 4), &without);
    assert_fails(outcome, ErrorKind::Infeasible, &["excluded"]);
    // Two eigenvalues of this K are 1, so it has no L.
    assert_spread_law(&menagerie()[4], 0, Some(3), &by("lu"));
}
