//! Forests by undoing a sparse factorisation.

use std::sync::Arc;

use super::costs::attempt_seconds;
use super::lottery::Lottery;
use super::tries::Grower;
use crate::error::Result;
use crate::graph::factor::{History, Scalar};
use crate::graph::regrowth::{IDLE, Regrower, Soil};
use crate::infer::graph::Killing;
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

pub(super) struct Elimination {
    killing: Arc<Killing>,
    /// Picks the node with which a component's marked tree first appears.
    births: Arc<Lottery>,
    regrower: Regrower,
    /// The estimated seconds for one attempt, and how many there have been.
    each: f64,
    attempts: f64,
}

impl Elimination {
    pub fn new(killing: Arc<Killing>, log_z: f64, work: &Work) -> Result<Self> {
        let history = History::new(killing.factor(log_z, 1.0, work)?, work)?;
        let held = history.passed_on(memory::copied(killing.laplacian.portions()?)?);
        let pivot = |node: usize| history.pivot(history.column(node));
        let births =
            Lottery::new(&killing.live, |node| held[node] * held[node] * pivot(node).inverse())?;
        let mut component_of = memory::filled(held.len(), IDLE)?;
        for (component, nodes) in (0..).zip(&killing.live) {
            let free = nodes.clone().filter(|&node| killing.quality(node).is_some());
            // A component whose rates have all vanished has no roots.
            if free.clone().all(|node| pivot(node) > 0.0) {
                free.for_each(|node| component_of[history.column(node)] = component);
            }
        }
        let rate = killing.rates(log_z);
        let rates = memory::collected((0..held.len()).map(|node| rate(node).unwrap_or(0.0)))?;
        let soil = Soil { history, rates, held, component_of, components: killing.live.len() };
        let (network, regrower) = (&*killing.laplacian.network, Regrower::new(Arc::new(soil))?);
        let each = attempt_seconds(network, network.pattern(work)?);
        Ok(Self { regrower, births: Arc::new(births), killing, each, attempts: 0.0 })
    }
}

impl Grower for Elimination {
    fn attempt(
        &mut self,
        stream: &mut Stream,
        work: &Work,
        roots: &mut Vec<usize>,
    ) -> Result<bool> {
        self.attempts += 1.0;
        self.regrower.clear();
        for nodes in &self.killing.live {
            self.regrower.mark(self.births.pick(nodes, stream))?;
        }
        let wanted = self.killing.wanted();
        self.regrower.grow(wanted.unwrap_or(usize::MAX), stream, work, roots)?;
        Ok(wanted.is_none_or(|wanted| roots.len() == wanted))
    }

    fn seconds(&self) -> f64 {
        self.attempts * self.each
    }

    fn fork(&self) -> Result<Self> {
        let (killing, births) = (self.killing.clone(), self.births.clone());
        Ok(Self { killing, births, regrower: Regrower::new(self.regrower.soil.clone())?, ..*self })
    }
}
