//! The best set.

use std::sync::Arc;

use kdpp::ErrorKind::Infeasible;
use kdpp::infer::{BestOptions, best};
use kdpp::{Kernel, Options, Result};
use proptest::prelude::*;

use crate::common::{assert_fails, seeded};
use crate::make::{Small, bushy, kernel, kernel_of, ladder, options, sampler, star, stringy};

fn best_of(kernel: &Arc<dyn Kernel>, k: usize, options: &Options) -> Result<Vec<usize>> {
    best(kernel, k, &BestOptions::from_options(options)?)
}

#[test]
fn it_is_at_least_as_good_as_plain_greedy() {
    for (tree, k) in
        [(bushy(1500, true), 25), (ladder(700), 12), (star(500), 10), (stringy(3000), 15)]
    {
        let kernel = kernel_of(tree, options!()).unwrap();
        let mut greedy: Vec<usize> = Vec::new();
        for _ in 0..k {
            let with =
                |item: usize| (kernel.log_det(&[&greedy[..], &[item]].concat()).unwrap(), item);
            greedy.push((0..kernel.size()).map(with).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1);
        }
        let found = best_of(&kernel, k, &options!()).unwrap();
        assert!(found.len() == k && found.is_sorted());
        assert!(kernel.log_det(&found).unwrap() >= kernel.log_det(&greedy).unwrap() - 1e-9);
    }
}

#[test]
fn it_beats_every_draw_on_a_large_tree() {
    let kernel = kernel_of(bushy(100_000, true), options!()).unwrap();
    for k in [200, 20_000] {
        let found = kernel.log_det(&best_of(&kernel, k, &options!()).unwrap()).unwrap();
        let draws = sampler(&kernel, Some(k), &options!()).unwrap().draw_many(5).unwrap();
        assert!(draws.chunks(k).all(|set| kernel.log_det(set).unwrap() < found));
    }
}

#[test]
fn on_a_deep_ladder_it_spreads_evenly() {
    let (depth, k) = (200_000, 2000);
    let found = best_of(&kernel_of(ladder(depth), options!()).unwrap(), k, &options!()).unwrap();
    let mut gaps = found.windows(2).map(|pair| pair[1] - pair[0]);
    assert!(gaps.all(|gap| gap.abs_diff(depth / k) < 40) && found[k - 1] == depth - 1);
}

#[test]
fn it_refuses_a_k_above_the_rank() {
    assert_fails(
        best_of(&kernel("((a:0,b:0):1,c:1);", options!()).unwrap(), 3, &options!()),
        Infeasible,
        &["rank"],
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_single_swap_improves_it(
        small in Small::any(16),
        every_node: bool,
        k in 0..7usize,
        quality in prop::collection::vec(prop::sample::select(vec![0.0, 0.3, 1.0, 1.0, 1.0, 2.0]), 16),
        include in prop::option::of(any::<prop::sample::Index>()),
    ) {
        let kernel = small.kernel(every_node);
        let include: Vec<usize> = include.map(|index| index.index(kernel.size())).into_iter().collect();
        let options = options!(quality = quality[..kernel.size()].to_vec(), include = include);
        let Ok(mut sampler) = sampler(&kernel, Some(k), &options) else {
            assert_fails(best_of(&kernel, k, &options), Infeasible, &[]);
            return Ok(());
        };
        let found = best_of(&kernel, k, &options).unwrap();
        let likelihood = sampler.log_probability(&found).unwrap();
        prop_assert!(likelihood.is_finite());
        for (place, other) in (0..k).flat_map(|place| (0..kernel.size()).map(move |other| (place, other))) {
            if !found.contains(&other) {
                let mut swapped = found.clone();
                swapped[place] = other;
                prop_assert!(sampler.log_probability(&swapped).unwrap() <= likelihood + 1e-8);
            }
        }
    }
}
