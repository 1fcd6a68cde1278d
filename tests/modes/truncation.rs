//! Diffusions that are too large for all their modes: the error bound, and the ways round.

use std::sync::Arc;

use kdpp::ErrorKind::TooLarge;
use kdpp::graph::Graph;
use kdpp::infer::best;
use kdpp::kernel::graph::modes::{Diffusion, LowFrequency};
use kdpp::{Conditions, Control, Kernel, Sampler, SamplerOptions};

use crate::common::law::*;
use crate::common::{assert_close, assert_fails, data};
use crate::make::*;

const SIZE: usize = 600;

/// Only these vertices of a cycle can be drawn, so that the sets can be listed.
const FEW: [usize; 8] = [0, 4, 30, 55, 200, 260, 420, 590];

fn only_few(include: &[usize]) -> Conditions {
    let quality = (0..SIZE).map(|v| if FEW.contains(&v) { 1.0 + (v % 7) as f64 } else { 0.0 });
    Conditions {
        quality: Some(Arc::new(quality.collect())),
        include: include.to_vec(),
        exclude: vec![],
    }
}

/// The weights of the sets among the few, with a `weight` on each of the cycle's eigenvalues.
fn weights_of_few(k: usize, conditions: &Conditions, weight: impl Fn(f64) -> f64) -> Law {
    let entry = |at: usize| {
        let angle = std::f64::consts::TAU * FEW[at / 8].abs_diff(FEW[at % 8]) as f64 / SIZE as f64;
        let terms = cycle_values(SIZE)
            .into_iter()
            .zip(0..)
            .map(|(x, j)| weight(x) * (angle * f64::from(j)).cos());
        terms.sum::<f64>() * FEW.map(|v| conditions.quality.as_ref().unwrap()[v])[at / 8].powi(2)
    };
    let matrix: Vec<f64> = (0..64).map(entry).collect();
    let weighed = subsets(8, Some(k))
        .map(|set| (set.iter().map(|&at| FEW[at]).collect(), minor(&matrix, &set)));
    weighed
        .filter(|(set, _): &(Vec<usize>, f64)| conditions.include.iter().all(|v| set.contains(v)))
        .collect()
}

/// A cycle's first rung is its 17 lowest modes, which a tolerance of 1 accepts.
fn first_rung(time: f64) -> impl Fn(f64) -> f64 {
    let last = cycle_values(SIZE)[8] * 1.001;
    move |value| if value < last { (-time * value).exp() } else { 0.0 }
}

#[test]
fn the_bound_covers_the_weight_that_is_dropped() {
    let elementary = |k: usize, weight: &dyn Fn(f64) -> f64| {
        let mut sums = [1.0, 0.0, 0.0, 0.0];
        for value in cycle_values(SIZE) {
            (1..4).rev().for_each(|degree| sums[degree] += weight(value) * sums[degree - 1]);
        }
        sums[k]
    };
    for time in [1000.0, 1500.0, 2200.0] {
        let (kernel, all) =
            (Sketch::cycle(SIZE).diffusion(time, Combinatorial), |x: f64| (-time * x).exp());
        let bound = |conditions| {
            let (method, tolerance) = (Some("spectral".into()), Some(1.0));
            let options = SamplerOptions { conditions, method, tolerance, ..Default::default() };
            Sampler::new(kernel.clone(), 3, 1, &options).unwrap().error_bound()
        };
        let dropped = 1.0 - elementary(3, &first_rung(time)) / elementary(3, &all);
        let found = bound(Conditions::default());
        assert!(dropped <= found && found < 400.0 * dropped, "{found:e} for {dropped:e}");
        for conditions in [only_few(&[]), only_few(&[30]), only_few(&[0, 4])] {
            let kept: f64 = weights_of_few(3, &conditions, first_rung(time)).values().sum();
            let dropped = 1.0 - kept / weights_of_few(3, &conditions, all).values().sum::<f64>();
            let found = bound(conditions);
            assert!(dropped <= found && found < 1e5 * dropped, "{found:e} for {dropped:e}");
        }
    }
}

#[test]
fn truncated_draws_and_probabilities_follow_enumeration() {
    let kernel = Sketch::cycle(SIZE).diffusion(400.0, Combinatorial);
    for conditions in [only_few(&[]), only_few(&[0, 4])] {
        let law = normalised(weights_of_few(4, &conditions, |value| (-400.0 * value).exp()));
        let method = Some("spectral".into());
        let options = SamplerOptions { conditions, method, draws: 70_000, ..Default::default() };
        let mut sampler = Sampler::new(kernel.clone(), 4, 1, &options).unwrap();
        assert!(sampler.error_bound() > 0.0 && sampler.error_bound() <= 1e-6);
        assert_sharp_fit(&law, &draws(&mut sampler, 70_000));
        for (set, p) in &law {
            assert_close(sampler.log_probability(set).unwrap(), p.ln(), 1e-7);
        }
    }
}

#[test]
fn pairs_on_a_long_cycle_keep_their_distance_at_any_time() {
    let size = 1200;
    for (time, method, count) in [(0.3, "down-up", 1500), (5e3, "spectral", 20_000)] {
        let kernel = Sketch::cycle(size).diffusion(time, Combinatorial);
        let weight =
            |apart| cycle_heat(size, time, 0).powi(2) - cycle_heat(size, time, apart).powi(2);
        let law =
            normalised((1..size).map(|apart| (vec![apart], weight(apart) * (size - apart) as f64)));
        let options = SamplerOptions { method: Some(method.into()), ..Default::default() };
        let mut sampler = Sampler::new(kernel, 2, 1, &options).unwrap();
        assert!(sampler.error_bound() <= 1e-6);
        let gaps: Vec<_> =
            draws(&mut sampler, count).iter().map(|set| vec![set[1] - set[0]]).collect();
        assert!(p_value(&law, &gaps) > SIGNIFICANCE);
    }
}

#[test]
fn a_large_graph_is_sampled_at_any_time() {
    let graph = Sketch::path(110).times(&Sketch::path(100)).graph();
    let methods = [0.0, 3.0, 100.0, 1e4, 1e9].map(|time| {
        let kernel = Arc::new(Diffusion::new(graph.clone(), time, &Default::default()).unwrap());
        let mut sampler = Sampler::new(kernel, 6, 1, &Default::default()).unwrap();
        assert!(sampler.error_bound() <= 1e-6 && sampler.draw().unwrap().len() == 6);
        sampler.method()
    });
    assert_eq!(methods[2..], ["sketch", "spectral", "spectral"]);
}

#[test]
fn auto_works_from_the_entries_only_where_they_have_the_digits() {
    let method = |length, time, k, draws, include| {
        let kernel = Sketch::path(length).times(&Sketch::path(5)).diffusion(time, Normalized);
        let conditions = Conditions { include, ..Default::default() };
        let options = SamplerOptions { conditions, draws, ..Default::default() };
        let mut sampler = Sampler::new(kernel, k, 1, &options).unwrap();
        assert_eq!(sampler.draw().unwrap().len(), k);
        sampler.method()
    };
    let spread = method(200, 12.0, 60, 5, (0..1000).step_by(67).collect());
    assert!(["banded", "lu", "down-up"].contains(&spread), "{spread}");
    assert_eq!(method(200, 12.0, 60, 5, (0..30).collect()), "sketch");
    // The entries have a numerical rank of about 200.
    assert_eq!(method(318, 100.0, 288, 1, Vec::new()), "spectral");
}

#[test]
fn a_sketch_is_the_same_on_two_threads() {
    let kernel = Sketch::cycle(2000).diffusion(50.0, Normalized);
    let [one, two] = [1, 2].map(|threads| {
        let (method, control) = (Some("sketch".into()), Control { threads, progress: None });
        let options = SamplerOptions { method, control, ..Default::default() };
        Sampler::new(kernel.clone(), 9, 1, &options).unwrap().draw().unwrap()
    });
    assert_eq!(one, two);
}

/// Its series would have 1e7 terms, and its eigenvalues are too small to find.
#[test]
fn heavy_edges_merge_their_ends() {
    let mut stiff = Sketch::cycle(12_000);
    stiff.edges.iter_mut().step_by(2).for_each(|edge| edge.2 = 1e14);
    let found = stiff.diffusion(6.0, Combinatorial).submatrix(&[0, 5]).unwrap();
    assert_close(2.0 * found[1], cycle_heat(6000, 3.0, 2), 1e-12);
}

#[test]
fn the_limits_are_refused() {
    let kernel = Sketch::path(700).times(&Sketch::path(700)).diffusion(400.0, Normalized);
    let asking = |method: &str, k| {
        let options = SamplerOptions { method: Some(method.into()), ..Default::default() };
        Sampler::new(kernel.clone(), k, 1, &options)
    };
    assert_fails(asking("sketch", 1000), TooLarge, &["features", "500000000"]);
    assert_fails(asking("down-up", 5), TooLarge, &["diagonal", "600"]);
    // No factor holds these weights, no series reaches this time, and 6,000 modes matter.
    let mut stiff = Sketch::cycle(12_000);
    stiff.edges.iter_mut().step_by(2).for_each(|edge| edge.2 = 1e120);
    let kernel = stiff.diffusion(0.01, Combinatorial);
    assert_fails(kernel.log_det(&[0, 9]), TooLarge, &["terms", "1e6"]);
    assert_fails(Sampler::new(kernel, 5, 1, &Default::default()), TooLarge, &["terms", "1e6"]);
}

#[test]
fn the_best_set_without_a_diagonal_is_far_likelier_than_a_draw() {
    let kernel = Sketch::random(16_000, 50_000, 10.0, 1).diffusion(3.0, Normalized);
    let drawn = Sampler::new(kernel.clone(), 8, 1, &Default::default()).unwrap().draw().unwrap();
    let found = best(&kernel, 8, &Default::default()).unwrap();
    assert!(kernel.log_det(&found).unwrap() > kernel.log_det(&drawn).unwrap() + 2.0);
}

#[test]
fn draws_do_not_depend_on_what_the_kernel_was_asked_before() {
    let shape = Sketch::cycle(40).times(&Sketch::cycle(40));
    let [fresh, used] = [(); 2].map(|()| shape.diffusion(150.0, Normalized));
    let options = SamplerOptions { draws: 1000, ..Default::default() };
    Sampler::new(used.clone(), 30, 1, &options).unwrap();
    let [first, second] = [fresh, used]
        .map(|kernel| Sampler::new(kernel, 6, 1, &options).unwrap().draw_many(20).unwrap());
    assert_eq!(first, second);
}

#[test]
fn a_large_cycle_has_level_inclusion_and_an_even_best_set() {
    let (size, k) = (12_000, 12);
    let kernel = Sketch::cycle(size).diffusion(3e6, Normalized);
    let sized = SamplerOptions { expected_size: Some(12.0), ..Default::default() };
    let any = Sampler::any_size(kernel.clone(), 1, &sized);
    for mut sampler in
        [Sampler::new(kernel.clone(), k, 1, &Default::default()).unwrap(), any.unwrap()]
    {
        sampler.inclusion().unwrap().into_iter().for_each(|p| assert_close(p * 1000.0, 1.0, 1e-7));
    }
    let set = best(&kernel, k + 1, &Default::default()).unwrap();
    assert!(set.windows(2).all(|pair| (700..1200).contains(&(pair[1] - pair[0]))), "{set:?}");
    let exact = SamplerOptions { tolerance: Some(0.0), ..Default::default() };
    assert_fails(
        Sampler::any_size(Sketch::cycle(60_000).diffusion(1.0, Normalized), 1, &exact),
        TooLarge,
        &["limit"],
    );
}

#[test]
fn draws_on_the_power_grid_match_their_inclusion_probabilities() {
    let Some(path) = data("graphs/power.graph") else { return };
    let graph = Arc::new(Graph::read(&path, &Default::default()).unwrap());
    let kernels: [Arc<dyn Kernel>; 2] = [
        Arc::new(LowFrequency::new(graph.clone(), 20, &Default::default()).unwrap()),
        Arc::new(Diffusion::new(graph, 1500.0, &Default::default()).unwrap()),
    ];
    for kernel in kernels {
        let options = SamplerOptions { draws: 10_000, ..Default::default() };
        let mut sampler = Sampler::new(kernel, 20, 1, &options).unwrap();
        let (items, inclusion) = (sampler.draw_many(10_000).unwrap(), sampler.inclusion().unwrap());
        assert_close(inclusion.iter().sum(), 20.0, 1e-9);
        assert!(inclusion_p_value(&inclusion, &items, 10_000) > SIGNIFICANCE);
        assert!(inclusion_p_value(&[20.0 / 4941.0; 4941], &items, 10_000) < SIGNIFICANCE);
    }
}
