//! Entries, determinants, probabilities, the best set and distances.

use std::sync::Arc;

use kdpp::graph::LaplacianKind::{Combinatorial, Normalized};
use kdpp::graph::Nearest;
use kdpp::infer::{BestOptions, best};
use kdpp::{Control, ErrorKind, Kernel, Options, SamplerOptions, registry};
use proptest::prelude::*;

use crate::common::law::{assert_probabilities, minor, subsets};
use crate::common::{assert_close, assert_fails, seeded};
use crate::reference::*;

fn dense(matrix: Vec<f64>) -> Arc<dyn Kernel> {
    let (values, side) = (Arc::new(matrix.clone()), matrix.len().isqrt());
    let matrix = kdpp::options::Matrix { values, rows: side, columns: side };
    registry::create("dense", &Options::new().with("matrix", matrix)).unwrap()
}

#[test]
fn a_triangle_has_the_known_minor() {
    let triangle = Sketch::unweighted(3, [(0, 1), (1, 2), (2, 0)]).kernel(Normalized);
    assert_close(triangle.log_det(&[0, 2]).unwrap().exp(), 4.0 / 27.0, 1e-14);
    assert_eq!(triangle.log_det(&[0, 1, 2]).unwrap(), f64::NEG_INFINITY);
    assert_eq!(triangle.log_det(&[]).unwrap(), 0.0);
    assert_eq!(triangle.info("rank").unwrap(), [2.0]);
}

#[test]
fn the_two_references_agree() {
    for kind in KINDS {
        let (matrix, minors) = (knot().matrix(kind), knot().minors(kind));
        subsets(7, None)
            .zip(minors)
            .for_each(|(set, counted)| assert_close(minor(&matrix, &set), counted, 1e-12));
    }
}

#[test]
fn wide_weights_lose_no_digits() {
    for (kind, orders) in [(Normalized, 12.0), (Combinatorial, 12.0), (Normalized, 40.0)] {
        let sketch = knot().spanning(orders);
        let kernel = sketch.kernel(kind);
        for (set, minor) in subsets(7, None).zip(sketch.minors(kind)) {
            assert_close(kernel.log_det(&set).unwrap(), minor.ln(), 1e-12);
        }
        for k in [None, Some(1), Some(3), Some(6)] {
            let options = SamplerOptions::default();
            let law = sketch.precise_law(kind, k, &options);
            assert_probabilities(&mut sampler(&kernel, k, &options).unwrap(), &law, 1e-10);
        }
    }
}

/// The factor of this graph has panels of every width.
#[test]
fn a_filled_factor_agrees_with_the_dense_kernel() {
    let sketch = Sketch::tangle(300, 4).spanning(2.0);
    let quality: Vec<f64> = (0..300).map(|item| 1.0 + f64::from(item % 7) / 3.0).collect();
    let (options, all) = (conditioned(&quality, &[3, 200], &[5]), (0..300).collect::<Vec<_>>());
    for kind in KINDS {
        let (kernel, matrix) = (sketch.kernel(kind), sketch.matrix(kind));
        kernel
            .submatrix(&all)
            .unwrap()
            .iter()
            .zip(&matrix)
            .for_each(|(&found, &entry)| assert_close(found, entry, 1e-11));
        let [mut ours, mut theirs] =
            [&kernel, &dense(matrix)].map(|kernel| sampler(kernel, Some(60), &options).unwrap());
        let set = ours.draw().unwrap();
        assert_close(kernel.log_det(&set).unwrap(), theirs.kernel().log_det(&set).unwrap(), 1e-10);
        assert_close(
            ours.log_probability(&set).unwrap(),
            theirs.log_probability(&set).unwrap(),
            1e-10,
        );
        for (found, expected) in
            ours.inclusion().unwrap().into_iter().zip(theirs.inclusion().unwrap())
        {
            assert_close(found, expected, 1e-10);
        }
    }
}

/// On a large mesh, a square block comes from paths through the factor, and others from solves.
#[test]
fn every_shape_of_block_has_the_same_entries() {
    let mut sketch = Sketch::grid(70).spanning(1.0);
    sketch.edges.push((4900, 4901, 1.0));
    sketch.vertices += 3;
    let items = [0, 1, 35, 69, 700, 2484, 2485, 3333, 4899, 4900, 4901, 4902];
    let (kernel, mut diagonal) = (sketch.kernel(Normalized), vec![0.0; 4903]);
    let (square, mut solved) = (kernel.submatrix(&items).unwrap(), vec![0.0; 11 * 12]);
    kernel.block(&items[1..], &items, &mut solved).unwrap();
    square[12..].iter().zip(solved).for_each(|(&found, solved)| assert_close(found, solved, 1e-12));
    kernel.diagonal(0, &mut diagonal).unwrap();
    (0..12).for_each(|at| assert_close(square[13 * at], diagonal[items[at]], 1e-11));
}

/// Asserts that some order of `set` takes the item of the largest minor at each step.
#[track_caller]
fn assert_greedy(
    set: &[usize],
    options: &SamplerOptions,
    size: usize,
    log_minor: impl Fn(&[usize]) -> f64,
) {
    let conditions = &options.conditions;
    let mut chosen = conditions.include.clone();
    assert!(chosen.iter().all(|item| set.contains(item)));
    while chosen.len() < set.len() {
        let gain = |item: usize| {
            let quality = conditions.quality.as_ref().map_or(1.0, |quality| quality[item]);
            (log_minor(&[&chosen[..], &[item]].concat()) + 2.0 * quality.ln(), item)
        };
        let free =
            (0..size).filter(|item| !chosen.contains(item) && !conditions.exclude.contains(item));
        let gains: Vec<_> = free.map(gain).collect();
        let most = gains.iter().fold(f64::MIN, |most, gain| most.max(gain.0));
        let next = gains.iter().find(|(gain, item)| *gain > most - 1e-6 && set.contains(item));
        chosen.push(next.unwrap_or_else(|| panic!("{set:?} is not greedy after {chosen:?}")).1);
    }
}

fn best_of(
    kernel: &Arc<dyn Kernel>,
    k: usize,
    options: &SamplerOptions,
) -> kdpp::Result<Vec<usize>> {
    best(kernel, k, &BestOptions { conditions: options.conditions.clone(), ..Default::default() })
}

#[test]
fn the_best_set_is_greedy_through_restarts() {
    let quality: Vec<f64> = (0..64).map(|item| 1.0 + f64::from(item % 5) / 4.0).collect();
    let (sketch, options) = (Sketch::grid(8).spanning(1.0), conditioned(&quality, &[9], &[0, 63]));
    for kind in KINDS {
        let (set, matrix) =
            (best_of(&sketch.kernel(kind), 45, &options).unwrap(), sketch.matrix(kind));
        assert_greedy(&set, &options, 64, |set| minor(&matrix, set).ln());
    }
    // Once each of five clusters has an item, what is left is below the rounding of what was.
    let (mut sketch, options) = (Sketch::path(25).spanning(1.0), SamplerOptions::default());
    sketch.edges.iter_mut().skip(4).step_by(5).for_each(|edge| edge.2 *= 1e-20);
    let kernel = sketch.kernel(Combinatorial);
    assert_greedy(&best_of(&kernel, 12, &options).unwrap(), &options, 25, |set| {
        kernel.log_det(set).unwrap()
    });
}

#[test]
fn the_largest_component_keeps_its_vertices_and_labels() {
    let labels = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let graph = Arc::into_inner(islands().graph()).unwrap().with_labels(&labels).unwrap();
    let options = Options::new().with("graph", Arc::new(graph)).with("component", "largest");
    let kernel = registry::create("laplacian_pinv", &options).unwrap();
    let sources: Vec<_> = (0..kernel.size()).map(|item| kernel.source(item)).collect();
    assert_eq!(sources, [0, 2, 3, 5, 7]);
    assert_eq!((kernel.label(3), kernel.find("h").unwrap()), (Some(c"f"), 4));
    assert_fails(kernel.find("b"), ErrorKind::InvalidArgument, &["\"b\""]);
    let whole = islands().kernel(Normalized).submatrix(&sources).unwrap();
    kernel
        .submatrix(&[0, 1, 2, 3, 4])
        .unwrap()
        .into_iter()
        .zip(whole)
        .for_each(|(own, whole)| assert_close(own, whole, 1e-13));
}

#[test]
fn nearest_vertices_break_ties_low_and_skip_other_components() {
    let graph = Sketch::new(6, &[(0, 1, 2.0), (1, 2, 2.0), (2, 3, 0.25), (4, 5, 1.0)]).graph();
    let near = |vertex, distance| Some(Nearest { vertex, distance });
    let found = graph.nearest(&[2, 0], &Control::default()).unwrap();
    assert_eq!(found, [near(0, 0.0), near(0, 0.5), near(2, 0.0), near(2, 4.0), None, None]);
    assert_fails(
        graph.nearest(&[6], &Control::default()),
        ErrorKind::InvalidArgument,
        &["vertex 6"],
    );
}

#[test]
fn commute_times_follow_the_resistance() {
    let time =
        |sketch: &Sketch, from, to| sketch.graph().commute_time(from, to, &Control::default());
    assert_close(time(&Sketch::path(50), 10, 17).unwrap(), 2.0 * 49.0 * 7.0, 1e-12);
    assert_close(time(&islands(), 1, 6).unwrap(), 2.0, 1e-12);
    assert_eq!(
        (time(&islands(), 0, 1).unwrap(), time(&islands(), 4, 4).unwrap()),
        (f64::INFINITY, 0.0)
    );
    assert_fails(time(&islands(), 0, 8), ErrorKind::InvalidArgument, &["vertex 8"]);
    let (matrix, degrees) = (knot().matrix(Normalized), knot().degrees());
    let scaled = |i: usize, j: usize| matrix[7 * i + j] / (degrees[i] * degrees[j]).sqrt();
    let expected = degrees.iter().sum::<f64>() * (scaled(1, 1) + scaled(6, 6) - 2.0 * scaled(1, 6));
    assert_close(time(&knot(), 1, 6).unwrap(), expected, 1e-12);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn entries_and_probabilities_match_enumeration((sketch, kind, k, options) in small_requests()) {
        let (kernel, law, n) = (sketch.kernel(kind), sketch.law(kind, k, &options), sketch.vertices);
        let (matrix, mut diagonal) = (sketch.matrix(kind), vec![0.0; n]);
        let found = kernel.submatrix(&(0..n).collect::<Vec<_>>()).unwrap();
        found.iter().zip(&matrix).for_each(|(&found, &entry)| assert_close(found, entry, 1e-10));
        kernel.diagonal(0, &mut diagonal).unwrap();
        (0..n).for_each(|item| assert_close(diagonal[item], matrix[item * n + item], 1e-10));
        if !law.is_empty() {
            assert_probabilities(&mut sampler(&kernel, k, &options).unwrap(), &law, 1e-8);
        }
        match k.map(|k| best_of(&kernel, k, &options)) {
            Some(Ok(set)) => prop_assert!(law.contains_key(&set)),
            Some(Err(error)) => prop_assert!(law.is_empty(), "{error}"),
            None => {}
        }
    }

    #[test]
    fn nearest_distances_are_the_shortest(sketch in small_graphs()) {
        let mut distances = vec![f64::INFINITY; sketch.vertices];
        distances[..2].fill(0.0);
        for &(a, b, weight) in sketch.edges.iter().cycle().take(7 * sketch.edges.len()) {
            distances[a] = distances[a].min(distances[b] + 1.0 / weight);
            distances[b] = distances[b].min(distances[a] + 1.0 / weight);
        }
        for (found, expected) in sketch.graph().nearest(&[0, 1], &Control::default()).unwrap().iter().zip(distances) {
            assert_close(found.map_or(f64::INFINITY, |found| found.distance), expected, 1e-13);
        }
    }
}
