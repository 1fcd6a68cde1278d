//! Spanning trees, against a list of all the trees.

use std::sync::Arc;

use kdpp::graph::{EdgeOptions, Graph, ReadOptions};
use kdpp::infer::marginal::{ConditionOptions, next_item, size_distribution, to_likelihood};
use kdpp::infer::{BestOptions, best};
use kdpp::kernel::classical::SpanningTree;
use kdpp::{Control, ErrorKind, Kernel, SamplerOptions};
use proptest::prelude::*;

use crate::common::law::*;
use crate::common::{assert_close, assert_fails, data, on_small_stack, seeded};
use crate::fixtures::*;

type Edge = (usize, usize, f64);

fn graph(vertices: usize, edges: &[Edge]) -> Arc<Graph> {
    let (from, (to, weights)): (Vec<_>, (Vec<_>, Vec<_>)) =
        edges.iter().map(|&(a, b, w)| (a, (b, w))).unzip();
    Arc::new(
        Graph::from_edges(vertices, &from, &to, Some(&weights), &EdgeOptions::default()).unwrap(),
    )
}

fn trees(graph: &Arc<Graph>) -> Arc<dyn Kernel> {
    Arc::new(SpanningTree::new(graph.clone(), Control::default()).unwrap())
}

fn is_spanning(graph: &Graph, set: &[usize]) -> bool {
    let edges =
        Vec::from_iter(set.iter().map(|&edge| graph.ends(edge).map(|[a, b]| (a, b, 1.0)).unwrap()));
    set.len() == graph.vertices() - graph.components()
        && self::graph(graph.vertices(), &edges).components() == graph.components()
}

fn all_trees(graph: &Graph) -> Law {
    let spanning = subsets(graph.edges(), Some(graph.vertices() - graph.components()))
        .filter(|set| is_spanning(graph, set));
    normalised(
        spanning.map(|set| {
            (set.clone(), set.iter().map(|&edge| graph.weight(edge).unwrap()).product())
        }),
    )
}

fn complete(vertices: usize, weight: impl Fn(usize, usize) -> f64) -> Vec<Edge> {
    (0..vertices)
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .map(|(a, b)| (a, b, weight(a, b)))
        .collect()
}

/// A complete graph; and a weighted one with a chain, a leaf, a second component and a lone vertex.
fn small_graphs() -> [Arc<Graph>; 2] {
    let mut edges = complete(4, |a, b| 0.5 + (a * b % 3) as f64);
    edges.extend([(0, 4, 2.0), (4, 1, 0.7), (2, 5, 1.0), (6, 7, 1.0), (7, 8, 3.0), (8, 6, 2.0)]);
    [graph(5, &complete(5, |_, _| 1.0)), graph(10, &edges)]
}

#[test]
fn the_kernel_is_the_transfer_current_projection() {
    for graph in small_graphs() {
        let (kernel, rank) = (trees(&graph), graph.vertices() - graph.components());
        assert_same_law(&law_of(&kernel), &all_trees(&graph));
        assert_eq!(size_distribution(&kernel, &Control::default()).unwrap()[rank], 1.0);
        assert_fails(
            to_likelihood(&kernel, &Control::default()),
            ErrorKind::Unsupported,
            &["no L"],
        );
    }
}

#[test]
fn every_method_draws_the_trees() {
    for graph in small_graphs() {
        let (kernel, all, n) = (trees(&graph), all_trees(&graph), graph.edges());
        let k = Some(graph.vertices() - graph.components());
        assert_eq!(sampler(&kernel, None, &SamplerOptions::default()).unwrap().method(), "wilson");
        for options in variations("wilson", n) {
            let (mut sampler, law) =
                (sampler(&kernel, None, &options).unwrap(), under(&all, n, None, &options));
            assert_probabilities(&mut sampler, &law, 1e-10);
            assert_sharp_fit(&law, &draws(&mut sampler, 100_000));
        }
        for method in ["wilson", "lu", "spectral", "down-up"] {
            let options = &variations(method, n)[2];
            assert_draws_follow(
                &mut sampler(&kernel, k, options).unwrap(),
                &under(&all, n, k, options),
                3000,
            );
        }
        let powered = SamplerOptions { power: 0.5, ..Default::default() };
        assert_probabilities(
            &mut sampler(&kernel, k, &powered).unwrap(),
            &under(&all, n, k, &powered),
            1e-10,
        );
    }
}

/// A plain walk would take 1e20 steps to leave either triangle.
#[test]
fn heavy_edges_trap_no_walk() {
    let graph = graph(
        6,
        &complete(6, |a, b| (1 + (a + b) % 2) as f64 * if a / 3 == b / 3 { 1e20 } else { 1.0 }),
    );
    let (mut sampler, law) =
        (sampler(&trees(&graph), None, &SamplerOptions::default()).unwrap(), all_trees(&graph));
    assert_probabilities(&mut sampler, &law, 1e-10);
    assert_sharp_fit(&law, &draws(&mut sampler, 70_000));
}

/// Walks finish some of these trees, and are given up on others.
#[test]
fn giving_up_on_slow_walks_biases_nothing() {
    let weight =
        |a: usize, b: usize| (1 + (a + b) % 2) as f64 * if a / 3 == b / 3 { 3e3 } else { 1.0 };
    let graph = graph(6, &complete(6, weight));
    let mut sampler = sampler(&trees(&graph), None, &SamplerOptions::default()).unwrap();
    assert_sharp_fit(&all_trees(&graph), &draws(&mut sampler, 50_000));
}

/// Nothing of a strip merges, its factor has wide panels, and its weights span 40 orders.
#[test]
fn a_strip_with_wild_weights_is_quick_and_precise() {
    let (width, n) = (20, 4000);
    let across = (0..n).filter(|a| a % width > 0).map(|a| (a - 1, a));
    let edges = across.chain((width..n).map(|a| (a - width, a)));
    let graph = graph(
        n,
        &Vec::from_iter(edges.map(|(a, b)| (a, b, 10f64.powi(((a * b + a) % 41) as i32)))),
    );
    let mut sampler = sampler(&trees(&graph), Some(n - 1), &SamplerOptions::default()).unwrap();
    let (edges, inclusion) = (sampler.draw_many(100).unwrap(), sampler.inclusion().unwrap());
    assert!(is_spanning(&graph, &edges[..n - 1]));
    assert_close(inclusion.iter().sum(), (n - 1) as f64, 1e-13);
    assert!(inclusion_p_value(&inclusion, &edges, 100) > SIGNIFICANCE);
}

#[test]
fn qualities_that_spread_the_weights_too_far_are_refused() {
    let kernel = trees(&graph(3, &complete(3, |_, _| 1.0)));
    let mut options = SamplerOptions::default();
    options.conditions.quality = Some(Arc::new(vec![1.0, 1.0, 1e80]));
    assert_fails(sampler(&kernel, None, &options), ErrorKind::TooLarge, &["1e150"]);
}

#[test]
fn impossible_requests_are_infeasible() {
    let kernel = trees(&small_graphs()[1]);
    assert_fails(
        sampler(&kernel, Some(3), &SamplerOptions::default()),
        ErrorKind::Infeasible,
        &["7 items"],
    );
    for (conditions, phrase) in [(given(&[0, 1, 2], &[]), "cycle"), (given(&[], &[8]), "apart")] {
        let options = SamplerOptions { conditions: conditions.clone(), ..Default::default() };
        assert_fails(sampler(&kernel, None, &options), ErrorKind::Infeasible, &[phrase]);
        assert_fails(
            best(&kernel, 7, &BestOptions { conditions, ..Default::default() }),
            ErrorKind::Infeasible,
            &[phrase],
        );
    }
    assert!(
        sampler(&trees(&graph(3, &[])), None, &SamplerOptions::default())
            .unwrap()
            .draw()
            .unwrap()
            .is_empty()
    );
}

#[test]
fn the_last_edge_of_a_tree_is_chosen_by_weight() {
    let kernel = trees(&graph(3, &[(0, 1, 1.0), (1, 2, 1.0), (2, 0, 3.0)]));
    let next = next_item(
        &kernel,
        &ConditionOptions { conditions: given(&[0], &[]), ..Default::default() },
    )
    .unwrap();
    assert_all_close(&next.probabilities, &[0.0, 0.25, 0.75], 1e-12);
}

/// Walks alone would take about 1e10 steps.
#[test]
fn a_long_ladder_is_quick() {
    on_small_stack(|| {
        let rungs = (0..100_000).map(|i| (2 * i, 2 * i + 1, 1.0));
        let graph =
            graph(200_000, &Vec::from_iter(rungs.chain((2..200_000).map(|i| (i - 2, i, 1.0)))));
        let mut sampler = sampler(&trees(&graph), None, &SamplerOptions::default()).unwrap();
        assert!(is_spanning(&graph, &sampler.draw().unwrap()));
        assert_close(sampler.inclusion().unwrap()[50_000], 1.0 / 3f64.sqrt(), 1e-10);
        // With light rungs, the best tree is both rails and the heaviest rung.
        let mut options = BestOptions::default();
        let quality = |edge: usize| {
            if edge < 100_000 { 1.0 / (2.0 + edge.abs_diff(777) as f64) } else { 1.0 }
        };
        options.conditions.quality =
            Some(Arc::new(Vec::from_iter((0..graph.edges()).map(quality))));
        assert_eq!(best(&trees(&graph), 199_999, &options).unwrap()[..2], [777, 100_000]);
    });
}

#[test]
fn trees_of_the_road_network_match_its_resistances() {
    let Some(path) = data("graphs/usroads.mtx.gz") else { return };
    let graph = Arc::new(Graph::read(&path, &ReadOptions::default()).unwrap());
    let (kernel, k) = (trees(&graph), graph.vertices() - graph.components());
    let mut sampler = sampler(&kernel, Some(k), &SamplerOptions::default()).unwrap();
    let (edges, inclusion) = (sampler.draw_many(20).unwrap(), sampler.inclusion().unwrap());
    assert!(is_spanning(&graph, &edges[..k]));
    assert_close(inclusion.iter().sum(), k as f64, 1e-10);
    assert_close(inclusion[70_000], kernel.submatrix(&[70_000]).unwrap()[0], 1e-9);
    assert!(inclusion_p_value(&inclusion, &edges, 20) > SIGNIFICANCE);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_graph_has_the_right_probabilities_and_best_tree(edges in prop::collection::vec((0..7usize, 0..7usize, 0.1..10.0), 1..12)) {
        let graph = graph(7, &edges);
        let (kernel, law) = (trees(&graph), all_trees(&graph));
        let mut sampler = sampler(&kernel, None, &SamplerOptions::default()).unwrap();
        assert_probabilities(&mut sampler, &law, 1e-10);
        assert_draws_follow(&mut sampler, &law, 2000);
        let likeliest = best(&kernel, 7 - graph.components(), &BestOptions::default()).unwrap();
        prop_assert!(law.values().all(|&p| p <= law[&likeliest] * (1.0 + 1e-12)));
    }
}
