//! What every kernel on vertices starts from: a choice of Laplacian, and of vertices.

use std::cmp::Reverse;
use std::ffi::CStr;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::factor::{Factor, Scalar};
use super::{Graph, Network, once};
use crate::error::Result;
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options};
use crate::work::Control;

/// Which Laplacian, with A the weights and D the weighted degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LaplacianKind {
    /// D^-½ (D - A) D^-½, with a row of zeros for an isolated vertex.
    #[default]
    Normalized,
    /// D - A.
    Combinatorial,
}

/// Which vertices are a kernel's items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Component {
    /// All of them.
    #[default]
    All,
    /// Those of the component with the most vertices (the first, in a tie), in ascending order.
    Largest,
}

/// The options that the kernels on a graph's vertices share.
#[derive(Clone, Debug, Default)]
pub struct LaplacianOptions {
    /// Which Laplacian.
    pub laplacian: LaplacianKind,
    /// Which vertices are items.
    pub component: Component,
    /// Threads and progress.
    pub control: Control,
}

impl LaplacianOptions {
    /// The same options by name, with the graph.
    pub const OPTIONS: &[OptionInfo] = &[
        OptionInfo::required("graph", OptionType::Graph, "the graph whose vertices are the items"),
        OptionInfo::optional(
            "laplacian",
            OptionType::Text,
            "normalized",
            "which Laplacian: normalized or combinatorial",
        ),
        OptionInfo::optional(
            "component",
            OptionType::Text,
            "all",
            "which vertices are items: all, or those of the largest component",
        ),
    ];

    /// Takes these options from among a kernel's, whose names the registry has checked.
    pub fn from_options(options: &Options) -> Result<Self> {
        use LaplacianKind::{Combinatorial, Normalized};
        let kinds = [("normalized", Normalized), ("combinatorial", Combinatorial)];
        let components = [("all", Component::All), ("largest", Component::Largest)];
        Ok(Self {
            laplacian: options.choice("laplacian", &kinds)?.unwrap_or_default(),
            component: options.choice("component", &components)?.unwrap_or_default(),
            control: options.control()?,
        })
    }
}

/// The matrix M^-½ (D - A) M^-½, where D - A is the network's and M holds the masses. Its null
/// vectors are √mass on each component. A node's [vertex](Network::vertex) is its item.
pub(crate) struct Laplacian {
    graph: Arc<Graph>,
    pub network: Arc<Network>,
    /// By node, and positive.
    pub mass: Vec<f64>,
    /// Each item's vertex in the graph, unless they are the same.
    sources: Option<Vec<u32>>,
    portions: OnceCell<Vec<f64>>,
}

impl Laplacian {
    pub fn new(graph: Arc<Graph>, options: &LaplacianOptions) -> Result<Self> {
        let whole = graph.network();
        let largest = whole.components().min_by_key(|nodes| Reverse(nodes.len()));
        let (network, sources) = match largest {
            Some(nodes) if options.component == Component::Largest && graph.components() > 1 => {
                let (network, sources) = whole.restricted_to(&[nodes])?;
                (Arc::new(network), Some(sources))
            }
            _ => (whole.clone(), None),
        };
        network.check_span()?;
        let mass = memory::collected((0..network.nodes()).map(|node| match options.laplacian {
            LaplacianKind::Combinatorial => network.unit.recip(),
            LaplacianKind::Normalized if network.arcs(node).is_empty() => 1.0,
            LaplacianKind::Normalized => network.degree(node),
        }))?;
        Ok(Self { graph, network, mass, sources, portions: OnceCell::new() })
    }

    /// The number of items.
    pub fn size(&self) -> usize {
        self.network.nodes()
    }

    /// Whether the weights are near enough to each other for methods that work from entries.
    pub fn has_precise_entries(&self) -> bool {
        self.network.span() <= 1e4
    }

    /// π: each node's portion of its component's mass.
    pub fn portions(&self) -> Result<&[f64]> {
        let portions = once(&self.portions, || {
            let mut portions = memory::copied(&self.mass)?;
            for nodes in self.network.components() {
                let total: f64 = self.mass[nodes.clone()].iter().sum();
                portions[nodes].iter_mut().for_each(|portion| *portion /= total);
            }
            Ok(portions)
        })?;
        Ok(portions)
    }

    /// With G a factor's inverse: Gπ by node, and πᵀGπ by component.
    pub fn response<T: Scalar>(&self, factor: &Factor<T>) -> Result<(Vec<T>, Vec<T>)> {
        let portions = self.portions()?;
        let mut response = memory::collected(portions.iter().map(|&portion| T::from(portion)))?;
        factor.solve(response.as_chunks_mut::<1>().0);
        let add = |sum: T, node: usize| sum + response[node] * T::from(portions[node]);
        let energies =
            memory::collected(self.network.components().map(|nodes| nodes.fold(0.0.into(), add)))?;
        Ok((response, energies))
    }

    /// One of some distinct items whose whole component is among them, if there is any.
    pub fn whole_component(&self, items: &[usize]) -> Result<Option<usize>> {
        let mut nodes = memory::collected(items.iter().map(|&item| self.network.node(item)))?;
        nodes.sort_unstable();
        let starts_whole = |&(place, &node): &(usize, &usize)| {
            let own = self.network.component_of(node).1;
            node == own.start && nodes.get(place + own.len() - 1) == Some(&(own.end - 1))
        };
        Ok(nodes.iter().enumerate().find(starts_whole).map(|(_, &node)| self.network.vertex(node)))
    }

    /// An item's vertex in the graph.
    pub fn source(&self, item: usize) -> usize {
        self.sources.as_ref().map_or(item, |sources| sources[item] as usize)
    }

    pub fn label(&self, item: usize) -> Option<&CStr> {
        self.graph.label(self.source(item))
    }

    /// The item with a label, if any.
    pub fn lookup(&self, label: &str) -> Result<Option<usize>> {
        Ok(self.graph.lookup(label)?.and_then(|vertex| match &self.sources {
            None => Some(vertex),
            Some(sources) => sources.binary_search(&(vertex as u32)).ok(),
        }))
    }
}
