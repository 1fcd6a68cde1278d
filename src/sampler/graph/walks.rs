//! Forests by Wilson's algorithm with killing, and a rejection step that costs few whole forests.
//!
//! A try is accepted if a uniform u falls below the chance that its [coins](super::coins) give just
//! the roots that are missing. With u drawn first, the try is abandoned as soon as there are so many
//! coins that no count has a chance of u. Most tries end very early, and the law is exactly that of
//! plain rejection.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::coins::{BIAS, Fate, Trail, log_binomial, most_coins};
use super::first_path::FirstPath;
use super::pilots::{self, Effort};
use super::tries::Grower;
use crate::error::Result;
use crate::graph::walk::{Meter, STEP_SECONDS, Walker};
use crate::infer::graph::Killing;
use crate::memory::Grow;
use crate::random::Stream;
use crate::work::Work;

/// 2⁶⁴: random bits over this are uniform on [0, 1].
const BITS: f64 = 18_446_744_073_709_551_616.0;

/// What a forest that was grown to its end came to.
pub(super) struct Census {
    /// The number of drawn nodes.
    pub size: f64,
    /// The sum of the chances of being killed at each step, which has the same mean.
    pub hazard: f64,
    pub steps: u64,
}

pub(super) struct Walks {
    pub killing: Arc<Killing>,
    walker: Walker,
    first_path: FirstPath,
    trail: Trail,
    log_z: f64,
    /// Random bits above this neither kill a walk nor give it a coin, at any node.
    gate: u64,
    /// The nodes whose coins are not tossed yet.
    coins: Vec<usize>,
    /// The estimated seconds that attempts have taken.
    seconds: f64,
}

impl Walks {
    /// Walks that must still be given a scale.
    pub fn new(killing: Arc<Killing>) -> Result<Self> {
        let walker = Walker::new(killing.laplacian.network.clone())?;
        let first_path = FirstPath::new(&killing)?;
        let (trail, coins) = Default::default();
        Ok(Self { killing, walker, first_path, trail, log_z: 0.0, gate: 0, coins, seconds: 0.0 })
    }

    pub fn set_scale(&mut self, log_z: f64, work: &Work) -> Result<()> {
        let chance = chances(&self.killing, log_z);
        let likeliest = self.killing.drawable().fold(0.0, |most: f64, node| most.max(chance(node)));
        (self.log_z, self.gate) = (log_z, ((likeliest / BIAS * BITS) as u64).saturating_add(1));
        self.first_path.set_scale(&self.killing, log_z, work)
    }

    /// Walks for pilots, if rough first paths would save solves and shift the size by little.
    pub fn stand_in(&self, size: usize) -> Result<Option<Self>> {
        let rough = self.first_path.rough().filter(|_| size >= 16 * self.killing.live.len().pow(2));
        rough.map(|first_path| Ok(Self { first_path, ..self.fork()? })).transpose()
    }

    /// Grows a whole forest in at most `limit` steps.
    pub fn census(&mut self, limit: u64, stream: &mut Stream, work: &Work) -> Result<Census> {
        let (mut roots, mut meter) = (Vec::new(), Meter::new(limit, work));
        let hazard =
            self.grow(usize::MAX, usize::MAX, stream, &mut meter, &mut roots)?.unwrap_or(0.0);
        self.toss_coins(stream, &mut roots)?;
        Ok(Census { size: roots.len() as f64, hazard, steps: meter.steps() })
    }

    fn toss_coins(&self, stream: &mut Stream, roots: &mut Vec<usize>) -> Result<()> {
        self.coins
            .iter()
            .filter(|_| stream.random_bool(BIAS))
            .try_for_each(|&node| roots.try_push(node))
    }

    /// Grows a forest and gives its hazard, unless it passes `most_roots` or `most_coins`.
    fn grow(
        &mut self,
        most_roots: usize,
        most_coins: usize,
        stream: &mut Stream,
        meter: &mut Meter,
        roots: &mut Vec<usize>,
    ) -> Result<Option<f64>> {
        let Self { killing, walker, first_path, trail, log_z, gate, coins, .. } = self;
        let (chance, gate, mut hazard) = (chances(killing, *log_z), *gate, 0.0);
        roots.clear();
        coins.clear();
        trail.clear();
        walker.clear();
        killing.pins.iter().for_each(|&node| walker.plant(node));
        for (component, nodes) in killing.live.iter().enumerate() {
            let is_killed = |node, bits| bits <= gate && (bits as f64) < chance(node) * BITS;
            first_path.grow(killing, component, walker, is_killed, stream, meter)?;
            let mut rest = nodes.clone();
            while let Some(start) = walker.next_scouted(rest.clone(), stream) {
                let mut unfinished = Some([start; 2]);
                while let Some([first, reached]) = unfinished {
                    let mut fate = Fate::Passes;
                    let end = walker.wander(reached, stream, meter, |node, bits| {
                        if bits <= gate {
                            hazard += chance(node);
                            fate = Fate::of(chance(node), bits as f64 / BITS);
                        }
                        fate != Fate::Passes
                    })?;
                    if fate == Fate::Passes && trail.is_empty() {
                        walker.graft(first, end);
                        break;
                    }
                    unfinished =
                        trail.extend(walker, [first, end], fate, stream, [roots, coins])?;
                    if roots.len() > most_roots || coins.len() > most_coins {
                        return Ok(None);
                    }
                }
                rest.start = start;
            }
        }
        Ok(Some(hazard * BITS / (gate as f64)))
    }
}

/// By node, the chance that a walk is killed there.
#[inline]
pub(super) fn chances(killing: &Killing, log_z: f64) -> impl Fn(usize) -> f64 + Copy {
    let (rates, laplacian) = (killing.rates(log_z), &*killing.laplacian);
    move |node| rates(node).map_or(0.0, |rate| rate / (rate + laplacian.network.degree(node)))
}

impl Grower for Walks {
    fn attempt(
        &mut self,
        stream: &mut Stream,
        work: &Work,
        roots: &mut Vec<usize>,
    ) -> Result<bool> {
        let meter = &mut Meter::new(u64::MAX, work);
        let Some(wanted) = self.killing.wanted() else {
            self.grow(usize::MAX, usize::MAX, stream, meter, roots)?;
            return self.toss_coins(stream, roots).map(|()| true);
        };
        let bar = 1.0 - stream.random::<f64>();
        let grown = self.grow(wanted, most_coins(bar), stream, meter, roots)?;
        let coins = (self.coins.len() + roots.len()) as f64;
        let step = STEP_SECONDS * if self.killing.is_plain() { 1.0 } else { 1.4 };
        self.seconds += 3e-6 + 1e-7 * coins + meter.steps() as f64 * step;
        if grown.is_none() {
            return Ok(false);
        }
        let missing = wanted - roots.len();
        if missing > self.coins.len() || bar.ln() > log_binomial(self.coins.len(), missing) {
            return Ok(false);
        }
        roots.make_room(missing)?;
        roots.extend_from_slice(self.coins.partial_shuffle(stream, missing).0);
        Ok(true)
    }

    fn seconds(&self) -> f64 {
        self.seconds
    }

    fn fork(&self) -> Result<Self> {
        let (killing, first_path) = (self.killing.clone(), self.first_path.clone());
        let (walker, (trail, coins)) = (self.walker.fork()?, Default::default());
        Ok(Self { killing, walker, first_path, trail, coins, ..*self })
    }

    fn retuned(&self, stream: &mut Stream, work: &Work) -> Result<Option<Self>> {
        let mut walks = self.fork()?;
        pilots::tune(&mut walks, Effort::THOROUGH, u64::MAX, stream, work)?;
        Ok(Some(walks))
    }
}
