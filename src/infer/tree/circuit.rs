//! A law on a tree, as a circuit in units that keep every pass within range.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use crate::error::{Result, ensure, failure};
use crate::kernel::Kernel;
use crate::kernel::intersection::{Intersection, Layout, RANK_ADVICE};
use crate::law::{Law, Size};
use crate::memory;
use crate::tree::NONE;
use crate::work::Work;

const STAGE: &str = "preparing the tree";

/// Bundles stay small enough for a star to be divided into parts.
const LARGEST_BUNDLE: usize = 128;

/// Consecutive items of one host with the same stem and quality. A pass treats them as one, which
/// makes a taxonomy ten times smaller.
#[derive(Clone, Copy)]
pub(crate) struct Bundle {
    /// Where they start in [`Layout::tips`].
    pub first_tip: u32,
    pub count: u32,
    pub stem: f64,
    /// At most 1.
    pub quality: f64,
}

/// Some subtrees that hang side by side from one node: consecutive inner children, or bundles.
#[derive(Clone)]
pub(crate) struct Part {
    pub nodes: Range<usize>,
    /// Those of `nodes`; or, if there are no nodes, the part's own.
    pub bundles: Range<usize>,
}

impl Part {
    /// The bundles that hang from the node above the part.
    pub fn own_bundles(&self) -> Range<usize> {
        if self.nodes.is_empty() { self.bundles.clone() } else { 0..0 }
    }
}

/// The free items (neither included nor excluded) in bundles, and the included ones as paths to
/// ground. Weights are at most 1.
pub(crate) struct Circuit {
    pub kernel: Arc<Intersection>,
    /// What the layout's weights are divided by.
    pub weight_unit: f64,
    /// The logarithm of what the items' qualities, times their norms, are divided by.
    pub log_quality_unit: f64,
    /// By inner node: its weight.
    pub weight: Vec<f64>,
    /// By inner node: its conductance to ground through included items, if any are. It is infinite
    /// at a *pinned* node, which has no resistance to such an item; passes skip those nodes.
    grounding: Vec<f64>,
    /// The logarithm of the product of the resistances that lead to pinned nodes and included items.
    pub log_grounded: f64,
    /// Host by host.
    pub bundles: Vec<Bundle>,
    first_bundle: Vec<u32>,
    /// How many free items a set can hold.
    pub free_rank: usize,
}

impl Circuit {
    /// Fails if the law has no possible set.
    pub fn new(law: &Law, work: &Work) -> Result<Self> {
        let kernel: Arc<Intersection> = (law.kernel.clone() as Arc<dyn Any + Send + Sync>)
            .downcast()
            .map_err(|_| failure!(Internal, "the kernel is not a tree's"))?;
        let layout = &kernel.layout;
        let weight_unit = if layout.heaviest > 0.0 { layout.heaviest } else { 1.0 };
        let mut circuit = Self {
            weight: memory::collected(layout.weight.iter().map(|weight| weight / weight_unit))?,
            kernel: kernel.clone(),
            weight_unit,
            log_quality_unit: 0.0,
            grounding: Vec::new(),
            log_grounded: 0.0,
            bundles: Vec::new(),
            first_bundle: memory::with_capacity(layout.nodes() + 1)?,
            free_rank: 0,
        };
        circuit.ground(law)?;
        work.tick(STAGE, 0, 0)?;
        let rank = layout.rank(|item| law.quality_of(item) > 0.0)?;
        if let Size::Fixed(k) = law.size {
            ensure!(
                k <= rank,
                Infeasible,
                "k = {k} is above the kernel's rank, {rank}: {RANK_ADVICE}"
            );
        }
        circuit.free_rank = rank - law.include.len();
        work.tick(STAGE, 0, 0)?;
        circuit.bundle(law, work)?;
        Ok(circuit)
    }

    /// A chance to cancel, at some of the nodes of a pass.
    #[inline]
    pub fn tick(node: usize, work: &Work) -> Result<()> {
        if node % (1 << 16) == 1 << 15 { work.tick(STAGE, 0, 0) } else { Ok(()) }
    }

    pub fn layout(&self) -> &Layout {
        &self.kernel.layout
    }

    /// The number of inner nodes.
    pub fn nodes(&self) -> usize {
        self.weight.len()
    }

    /// The whole tree, as a part.
    pub fn whole(&self) -> Part {
        Part { nodes: 0..self.nodes(), bundles: 0..self.bundles.len() }
    }

    /// A node's parent, counted from the start of a part, unless it is above the part.
    #[inline]
    pub fn parent_within(&self, part: &Part, node: usize) -> Option<usize> {
        self.layout().above(node)?.checked_sub(part.nodes.start)
    }

    /// A node's conductance to ground through included items: infinite if it is pinned.
    #[inline]
    pub fn grounding(&self, node: usize) -> f64 {
        self.grounding.get(node).copied().unwrap_or(0.0)
    }

    /// The numbers of the bundles that hang from some consecutive nodes.
    #[inline]
    pub fn bundles_under(&self, nodes: Range<usize>) -> Range<usize> {
        self.first_bundle[nodes.start] as usize..self.first_bundle[nodes.end] as usize
    }

    /// The numbers of the bundles that hang from a node.
    #[inline]
    pub fn bundles_of(&self, node: usize) -> Range<usize> {
        self.bundles_under(node..node + 1)
    }

    /// A bundle's items, in ascending order.
    pub fn items_of(&self, bundle: &Bundle) -> &[u32] {
        &self.layout().tips[bundle.first_tip as usize..][..bundle.count as usize]
    }

    /// The node that a bundle hangs from.
    pub fn host_of(&self, bundle: &Bundle) -> usize {
        self.layout().host[self.items_of(bundle)[0] as usize] as usize
    }

    /// Grounds the included items, refusing any that zero lengths make dependent.
    fn ground(&mut self, law: &Law) -> Result<()> {
        if law.include.is_empty() {
            return Ok(());
        }
        let (layout, name) = (&self.kernel.layout, |item| law.kernel.describe(item));
        let merged = layout.merged()?;
        let mut pinned_by = memory::filled(layout.nodes(), NONE)?;
        self.grounding = memory::zeroed(layout.nodes())?;
        for &item in &law.include {
            let (mut at, mut resistance) =
                (Some(layout.host[item] as usize), layout.stem(item) / self.weight_unit);
            if layout.stem(item) == 0.0 {
                let top = merged[layout.host[item] as usize];
                ensure!(
                    top != NONE,
                    Infeasible,
                    "{} is included, but its distance from the root is zero; set \"root_length\"",
                    name(item)
                );
                let twin = std::mem::replace(&mut pinned_by[top as usize], item as u32);
                ensure!(
                    twin == NONE,
                    Infeasible,
                    "{} and {} are both included, but branches of length zero make them identical; set \"min_length\"",
                    name(twin as usize),
                    name(item)
                );
                while let Some(node) = at.filter(|&node| node >= top as usize) {
                    self.grounding[node] = f64::INFINITY;
                    (at, resistance) = (layout.above(node), self.weight[node]);
                }
            }
            ensure!(
                resistance > 1e-290,
                TooLarge,
                "the branch of {} is too short beside the longest for double precision; set \"min_length\"",
                name(item)
            );
            self.log_grounded += resistance.ln();
            if let Some(node) = at {
                self.grounding[node] += resistance.recip();
            }
        }
        Ok(())
    }

    fn bundle(&mut self, law: &Law, work: &Work) -> Result<()> {
        let (kernel, layout) = (&*self.kernel, &self.kernel.layout);
        let mut included: Vec<bool> =
            memory::zeroed(if law.include.is_empty() { 0 } else { kernel.size() })?;
        law.include.iter().for_each(|&item| included[item] = true);
        // Two units, since their product could overflow where neither does.
        let largest = |values: Option<&Vec<f64>>| {
            values.map_or(1.0, |values| values.iter().copied().fold(f64::MIN_POSITIVE, f64::max))
        };
        let (most_quality, most_norm) =
            (largest(law.quality.as_deref()), largest(kernel.norms.as_ref()));
        let all_alike = law.quality.is_none()
            && kernel.norms.is_none()
            && layout.stems.is_none()
            && included.is_empty();

        let mut bundles: Vec<Bundle> = memory::with_capacity(if all_alike {
            layout.nodes() + kernel.size() / LARGEST_BUNDLE
        } else {
            kernel.size()
        })?;
        for node in 0..layout.nodes() {
            Self::tick(node, work)?;
            self.first_bundle.push(bundles.len() as u32);
            let tips = layout.tips_of(node);
            if all_alike {
                bundles.extend(tips.clone().step_by(LARGEST_BUNDLE).map(|tip| Bundle {
                    first_tip: tip as u32,
                    count: (tips.end - tip).min(LARGEST_BUNDLE) as u32,
                    stem: 1.0,
                    quality: 1.0,
                }));
                continue;
            }
            let mut previous = None;
            for tip in tips {
                let item = layout.tips[tip] as usize;
                let is_free = law.quality_of(item) > 0.0 && included.get(item) != Some(&true);
                let traits =
                    is_free.then(|| (layout.stem(item), law.quality_of(item), kernel.norm(item)));
                match (traits, bundles.last_mut()) {
                    (None, _) => {}
                    (_, Some(last))
                        if traits == previous && (last.count as usize) < LARGEST_BUNDLE =>
                    {
                        last.count += 1
                    }
                    (Some((stem, quality, norm)), _) => bundles.push(Bundle {
                        first_tip: tip as u32,
                        count: 1,
                        stem: stem / self.weight_unit,
                        quality: (quality / most_quality) * (norm / most_norm),
                    }),
                }
                previous = traits;
            }
        }
        self.first_bundle.push(bundles.len() as u32);
        self.log_quality_unit = most_quality.ln() + most_norm.ln();
        self.bundles = bundles;
        Ok(())
    }
}
