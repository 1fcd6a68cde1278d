//! The projection on a Laplacian's lowest eigenvectors.

use std::sync::Arc;

use crate::error::{Result, ensure};
use crate::graph::modes::{Modes, Ties};
use crate::graph::{Graph, Laplacian, LaplacianOptions};
use crate::kernel::user::{Features, Layout, Table};
use crate::kernel::{Builtin, Cost, Kernel};
use crate::memory;
use crate::options::{OptionInfo, OptionType, THREADS, join};

pub(super) const BUILTIN: Builtin = Builtin {
    name: "low_frequency",
    help: "The projection on the lowest eigenvectors of a graph's Laplacian. With k equal to the \
           rank, it spreads a sample evenly over a road network or a mesh.",
    options: LowFrequency::OPTIONS,
    create: |options| {
        let (graph, rank) = (options.handle("graph")?, options.count("rank")?.unwrap_or(0));
        Ok(Arc::new(LowFrequency::new(graph, rank, &LaplacianOptions::from_options(options)?)?))
    },
};

/// The kernel whose items are a graph's vertices, and whose matrix is the projection on the
/// lowest eigenvectors of its Laplacian.
pub struct LowFrequency {
    laplacian: Laplacian,
    pub(crate) modes: Modes,
    features: Features,
}

impl LowFrequency {
    /// The options of the constructor, by name.
    pub const OPTIONS: &[OptionInfo] = join!(
        LaplacianOptions::OPTIONS,
        &[
            OptionInfo::required(
                "rank",
                OptionType::Int,
                "how many eigenvectors; it is raised to the end of a repeated eigenvalue"
            ),
            THREADS
        ]
    );

    /// Finds the eigenvectors, in about O(vertices × rank²). A cut through a repeated eigenvalue
    /// defines no kernel, so `rank` is raised to its end.
    pub fn new(graph: Arc<Graph>, rank: usize, options: &LaplacianOptions) -> Result<Self> {
        let laplacian = Laplacian::new(graph, options)?;
        let (size, components) = (laplacian.size(), laplacian.network.components().len());
        ensure!(
            (1..=size).contains(&rank),
            InvalidArgument,
            "\"rank\" must be from 1 to the number of vertices, {size}, not {rank}"
        );
        ensure!(
            components <= rank,
            InvalidArgument,
            "\"rank\" is {rank}, but the graph has {components} components, and each has an \
             eigenvalue of 0; raise the rank, or set \"component\" to \"largest\""
        );
        let modes = Modes::lowest(&laplacian, rank, Ties::Keep, &options.control.start())?;
        let table = Table::shared(modes.vectors.clone(), size, modes.count(), Layout::Row)?;
        Ok(Self { laplacian, modes, features: Features::new(table)? })
    }

    /// The number of eigenvectors.
    pub fn rank(&self) -> usize {
        self.modes.count()
    }

    /// The Laplacian's eigenvalues that go with them, in ascending order.
    pub fn eigenvalues(&self) -> &[f64] {
        &self.modes.values
    }

    /// The eigenvectors, with a row for each item.
    pub fn eigenvectors(&self) -> &[f64] {
        &self.modes.vectors
    }
}

impl Kernel for LowFrequency {
    super::items_are_vertices!();

    fn name(&self) -> &str {
        BUILTIN.name
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.features.entries(rows, columns, out)
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.features.block(rows, columns, out)
    }

    fn diagonal(&self, first: usize, out: &mut [f64]) -> Result<()> {
        self.features.diagonal(first, out)
    }

    fn features(&self) -> Option<&Table> {
        self.features.features()
    }

    fn cost(&self) -> Cost {
        self.features.cost()
    }

    fn rank_advice(&self) -> Option<&str> {
        Some("raise the kernel's \"rank\"")
    }

    fn log_minor(&self, items: &[usize]) -> Result<f64> {
        Ok(super::minor::of_modes(&self.modes, 0.0, items)?.log_det)
    }

    fn fact_names(&self) -> &[&str] {
        &["rank", "components", "eigenvalues", "features"]
    }

    fn fact(&self, name: &str) -> Result<Vec<f64>> {
        match name {
            "rank" => Ok(vec![self.rank() as f64]),
            "components" => Ok(vec![self.laplacian.network.components().len() as f64]),
            "eigenvalues" => memory::copied(self.eigenvalues()),
            _ => memory::copied(self.eigenvectors()),
        }
    }
}
