//! Every method and option against the law listed by brute force.

use std::sync::Arc;

use kdpp::kernel::intersection::Intersection;
use kdpp::tree::Tree;
use kdpp::{Kernel, SamplerOptions};
use proptest::prelude::*;

use crate::common::law::{
    assert_draws_follow, assert_probabilities, assert_sharp_fit, draws, enumerate, minor,
    normalised, subsets,
};
use crate::common::seeded;
use crate::inputs::*;

const QUALITY: [f64; 7] = [1.0, 0.5, 2.0, 1.0, 0.0, 1.5, 0.7];

fn conditioned(method: &str) -> SamplerOptions {
    SamplerOptions { conditions: conditions(Some(&QUALITY), &[1], &[6]), ..by(method) }
}

#[test]
fn each_method_follows_the_law_and_no_other() {
    let matrix = gram(&centred(5 * 4, 1), 4);
    for method in METHODS {
        let mut sampler = sampler(&dense(&matrix), 2, &by(method));
        assert_eq!(sampler.method(), method);
        assert_sharp_fit(&enumerate(&matrix, Some(2), &by(method)), &draws(&mut sampler, 25_000));
    }
}

#[test]
fn restart_reads_a_larger_kernel_after_its_pilot() {
    let (kernel, items) = (gaussian(150, 2, 0.3), [0, 63, 64, 100, 128, 149]);
    let quality: Vec<f64> = (0..150).map(|item| f64::from(items.contains(&item))).collect();
    let options =
        SamplerOptions { conditions: conditions(Some(&quality), &[], &[]), ..by("restart") };
    let matrix = whole(&kernel);
    let sets = subsets(6, Some(2)).map(|places| vec![items[places[0]], items[places[1]]]);
    let law = normalised(sets.map(|set| (set.clone(), minor(&matrix, &set))));
    assert_sharp_fit(&law, &draws(&mut sampler(&kernel, 2, &options), 50_000));
    let many = SamplerOptions { draws: 50_000, ..Default::default() };
    assert_eq!(sampler(&gaussian(150, 5, 0.3), 3, &many).method(), "restart");
}

#[test]
fn restart_follows_the_law_and_leaves_hard_laws_to_others() {
    let mut rows = centred(7 * 12, 5);
    rows.copy_within(..12, 12);
    let (matrix, kernel) = (gram(&rows, 12), features(&rows, 12));
    let weighted =
        SamplerOptions { conditions: conditions(Some(&QUALITY), &[], &[6]), ..by("restart") };
    for (k, options) in [(1, by("restart")), (3, by("restart")), (2, weighted)] {
        let mut sampler = sampler(&kernel, k, &options);
        assert_eq!((sampler.method(), sampler.error_bound()), ("restart", 0.0));
        assert_sharp_fit(&enumerate(&matrix, Some(k), &options), &draws(&mut sampler, 100_000));
    }
    let above_the_rank = try_sampler(&kernel, Some(7), &by("restart"));
    crate::common::assert_fails(
        above_the_rank,
        kdpp::ErrorKind::Unsupported,
        &["too few sets", "spectral"],
    );
}

#[test]
fn each_method_follows_quality_and_conditions() {
    let rows = centred(7 * 5, 2);
    for method in METHODS {
        let law = enumerate(&gram(&rows, 5), Some(3), &conditioned(method));
        assert_draws_follow(&mut sampler(&features(&rows, 5), 3, &conditioned(method)), &law, 5000);
    }
}

#[test]
fn chains_follow_powers() {
    // Items 0, 1 and 2 lie in a plane: a small power would magnify their rounded minor.
    let mut rows = centred(7 * 4, 3);
    (0..4).for_each(|at| rows[8 + at] = 0.3 * rows[at] - 1.7 * rows[4 + at]);
    for (method, power, k) in [
        ("down-up", 0.05, 3),
        ("down-up", 2.0, 3),
        ("down-up", 3.0, 2),
        ("swap", 0.3, 3),
        ("swap", 2.0, 3),
    ] {
        let options = SamplerOptions {
            power,
            tolerance: None,
            steps: Some(if method == "swap" { 150 } else { 30 }),
            ..conditioned(method)
        };
        let law = enumerate(&gram(&rows, 4), Some(k), &options);
        let mut sampler = sampler(&features(&rows, 4), k, &options);
        assert_draws_follow(&mut sampler, &law, 4000);
        assert_probabilities(&mut sampler, &law, 1e-9);
    }
}

#[test]
fn chains_take_powers_on_a_tree() {
    let parents = [-1, 0, 0, 1, 1, 1, 2, 2, 0];
    let lengths = [0.0, 1.0, 0.3, 0.2, 0.5, 1.0, 2.0, 0.1, 0.7];
    let tree = Arc::new(Tree::from_parents(&parents, Some(&lengths), None).unwrap());
    let kernel: Arc<dyn Kernel> = Arc::new(Intersection::new(tree, &Default::default()).unwrap());
    for method in ["down-up", "swap"] {
        let options = SamplerOptions { power: 0.5, ..by(method) };
        let law = enumerate(&whole(&kernel), Some(3), &options);
        let mut sampler = sampler(&kernel, 3, &options);
        assert_draws_follow(&mut sampler, &law, 3000);
        assert_probabilities(&mut sampler, &law, 1e-9);
    }
}

#[test]
fn spectral_follows_the_law_at_any_size() {
    let rows = centred(7 * 4, 4);
    for kernel in [features(&rows, 4), dense(&gram(&rows, 4))] {
        for (options, expected_size) in [
            (by("spectral"), None),
            (by("spectral"), Some(1.5)),
            (conditioned("spectral"), None),
            (conditioned("spectral"), Some(3.2)),
        ] {
            let options = SamplerOptions { expected_size, ..options };
            let law = enumerate(&gram(&rows, 4), None, &options);
            let mut sampler = try_sampler(&kernel, None, &options).unwrap();
            assert_draws_follow(&mut sampler, &law, 10_000);
            assert_probabilities(&mut sampler, &law, 1e-8);
        }
    }
}

#[test]
fn rounds_with_a_core_follow_the_law() {
    // With k well above a round's length, some items stay while others are visited.
    let (n, k) = (15, 14);
    let matrix = gram(&centred(n * 24, 5), 24);
    for (method, steps) in [("down-up", 60), ("swap", 600)] {
        let options = SamplerOptions { tolerance: None, steps: Some(steps), ..by(method) };
        let law = enumerate(&matrix, Some(k), &options);
        assert_draws_follow(&mut sampler(&dense(&matrix), k, &options), &law, 2500);
    }
}

#[test]
fn a_smooth_kernel_that_rejects_nearly_everything_follows_the_law() {
    let kernel = gaussian(8, 1, 1.5);
    for power in [1.0, 0.7] {
        let options = SamplerOptions { power, ..by("down-up") };
        let law = enumerate(&whole(&kernel), Some(3), &options);
        assert_draws_follow(&mut sampler(&kernel, 3, &options), &law, 3000);
    }
}

#[test]
fn quality_of_any_spread_follows_the_law() {
    let rows = centred(7 * 6, 6);
    let quality = [1e40, 1e-9, 2e-9, 1e12, 1e-9, 1e-30, 1.5e-9];
    for method in ["spectral", "banded", "down-up"] {
        for kernel in [features(&rows, 6), dense(&gram(&rows, 6))] {
            let options =
                SamplerOptions { conditions: conditions(Some(&quality), &[], &[]), ..by(method) };
            let law = enumerate(&gram(&rows, 6), Some(4), &options);
            let mut sampler = sampler(&kernel, 4, &options);
            assert_draws_follow(&mut sampler, &law, 1500);
            assert_probabilities(&mut sampler, &law, 1e-8);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn probabilities_and_support_match_enumeration(
        (n, d, seed) in (1..7usize, 1..7usize, any::<u64>()),
        k in proptest::option::weighted(0.8, 0..7usize),
        roles in proptest::collection::vec(0..8u8, 7),
        spread in prop_oneof![Just(0.0), Just(1.0), Just(25.0)],
        as_features in any::<bool>(),
    ) {
        let rows = centred(n * d, seed);
        let quality: Vec<f64> = centred(n, !seed).iter().map(|x| (spread * x).exp()).collect();
        let with_role = |role| (0..n).filter(|&item| roles[item] == role).collect::<Vec<_>>();
        let conditions = conditions(Some(&quality), &with_role(0), &with_role(1));
        let kernel = if as_features { features(&rows, d) } else { dense(&gram(&rows, d)) };
        for method in &METHODS[..if k.is_some() { 4 } else { 2 }] {
            let options = SamplerOptions { conditions: conditions.clone(), ..by(method) };
            let law = enumerate(&gram(&rows, d), k, &options);
            match try_sampler(&kernel, k, &options) {
                Err(error) => prop_assert!(law.is_empty() && error.kind() == kdpp::ErrorKind::Infeasible, "{method}: {error}"),
                Ok(mut sampler) => {
                    prop_assert!(draws(&mut sampler, 5).iter().all(|draw| law.contains_key(draw)), "{method}");
                    assert_probabilities(&mut sampler, &law, 1e-6);
                }
            }
        }
    }
}
