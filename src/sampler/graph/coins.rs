//! Deciding last which nodes are roots.
//!
//! A step that kills its walk is replaced by a step that bears a coin, and kills it on heads. Until
//! that step lies on a loop, the rest of the forest does not depend on the coin, so it is not tossed.
//! All coins have one bias, so the number of heads among those left at the end is binomial.

use std::f64::consts::TAU;

use rand::RngExt;

use crate::error::Result;
use crate::graph::walk::Walker;
use crate::memory::Grow;
use crate::random::Stream;

/// Every coin's chance of heads.
pub(super) const BIAS: f64 = 0.125;

/// What a step holds for its walk.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Passes,
    Killed,
    Coin,
}

impl Fate {
    /// What a uniform number means for a step. Killed, plus [`BIAS`] of a coin, is `chance`.
    pub fn of(chance: f64, uniform: f64) -> Self {
        if uniform * (1.0 - BIAS) < chance - BIAS {
            Self::Killed
        } else if uniform * BIAS < chance {
            Self::Coin
        } else {
            Self::Passes
        }
    }
}

/// The start of a walk, without its loops, up to its last coin. It is planted for the time being,
/// so that the walk stops if it comes back.
#[derive(Default)]
pub(super) struct Trail {
    nodes: Vec<u32>,
    /// The places in `nodes` that bear coins, ascending.
    coins: Vec<usize>,
}

impl Trail {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.coins.clear();
    }

    /// Takes in a walk from `start` that has stopped at `end`. If it must go on, gives the node at
    /// which what is not on the trail starts, and the node that it has reached. Otherwise it is in
    /// the forest, and its roots and untossed coins are in the lists.
    pub fn extend(
        &mut self,
        walker: &mut Walker,
        [start, end]: [usize; 2],
        fate: Fate,
        stream: &mut Stream,
        [roots, coins]: [&mut Vec<usize>; 2],
    ) -> Result<Option<[usize; 2]>> {
        let (mut node, next) = (start, walker.exit(end));
        while self.nodes.last() != Some(&(end as u32)) {
            walker.plant(node);
            self.nodes.try_push(node as u32)?;
            node = walker.exit(node);
        }
        if fate == Fate::Coin {
            self.coins.try_push(self.nodes.len() - 1)?;
        }
        if fate == Fate::Killed {
            roots.try_push(end)?;
        } else if !walker.holds(next) {
            return Ok(Some([next; 2]));
        } else if let Some(loop_start) = self.nodes.iter().rposition(|&node| node as usize == next)
        {
            let (earlier, before) =
                (self.coins.partition_point(|&place| place < loop_start), roots.len());
            for place in self.coins.drain(earlier..).filter(|_| stream.random_bool(BIAS)) {
                roots.try_push(self.nodes[place] as usize)?;
            }
            if roots.len() == before {
                let kept = self.coins.last().map_or(0, |place| place + 1);
                let start = self.nodes[kept] as usize;
                self.nodes.drain(kept..).for_each(|node| walker.uproot(node as usize));
                return Ok(Some([start, next]));
            }
        }
        self.coins.iter().try_for_each(|&place| coins.try_push(self.nodes[place] as usize))?;
        self.clear();
        Ok(None)
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }
}

/// With more coins than this, no count of heads has the chance `bar`.
pub(super) fn most_coins(bar: f64) -> usize {
    // By Stirling's formula, and by Baillon, Cominetti and Vaisman (2016), which is better for few.
    let variance = (1.0 + (TAU * bar * bar).recip()).min((0.4689 / bar).powi(2));
    (variance / (BIAS * (1.0 - BIAS))) as usize
}

/// The logarithm of the chance that `heads` of `coins` coins make roots.
pub(super) fn log_binomial(coins: usize, heads: usize) -> f64 {
    let fewer = heads.min(coins - heads);
    let ways: f64 = (0..fewer).map(|at| ((coins - at) as f64 / (at + 1) as f64).ln()).sum();
    ways + heads as f64 * BIAS.ln() + (coins - heads) as f64 * (1.0 - BIAS).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_count_is_likelier_than_an_abandoned_try_assumes() {
        for coins in (1..400).chain([1000, 2500]) {
            let chances = || (0..=coins).map(|heads| log_binomial(coins, heads).exp());
            assert!((chances().sum::<f64>() - 1.0).abs() < 1e-11);
            assert!(chances().all(|chance| coins <= most_coins(chance)));
        }
    }
}
