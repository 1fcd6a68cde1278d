//! Small inputs that have broken other samplers, through every constructor and method.

use std::sync::Arc;

use kdpp::ErrorKind::{Infeasible, InvalidKernel};
use kdpp::infer::{BestOptions, best};
use kdpp::kernel::user::PointsParams;
use kdpp::{Kernel, SamplerOptions};

use crate::common::law::{Law, assert_draws_follow, enumerate, inclusion_p_value, normalised};
use crate::common::{assert_close, assert_fails};
use crate::inputs::*;

const CORRELATED: [f64; 9] = [1.0, 0.9, 0.0, 0.9, 1.0, 0.0, 0.0, 0.0, 1.0];

fn assert_law(matrix: &[f64], k: usize, include: &[usize], law: &Law) {
    for kernel in each_constructor(matrix).map(Result::unwrap) {
        for method in METHODS {
            let options =
                SamplerOptions { conditions: conditions(None, include, &[]), ..by(method) };
            let mut sampler = sampler(&kernel, k, &options);
            assert_draws_follow(&mut sampler, law, 1000);
            for (set, probability) in law {
                assert_close(sampler.log_probability(set).unwrap(), probability.ln(), 1e-9);
            }
        }
    }
}

fn assert_refused(kernel: &Arc<dyn Kernel>, k: usize, phrases: &[&str]) {
    for method in METHODS {
        assert_fails(try_sampler(kernel, Some(k), &by(method)), Infeasible, phrases);
    }
    assert_fails(try_sampler(kernel, Some(k), &SamplerOptions::default()), Infeasible, phrases);
    assert_fails(best(kernel, k, &BestOptions::default()), Infeasible, phrases);
}

#[test]
fn multiples_of_the_identity_are_uniform() {
    for (scale, n, k) in [(1e4, 100, 80), (1e-5, 100, 70), (1e200, 4, 2), (1e-200, 4, 2)] {
        let log_sets: f64 = (0..k).map(|at| ((n - at) as f64 / (at + 1) as f64).ln()).sum();
        for (method, steps) in
            [("spectral", None), ("banded", None), ("down-up", Some(100)), ("swap", Some(600))]
        {
            let options = SamplerOptions { steps, tolerance: None, ..by(method) };
            let mut sampler = sampler(&dense(&diagonal(&vec![scale; n])), k, &options);
            let items = sampler.draw_many(60).unwrap();
            assert!(
                inclusion_p_value(&vec![k as f64 / n as f64; n], &items, 60) > 1e-5,
                "{method}"
            );
            assert_close(sampler.log_probability(&items[..k]).unwrap(), -log_sets, 1e-10);
        }
    }
}

#[test]
fn scale_never_matters_at_a_fixed_k() {
    let matrix = gram(&centred(5 * 4, 1), 4);
    let law = enumerate(&matrix, Some(3), &by("spectral"));
    for scale in [1e200, 1e-200] {
        assert_law(&matrix.iter().map(|entry| entry * scale).collect::<Vec<_>>(), 3, &[], &law);
        let rows: Vec<f64> = centred(5 * 4, 1).iter().map(|x| x * scale.sqrt()).collect();
        assert_draws_follow(&mut sampler(&features(&rows, 4), 3, &by("spectral")), &law, 2000);
    }
}

#[test]
fn small_matrices_have_their_known_laws() {
    let singles = normalised((0..4).map(|item| (vec![item], if item == 3 { 1000.0 } else { 1.0 })));
    assert_law(&diagonal(&[1.0, 1.0, 1.0, 1000.0]), 1, &[], &singles);
    let pairs = [(vec![0, 1], 0.19), (vec![0, 2], 1.0), (vec![1, 2], 1.0)];
    assert_law(&CORRELATED, 2, &[], &normalised(pairs.clone()));
    assert_law(&CORRELATED, 2, &[0], &normalised(pairs[..2].to_vec()));
    assert_law(
        &diagonal(&[1.0, 1e-17, 1e-17]),
        2,
        &[],
        &normalised([(vec![0, 1], 1.0), (vec![0, 2], 1.0)]),
    );
}

#[test]
fn the_extreme_sizes_are_empty_everything_and_infeasible() {
    assert_law(&CORRELATED, 0, &[], &normalised([(vec![], 1.0)]));
    assert_law(&CORRELATED, 3, &[], &normalised([(vec![0, 1, 2], 1.0)]));
    assert_law(&[], 0, &[], &normalised([(vec![], 1.0)]));
    assert_law(&[0.0; 4], 0, &[], &normalised([(vec![], 1.0)]));
    assert_refused(&dense(&CORRELATED), 4, &["only 3 items"]);
}

#[test]
fn a_size_above_the_rank_is_infeasible() {
    for kernel in each_constructor(&[1.0; 16]).map(Result::unwrap) {
        assert_refused(&kernel, 2, &["rank is 1"]);
    }
    assert_refused(&dense(&[0.0; 9]), 1, &["rank is 0"]);
    let rows = centred(400 * 30, 1);
    assert_refused(&features(&rows, 30), 31, &["rank is 30"]);
    assert_refused(&dense(&gram(&rows, 30)), 35, &["rank is 30"]);
    assert_refused(&gaussian(300, 1, 2.0), 40, &["rank", "bandwidth"]);
    let options = SamplerOptions { expected_size: Some(31.0), ..Default::default() };
    assert_fails(try_sampler(&features(&rows, 30), None, &options), Infeasible, &["rank is 30"]);
}

#[test]
fn identical_rows_are_never_drawn_together() {
    let mut rows = centred(5 * 4, 2);
    rows.copy_within(4..8, 12);
    let kernel = features(&rows, 4);
    for method in METHODS {
        let heavy = conditions(Some(&[1.0, 1e12, 1.0, 1e12, 1.0]), &[], &[]);
        let mut sampler = sampler(&kernel, 3, &SamplerOptions { conditions: heavy, ..by(method) });
        let sets = sampler.draw_many(100).unwrap();
        assert!(sets.chunks(3).all(|set| set.contains(&1) != set.contains(&3)), "{method}");
        let both = SamplerOptions { conditions: conditions(None, &[0, 1, 3], &[]), ..by(method) };
        assert_fails(try_sampler(&kernel, Some(4), &both), Infeasible, &["item 1", "item 3"]);
    }
    assert_eq!(kernel.log_det(&[0, 1, 3]).unwrap(), f64::NEG_INFINITY);
}

#[test]
fn matrices_that_are_not_kernels_are_refused() {
    for kernel in each_constructor(&[1.0, 2.0, 2.0, 1.0]) {
        assert_fails(kernel, InvalidKernel, &["positive semidefinite", "items 0, 1"]);
    }
    for kernel in each_constructor(&[1.0, 0.0, 0.0, -1.0]) {
        assert_fails(kernel, InvalidKernel, &["item 1"]);
    }
    for kernel in each_constructor(&[1.0, 0.5, 0.5, 0.0]) {
        assert_fails(kernel, InvalidKernel, &["items 0, 1"]);
    }
    let mut matrix = whole(&gaussian(700, 3, 0.3));
    matrix[411 * 700 + 650] += 0.001;
    assert_fails(try_dense(&matrix), InvalidKernel, &["not symmetric", "(411, 650)"]);
}

#[test]
fn a_truncated_gaussian_is_refused() {
    for (d, bandwidth) in [(1, 0.01), (2, 0.05), (2, 0.2), (5, 0.4)] {
        let rows = uniform(2000 * d, 3);
        let entry = move |i: usize, j: usize| {
            let squared: f64 =
                (0..d).map(|c| ((rows[i * d + c] - rows[j * d + c]) / bandwidth).powi(2)).sum();
            if squared < 4.0 { (-squared / 2.0).exp() } else { 0.0 }
        };
        assert_fails(try_callback(2000, entry), InvalidKernel, &["positive semidefinite"]);
    }
}

#[test]
fn single_precision_is_accepted_up_to_the_true_rank() {
    let (n, d) = (300, 20);
    let rows: Vec<f32> = centred(n * d, 4).iter().map(|&x| x as f32).collect();
    // The two triangles add their terms in opposite orders, as blocked products may.
    let entry = |at: usize| {
        let terms = (0..d).map(|c| rows[at / n * d + c] * rows[at % n * d + c]);
        f64::from(if at / n < at % n { terms.sum::<f32>() } else { terms.rev().sum() })
    };
    let kernel = dense(&(0..n * n).map(entry).collect::<Vec<_>>());
    for k in [5, d] {
        for (method, steps) in
            [("spectral", None), ("banded", None), ("down-up", None), ("swap", Some(5000))]
        {
            let mut sampler =
                sampler(&kernel, k, &SamplerOptions { steps, tolerance: None, ..by(method) });
            let sets = sampler.draw_many(10).unwrap();
            assert!(sampler.log_probability(&sets[..k]).unwrap().is_finite());
        }
        assert_eq!(best(&kernel, k, &BestOptions::default()).unwrap().len(), k);
    }
    assert_eq!(kernel.info("rank").unwrap(), [d as f64]);
}

#[test]
fn default_points_ignore_units_and_beat_a_uniform_sample() {
    let (n, k) = (600, 200);
    for d in [1, 3, 500] {
        let mut rows = uniform(n * d, 5);
        if d > 1 {
            rows.iter_mut().step_by(d).for_each(|x| *x = 7.0);
        }
        let in_other_units = |(at, x): (usize, &f64)| (x + 3.0) * [1e3, 1e-150, 1e200][at % d % 3];
        let converted: Vec<f64> = rows.iter().enumerate().map(in_other_units).collect();
        let [kernel, other] =
            [&rows, &converted].map(|rows| points(rows, d, &PointsParams::default()));
        let first: Vec<usize> = (0..k).collect();
        for (a, b) in
            kernel.submatrix(&first).unwrap().into_iter().zip(other.submatrix(&first).unwrap())
        {
            assert_close(a, b, 1e-12);
        }
        let set = sampler(&kernel, k, &SamplerOptions::default()).draw().unwrap();
        assert!(kernel.log_det(&set).unwrap() > kernel.log_det(&first).unwrap(), "d = {d}");
    }
}

#[test]
fn features_resolve_a_set_whose_dot_products_round_to_singular() {
    let rows = vec![2.0, 0.0, 2.0, 1e-8, 2.0, 0.0, 0.0, 0.0];
    let table = kdpp::kernel::user::Table::new(rows, 4, 2).unwrap();
    let kernel: Arc<dyn Kernel> = Arc::new(kdpp::kernel::user::Features::new(table).unwrap());
    assert_close(kernel.log_det(&[0, 1]).unwrap(), 4e-16f64.ln(), 1e-9);
    for singular in [&[0, 2][..], &[1, 3], &[0, 1, 2]] {
        assert_eq!(kernel.log_det(singular).unwrap(), f64::NEG_INFINITY);
    }
}
