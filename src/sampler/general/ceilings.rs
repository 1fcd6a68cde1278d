//! Proposing items by upper bounds on their residuals, where the diagonal is far too high a bound.

use super::alias::Alias;
use super::chain::Chain;
use crate::error::Result;
use crate::infer::general::{Screen, Weighted};
use crate::memory;
use crate::work::Work;

/// A weight, from its root at a power of 1.
pub(super) fn raised(root: f64, power: f64) -> f64 {
    if power == 1.0 { root * root } else { root.powf(2.0 * power) }
}

/// A bound for each item.
pub(super) struct Ceilings {
    pub values: Vec<f64>,
    /// Proposes in proportion to (amplitude² × value)^power.
    pub alias: Alias,
    /// The sum of those weights, over the sum without the values.
    pub share: f64,
}

impl Ceilings {
    /// `None` if the weights are so small that some which matter may have vanished.
    pub fn new(weighted: &Weighted, power: f64, values: Vec<f64>) -> Result<Option<Self>> {
        let items = 0..values.len();
        let weight = |item: usize| raised(weighted.amplitude(item) * values[item].sqrt(), power);
        let total: f64 = items.clone().map(weight).sum();
        if total < 1e-250 {
            return Ok(None);
        }
        let plain: f64 = items.clone().map(|item| raised(weighted.amplitude(item), power)).sum();
        Ok(Some(Self { alias: Alias::new(items.map(weight))?, values, share: total / plain }))
    }
}

/// Ceilings that are in use for one round, each multiplied by `stretch`.
#[derive(Clone, Copy)]
pub(super) struct Sharpened<'a> {
    pub ceilings: &'a Ceilings,
    pub stretch: f64,
    /// How many times likelier its proposals are to pass than the diagonal's.
    pub gain: f64,
}

/// Every item's residual against one core. That bounds its residual against any larger set, and so
/// serves a whole round, or many while a set is being filled.
pub(super) struct Snapshot {
    core: Vec<usize>,
    ceilings: Ceilings,
}

impl Snapshot {
    /// Against the core of the round that the chain has opened. O(n k²).
    pub fn new(chain: &mut Chain, power: f64, work: &Work) -> Result<Option<Self>> {
        let (weighted, floor) = (chain.weighted.clone(), chain.floor());
        let mut values = memory::zeroed(weighted.law.kernel.size())?;
        for batch in weighted.drawable_items()?.chunks(Screen::batch_for(chain.k)) {
            work.tick("weighing every item", batch[0] as u64, values.len() as u64)?;
            chain.screen.load(batch.len(), batch.iter().map(|&item| (item, floor)))?;
            chain.run_screen()?;
            for (&item, residual) in chain.screen.items.iter().zip(&chain.screen.residuals) {
                values[item] = residual + floor;
            }
        }
        let core = memory::copied(chain.core())?;
        core.iter().for_each(|&item| values[item] = 0.0);
        Ok(Ceilings::new(&weighted, power, values)?.map(|ceilings| Self { core, ceilings }))
    }

    /// Whether it holds for the round that the chain has opened.
    pub fn holds(&self, chain: &Chain) -> bool {
        self.core.iter().all(|&item| chain.holds_in_core(item))
    }

    pub fn sharpened(&self) -> Sharpened<'_> {
        Sharpened { ceilings: &self.ceilings, stretch: 1.0, gain: self.ceilings.share.recip() }
    }
}
