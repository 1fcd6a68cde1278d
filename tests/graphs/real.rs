//! The real graphs, where they are beside the checkout.

use std::sync::Arc;

use kdpp::graph::LaplacianKind::Normalized;
use kdpp::graph::{Graph, ReadOptions, WeightColumn};
use kdpp::{ErrorKind, SamplerOptions};

use crate::common::law::{SIGNIFICANCE, inclusion_p_value};
use crate::common::{assert_close, assert_fails, data};
use crate::reference::{pinv, sampler};

#[test]
fn every_file_gives_its_counts_and_a_sample() {
    let Some(sources) = data("SOURCES-graphs.tsv") else { return };
    let sources = std::fs::read_to_string(sources).unwrap();
    let rows: Vec<_> = sources.lines().filter(|row| row.contains("vertices=")).collect();
    assert!(rows.len() >= 17);
    for row in rows {
        let (name, counts) = (row.split('\t').next().unwrap(), row.rsplit('\t').next().unwrap());
        let count = |key: &str| {
            counts
                .split("; ")
                .find_map(|pair| pair.strip_prefix(key)?.strip_prefix('=')?.parse::<usize>().ok())
        };
        let (path, mut options) = (data(name).unwrap(), ReadOptions::default());
        if count("negative_entries").is_some() {
            assert_fails(
                Graph::read(&path, &options),
                ErrorKind::Parse,
                &["line", "weight_column"],
            );
            options.weight_column = WeightColumn::None;
        }
        let graph = Arc::new(Graph::read(&path, &options).unwrap());
        let expected = ["vertices", "edges", "components"]
            .map(|key| count(&format!("{key}_without_zeros")).or(count(key)).unwrap());
        assert_eq!([graph.vertices(), graph.edges(), graph.components()], expected, "{name}");
        let (k, kernel) = (50.min(expected[0] - expected[2]), pinv(graph.clone(), Normalized));
        for item in sampler(&kernel, Some(k), &SamplerOptions::default()).unwrap().draw().unwrap() {
            assert_eq!(graph.find(kernel.label(item).unwrap().to_str().unwrap()).unwrap(), item);
        }
    }
}

/// The figures are numpy's, from all eigenpairs of the dense normalised Laplacian.
#[test]
fn the_power_grid_has_the_dense_kernels_inclusion_probabilities() {
    let Some(path) = data("graphs/power.graph") else { return };
    let kernel = pinv(Arc::new(Graph::read(path, &ReadOptions::default()).unwrap()), Normalized);
    let (k, draws) = (50, 4_000);
    let mut sampler =
        sampler(&kernel, Some(k), &SamplerOptions { draws, ..Default::default() }).unwrap();
    let inclusion = sampler.inclusion().unwrap();
    for (item, dense) in [
        (0, 0.00724992179476),
        (2470, 0.00535677504405),
        (1168, 0.00337299184542),
        (597, 0.0497603406765),
    ] {
        assert_close(inclusion[item] / dense, 1.0, 1e-9);
    }
    assert_close(inclusion.iter().map(|p| p * p).sum(), 0.62199126145, 1e-9);
    let items = sampler.draw_many(draws).unwrap();
    assert_eq!(sampler.method(), "forest");
    assert!(inclusion_p_value(&inclusion, &items, draws) > SIGNIFICANCE);
    let tilted: Vec<f64> =
        inclusion.iter().map(|p| 0.5 * (p + k as f64 / inclusion.len() as f64)).collect();
    assert!(inclusion_p_value(&tilted, &items, draws) < SIGNIFICANCE);
}
