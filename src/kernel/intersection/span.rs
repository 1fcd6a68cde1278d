//! Measures of a set of items: its determinant, its diversity, and who is nearest to it.

use super::{Intersection, Layout};
use crate::error::{Result, ensure};
use crate::kernel::Kernel;
use crate::memory::{self, Grow};
use crate::tree::Naming;

/// An item's nearest representative in a set.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Nearest {
    /// The total weight of the branches between the two.
    pub distance: f64,
    /// The representative.
    pub item: usize,
}

impl Layout {
    /// Folds the subtree that some items span, children first, up to the root but not through it.
    /// A value starts at each item, and is lengthened along each branch and joined at each fork.
    fn fold_span<T: Copy>(
        &self,
        items: &[usize],
        start: T,
        lengthen: impl Fn(T, f64) -> T,
        mut join: impl FnMut(T, T) -> T,
    ) -> Result<Option<T>> {
        let mut waiting = memory::collected(items.iter().map(|&item| (self.host[item], item)))?;
        waiting.sort_unstable();
        // The values that have reached ancestors of the current node, nearest last.
        let mut reached: Vec<(u32, T)> = Vec::new();
        loop {
            let next_host = waiting.last().map(|&(host, _)| host);
            let (node, value) = match reached.last().copied() {
                Some((node, value)) if Some(node) > next_host => {
                    if node == 0 {
                        return Ok(Some(value));
                    }
                    reached.pop();
                    (self.parent[node as usize], lengthen(value, self.weight[node as usize]))
                }
                _ => match waiting.pop() {
                    Some((host, item)) => (host, lengthen(start, self.stem(item))),
                    None => return Ok(None),
                },
            };
            match reached.last_mut() {
                Some(last) if last.0 == node => last.1 = join(last.1, value),
                _ => reached.try_push((node, value))?,
            }
        }
    }

    /// The log determinant of distinct items. With branches as resistors, it is the product of the
    /// resistances around each fork and from the root. Nothing is subtracted, so nothing cancels.
    pub fn log_minor(&self, items: &[usize]) -> Result<f64> {
        let mut log_det = 0.0;
        let in_parallel = |a: f64, b: f64| {
            log_det += (a + b).ln();
            if a + b > 0.0 { a.min(b) * (a.max(b) / (a + b)) } else { 0.0 }
        };
        let below_root =
            self.fold_span(items, 0.0, |resistance, weight| resistance + weight, in_parallel)?;
        Ok(log_det + below_root.map_or(0.0, |resistance| (resistance + self.weight[0]).ln()))
    }
}

impl Intersection {
    fn checked(&self, items: &[usize]) -> Result<Vec<usize>> {
        (self as &dyn Kernel).checked_set("items", items)
    }

    /// Faith's phylogenetic diversity: the total weight of the branches that join the items to the
    /// root. The root's own length does not count.
    pub fn diversity(&self, items: &[usize]) -> Result<f64> {
        let sum = |a: f64, b: f64| a + b;
        Ok(self.layout.fold_span(&self.checked(items)?, 0.0, sum, sum)?.unwrap_or(0.0))
    }

    /// The tree pruned to some items, as Newick, with the lengths that the tree was given.
    pub fn pruned_newick(&self, items: &[usize], naming: Naming) -> Result<String> {
        let mut nodes = self.checked(items)?;
        nodes.iter_mut().for_each(|item| *item = self.source(*item));
        self.tree.pruned_newick(&nodes, naming)
    }

    /// For every item in order, the nearest of the `chosen`. A chosen item represents itself, and
    /// other ties go to the lowest item.
    pub fn nearest(
        &self,
        chosen: &[usize],
    ) -> Result<impl ExactSizeIterator<Item = Nearest> + use<'_>> {
        let (chosen, layout) = (self.checked(chosen)?, &self.layout);
        ensure!(!chosen.is_empty(), InvalidArgument, "an empty set has no representatives");
        let mut nearest =
            memory::filled(layout.nodes(), Nearest { distance: f64::INFINITY, item: 0 })?;
        let offer = |to: &mut Nearest, from: Nearest, weight: f64| {
            let candidate = Nearest { distance: from.distance + weight, ..from };
            if candidate < *to {
                *to = candidate;
            }
        };
        for &item in &chosen {
            offer(
                &mut nearest[layout.host[item] as usize],
                Nearest { distance: 0.0, item },
                layout.stem(item),
            );
        }
        for node in (1..layout.nodes()).rev() {
            let from = nearest[node];
            offer(&mut nearest[layout.parent[node] as usize], from, layout.weight[node]);
        }
        for node in 1..layout.nodes() {
            let from = nearest[layout.parent[node] as usize];
            offer(&mut nearest[node], from, layout.weight[node]);
        }
        let mut chosen = chosen.into_iter().peekable();
        Ok((0..self.size()).map(move |item| match chosen.next_if_eq(&item) {
            Some(item) => Nearest { distance: 0.0, item },
            None => {
                let Nearest { distance, item: representative } =
                    nearest[layout.host[item] as usize];
                Nearest { distance: distance + layout.stem(item), item: representative }
            }
        }))
    }
}
