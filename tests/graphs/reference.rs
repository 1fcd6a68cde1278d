//! Graphs for the tests, and their kernels by means that share nothing with the library's.

use std::sync::Arc;

use kdpp::graph::{Graph, LaplacianKind, LaplacianOptions};
use kdpp::kernel::graph::LaplacianPinv;
use kdpp::{Conditions, Kernel, SamplerOptions};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common::law::{Law, enumerate_weights};

pub use crate::common::make::sampler;
pub use crate::common::sketch::Sketch;

pub const KINDS: [LaplacianKind; 2] = [LaplacianKind::Normalized, LaplacianKind::Combinatorial];
pub const METHODS: [&str; 2] = ["forest", "elimination"];

impl Sketch {
    pub fn new(vertices: usize, edges: &[(usize, usize, f64)]) -> Self {
        Self { vertices, edges: edges.to_vec() }
    }

    pub fn grid(side: usize) -> Self {
        let across =
            (0..side * side).filter(|vertex| vertex % side > 0).map(|vertex| (vertex - 1, vertex));
        Self::unweighted(
            side * side,
            across.chain((side..side * side).map(|vertex| (vertex - side, vertex))),
        )
    }

    /// Two cliques at the ends of a path.
    pub fn barbell(clique: usize, bar: usize) -> Self {
        let pairs = |first: usize| {
            (0..clique).flat_map(move |a| (0..a).map(move |b| (first + a, first + b)))
        };
        let path = (clique..=clique + bar).map(|vertex| (vertex - 1, vertex));
        Self::unweighted(2 * clique + bar, pairs(0).chain(path).chain(pairs(clique + bar)))
    }

    /// Each vertex joins `links` random earlier ones.
    pub fn tangle(vertices: usize, links: usize) -> Self {
        let mut stream = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut edges: Vec<_> = (links..links * vertices)
            .map(|end| (stream.random_range(0..end / links), end / links))
            .collect();
        edges.sort_unstable();
        edges.dedup();
        Self::unweighted(vertices, edges)
    }

    /// The same edges, with weights spread evenly over some orders of magnitude.
    pub fn spanning(mut self, orders: f64) -> Self {
        let mut stream = Xoshiro256PlusPlus::seed_from_u64(2);
        self.edges
            .iter_mut()
            .for_each(|edge| edge.2 = 10f64.powf(orders * (stream.random::<f64>() - 0.5)));
        self
    }

    pub fn kernel(&self, laplacian: LaplacianKind) -> Arc<dyn Kernel> {
        pinv(self.graph(), laplacian)
    }

    pub fn degrees(&self) -> Vec<f64> {
        let mut degrees = vec![0.0; self.vertices];
        for &(a, b, weight) in &self.edges {
            degrees[a] += weight;
            degrees[b] += weight;
        }
        degrees
    }

    fn masses(&self, kind: LaplacianKind) -> Vec<f64> {
        let mass =
            |degree| if kind == LaplacianKind::Normalized && degree > 0.0 { degree } else { 1.0 };
        self.degrees().into_iter().map(mass).collect()
    }

    /// A name for each vertex's component under some of the edges, and whether they hold a cycle.
    fn parts(&self, keeps: impl Fn(usize) -> bool) -> (Vec<usize>, bool) {
        let (mut parts, mut cycle): (Vec<_>, _) = ((0..self.vertices).collect(), false);
        for (_, &(a, b, _)) in self.edges.iter().enumerate().filter(|(edge, _)| keeps(*edge)) {
            let (old, new) = (parts[a], parts[b]);
            cycle |= old == new;
            parts.iter_mut().filter(|part| **part == old).for_each(|part| *part = new);
        }
        (parts, cycle)
    }

    /// The pseudo-inverse, as (L + P)⁻¹ - P with P the projection on the null space.
    pub fn matrix(&self, kind: LaplacianKind) -> Vec<f64> {
        let (n, masses, parts) = (self.vertices, self.masses(kind), self.parts(|_| true).0);
        let mut totals = vec![0.0; n];
        (0..n).for_each(|vertex| totals[parts[vertex]] += masses[vertex]);
        let null = |i: usize, j: usize| {
            f64::from(parts[i] == parts[j]) * (masses[i] * masses[j]).sqrt() / totals[parts[i]]
        };
        let mut matrix: Vec<f64> = (0..n * n).map(|at| null(at / n, at % n)).collect();
        for &(a, b, weight) in &self.edges {
            for (i, j) in [(a, b), (b, a)] {
                matrix[i * n + i] += weight / masses[i];
                matrix[i * n + j] -= weight / (masses[i] * masses[j]).sqrt();
            }
        }
        for step in 0..n {
            let pivot = std::mem::replace(&mut matrix[step * n + step], 1.0);
            let pivot_row: Vec<f64> =
                matrix[step * n..][..n].iter().map(|entry| entry / pivot).collect();
            for row in matrix.chunks_exact_mut(n) {
                let factor = std::mem::take(&mut row[step]);
                row.iter_mut().zip(&pivot_row).for_each(|(entry, pivot)| *entry -= factor * pivot);
            }
            matrix[step * n..][..n].copy_from_slice(&pivot_row);
        }
        (0..n * n).map(|at| matrix[at] - null(at / n, at % n)).collect()
    }

    /// Every minor of a connected graph's kernel, by the bit mask of its set, from a count of all
    /// forests. Nothing is subtracted, so they are precise whatever the weights.
    pub fn minors(&self, kind: LaplacianKind) -> Vec<f64> {
        let (n, masses) = (self.vertices, self.masses(kind));
        let mut minors = vec![0.0; 1 << n];
        for kept in 0..1usize << self.edges.len() {
            let keeps = |edge: usize| kept >> edge & 1 == 1;
            let (parts, false) = self.parts(keeps) else { continue };
            let weight: f64 = (0..self.edges.len())
                .filter(|&edge| keeps(edge))
                .map(|edge| self.edges[edge].2)
                .product();
            let trees = n - kept.count_ones() as usize;
            for set in (0..1usize << n).filter(|set| set.count_ones() as usize == trees - 1) {
                let roots = || (0..n).filter(|vertex| set >> vertex & 1 == 1);
                let rooted = roots().fold(0usize, |rooted, root| rooted | 1 << parts[root]);
                if rooted.count_ones() == set.count_ones() {
                    let rootless: f64 = (0..n)
                        .filter(|&vertex| rooted >> parts[vertex] & 1 == 0)
                        .map(|vertex| masses[vertex])
                        .sum();
                    minors[set] += weight
                        * rootless
                        * rootless
                        * roots().map(|root| masses[root]).product::<f64>();
                }
            }
        }
        minors.iter().map(|minor| minor / minors[0]).collect()
    }

    /// The law of a connected graph, from [`minors`](Self::minors).
    pub fn precise_law(
        &self,
        kind: LaplacianKind,
        k: Option<usize>,
        options: &SamplerOptions,
    ) -> Law {
        let minors = self.minors(kind);
        enumerate_weights(self.vertices, k, options, |set| {
            minors[set.iter().map(|item| 1 << item).sum::<usize>()]
        })
    }

    /// The law, from [`matrix`](Self::matrix). Sets that hold a whole component are impossible.
    pub fn law(&self, kind: LaplacianKind, k: Option<usize>, options: &SamplerOptions) -> Law {
        let (matrix, parts) = (self.matrix(kind), self.parts(|_| true).0);
        enumerate_weights(self.vertices, k, options, |set| {
            let leaves_out = |&item: &usize| {
                (0..self.vertices).any(|other| parts[other] == parts[item] && !set.contains(&other))
            };
            if set.iter().all(leaves_out) { crate::common::law::minor(&matrix, set) } else { 0.0 }
        })
    }
}

/// A connected, weighted graph with a leaf, a hub, and fill-in when it is factored.
pub fn knot() -> Sketch {
    let rim = [(0, 1, 1.0), (1, 2, 0.3), (2, 3, 2.0), (3, 4, 1.0), (4, 0, 0.5)];
    Sketch::new(
        7,
        &[
            &rim[..],
            &[(5, 0, 1.5), (5, 1, 0.7), (5, 2, 1.0), (5, 3, 0.2), (5, 4, 3.0), (6, 2, 0.8)],
        ]
        .concat(),
    )
}

/// A kite, a pair and an isolated vertex, with their numbers mixed.
pub fn islands() -> Sketch {
    Sketch::unweighted(8, [(0, 2), (2, 5), (5, 0), (5, 7), (7, 3), (1, 6)])
}

pub fn pinv(graph: Arc<Graph>, laplacian: LaplacianKind) -> Arc<dyn Kernel> {
    Arc::new(
        LaplacianPinv::new(graph, &LaplacianOptions { laplacian, ..Default::default() }).unwrap(),
    )
}

pub fn conditioned(quality: &[f64], include: &[usize], exclude: &[usize]) -> SamplerOptions {
    let quality = (!quality.is_empty()).then(|| Arc::new(quality.to_vec()));
    let conditions = Conditions { quality, include: include.to_vec(), exclude: exclude.to_vec() };
    SamplerOptions { conditions, ..Default::default() }
}

pub fn by(method: &str, options: &SamplerOptions) -> SamplerOptions {
    SamplerOptions { method: Some(method.to_owned()), ..options.clone() }
}

/// Any small graph, connected or not.
pub fn small_graphs() -> impl Strategy<Value = Sketch> {
    (2..7usize).prop_flat_map(|n| {
        let weights =
            prop::collection::vec(prop::option::weighted(0.55, 0.1..10.0), n * (n - 1) / 2);
        weights.prop_map(move |weights| {
            let pairs = (0..n).flat_map(|a| (0..a).map(move |b| (a, b)));
            let edges = pairs.zip(weights).filter_map(|((a, b), weight)| Some((a, b, weight?)));
            Sketch { vertices: n, edges: edges.collect() }
        })
    })
}

/// A small graph with any Laplacian, size and conditions, which need not be feasible.
pub fn small_requests()
-> impl Strategy<Value = (Sketch, LaplacianKind, Option<usize>, SamplerOptions)> {
    let roles = prop::collection::vec((0..8, 0.2..3.0), 7);
    (small_graphs(), 0..2usize, prop::option::weighted(0.75, 0..5usize), roles).prop_map(
        |(sketch, kind, k, roles)| {
            let having = |wanted| {
                (0..sketch.vertices).filter(|&item| roles[item].0 == wanted).collect::<Vec<_>>()
            };
            let quality: Vec<f64> = roles[..sketch.vertices].iter().map(|role| role.1).collect();
            let options =
                conditioned(if roles[6].0 < 4 { &quality } else { &[] }, &having(0), &having(1));
            (sketch, KINDS[kind], k, options)
        },
    )
}
