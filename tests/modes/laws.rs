//! Draws, probabilities and the best set against enumeration, under every option.

use std::sync::Arc;

use kdpp::ErrorKind::{Infeasible, Unsupported};
use kdpp::infer::{BestOptions, best};
use kdpp::{Conditions, Kernel, Sampler, SamplerOptions};

use crate::common::law::*;
use crate::common::{assert_close, assert_fails};
use crate::make::*;

fn shape() -> Sketch {
    Sketch::random(5, 3, 3.0, 2).beside(&Sketch::path(2)).beside(&Sketch::path(1))
}

fn all_conditions() -> Vec<Conditions> {
    let quality = Some(Arc::new(vec![0.5, 2.0, 1.0, 3.0, 0.7, 1.5, 1.0, 0.8]));
    vec![
        Conditions::default(),
        Conditions { quality: quality.clone(), ..Default::default() },
        Conditions { include: vec![3], ..Default::default() },
        Conditions { exclude: vec![0, 7], ..Default::default() },
        Conditions { quality, include: vec![1, 5], exclude: vec![4] },
    ]
}

fn kernels() -> Vec<(Arc<dyn Kernel>, Vec<f64>)> {
    let shape = shape();
    let both = |kind| -> [(Arc<dyn Kernel>, _); 2] {
        let low = shape.low_frequency(5, kind).unwrap();
        let projection = shape.function(kind, |place, _| f64::from(place < low.rank()));
        let heat = shape.function(kind, |_, value| (-0.4 * value).exp());
        [(shape.diffusion(0.4, kind), heat), (Arc::new(low), projection)]
    };
    [Normalized, Combinatorial].into_iter().flat_map(both).collect()
}

fn sampler(kernel: &Arc<dyn Kernel>, k: Option<usize>, options: &SamplerOptions) -> Sampler {
    crate::common::make::sampler(kernel, k, options).unwrap()
}

#[test]
fn every_size_and_condition_follows_enumeration() {
    for (kernel, matrix) in kernels() {
        for conditions in all_conditions() {
            for (k, expected_size) in
                [(Some(2), None), (Some(4), None), (None, None), (None, Some(3.2))]
            {
                let options = SamplerOptions {
                    conditions: conditions.clone(),
                    expected_size,
                    draws: 5000,
                    ..Default::default()
                };
                let (law, mut sampler) =
                    (enumerate(&matrix, k, &options), sampler(&kernel, k, &options));
                assert_eq!(sampler.error_bound(), 0.0);
                assert_draws_follow(&mut sampler, &law, 5000);
                assert_probabilities(&mut sampler, &law, 1e-8);
            }
        }
    }
}

#[test]
fn the_test_tells_a_slightly_wrong_law() {
    for (kernel, matrix) in kernels() {
        let options = SamplerOptions { tolerance: Some(0.0), ..Default::default() };
        let found = draws(&mut sampler(&kernel, Some(3), &options), 80_000);
        assert_sharp_fit(&enumerate(&matrix, Some(3), &options), &found);
    }
}

/// Few rounds keep the test quick.
fn sketching(conditions: Conditions) -> SamplerOptions {
    let (method, tolerance) = (Some("sketch".into()), Some(3e-3));
    SamplerOptions { method, tolerance, conditions, ..Default::default() }
}

#[test]
fn sketches_follow_enumeration() {
    let (kernel, matrix) = kernels().swap_remove(2);
    let mut conditions = all_conditions();
    let last = Conditions { exclude: vec![0, 4, 7], ..conditions[4].clone() };
    let options = sketching(last);
    let found = draws(&mut sampler(&kernel, Some(4), &options), 40_000);
    assert_sharp_fit(&enumerate(&matrix, Some(4), &options), &found);
    for options in conditions.drain(..).map(sketching) {
        let mut sampler = sampler(&kernel, Some(2), &options);
        assert!(sampler.error_bound() <= 3e-3);
        assert_draws_follow(&mut sampler, &enumerate(&matrix, Some(2), &options), 1500);
    }
}

#[test]
fn sketches_keep_their_digits_at_long_times() {
    let (shape, conditions) = (Sketch::random(8, 12, 3.0, 4), all_conditions());
    let fifth = shape.eigenpairs(Combinatorial)[4].0;
    for (steepness, conditions) in
        [(30.0, &conditions[0]), (24.0, &conditions[4]), (90.0, &conditions[0])]
    {
        let (time, options) = (steepness / fifth, sketching(conditions.clone()));
        let mut sampler = sampler(&shape.diffusion(time, Combinatorial), Some(5), &options);
        assert_draws_follow(&mut sampler, &steep_law(&shape, time, 5, &options), 2000);
    }
    let steep = shape.diffusion(90.0 / fifth, Combinatorial);
    let refused = Sampler::new(steep, 5, 1, &sketching(conditions[1].clone()));
    assert_fails(refused, Unsupported, &["shorten the time", "spectral"]);
}

#[test]
fn chains_and_powers_follow_enumeration() {
    for (kernel, matrix) in kernels().into_iter().take(2) {
        for (method, power) in
            [(Some("down-up"), 1.0), (Some("swap"), 1.0), (None, 0.5), (None, 2.0)]
        {
            let (method, conditions) = (method.map(String::from), all_conditions().swap_remove(1));
            let options = SamplerOptions { method, power, conditions, ..Default::default() };
            let (law, mut sampler) =
                (enumerate(&matrix, Some(3), &options), sampler(&kernel, Some(3), &options));
            assert_draws_follow(&mut sampler, &law, 1500);
            assert_probabilities(&mut sampler, &law, 1e-8);
        }
    }
}

/// The weights of a long diffusion, over that of the heaviest choice of k modes, as Cauchy and
/// Binet's sum of squares.
fn steep_law(shape: &Sketch, time: f64, k: usize, options: &SamplerOptions) -> Law {
    let (pairs, n) = (shape.eigenpairs(Combinatorial), shape.vertices);
    let least: f64 = pairs[..k].iter().map(|pair| pair.0).sum();
    enumerate_weights(n, Some(k), options, |set| {
        let term = |modes: Vec<usize>| {
            let entries = modes.iter().flat_map(|&mode| set.iter().map(move |&item| (mode, item)));
            let square: Vec<f64> = entries.map(|(mode, item)| pairs[mode].1[item]).collect();
            let energy: f64 = modes.iter().map(|&mode| pairs[mode].0).sum();
            minor(&square, &Vec::from_iter(0..k)).powi(2) * (time * (least - energy)).exp()
        };
        subsets(n, Some(k)).map(term).sum()
    })
}

#[test]
fn long_times_follow_enumeration_though_entries_cannot() {
    let shape = Sketch::random(8, 12, 3.0, 4);
    for time in [6.0, 300.0] {
        for conditions in all_conditions() {
            let options = SamplerOptions { conditions, ..Default::default() };
            let (kernel, law) =
                (shape.diffusion(time, Combinatorial), steep_law(&shape, time, 5, &options));
            let mut sampler = sampler(&kernel, Some(5), &options);
            assert_draws_follow(&mut sampler, &law, 5000);
            assert_probabilities(&mut sampler, &law, 1e-7);
            let conditions = options.conditions;
            let found =
                best(&kernel, 5, &BestOptions { conditions, ..Default::default() }).unwrap();
            assert!(law[&found] > 0.5 * law.values().copied().fold(0.0, f64::max));
        }
    }
}

#[test]
fn the_best_set_is_near_the_likeliest() {
    for (kernel, matrix) in kernels() {
        for conditions in all_conditions() {
            let options = SamplerOptions { conditions: conditions.clone(), ..Default::default() };
            let law = enumerate(&matrix, Some(4), &options);
            let found =
                best(&kernel, 4, &BestOptions { conditions, ..Default::default() }).unwrap();
            assert!(law[&found] > 0.8 * law.values().copied().fold(0.0, f64::max));
        }
    }
}

#[test]
fn sizes_at_the_ends() {
    let (options, heat) = (SamplerOptions::default(), shape().diffusion(80.0, Normalized));
    for k in [0, 8] {
        let mut sampler = sampler(&heat, Some(k), &options);
        assert_eq!(sampler.draw().unwrap(), Vec::from_iter(0..k));
        assert_close(sampler.log_probability(&Vec::from_iter(0..k)).unwrap(), 0.0, 1e-9);
    }
    let low: Arc<dyn Kernel> = Arc::new(Sketch::path(9).low_frequency(3, Normalized).unwrap());
    assert_fails(Sampler::new(low, 4, 1, &options), Infeasible, &["k = 4", "3", "\"rank\""]);
    let nothing = Sketch::path(0).diffusion(1.0, Normalized);
    assert!(sampler(&nothing, None, &options).draw().unwrap().is_empty());
}
