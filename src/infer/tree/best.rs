//! The best set: greedy, then swaps while they pay.
//!
//! Grounding an item multiplies the determinant by q² times its resistance to ground.

use std::collections::BinaryHeap;

use super::Circuit;
use super::grounded::Grounded;
use crate::error::{Result, ensure};
use crate::law::Law;
use crate::memory::{self, Grow};
use crate::work::Work;

const STAGE: &str = "choosing the best set";
const MOST_SWEEPS: usize = 8;
/// Unless k is very large, a swap looks this many bundles to each side: all of a small tree.
const NARROWEST_SEARCH: usize = 256;

pub(super) fn search(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    let circuit = Circuit::new(law)?;
    let wanted = k - law.include.len();
    let mut search = Search {
        grounded: Grounded::new(&circuit)?,
        queue: BinaryHeap::new(),
        refreshed_at: 0,
        haste: 1e-11 * wanted as f64,
    };
    search.refresh()?;
    let mut chosen = memory::with_capacity(wanted)?;
    while chosen.len() < wanted {
        work.tick(STAGE, chosen.len() as u64, wanted as u64)?;
        let (gain, bundle) = search.most_gainful()?;
        ensure!(
            gain > 0.0,
            TooLarge,
            "the lengths or qualities differ by more than double precision can hold"
        );
        search.grounded.add(bundle);
        chosen.push(bundle);
    }
    // On a very deep tree every swap is long, so there they get no more work than greedy took.
    let budget = 2 * search.grounded.visits + 200 * search.pass() + 1_000_000;
    for _ in 0..MOST_SWEEPS {
        if search.grounded.visits > budget || !search.sweep(&mut chosen, work)? {
            break;
        }
    }

    let mut set = memory::with_capacity(k)?;
    set.extend(&law.include);
    chosen.sort_unstable();
    for same in chosen.chunk_by(|a, b| a == b) {
        set.extend(
            circuit.items_of(&circuit.bundles[same[0]])[..same.len()]
                .iter()
                .map(|&item| item as usize),
        );
    }
    Ok(set)
}

struct Search<'a> {
    grounded: Grounded<'a>,
    /// Bundles by their last known gain, as bits, which order as the numbers do. Adding an item
    /// only lowers the others' gains, so a bundle that is still on top when checked is the best.
    queue: BinaryHeap<(u64, u32)>,
    /// The count of visits at the last refresh.
    refreshed_at: usize,
    /// By what fraction each further check lets a pick fall short of the best. Without it, a
    /// large k on a tree full of near ties would check every bundle for every pick.
    haste: f64,
}

impl Search<'_> {
    /// The visits in one pass.
    fn pass(&self) -> usize {
        self.grounded.circuit.nodes() + self.grounded.circuit.bundles.len()
    }

    /// Brings every gain up to date, in one pass.
    fn refresh(&mut self) -> Result<()> {
        let circuit = self.grounded.circuit;
        let mut gains = std::mem::take(&mut self.queue).into_vec();
        gains.clear();
        gains.make_room(circuit.bundles.len())?;
        self.grounded.scan(0..circuit.bundles.len(), |bundle, gain| {
            gains.push((gain.to_bits(), bundle as u32))
        });
        (self.queue, self.refreshed_at) = (gains.into(), self.grounded.visits);
        Ok(())
    }

    fn most_gainful(&mut self) -> Result<(f64, usize)> {
        let mut slack = 1.0;
        loop {
            // On a deep tree each check is long, and one pass is cheaper than many of them.
            if self.grounded.visits - self.refreshed_at > 4 * self.pass() {
                self.refresh()?;
                return Ok(self
                    .queue
                    .peek()
                    .map_or((0.0, 0), |&(gain, bundle)| (f64::from_bits(gain), bundle as usize)));
            }
            let Some(mut top) = self.queue.peek_mut() else { return Ok((0.0, 0)) };
            let bundle = top.1 as usize;
            let gain = self.grounded.gain(bundle);
            slack += self.haste;
            if gain * slack >= f64::from_bits(top.0) {
                return Ok((gain, bundle));
            }
            top.0 = gain.to_bits();
        }
    }

    /// Offers each chosen item's place to its neighbours and to the best item anywhere. Tells
    /// whether any swap paid.
    fn sweep(&mut self, chosen: &mut [usize], work: &Work) -> Result<bool> {
        let bundles = self.grounded.circuit.bundles.len();
        let reach = (bundles / chosen.len().max(1))
            .max(NARROWEST_SEARCH.min(32 * bundles / chosen.len().max(1)));
        let (total, mut improved) = (chosen.len() as u64, false);
        self.refresh()?;
        let mut outsider = self.most_gainful()?.1;
        for (done, place) in chosen.iter_mut().enumerate() {
            work.tick(STAGE, done as u64, total)?;
            self.grounded.remove(*place);
            // A swap must gain more than rounding could.
            let mut best = (self.grounded.gain(*place) * (1.0 + 1e-9), *place);
            let mut consider = |bundle, gain| {
                if gain > best.0 {
                    best = (gain, bundle);
                }
            };
            consider(outsider, self.grounded.gain(outsider));
            self.grounded
                .scan(place.saturating_sub(reach)..(*place + reach).min(bundles), consider);
            improved |= best.1 != *place;
            self.grounded.add(best.1);
            if std::mem::replace(place, best.1) != outsider && best.1 == outsider {
                outsider = self.most_gainful()?.1;
            }
        }
        Ok(improved)
    }
}
