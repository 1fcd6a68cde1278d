//! Filling slots, each with an item drawn in proportion to its weight given the rest of the set.

use std::sync::Arc;

use super::ceilings::{Sharpened, Snapshot};
use super::chain::Chain;
use super::pace::{Pace, Tally};
use super::proposal::{Choice, Proposal};
use crate::error::{Result, ensure};
use crate::infer::general::{Screen, Weighted};
use crate::random::Stream;
use crate::work::Work;

pub(super) struct Walker {
    pub chain: Chain,
    /// The estimated seconds after which a trial is given up.
    pub budget: f64,
    /// The slots of the next steps.
    visits: Vec<usize>,
    pace: Pace,
    /// The proposals since the last step, and whether they have been too many.
    waited: usize,
    is_stuck: bool,
}

impl Walker {
    pub fn new(weighted: Arc<Weighted>, k: usize) -> Result<Self> {
        let chain = Chain::new(weighted, k)?;
        let visits = Vec::with_capacity(chain.round_length);
        let pace = Pace::new(chain.weighted.drawable, chain.round_length);
        Ok(Self { chain, budget: f64::INFINITY, visits, pace, waited: 0, is_stuck: false })
    }

    /// Starts again from the included items and `free`, and forgets everything else.
    pub fn reset(&mut self, free: &[usize]) {
        self.chain.reset(free);
        self.pace = Pace::new(self.chain.weighted.drawable, self.chain.round_length);
        (self.waited, self.is_stuck) = (0, false);
    }

    /// Adds items one at a time until the set is full, and tells whether the rank allowed that.
    pub fn fill(&mut self, proposal: &Proposal, stream: &mut Stream, work: &Work) -> Result<bool> {
        let (size, k) = (self.chain.items.len(), self.chain.k);
        self.walk((k - size) as u64, |step, _| size + step as usize, proposal, stream, work)
    }

    /// Takes steps on the slots that `slot_of` gives for their numbers. It stops, and gives false,
    /// if no item can fill a new slot.
    pub fn walk(
        &mut self,
        steps: u64,
        mut slot_of: impl FnMut(u64, &mut Stream) -> usize,
        proposal: &Proposal,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<bool> {
        self.visits.clear();
        let (mut done, mut snapshot) = (0, None);
        while done < steps {
            work.tick("running the chain", done, steps)?;
            let is_in_time = self.budget == f64::INFINITY || self.chain.seconds() <= self.budget;
            ensure!(is_in_time, Unsupported, "a chain would be slower");
            let length = if self.is_stuck { 1 } else { self.pace.round_length() };
            let length = (steps - done).min(length as u64) as usize;
            while self.visits.len() < length {
                self.visits.push(slot_of(done + self.visits.len() as u64, stream));
            }
            self.chain.open(&self.visits[..length], work)?;
            let taken = if self.is_stuck {
                if !self.force_step(proposal, stream, work)? {
                    return Ok(false);
                }
                1
            } else {
                self.round(length, proposal, &mut snapshot, stream, work)?
            };
            self.visits.drain(..taken);
            done += taken as u64;
        }
        Ok(true)
    }

    /// Takes up to `length` steps from the cheapest proposals, and gives their number.
    fn round(
        &mut self,
        length: usize,
        proposal: &Proposal,
        snapshot: &mut Option<Snapshot>,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<usize> {
        let Self { chain, pace, .. } = self;
        let toiling = self.waited.max(pace.proposals(1.0) as usize) >= proposal.toil;
        let mut best = None;
        if toiling && proposal.takes_ceilings() {
            best = proposal.sharpen(chain, work)?;
            if pace.shortens(best.map(|envelope| envelope.gain), length) {
                return Ok(0);
            }
        }
        let gain = |sharpened: Option<Sharpened>| sharpened.map_or(1.0, |own| own.gain);
        snapshot.take_if(|old| !old.holds(chain) || old.sharpened().gain < gain(best));
        let known = snapshot.as_ref().map(Snapshot::sharpened).or(best);
        // While a set fills, a snapshot stays of use until it has grown by about half.
        let lasting = (chain.k - chain.items.len()).min(chain.items.len() / 2).max(length);
        if proposal.takes_ceilings() && pace.wants_snapshot(gain(known), lasting) {
            *snapshot = proposal.snapshot(chain, work)?;
            self.is_stuck = snapshot.is_none();
        }
        if self.is_stuck {
            return Ok(0);
        }
        let best = snapshot.as_ref().map(Snapshot::sharpened).or(best);
        let patience = match best {
            Some(_) => {
                let usual = pace.proposals(gain(best)).min(chain.weighted.drawable as f64 / 4.0);
                proposal.patience.max(4 * usual as usize)
            }
            None => proposal.patience,
        };
        // Giving up sooner lets the next round try the envelope.
        let limit = if toiling { patience } else { patience.min(4 * proposal.toil) };
        let tally = self.reject(length, (proposal, best), limit, stream, work)?;
        self.is_stuck = self.waited >= patience;
        self.pace.record(tally, snapshot.is_some());
        Ok(tally.steps as usize)
    }

    /// Takes up to `length` steps by rejection, until one has waited for `limit` proposals.
    fn reject(
        &mut self,
        length: usize,
        (proposal, sharpened): (&Proposal, Option<Sharpened>),
        limit: usize,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<Tally> {
        let (mut taken, mut proposed, mut offered) = (0, 0, 0);
        let (gain, most) = match sharpened {
            Some(sharpened) => (sharpened.gain, 2 * Screen::batch_for(self.chain.k)),
            None => (1.0, Screen::most_for(self.chain.k)),
        };
        let (each, waste) = (self.pace.proposals(gain).max(1.0), self.pace.waste());
        self.chain.visit(self.visits[0]);
        while taken < length && self.waited < limit {
            work.tick("running the chain", 0, 0)?;
            let wanted = ((length - taken) as f64 * 1.1 + 1.0) * each;
            let count = (wanted as usize).max(self.waited / 2).max(2).min(most).min(limit);
            proposal.screen(&mut self.chain, sharpened, count, stream)?;
            let (survivors, before) = (self.chain.screen.items.len(), taken);
            let mut used = 0;
            while used < survivors && taken < length {
                let soon = ((length - taken) as f64 * 1.2 * waste) as usize + 2;
                let soon = if length == 1 { 1 } else { soon };
                if self.chain.offer(used, self.chain.screen.bars[used], soon, work)? {
                    taken += 1;
                    if taken < length {
                        self.chain.visit(self.visits[taken]);
                    }
                }
                used += 1;
            }
            self.waited = if taken > before { 0 } else { self.waited + count };
            proposed += if used < survivors { count * used / survivors } else { count };
            offered += used;
        }
        Ok(Tally { proposed: proposed as f64 * gain, offered: offered as f64, steps: taken as f64 })
    }

    /// Takes one step from the true residuals, and tells whether the slot is filled.
    fn force_step(
        &mut self,
        proposal: &Proposal,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<bool> {
        let (chain, slot) = (&mut self.chain, self.visits[0]);
        // The next step is likely to be as hard, so it gets fewer proposals.
        (self.waited, self.is_stuck) = (proposal.patience / 2, false);
        let (mut floor, read) = (chain.floor(), chain.screen.spent.0);
        loop {
            let mut choice: Choice =
                proposal.choose_past_the_heaviest(chain, floor, stream, work)?;
            if choice.is_none() {
                let items = 0..chain.weighted.law.kernel.size();
                choice = proposal.choose_among(chain, items, floor, stream, work)?.0;
            }
            match choice {
                Some((item, residual)) if chain.can_take(slot, item, residual, work)? => {
                    chain.put(slot, item)
                }
                Some((_, residual)) => {
                    floor = 2.0 * residual;
                    continue;
                }
                None => return Ok(slot < chain.items.len()),
            }
            self.pace.record_forced((chain.screen.spent.0 - read) / chain.items.len() as f64);
            return Ok(true);
        }
    }
}
