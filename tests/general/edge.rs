//! Sizes at the edge of the numerical rank, where a minor can be lost in rounding.

use std::sync::Arc;

use kdpp::ErrorKind::Infeasible;
use kdpp::{Kernel, SamplerOptions};

use crate::common::assert_fails;
use crate::common::law::draws;
use crate::inputs::*;

/// Whether the size is feasible. If it is, every draw must have a probability.
fn draws_are_possible(kernel: &Arc<dyn Kernel>, k: usize, method: &str, count: usize) -> bool {
    let steps = ["down-up", "swap"].contains(&method).then_some(40);
    let options = SamplerOptions { steps, tolerance: None, ..by(method) };
    let mut sampler = match try_sampler(kernel, Some(k), &options) {
        Ok(sampler) => sampler,
        refused => {
            assert_fails(refused, Infeasible, &["numerical rank"]);
            return false;
        }
    };
    for set in draws(&mut sampler, count) {
        assert!(kernel.log_det(&set).unwrap().is_finite(), "{method}");
        assert!(sampler.log_probability(&set).unwrap().is_finite(), "{method}");
    }
    true
}

#[test]
fn a_faint_last_direction_gives_possible_sets_or_a_refusal() {
    let mut outcomes = [0, 0];
    for seed in 0..150 {
        // The fifth feature is nearly the sum of the others.
        let (mut rows, faint) = (centred(8 * 5, seed), 10f64.powf(-6.0 - seed as f64 / 100.0));
        rows.chunks_mut(5).for_each(|row| row[4] = row[..4].iter().sum::<f64>() + faint * row[4]);
        for kernel in [features(&rows, 5), dense(&gram(&rows, 5))] {
            for method in METHODS {
                outcomes[usize::from(draws_are_possible(&kernel, 5, method, 30))] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}

#[test]
fn a_smooth_kernel_is_refused_only_where_most_minors_are_lost() {
    let kernel = gaussian(300, 2, 0.5);
    let rank = kernel.info("rank").unwrap()[0] as usize;
    for method in ["spectral", "down-up"] {
        assert!(draws_are_possible(&kernel, rank * 84 / 100, method, 40), "{method}");
    }
    assert_fails(
        try_sampler(&kernel, Some(rank - 4), &by("spectral")),
        Infeasible,
        &["edge", "bandwidth"],
    );
}

#[test]
fn every_exact_method_reaches_the_same_sizes() {
    for items in [16, 24, 40] {
        let kernel = gaussian(items, 1, 0.3);
        let rank = kernel.info("rank").unwrap()[0] as usize;
        let reached = |method| {
            (rank - 5..=rank + 1).filter(|&k| draws_are_possible(&kernel, k, method, 20)).count()
        };
        let counts = ["spectral", "banded", "lu"].map(reached);
        assert!((3..7).contains(&counts[0]) && counts == [counts[0]; 3], "{counts:?}");
    }
}

#[test]
fn a_chain_does_not_stop_where_a_new_item_has_made_an_old_one_redundant() {
    // Items 0 and 1 leave 2e-9 of item 2, but 1 and 2 leave only rounding of 0.
    let rows = [1.0, 0.0, 0.0, 1.0, 1e-3, 0.0, 0.0, 1.0, 5e-5, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];
    let kernel = dense(&gram(&rows, 3));
    assert_eq!(kernel.log_det(&[0, 1, 2]).unwrap(), f64::NEG_INFINITY);
    for method in ["down-up", "swap"] {
        let mut sampler = sampler(&kernel, 3, &SamplerOptions { power: 0.02, ..by(method) });
        assert!(!draws(&mut sampler, 500).contains(&vec![0, 1, 2]), "{method}");
    }
}
