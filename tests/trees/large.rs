//! Trees too large to enumerate.

use std::sync::Arc;

use kdpp::infer::{BestOptions, best};
use kdpp::kernel::intersection::{Intersection, IntersectionOptions};
use kdpp::tree::Naming;
use kdpp::{Kernel, Options};
use rand::RngExt;

use crate::common::law::{SIGNIFICANCE, inclusion_p_value};
use crate::common::{assert_close, on_small_stack};
use crate::make::{bushy, kernel_of, ladder, options, parse, random, sampler, star};

/// Compares how often items are drawn with their exact probabilities: one by one, and in runs of
/// neighbours, where a bias of a few percent shows.
fn assert_matches_inclusion(kernel: &Arc<dyn Kernel>, k: usize, draws: usize, options: Options) {
    let mut sampler = sampler(kernel, Some(k), &options).unwrap();
    let (inclusion, items) = (sampler.inclusion().unwrap(), sampler.draw_many(draws).unwrap());
    assert_close(inclusion.iter().sum(), k as f64, 1e-10);
    assert!(items.chunks(k).all(|set| set.is_sorted_by(|a, b| a < b)));
    assert!(inclusion_p_value(&inclusion, &items, draws) > SIGNIFICANCE);

    let run = inclusion.len().div_ceil(20);
    let mut counts = [0.0; 20];
    items.iter().for_each(|item| counts[item / run] += 1.0);
    // Items repel, so a run's count varies less than a Poisson count would.
    let worst_score = |bias: f64| {
        let expected =
            inclusion.chunks(run).map(|run| bias * draws as f64 * run.iter().sum::<f64>());
        expected
            .zip(counts)
            .map(|(expected, count)| (count - expected).abs() / expected.sqrt())
            .fold(0.0, f64::max)
    };
    assert!(
        worst_score(1.0) < 5.0 && worst_score(1.05) > 5.0,
        "{} {}",
        worst_score(1.0),
        worst_score(1.05)
    );
}

#[test]
fn draws_match_the_exact_inclusion_probabilities() {
    for tree in [bushy(40_000, false), bushy(40_000, true), ladder(20_000), star(20_000)] {
        let kernel = kernel_of(tree, options!()).unwrap();
        assert_matches_inclusion(&kernel, 20, 20_000, options!());
        assert_matches_inclusion(&kernel, 200, 3000, options!(draws = 3000));
        assert_matches_inclusion(&kernel, 10_000, 100, options!());
        assert_matches_inclusion(&kernel, kernel.size() - 3, 50, options!());
    }
}

#[test]
fn so_they_do_with_qualities_and_conditions() {
    let kernel = kernel_of(bushy(30_000, true), options!(items = "nodes", normalize = 1)).unwrap();
    let mut random = random(2);
    let quality: Vec<f64> = (0..kernel.size()).map(|_| random.random_range(0.1..3.0)).collect();
    let every = |first: usize, step| (first..kernel.size()).step_by(step).collect::<Vec<usize>>();
    let options =
        options!(quality = quality, include = every(0, 500), exclude = every(1, 10), draws = 3000);
    assert_matches_inclusion(&kernel, 300, 3000, options);
}

#[test]
fn a_large_star_is_uniform_to_the_last_digits() {
    let (n, k) = (300_000, 5000);
    let mut sampler =
        sampler(&kernel_of(star(n), options!()).unwrap(), Some(k), &options!()).unwrap();
    let (set, log_sets) =
        (sampler.draw().unwrap(), statrs::function::factorial::ln_binomial(n as u64, k as u64));
    assert_close(sampler.log_probability(&set).unwrap(), -log_sets, 1e-12);
    assert_close(sampler.inclusion().unwrap()[777] * n as f64, k as f64, 1e-11);
}

#[test]
fn a_ladder_a_million_deep_needs_little_stack() {
    const DEPTH: usize = 1_000_000;
    on_small_stack(|| {
        let tree =
            Arc::new(parse(format!("{}a{};", "(".repeat(DEPTH), ",b)".repeat(DEPTH))).unwrap());
        let typed = Arc::new(Intersection::new(tree, &IntersectionOptions::default()).unwrap());
        let kernel: Arc<dyn Kernel> = typed.clone();
        let set = sampler(&kernel, Some(200), &options!()).unwrap().draw().unwrap();
        assert!(set.len() == 200 && kernel.log_det(&set).unwrap().is_finite());
        assert_eq!(best(&kernel, 2, &BestOptions::default()).unwrap().len(), 2);
        let everything: Vec<usize> = (0..=DEPTH).collect();
        assert_eq!(
            parse(typed.pruned_newick(&everything, Naming::Labels).unwrap()).unwrap().nodes(),
            2 * DEPTH + 1
        );
    });
}
