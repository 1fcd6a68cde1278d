//! Filling slots, each with an item drawn in proportion to its weight given the rest of the set.

use std::sync::Arc;

use super::chain::Chain;
use super::proposal::{Choice, Proposal};
use crate::error::{Result, ensure};
use crate::infer::general::{Screen, Weighted};
use crate::random::Stream;
use crate::work::Work;

/// A chain, and what it has learnt in this draw about how often proposals pass. That sets only
/// the sizes of batches and rounds: each step has the same law whatever they are.
pub(super) struct Walker {
    pub chain: Chain,
    /// The estimated seconds after which a trial is given up.
    pub budget: f64,

    /// The slots of the next steps.
    visits: Vec<usize>,
    round_length: usize,
    /// Recent counts of proposals by the diagonal (or their worth), of those that passed the screen, and of steps.
    rates: [f64; 3],
    /// The proposals since the last step.
    waited: usize,
}

impl Walker {
    pub fn new(weighted: Arc<Weighted>, k: usize) -> Result<Self> {
        let chain = Chain::new(weighted, k)?;
        let visits = Vec::with_capacity(chain.round_length);
        Ok(Self {
            chain,
            budget: f64::INFINITY,
            visits,
            round_length: 1,
            rates: [1.0; 3],
            waited: 0,
        })
    }

    /// Starts again from the included items and `free`, and forgets everything else.
    pub fn reset(&mut self, free: &[usize]) {
        self.chain.reset(free);
        (self.round_length, self.rates, self.waited) = (4, [1.0; 3], 0);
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
        let mut done = 0;
        while done < steps {
            work.tick("running the chain", done, steps)?;
            let is_in_time = self.budget == f64::INFINITY || self.chain.seconds() <= self.budget;
            ensure!(is_in_time, Unsupported, "a chain would be slower");
            let stuck = self.waited >= proposal.patience;
            let length =
                if stuck { 1 } else { (steps - done).min(self.round_length as u64) as usize };
            while self.visits.len() < length {
                self.visits.push(slot_of(done + self.visits.len() as u64, stream));
            }
            self.chain.open(&self.visits[..length], work)?;
            let taken = if stuck {
                if !self.force_step(proposal, stream, work)? {
                    return Ok(false);
                }
                1
            } else {
                self.round(length, proposal, stream, work)?
            };
            self.visits.drain(..taken);
            done += taken as u64;
        }
        Ok(true)
    }

    /// Takes up to `length` steps by rejection, and gives their number.
    fn round(
        &mut self,
        length: usize,
        proposal: &Proposal,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<usize> {
        let (mut taken, mut proposed, mut offered) = (0, 0, 0);
        let toiling = self.waited.max((self.rates[0] / self.rates[2]) as usize) >= proposal.toil;
        let sharpened = if toiling { proposal.sharpen(&mut self.chain, work)? } else { None };
        let gain = sharpened.map_or(1.0, |sharpened| sharpened.gain);
        let patience =
            if toiling { proposal.patience } else { proposal.patience.min(4 * proposal.toil) };
        self.chain.visit(self.visits[0]);
        while taken < length && self.waited < patience {
            work.tick("running the chain", 0, 0)?;
            let [proposals, passed, steps] = self.rates;
            let wanted = ((length - taken) as f64 * 1.1 + 1.0) * proposals / steps / gain;
            let most = if sharpened.is_some() {
                2 * Screen::batch_for(self.chain.k)
            } else {
                Screen::most_for(self.chain.k)
            };
            let count = (wanted as usize).max(self.waited / 2).max(2).min(most).min(patience);
            proposal.screen(&mut self.chain, sharpened, count, stream)?;
            let (survivors, before) = (self.chain.screen.items.len(), taken);
            let mut used = 0;
            while used < survivors && taken < length {
                let soon = ((length - taken) as f64 * 1.2 * passed / steps) as usize + 2;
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
        let news = [proposed as f64 * gain, offered as f64, taken as f64];
        self.rates
            .iter_mut()
            .zip(news)
            .for_each(|(rate, new)| *rate = (0.7 * *rate + new).max(0.1));
        // A shorter round has a larger core, which screens better.
        let waste = self.rates[1] / self.rates[2];
        if waste > 8.0 {
            self.round_length = self.round_length.div_ceil(2);
        } else if waste < 4.0 {
            self.round_length = self.chain.round_length.min(self.round_length * 3 / 2 + 1);
        }
        Ok(taken)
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
        (self.round_length, self.waited) = (1, proposal.patience / 2);
        self.rates[2] += 1.0;
        let mut floor = chain.floor();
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
            return Ok(true);
        }
    }
}
