//! Both ways of growing a forest, against enumeration.

use kdpp::graph::LaplacianKind::{Combinatorial, Normalized};
use kdpp::{ErrorKind, SamplerOptions};
use proptest::prelude::*;

use crate::common::law::{
    SIGNIFICANCE, assert_draws_follow, assert_sharp_fit, draws, inclusion_p_value, minor,
    normalised, subsets,
};
use crate::common::{assert_fails, seeded};
use crate::reference::*;

#[test]
fn every_option_gives_the_law_and_not_one_near_it() {
    let quality = [1.0, 2.0, 0.5, 1.5, 1.0, 0.8, 1.2];
    let uneven = [1.0, 2.0, 0.1, 1.5, 0.0, 0.8, 1.2];
    let requests = [
        (Normalized, Some(1), conditioned(&[], &[], &[])),
        (Normalized, Some(3), conditioned(&[], &[], &[])),
        (Combinatorial, Some(2), conditioned(&[], &[], &[])),
        (Normalized, Some(6), conditioned(&[], &[], &[])),
        (Combinatorial, None, conditioned(&[], &[], &[])),
        (Normalized, Some(2), conditioned(&quality, &[], &[])),
        (Combinatorial, Some(3), conditioned(&[], &[5], &[])),
        (Normalized, Some(2), conditioned(&[], &[], &[0, 6])),
        (Combinatorial, Some(3), conditioned(&uneven, &[6], &[1])),
        (Normalized, None, conditioned(&uneven, &[3], &[])),
        (
            Normalized,
            None,
            SamplerOptions { expected_size: Some(2.5), ..conditioned(&quality, &[1], &[4]) },
        ),
    ];
    for (kind, k, options) in requests {
        let (kernel, law) = (knot().kernel(kind), knot().law(kind, k, &options));
        for method in METHODS {
            println!("{method}, {kind:?}, {k:?}, {options:?}");
            let mut sampler = sampler(&kernel, k, &by(method, &options)).unwrap();
            assert_eq!((sampler.method(), sampler.error_bound()), (method, 0.0));
            assert_sharp_fit(&law, &draws(&mut sampler, 100_000));
        }
    }
}

/// As on large graphs, walks here are seldom killed, which takes another branch of the deferral.
#[test]
fn small_samples_of_a_tadpole_give_the_law() {
    let tadpole =
        Sketch::unweighted(11, (1..11).map(|vertex| (vertex - 1, vertex)).chain([(0, 4), (1, 3)]));
    let sparse = SamplerOptions { expected_size: Some(1.2), ..Default::default() };
    for (kind, k, options) in
        [(Combinatorial, Some(1), Default::default()), (Normalized, None, sparse)]
    {
        let mut sampler = sampler(&tadpole.kernel(kind), k, &by("forest", &options)).unwrap();
        assert_sharp_fit(&tadpole.law(kind, k, &options), &draws(&mut sampler, 100_000));
    }
}

#[test]
fn each_component_leaves_out_a_vertex() {
    for (k, options) in
        [(Some(3), conditioned(&[], &[], &[])), (None, conditioned(&[], &[5], &[6]))]
    {
        for (kind, method) in
            KINDS.into_iter().flat_map(|kind| METHODS.map(|method| (kind, method)))
        {
            let mut sampler = sampler(&islands().kernel(kind), k, &by(method, &options)).unwrap();
            assert_sharp_fit(&islands().law(kind, k, &options), &draws(&mut sampler, 100_000));
        }
    }
}

/// Walks in the lesser component are seldom killed, so they aim at an end instead.
#[test]
fn a_small_component_beside_a_larger_gives_the_law() {
    let mut sketch = Sketch::path(6);
    sketch.vertices = 11;
    sketch.edges.extend([(6, 7, 3.0), (7, 8, 0.5), (8, 6, 1.0), (8, 9, 0.4), (9, 10, 2.0)]);
    let uneven = [0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 1.0, 0.3, 0.0, 1.0, 2.0];
    for (kind, k, options) in [
        (Normalized, 1, conditioned(&[], &[], &[])),
        (Combinatorial, 1, conditioned(&uneven, &[], &[])),
        (Normalized, 2, conditioned(&[], &[10], &[])),
    ] {
        let mut sampler = sampler(&sketch.kernel(kind), Some(k), &by("forest", &options)).unwrap();
        assert_sharp_fit(&sketch.law(kind, Some(k), &options), &draws(&mut sampler, 100_000));
    }
}

#[test]
fn weights_of_twelve_orders_and_more_give_the_law() {
    for (sketch, kind) in
        [(knot().spanning(12.0), Normalized), (knot().spanning(40.0), Combinatorial)]
    {
        for k in 1..7 {
            let (options, kernel) = (SamplerOptions::default(), sketch.kernel(kind));
            let mut sampler = sampler(&kernel, Some(k), &options).unwrap();
            assert_eq!(sampler.method(), "forest");
            assert_draws_follow(&mut sampler, &sketch.precise_law(kind, Some(k), &options), 5_000);
        }
    }
}

#[test]
fn the_scale_of_weights_and_qualities_does_not_matter() {
    let quality = [1.0, 2.0, 0.0, 1.5, 1.0, 0.8, 1.2];
    let law = knot().law(Combinatorial, Some(2), &conditioned(&quality, &[], &[]));
    for (scale, method) in
        [1e200, 1e-200].into_iter().flat_map(|scale| METHODS.map(|method| (scale, method)))
    {
        let mut sketch = knot();
        sketch.edges.iter_mut().for_each(|edge| edge.2 *= scale);
        let options = conditioned(&quality.map(|quality| quality * scale), &[], &[]);
        let mut sampler =
            sampler(&sketch.kernel(Combinatorial), Some(2), &by(method, &options)).unwrap();
        assert_draws_follow(&mut sampler, &law, 5_000);
    }
}

/// Here most tries are abandoned early, and panels are wide, which no tiny graph shows.
#[test]
fn larger_graphs_give_the_inclusion_probabilities() {
    let quality: Vec<f64> = (0..150).map(|item| f64::from(item % 4)).collect();
    let requests = [
        (Normalized, 25, conditioned(&[], &[], &[])),
        (Combinatorial, 20, conditioned(&quality, &[7, 9], &[])),
    ];
    for (kind, k, options) in requests {
        let kernel = Sketch::tangle(150, 2).spanning(1.0).kernel(kind);
        for (method, count) in [("forest", 20_000), ("elimination", 1_500)] {
            let mut sampler = sampler(&kernel, Some(k), &by(method, &options)).unwrap();
            let (items, inclusion) =
                (sampler.draw_many(count).unwrap(), sampler.inclusion().unwrap());
            assert!(inclusion_p_value(&inclusion, &items, count) > SIGNIFICANCE, "{method}");
        }
    }
}

/// Heights are found closely for a few exclusions, roughly for peaks, and exactly for a wide gap.
#[test]
fn every_kind_of_guide_gives_the_inclusion_probabilities() {
    let kernel = Sketch::path(200).spanning(0.3).kernel(Combinatorial);
    let peaks = Vec::from_iter((0..200).map(|item| if item % 50 == 7 { 12.0 } else { 1.0 }));
    let [few, gap] =
        [vec![0, 90], Vec::from_iter(0..90)].map(|exclude| conditioned(&[], &[], &exclude));
    for options in [few, conditioned(&peaks, &[], &[3]), gap] {
        let mut sampler = sampler(&kernel, Some(12), &by("forest", &options)).unwrap();
        let (items, inclusion) = (sampler.draw_many(3_000).unwrap(), sampler.inclusion().unwrap());
        assert!(inclusion_p_value(&inclusion, &items, 3_000) > SIGNIFICANCE);
    }
}

#[test]
fn many_draws_of_a_few_vertices_restart() {
    let (sketch, items) = (Sketch::grid(12).spanning(1.0), [0, 1, 13, 60, 77, 143]);
    let quality =
        |item: usize| if items.contains(&item) { 1.0 + (item % 3) as f64 / 2.0 } else { 0.0 };
    let (kernel, matrix) = (sketch.kernel(Normalized), sketch.matrix(Normalized));
    let options = by("restart", &conditioned(&Vec::from_iter((0..144).map(quality)), &[], &[]));
    // So many draws are made from the whole matrix.
    for (k, expected) in [(1, 1), (3, 1), (3, 40_000)] {
        let options = SamplerOptions { draws: expected, ..options.clone() };
        let law = normalised(subsets(6, Some(k)).map(|places| {
            let set = Vec::from_iter(places.iter().map(|&place| items[place]));
            let weight = minor(&matrix, &set)
                * set.iter().map(|&item| quality(item).powi(2)).product::<f64>();
            (set, weight)
        }));
        assert_sharp_fit(&law, &draws(&mut sampler(&kernel, Some(k), &options).unwrap(), 40_000));
    }
    let (mesh, many) =
        (Sketch::grid(100).kernel(Normalized), SamplerOptions { draws: 500, ..Default::default() });
    assert_eq!(
        [5, 200].map(|k| sampler(&mesh, Some(k), &many).unwrap().method()),
        ["restart", "forest"]
    );
    let wide = sketch.spanning(30.0).kernel(Normalized);
    let mut single = sampler(&wide, Some(1), &by("restart", &many)).unwrap();
    let (items, inclusion) = (single.draw_many(20_000).unwrap(), single.inclusion().unwrap());
    assert!(inclusion_p_value(&inclusion, &items, 20_000) > SIGNIFICANCE);
    assert_fails(sampler(&wide, Some(2), &options), ErrorKind::Unsupported, &["precision"]);
}

#[test]
fn chains_and_eigenvectors_work_from_the_entries() {
    let powered = SamplerOptions { power: 0.5, ..conditioned(&[], &[2], &[]) };
    let plain = SamplerOptions::default();
    for (options, count) in
        [(by("spectral", &plain), 20_000), (by("down-up", &plain), 2_000), (powered, 2_000)]
    {
        let mut sampler = sampler(&islands().kernel(Normalized), Some(3), &options).unwrap();
        assert_draws_follow(&mut sampler, &islands().law(Normalized, Some(3), &options), count);
    }
}

#[test]
fn impossible_requests_say_why() {
    let kernel = islands().kernel(Normalized);
    let fails = |k, options: SamplerOptions, phrases: &[&str]| {
        assert_fails(sampler(&kernel, k, &options), ErrorKind::Infeasible, phrases);
    };
    fails(Some(6), conditioned(&[], &[], &[]), &["rank 5", "3 components"]);
    fails(Some(5), conditioned(&[], &[], &[0, 2]), &["rank 4"]);
    fails(Some(2), conditioned(&[], &[4], &[]), &["item 4", "isolated"]);
    fails(None, conditioned(&[], &[1, 6], &[]), &["whole component"]);
    fails(
        None,
        SamplerOptions { expected_size: Some(5.0), ..Default::default() },
        &["expected_size"],
    );
    let powered = SamplerOptions { power: 0.5, ..Default::default() };
    assert_fails(
        sampler(&kernel, Some(2), &by("forest", &powered)),
        ErrorKind::Unsupported,
        &["power"],
    );
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_small_request_gives_its_law_or_is_infeasible((sketch, kind, k, options) in small_requests()) {
        let law = sketch.law(kind, k, &options);
        for method in METHODS {
            match sampler(&sketch.kernel(kind), k, &by(method, &options)) {
                Ok(mut sampler) => assert_draws_follow(&mut sampler, &law, 1_500),
                Err(error) => prop_assert!(law.is_empty() && error.kind() == ErrorKind::Infeasible, "{error}"),
            }
        }
    }
}
