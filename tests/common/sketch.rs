//! Graphs as plain lists of edges. Each suite adds its own shapes and references.

use std::sync::Arc;

use kdpp::graph::{EdgeOptions, Graph};

/// A graph without repeated edges or self-loops.
#[derive(Clone, Debug)]
pub struct Sketch {
    pub vertices: usize,
    pub edges: Vec<(usize, usize, f64)>,
}

impl Sketch {
    pub fn unweighted(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self { vertices, edges: edges.into_iter().map(|(a, b)| (a, b, 1.0)).collect() }
    }

    pub fn path(vertices: usize) -> Self {
        Self::unweighted(vertices, (1..vertices).map(|vertex| (vertex - 1, vertex)))
    }

    pub fn star(vertices: usize) -> Self {
        Self::unweighted(vertices, (1..vertices).map(|vertex| (0, vertex)))
    }

    pub fn graph(&self) -> Arc<Graph> {
        let (from, to): (Vec<_>, Vec<_>) = self.edges.iter().map(|edge| (edge.0, edge.1)).unzip();
        let weights: Vec<_> = self.edges.iter().map(|edge| edge.2).collect();
        Arc::new(
            Graph::from_edges(self.vertices, &from, &to, Some(&weights), &EdgeOptions::default())
                .unwrap(),
        )
    }
}
