//! The best set: greedy, then swaps while they pay.
//!
//! Grounding an item multiplies the determinant by q² times its resistance to ground.

use std::collections::BinaryHeap;

use super::Circuit;
use super::grounded::{Grounded, WIDEST_SCAN};
use crate::error::{Result, ensure};
use crate::law::Law;
use crate::memory::{self, Grow};
use crate::work::Work;

const STAGE: &str = "choosing the best set";
const MOST_SWEEPS: usize = 8;
/// A sweep that raises the log determinant by less than this for each item is the last.
const LEAST_PROGRESS: f64 = 1e-4;
/// Gains are worked out, and queued, for this many bundles at once.
const BLOCK: usize = 32;
/// Unless k is very large, a swap looks this many blocks to each side: all of a small tree.
const NARROWEST_SEARCH: usize = 8;

pub(super) fn search(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    let circuit = Circuit::new(law, work)?;
    let wanted = k - law.include.len();
    let mut search = Search {
        grounded: Grounded::new(&circuit, work)?,
        starts: block_starts(&circuit)?,
        queue: BinaryHeap::new(),
        haste: 1e-9 * wanted as f64,
        work,
    };
    search.refresh()?;
    let mut chosen = memory::with_capacity(wanted)?;
    while chosen.len() < wanted {
        let (gain, bundle) = search.most_gainful(chosen.len(), wanted)?;
        ensure!(
            gain > 0.0,
            TooLarge,
            "the lengths or qualities differ by more than double precision can hold"
        );
        search.grounded.add(bundle);
        chosen.push(bundle);
    }
    for _ in 0..MOST_SWEEPS {
        // In the order of the tree, each swap finds its part of it in the cache.
        chosen.sort_unstable();
        // Small sets can afford to go on while any swap pays.
        let enough = if wanted > 1000 { LEAST_PROGRESS * wanted as f64 } else { 0.0 };
        if wanted == 0 || search.sweep(&mut chosen)? <= enough {
            break;
        }
    }

    let mut set = memory::with_capacity(k)?;
    set.extend(&law.include);
    chosen.sort_unstable();
    for same in chosen.chunk_by(|a, b| a == b) {
        let items = &circuit.items_of(&circuit.bundles[same[0]])[..same.len()];
        set.extend(items.iter().map(|&item| item as usize));
    }
    Ok(set)
}

/// Where each block of bundles starts, and where the last ends.
fn block_starts(circuit: &Circuit) -> Result<Vec<usize>> {
    let (mut starts, mut next) = (vec![0], 0);
    while let Some(first) = circuit.bundles.get(next) {
        let host = circuit.host_of(first);
        let within_reach = circuit.bundles_under(host..(host + WIDEST_SCAN).min(circuit.nodes()));
        next = within_reach.end.min(next + BLOCK);
        starts.try_push(next)?;
    }
    Ok(starts)
}

struct Search<'a> {
    grounded: Grounded<'a>,
    starts: Vec<usize>,
    /// Blocks by their last known gain, as bits, which order as the numbers do. Adding an item only
    /// lowers the others' gains, so a block that is still on top when checked holds the best.
    queue: BinaryHeap<(u64, u32)>,
    /// By what fraction each further check lets a pick fall short of the best. Without it, a
    /// large k on a tree full of near ties would check every block for every pick.
    haste: f64,
    work: &'a Work,
}

impl Search<'_> {
    fn blocks(&self) -> usize {
        self.starts.len() - 1
    }

    fn scan(&mut self, block: usize) -> (f64, usize) {
        self.grounded.scan(self.starts[block]..self.starts[block + 1])
    }

    /// Brings every gain up to date, in one pass.
    fn refresh(&mut self) -> Result<()> {
        let mut gains = memory::with_capacity(self.blocks())?;
        for block in 0..self.blocks() {
            self.work.tick(STAGE, 0, 0)?;
            gains.push((self.scan(block).0.to_bits(), block as u32));
        }
        self.queue = gains.into();
        Ok(())
    }

    fn most_gainful(&mut self, done: usize, total: usize) -> Result<(f64, usize)> {
        let (mut best, mut slack) = ((0.0, 0), 1.0);
        while let Some(mut top) = self.queue.peek_mut() {
            if best.0 * slack >= f64::from_bits(top.0) {
                break;
            }
            self.work.tick(STAGE, done as u64, total as u64)?;
            let block = top.1 as usize;
            let found = self.grounded.scan(self.starts[block]..self.starts[block + 1]);
            top.0 = found.0.to_bits();
            best = if found.0 > best.0 { found } else { best };
            slack += self.haste;
        }
        Ok(best)
    }

    /// Offers each chosen item's place to its neighbours and to the best item anywhere. Gives what
    /// that added to the log determinant.
    fn sweep(&mut self, chosen: &mut [usize]) -> Result<f64> {
        let (blocks, total, mut progress) = (self.blocks(), chosen.len(), 0.0);
        let reach = (blocks / total).max(NARROWEST_SEARCH.min(32 * blocks / total));
        self.refresh()?;
        let mut outsider = self.most_gainful(0, total)?.1;
        for (done, place) in chosen.iter_mut().enumerate() {
            self.work.tick(STAGE, done as u64, total as u64)?;
            self.grounded.remove(*place);
            let own = self.grounded.scan(*place..*place + 1).0;
            let block = self.starts.partition_point(|&start| start <= *place) - 1;
            let near = block.saturating_sub(reach)..(block + reach + 1).min(blocks);
            let far = self.grounded.scan(outsider..outsider + 1);
            let best =
                near.map(|block| self.scan(block)).fold(far, |a, b| if b.0 > a.0 { b } else { a });
            // A swap must gain more than rounding could.
            let swaps = best.0 > own * (1.0 + 1e-9);
            if swaps {
                (*place, progress) = (best.1, progress + 2.0 * (best.0 / own).ln());
            }
            self.grounded.add(*place);
            if swaps && *place == outsider {
                outsider = self.most_gainful(done, total)?.1;
            }
        }
        Ok(progress)
    }
}
