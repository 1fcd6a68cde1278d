//! `banded` on kernels of several blocks, which are too large to list at a middling k.

use kdpp::ErrorKind::Unsupported;
use kdpp::SamplerOptions;

use crate::common::assert_fails;
use crate::common::law::{
    SIGNIFICANCE, assert_sharp_fit, draws, inclusion_p_value, minor, normalised,
};
use crate::inputs::*;
use crate::larger::assert_inclusion;

#[test]
fn the_law_is_right_when_few_items_are_drawn_or_few_left_out() {
    let n = 70;
    let matrix = whole(&gaussian(n, 3, 0.2));
    for k in [2, n - 1] {
        let all_but = |out: usize| (0..n).filter(|&item| item != out).collect();
        let sets: Vec<Vec<usize>> = match k {
            2 => (0..n).flat_map(|j| (0..j).map(move |i| vec![i, j])).collect(),
            _ => (0..n).map(all_but).collect(),
        };
        // Sets are pooled by their weights, which is where a wrong law would show.
        let mut weighed: Vec<_> = sets.iter().map(|set| (minor(&matrix, set), set)).collect();
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let total: f64 = weighed.iter().map(|entry| entry.0).sum();
        let (mut before, mut law) = (0.0, std::collections::BTreeMap::new());
        let mut pools = std::collections::BTreeMap::new();
        for (weight, set) in weighed {
            let pool = vec![(4.0 * before / total) as usize];
            *law.entry(pool.clone()).or_default() += weight;
            pools.insert(set, pool);
            before += weight;
        }
        let mut sampler = sampler(&dense(&matrix), k, &by("banded"));
        let drawn: Vec<_> =
            draws(&mut sampler, 15_000).iter().map(|set| pools[set].clone()).collect();
        assert_sharp_fit(&normalised(law), &drawn);
    }
}

#[test]
fn draws_match_the_inclusion_probabilities_under_conditions() {
    // Repeated points make the matrix singular.
    let mut rows = uniform(150 * 3, 1);
    rows.copy_within(..30, 300);
    let kernel = points(&rows, 3, &Default::default());
    assert_inclusion(&kernel, 60, &by("banded"), 1500);
    let quality: Vec<f64> = uniform(150, 2).iter().map(|x| (2.0 * x).exp()).collect();
    let conditions = conditions(Some(&quality), &[3, 77, 149], &[0, 50]);
    let options = SamplerOptions { conditions, ..by("banded") };
    assert_inclusion(&kernel, 40, &options, 1500);

    let mut sampler = try_sampler(&kernel, None, &options).unwrap();
    let items = draws(&mut sampler, 3000).concat();
    assert!(inclusion_p_value(&sampler.inclusion().unwrap(), &items, 3000) > SIGNIFICANCE);
}

#[test]
fn a_method_that_takes_over_gives_its_own_name() {
    let kernel = gaussian(40, 1, 0.3);
    let rank = kernel.info("rank").unwrap()[0] as usize;
    for method in ["banded", "lu"] {
        assert_eq!(sampler(&kernel, 2, &by(method)).method(), method);
        assert_eq!(sampler(&kernel, rank - 3, &by(method)).method(), "spectral");
    }
}

#[test]
fn what_it_cannot_do_is_left_to_other_methods() {
    let large = gaussian(10_001, 2, 0.5);
    assert_fails(try_sampler(&large, Some(2), &by("banded")), Unsupported, &["10000", "down-up"]);
    let scaled = SamplerOptions { expected_size: Some(2.0), ..by("banded") };
    assert_fails(try_sampler(&gaussian(9, 2, 0.5), None, &scaled), Unsupported, &["spectral"]);
}
