//! Entries and determinants.

use std::f64::consts::PI;

use kdpp::ErrorKind::InvalidArgument;
use kdpp::kernel::graph::modes::Diffusion;
use kdpp::{Kernel, Options, registry};
use proptest::prelude::*;

use crate::common::law::{minor, subsets};
use crate::common::{assert_close, assert_fails, seeded};
use crate::make::*;

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn small_kernels_match_their_definitions(
        seed: u64, size in 2..6usize, extra in 0..5usize, time in 0.0..0.5, normalized: bool,
    ) {
        let kind = if normalized { Normalized } else { Combinatorial };
        let shape = Sketch::random(size, extra, 4.0, seed).beside(&Sketch::path(1)).beside(&Sketch::path(2));
        let low = shape.low_frequency(4, kind).unwrap();
        let (rank, heat) = (low.rank(), shape.diffusion(time, kind));
        let cases: [(&dyn Kernel, _); 2] = [
            (&low, shape.function(kind, |place, _| f64::from(place < rank))),
            (&*heat, shape.function(kind, |_, value| (-time * value).exp())),
        ];
        for (kernel, matrix) in cases {
            let items: Vec<usize> = (0..shape.vertices).collect();
            for (found, expected) in kernel.submatrix(&items).unwrap().into_iter().zip(&matrix) {
                assert_close(found, *expected, 1e-12);
            }
            for set in subsets(shape.vertices, None) {
                assert_close(kernel.log_det(&set).unwrap().exp(), minor(&matrix, &set), 1e-12);
            }
        }
    }
}

#[test]
fn entries_of_a_large_diffusion_are_right_at_any_time() {
    let (size, items) = (3000, [2999, 0, 1, 7, 7, 13, 40, 53, 300, 1500, 1501, 2000, 2990]);
    for time in [0.0, 1e-9, 0.7, 30.0, 2e3, 1e5, 1e12] {
        let kernel = Sketch::cycle(size).diffusion(time, Combinatorial);
        let (mut diagonal, mut pairs) = ([0.0; 3], [0.0; 2]);
        kernel.entries(&[5, 9], &[8, 9], &mut pairs).unwrap();
        assert_close(pairs[0], cycle_heat(size, time, 3), 1e-13);
        kernel.diagonal(77, &mut diagonal).unwrap();
        diagonal
            .into_iter()
            .for_each(|entry| assert_close(entry, cycle_heat(size, time, 0), 1e-13));
        for (at, found) in kernel.submatrix(&items).unwrap().into_iter().enumerate() {
            let apart = items[at / items.len()].abs_diff(items[at % items.len()]);
            assert_close(found, cycle_heat(size, time, apart), 1e-13);
        }
    }
}

#[test]
fn the_series_agrees_with_the_modes_on_weighted_components() {
    let small = Sketch::random(40, 30, 10.0, 3).beside(&Sketch::path(1));
    let large = small.clone().beside(&Sketch::path(300));
    let items: Vec<usize> = (0..41).collect();
    for kind in [Normalized, Combinatorial] {
        let [small, large] = [&small, &large].map(|shape| shape.diffusion(1.5, kind));
        let (expected, mut diagonal) = (small.submatrix(&items).unwrap(), [0.0; 41]);
        for (found, expected) in large.submatrix(&items).unwrap().into_iter().zip(&expected) {
            assert_close(found, *expected, 1e-13);
        }
        large.diagonal(0, &mut diagonal).unwrap();
        (0..41).for_each(|at| assert_close(diagonal[at], expected[at * 42], 1e-13));
        let set = [0, 3, 4, 17, 20, 39, 40];
        assert_close(large.log_det(&set).unwrap(), small.log_det(&set).unwrap(), 1e-7);
    }
}

#[test]
fn determinants_far_below_rounding_keep_their_digits() {
    let shape = Sketch::random(12, 9, 3.0, 5).beside(&Sketch::star(5));
    let trace: f64 = shape.edges.iter().map(|edge| 2.0 * edge.2).sum();
    let all: Vec<usize> = (0..17).collect();
    assert_close(
        shape.diffusion(500.0, Combinatorial).log_det(&all).unwrap(),
        -500.0 * trace,
        1e-12,
    );

    // Evenly spaced vertices of a cycle are a smaller circulant, whose eigenvalues alias the cycle's.
    let (size, count, time) = (2100, 21, 2e5);
    let set: Vec<usize> = (0..size).step_by(size / count).collect();
    let lowest = |j: usize| (2.0 * (PI * j.min(count - j) as f64 / size as f64).sin()).powi(2);
    let aliased = |j: usize| {
        let others = cycle_values(size).into_iter().skip(j).step_by(count);
        let share: f64 = others.map(|value| (-time * (value - lowest(j))).exp()).sum();
        (share * count as f64 / size as f64).ln() - time * lowest(j)
    };
    let found = Sketch::cycle(size).diffusion(time, Combinatorial).log_det(&set).unwrap();
    assert_close(found, (0..count).map(aliased).sum(), 1e-10);
    assert!(found < -1000.0);
}

#[test]
fn the_registry_makes_both_and_bad_times_are_refused() {
    let graph = Sketch::cycle(12).graph();
    let given = Options::new().with("graph", graph.clone());
    let low = registry::create("low_frequency", &given.clone().with("rank", 4)).unwrap();
    assert_eq!(low.info("rank").unwrap(), [5.0]);
    assert_eq!(low.info("features").unwrap().len(), 60);
    assert_close(low.info("eigenvalues").unwrap()[1], cycle_values(12)[1] / 2.0, 1e-14);
    let heat = registry::create("diffusion", &given.clone().with("time", 3)).unwrap();
    assert_close(heat.submatrix(&[4]).unwrap()[0], cycle_heat(12, 1.5, 0), 1e-14);
    assert_fails(registry::create("diffusion", &given), InvalidArgument, &["time"]);
    for time in [-1.0, f64::NAN, f64::INFINITY, 1e308] {
        assert_fails(
            Diffusion::new(graph.clone(), time, &Default::default()),
            InvalidArgument,
            &["time"],
        );
    }
}
