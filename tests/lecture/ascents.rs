//! Ascents, against the permutations themselves.

use std::sync::Arc;

use kdpp::infer::marginal::{size_distribution, size_moments};
use kdpp::infer::{BestOptions, best};
use kdpp::kernel::classical::Ascents;
use kdpp::{Control, ErrorKind, Kernel, SamplerOptions};

use crate::common::law::*;
use crate::common::{assert_close, assert_fails};
use crate::fixtures::*;

fn ascents(n: usize) -> Arc<dyn Kernel> {
    Arc::new(Ascents::new(n).unwrap())
}

/// The ascents of every permutation of n + 1 numbers.
fn of_all_permutations(n: usize) -> Law {
    let mut counts = Law::new();
    for mut code in 0..(1..=n + 1).product::<usize>() {
        let mut order = Vec::new();
        for number in 0..=n {
            order.insert(code % (number + 1), number);
            code /= number + 1;
        }
        *counts.entry((0..n).filter(|&i| order[i] < order[i + 1]).collect()).or_default() += 1.0;
    }
    normalised(counts)
}

#[test]
fn the_kernel_gives_the_law_of_permutations() {
    let kernel = ascents(7);
    assert_same_law(&law_of(&kernel), &of_all_permutations(7));
    for set in subsets(7, None) {
        assert_close(kernel.log_det(&set).unwrap(), minor(&whole(&kernel), &set).ln(), 1e-10);
    }
    // B(20) = -174611 / 330.
    let far = ascents(1000).submatrix(&[0, 19, 999]).unwrap();
    assert_close(far[1] * (1..=20).map(f64::from).product::<f64>(), 174_611.0 / 330.0, 1e-12);
    assert_eq!(far[2], 0.0);
    assert_fails(Ascents::new(0), ErrorKind::InvalidArgument, &["n is 0"]);
}

#[test]
fn draws_and_probabilities_match_permutations() {
    let (kernel, all) = (ascents(6), of_all_permutations(6));
    for options in ["ascents", "lu"].iter().flat_map(|method| variations(method, 6)) {
        let scaled = SamplerOptions { expected_size: Some(2.2), ..options.clone() };
        for (k, options) in
            (0..=6).map(|k| (Some(k), &options)).chain([(None, &options), (None, &scaled)])
        {
            let law = under(&all, 6, k, options);
            if law.is_empty() {
                assert_fails(sampler(&kernel, k, options), ErrorKind::Infeasible, &[]);
                continue;
            }
            let mut sampler = sampler(&kernel, k, options).unwrap();
            assert_probabilities(&mut sampler, &law, 1e-7);
            assert_draws_follow(&mut sampler, &law, 10_000);
        }
    }
}

/// A small k splits a sum, and a large one tilts its terms.
#[test]
fn both_ways_to_a_fixed_size_are_sharp() {
    for (n, k) in [(7, 1), (7, 3), (13, 6), (13, 7)] {
        let mut sampler = sampler(&ascents(n), Some(k), &SamplerOptions::default()).unwrap();
        assert_eq!(sampler.method(), "ascents");
        let law = normalised(
            subsets(n, Some(k))
                .map(|set| (set.clone(), sampler.log_probability(&set).unwrap().exp())),
        );
        assert_sharp_fit(&law, &draws(&mut sampler, 200_000));
    }
}

#[test]
fn unusual_sizes_of_long_sequences_have_the_right_inclusion() {
    for (n, k) in [(2000, 3), (2000, 1990), (200, 60)] {
        let mut sampler = sampler(&ascents(n), Some(k), &SamplerOptions::default()).unwrap();
        let inclusion = sampler.inclusion().unwrap();
        assert_close(inclusion.iter().sum(), k as f64, 1e-8);
        assert!(
            inclusion_p_value(&inclusion, &sampler.draw_many(3000).unwrap(), 3000) > SIGNIFICANCE
        );
    }
}

#[test]
fn weights_of_one_change_nothing_at_the_limit_of_ranks() {
    let (kernel, mut ones) = (ascents(800), SamplerOptions::default());
    ones.conditions.quality = Some(Arc::new(vec![1.0; 800]));
    for k in [1, 790] {
        let mut weighted = sampler(&kernel, Some(k), &ones).unwrap();
        let mut plain = sampler(&kernel, Some(k), &SamplerOptions::default()).unwrap();
        let set = weighted.draw().unwrap();
        assert_close(
            weighted.log_probability(&set).unwrap(),
            plain.log_probability(&set).unwrap(),
            1e-9,
        );
        assert_all_close(&weighted.inclusion().unwrap(), &plain.inclusion().unwrap(), 1e-9);
    }
}

#[test]
fn a_million_steps_are_drawn() {
    let kernel = ascents(1_000_000);
    let size = sampler(&kernel, None, &SamplerOptions::default()).unwrap().draw().unwrap().len();
    let moments = size_moments(&kernel, &Control::default()).unwrap();
    assert!((size as f64 - moments.mean).abs() < 5.0 * moments.variance.sqrt());
    assert_eq!(
        sampler(&kernel, Some(10), &SamplerOptions::default()).unwrap().draw().unwrap().len(),
        10
    );
    let law = size_distribution(&ascents(5000), &Control::default()).unwrap();
    let variance = (0..).zip(&law).map(|(size, p)| f64::from(size - 2500).powi(2) * p).sum();
    assert_close(variance, 5002.0 / 12.0, 1e-10);
}

#[test]
fn each_limit_is_refused() {
    let (too_large, plain) = (ErrorKind::TooLarge, SamplerOptions::default());
    assert_fails(Ascents::new(1 << 32), too_large, &["4294967295"]);
    let given = SamplerOptions { conditions: given(&[0], &[]), ..by("ascents") };
    assert_fails(sampler(&ascents(8193), None, &given), too_large, &["8192"]);
    assert_fails(sampler(&ascents(801), Some(400), &given), too_large, &["800"]);
    let probability = sampler(&ascents(50_001), None, &plain).unwrap().log_probability(&[]);
    assert_fails(probability, too_large, &["50000"]);
    let inclusion = sampler(&ascents(20_000), Some(10_000), &plain).unwrap().inclusion();
    assert_fails(inclusion, too_large, &["Eulerian"]);
    let sizes = size_distribution(&ascents((1 << 22) + 1), &Control::default());
    assert_fails(sizes, too_large, &["4194304"]);
}

#[test]
fn the_best_set_is_nearly_the_likeliest_pattern() {
    let all = of_all_permutations(7);
    for k in 0..=7 {
        let law = under(&all, 7, Some(k), &SamplerOptions::default());
        let set = best(&ascents(7), k, &BestOptions::default()).unwrap();
        assert!(law[&set] >= 0.9 * law.values().copied().fold(0.0, f64::max), "{set:?}");
    }
}
