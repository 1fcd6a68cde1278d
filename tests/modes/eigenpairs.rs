//! The eigensolver, through `low_frequency`, on spectra that are known.

use std::ops::ControlFlow;
use std::sync::Arc;

use kdpp::ErrorKind::{Cancelled, InvalidArgument, TooLarge};
use kdpp::graph::{Component, LaplacianKind, LaplacianOptions};
use kdpp::kernel::graph::modes::LowFrequency;
use kdpp::{Control, Kernel};
use proptest::prelude::*;

use crate::common::{assert_close, assert_fails, on_small_stack, seeded};
use crate::make::*;

/// Asserts that the vectors are orthonormal eigenvectors with the kernel's eigenvalues.
#[track_caller]
fn assert_eigenpairs(shape: &Sketch, kind: LaplacianKind, kernel: &LowFrequency) {
    let (rank, vectors, terms) = (kernel.rank(), kernel.eigenvectors(), shape.laplacian(kind));
    let row = |item: usize| &vectors[item * rank..][..rank];
    let values = kernel.eigenvalues().iter().cycle();
    let mut residuals: Vec<f64> = vectors.iter().zip(values).map(|(x, value)| -x * value).collect();
    for &(a, b, term) in &terms {
        residuals[a * rank..].iter_mut().zip(row(b)).for_each(|(sum, x)| *sum += term * x);
    }
    let scale = terms.iter().fold(1.0, |most, term| term.2.max(most));
    assert_close(residuals.iter().map(|x| x * x).sum::<f64>().sqrt() / scale, 0.0, 1e-7);
    // VᵀV leaves a mixture of the columns unchanged.
    let mix: Vec<f64> = (1..=rank).map(|j| (j as f64).sin()).collect();
    let mut back = vec![0.0; rank];
    for row in vectors.chunks(rank) {
        let entry: f64 = row.iter().zip(&mix).map(|(x, y)| x * y).sum();
        back.iter_mut().zip(row).for_each(|(sum, x)| *sum += entry * x);
    }
    back.iter().zip(&mix).for_each(|(&found, &expected)| assert_close(found, expected, 1e-10));
}

/// Asserts that the kernel has the lowest of `values`, to the end of a repeat, and gives its rank.
#[track_caller]
fn assert_spectrum(shape: &Sketch, mut values: Vec<f64>, rank: usize) -> usize {
    values.sort_by(f64::total_cmp);
    let kernel = shape.low_frequency(rank, Combinatorial).unwrap();
    assert_eq!(kernel.rank(), values.partition_point(|&x| x <= values[rank - 1] * (1.0 + 1e-11)));
    for (found, expected) in kernel.eigenvalues().iter().zip(&values) {
        assert!((found - expected).abs() <= 1e-9 * expected, "found {found}, expected {expected}");
    }
    assert_eigenpairs(shape, Combinatorial, &kernel);
    kernel.rank()
}

fn cube_values(dimensions: usize) -> Vec<f64> {
    (0..1u32 << dimensions).map(|corner| f64::from(2 * corner.count_ones())).collect()
}

#[test]
fn paths_cycles_and_grids() {
    on_small_stack(|| {
        assert_eq!(assert_spectrum(&Sketch::path(20_000), path_values(20_000), 30), 30);
        assert_eq!(assert_spectrum(&Sketch::path(3000), path_values(3000), 350), 350);
        for (size, rank) in [(5, 2), (40, 10), (3000, 1), (3000, 2), (3000, 40)] {
            assert_eq!(assert_spectrum(&Sketch::cycle(size), cycle_values(size), rank), rank | 1);
        }
        let (side, values) = (Sketch::path(60), path_values(60));
        for rank in [2, 4, 60] {
            assert_spectrum(&side.times(&side), sums(&values, &values), rank);
        }
    });
}

#[test]
fn eigenvalues_repeated_more_often_than_a_search_sees() {
    let (ring, values) = (Sketch::cycle(40), cycle_values(40));
    assert_spectrum(&ring.times(&ring), sums(&values, &values), 70);
    let (ring, values) = (Sketch::cycle(14), cycle_values(14));
    let torus = ring.times(&ring).times(&ring);
    assert_eq!(assert_spectrum(&torus, sums(&sums(&values, &values), &values), 40), 57);
    assert_eq!(assert_spectrum(&Sketch::hypercube(11), cube_values(11), 13), 1 + 11 + 55);
}

#[test]
fn stars_and_complete_graphs() {
    for size in [3, 30, 400] {
        let leaves = (0..size).map(|j| if j + 1 == size { size } else { j.min(1) } as f64);
        assert_eq!(assert_spectrum(&Sketch::star(size), leaves.collect(), 2), size - 1);
        let all = || (0..size).map(|j| (j.min(1) * size) as f64).collect();
        assert_eq!(assert_spectrum(&Sketch::complete(size), all(), 2), size);
        assert_eq!(assert_spectrum(&Sketch::complete(size), all(), 1), 1);
    }
    assert_eq!(Sketch::star(20_000).low_frequency(1, Normalized).unwrap().rank(), 1);
    assert_fails(
        Sketch::star(11_000).low_frequency(2, Normalized),
        TooLarge,
        &["repeated", "star"],
    );
}

#[test]
fn graphs_that_are_not_factored() {
    assert_eq!(assert_spectrum(&Sketch::hypercube(14), cube_values(14), 2), 15);
    // The product repeats each of a random graph's eigenvalues far up, and changes none below.
    let (small, clique) = (Sketch::random(200, 400, 3.0, 1), Sketch::complete(30));
    let values = small.low_frequency(200, Combinatorial).unwrap().eigenvalues().to_vec();
    assert_spectrum(&small.times(&clique), values, 25);
}

/// A heavy hub crowds every other eigenvalue far above the null one, which a polynomial of high
/// degree then magnifies beyond all of them.
#[test]
fn a_wide_gap_below_crowded_eigenvalues() {
    let mut shape = Sketch::random(3000, 70_000, 1.0, 1).beside(&Sketch::path(1));
    shape.edges.extend((0..3000).map(|vertex| (vertex, 3000, 1e5)));
    assert_eigenpairs(&shape, Normalized, &shape.low_frequency(6, Normalized).unwrap());
}

#[test]
fn many_components() {
    let (mut shape, mut values) = (Sketch::path(1), vec![0.0]);
    for size in [900, 3, 900, 500, 1, 120].into_iter().chain([2, 5, 9].repeat(100)) {
        shape = shape.beside(&Sketch::path(size));
        values.extend(path_values(size));
    }
    for rank in [307, 308, 340] {
        assert_spectrum(&shape, values.clone(), rank);
    }
    let phrases = ["306", "307 components", "largest"];
    assert_fails(shape.low_frequency(306, Normalized), InvalidArgument, &phrases);
    let largest = LaplacianOptions { component: Component::Largest, ..Default::default() };
    let kernel = LowFrequency::new(shape.graph(), 5, &largest).unwrap();
    assert_eq!((kernel.size(), kernel.source(0), kernel.rank()), (900, 1, 5));
}

#[test]
fn weights_that_span_many_orders_of_magnitude() {
    for length in [4, 400] {
        let mut faint = Sketch::path(3);
        faint.edges.iter_mut().for_each(|edge| edge.2 = 1e-12);
        let values: Vec<f64> = path_values(3).iter().map(|value| value * 1e-12).collect();
        for rank in [2, 3] {
            assert_spectrum(
                &faint.times(&Sketch::path(length)),
                sums(&values, &path_values(length)),
                rank,
            );
        }
        let shape = faint.times(&Sketch::path(length));
        assert_spectrum(&shape, sums(&values, &path_values(length)), 9);
    }
    for unit in [1e-200, 1e200] {
        let mut shape = Sketch::cycle(500);
        shape.edges.iter_mut().for_each(|edge| edge.2 = unit);
        let kernel = shape.low_frequency(4, Combinatorial).unwrap();
        assert_close(kernel.eigenvalues()[4] / unit / cycle_values(500)[2], 1.0, 1e-10);
    }
}

#[test]
fn threads_change_nothing_and_progress_can_cancel() {
    let graph = Sketch::path(200).times(&Sketch::path(170)).graph();
    let with = |rank, control| {
        LowFrequency::new(graph.clone(), rank, &LaplacianOptions { control, ..Default::default() })
    };
    let [one, two] = [1, 2].map(|threads| with(6, Control { threads, progress: None }).unwrap());
    assert!(one.eigenvectors() == two.eigenvectors());
    let stop = Control { threads: 1, progress: Some(Arc::new(|_, _, _| ControlFlow::Break(()))) };
    assert_fails(with(1500, stop), Cancelled, &["cancelled"]);
    assert_fails(with(2002, Control::default()), TooLarge, &["2002", "2000"]);

    for rank in [0, 34_001] {
        assert_fails(with(rank, Control::default()), InvalidArgument, &["rank", "34000"]);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Twin leaves and other symmetries of random trees repeat eigenvalues.
    #[test]
    fn searches_agree_with_the_whole_decomposition(
        seed: u64, extra in 0..3usize, span in 0..3, rank in 1..30usize, normalized: bool,
    ) {
        let kind = if normalized { Normalized } else { Combinatorial };
        let shape = Sketch::random(420, extra * extra * 150, 100f64.powi(span), seed);
        let (some, all) = (shape.low_frequency(rank, kind).unwrap(), shape.low_frequency(420, kind).unwrap());
        assert_eigenpairs(&shape, kind, &some);
        for (found, expected) in some.eigenvalues().iter().zip(all.eigenvalues()) {
            assert_close(*found, *expected, 1e-9);
        }
        prop_assert!(all.eigenvalues()[some.rank()] > some.eigenvalues()[some.rank() - 1] * (1.0 + 1e-10));
    }
}
