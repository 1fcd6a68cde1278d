//! The best set.

use std::sync::Arc;

use kdpp::Kernel;
use kdpp::infer::{BestOptions, best};
use proptest::prelude::*;

use crate::common::law::minor;
use crate::common::seeded;
use crate::inputs::*;

/// The log determinant of the textbook greedy set.
fn greedy_log_det(kernel: &Arc<dyn Kernel>, k: usize) -> f64 {
    let items: Vec<usize> = (0..kernel.size()).collect();
    let mut residuals = vec![0.0; items.len()];
    kernel.diagonal(0, &mut residuals).unwrap();
    let (mut factor, mut total) = (Vec::<Vec<f64>>::new(), 0.0);
    for _ in 0..k {
        let pivot =
            (0..items.len()).rev().max_by(|&a, &b| residuals[a].total_cmp(&residuals[b])).unwrap();
        let (mut column, root) = (vec![0.0; items.len()], residuals[pivot].sqrt());
        kernel.block(&[pivot], &items, &mut column).unwrap();
        for earlier in &factor {
            column.iter_mut().zip(earlier).for_each(|(x, y)| *x -= earlier[pivot] * y);
        }
        column.iter_mut().for_each(|x| *x /= root);
        residuals.iter_mut().zip(&column).for_each(|(left, x)| *left -= x * x);
        factor.push(column);
        total += 2.0 * root.ln();
    }
    total
}

#[test]
fn it_beats_the_greedy_set() {
    for (n, k) in [(500, 40), (5000, 100)] {
        let kernel = gaussian(n, 5, 0.5);
        let set = best(&kernel, k, &BestOptions::default()).unwrap();
        assert!(kernel.log_det(&set).unwrap() > greedy_log_det(&kernel, k) + 0.1);
    }
}

#[test]
fn items_set_aside_too_early_are_taken_up_again() {
    // Forty groups of near copies keep their scores level, and then those fall far below the lone items'.
    let (n, k) = (6000, 60);
    let entry = |i: usize, j: usize| match (i < 2000, j < 2000) {
        (true, true) => f64::from(i / 50 == j / 50) + 1e-3 * f64::from(i == j),
        _ => 0.5 * f64::from(i == j),
    };
    let set = best(&try_callback(n, entry).unwrap(), k, &BestOptions::default()).unwrap();
    assert_eq!(set.iter().filter(|&&item| item >= 2000).count(), 20);
}

#[test]
fn it_finds_rare_items_among_too_many_to_hold() {
    // All but 30 scattered items are the same, so only a pass over them all finds a full set.
    let (n, k) = (1_200_000, 30);
    let group = |item: usize| if item % 40_000 == 39_999 { item } else { 0 };
    let kernel = try_callback(n, move |i, j| f64::from(group(i) == group(j))).unwrap();
    let set = best(&kernel, k, &BestOptions::default()).unwrap();
    assert_eq!((set.len(), kernel.log_det(&set).unwrap()), (k, 0.0));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_single_swap_improves_it(n in 9..25usize, k in 1..7usize, seed in any::<u64>()) {
        let (matrix, quality) = (gram(&centred(n * 8, seed), 8), uniform(n, !seed));
        let options = BestOptions { conditions: conditions(Some(&quality), &[2], &[5]), ..Default::default() };
        let set = best(&dense(&matrix), k, &options).unwrap();
        prop_assert!(set.len() == k && set.contains(&2) && !set.contains(&5));
        let weight = |set: &[usize]| minor(&matrix, set) * set.iter().map(|&item| quality[item].powi(2)).product::<f64>();
        for slot in (0..k).filter(|&slot| set[slot] != 2) {
            for item in (0..n).filter(|&item| item != 5) {
                let mut other = set.clone();
                other[slot] = item;
                prop_assert!(weight(&other) <= weight(&set) * (1.0 + 1e-6));
            }
        }
    }
}
