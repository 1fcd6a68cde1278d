//! `swap`: the lazy Metropolis chain that exchanges a uniformly chosen item of the set for one
//! outside it. It is within ε of the law after 2kn ln(1 / (ε P(start))) steps (Anari, Oveis Gharan
//! and Rezaei 2016).

use std::sync::Arc;

use rand::Rng;

use super::PRODUCT;
use super::alias::below;
use super::chain::Chain;
use super::length::{Decay, given_start, own_start, sizes, surprise};
use super::proposal::{Proposal, random_bar};
use super::walker::Walker;
use crate::error::{Result, ensure};
use crate::infer::general::Weighted;
use crate::memory::Grow;
use crate::random::{Stream, stream};
use crate::sampler::method::{Method, Plan, Request};
use crate::work::Work;

struct Shared {
    drawable: Vec<usize>,
    /// The free items of the first state.
    start: Vec<usize>,
    steps: u64,
    error_bound: f64,
}

struct Swap {
    shared: Arc<Shared>,
    chain: Chain,
    visits: Vec<usize>,
}

pub(super) fn plan<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    let (law, (k, free), cost) = (&request.law, sizes(request), request.law.kernel.cost());
    let step = 1e-7 + cost.row + k as f64 * (cost.entry + 5e-9 + k as f64 * PRODUCT);
    let length = |n: usize, surprise| {
        Decay { log_start: surprise, steps_a_fold: 2.0 * free as f64 * n as f64 }.settle(request)
    };
    let (fewest, least_error) = length(free.max(law.kernel.size() / 2), 1.0);
    let rivalled =
        request.draws * fewest as f64 * step >= to_beat || least_error > request.tolerance;
    ensure!(
        !(to_beat.is_finite() && (rivalled || free == 0)),
        Unsupported,
        "method \"swap\" would be slower"
    );

    let weighted = Arc::new(Weighted::new(law, work)?);
    if weighted.drawable == 0 && free > 0 {
        return Err(weighted.above_rank(k - free));
    }
    let mut walker = Walker::new(weighted.clone(), k)?;
    let start = match given_start(request, &weighted, work)? {
        Some(start) => start,
        None => {
            walker.reset(&[]);
            let proposal = Proposal::new(&weighted, 1.0, k)?;
            own_start(&mut walker, &proposal, &mut stream(0, 0), work)?
        }
    };
    let (steps, error_bound) = if free == 0 || free == weighted.drawable {
        (0, 0.0)
    } else {
        length(weighted.drawable, surprise(&weighted, &start, work)?)
    };
    let build = move |_: &Work| -> Result<Box<dyn Method>> {
        let shared =
            Arc::new(Shared { drawable: weighted.drawable_items()?, start, steps, error_bound });
        Ok(Box::new(Swap { shared, chain: walker.chain, visits: Vec::new() }))
    };
    Ok(Plan { seconds: request.draws * steps as f64 * step, error_bound, build: Box::new(build) })
}

impl Swap {
    /// Takes `length` steps that are not lazy.
    fn round(&mut self, length: usize, stream: &mut Stream, work: &Work) -> Result<()> {
        let Self { shared, chain, visits } = self;
        let weighted = chain.weighted.clone();
        let (included, power) = (weighted.law.include.len(), weighted.law.power);
        visits.clear();
        visits.extend((0..length).map(|_| included + below(shared.start.len(), stream)));
        chain.open(visits, work)?;
        let (mut next, mut loaded, mut fresh) = (0, 0, Vec::with_capacity(length));
        for (step, &slot) in visits.iter().enumerate() {
            // A uniform item outside the set is the first such among uniform items.
            while next == loaded || chain.holds(chain.screen.items[next]) {
                if next < loaded {
                    next += 1;
                    continue;
                }
                let items = std::iter::repeat_with(|| {
                    shared.drawable[below(shared.drawable.len(), stream)]
                });
                (next, loaded) = (0, length - step);
                fresh.clear();
                fresh.extend(items.filter(|&item| !chain.holds_in_core(item)).take(loaded));
                chain.screen.load_all(&fresh)?;
                chain.run_screen()?;
            }
            let chance = random_bar(power, stream);
            let odds = weighted.amplitude(chain.items[slot])
                / weighted.amplitude(chain.screen.items[next]);
            let bar = (chance * chain.visit(slot) * odds * odds).max(chain.floor());
            chain.offer(next, bar, length - step, work)?;
            next += 1;
        }
        Ok(())
    }

    fn run(&mut self, steps: u64, stream: &mut Stream, work: &Work) -> Result<()> {
        let (length, mut tossed, mut moves) = (self.chain.round_length, 0, 0);
        while tossed < steps || moves > 0 {
            // Lazy steps change nothing, so only their number matters: one bit a coin.
            while tossed < steps && moves < length {
                let coins = (steps - tossed).min(64);
                moves += (stream.next_u64() >> (64 - coins)).count_ones() as usize;
                tossed += coins;
            }
            work.tick("running the chain", tossed, steps)?;
            self.round(moves.min(length), stream, work)?;
            moves -= moves.min(length);
        }
        Ok(())
    }
}

impl Method for Swap {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let mut lost = 0;
        loop {
            self.chain.reset(&self.shared.start);
            self.run(self.shared.steps, stream, work)?;
            if !self.chain.is_lost(&mut lost, work)? {
                break;
            }
        }
        out.make_room(self.chain.k)?;
        out.extend(&self.chain.items);
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        let chain = Chain::new(self.chain.weighted.clone(), self.chain.k)?;
        Ok(Box::new(Self { shared: self.shared.clone(), chain, visits: Vec::new() }))
    }

    fn error_bound(&self) -> f64 {
        self.shared.error_bound
    }
}
