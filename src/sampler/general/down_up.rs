//! `down-up`: drop a uniformly chosen item, and add one in proportion to the weight of the new set.
//!
//! Each step shrinks the Kullback-Leibler divergence by 1 - 1/k (Cryan, Guo and Mousa 2019), and
//! adding k items one at a time starts it at no more than ln k! (Deshpande and Vempala 2006).
//! Pinsker's inequality turns that into a total variation, whatever the number of items.

use std::sync::Arc;

use super::PRODUCT;
use super::alias::below;
use super::length::{Decay, given_start, log_factorial, own_start, sizes, surprise};
use super::proposal::Proposal;
use super::walker::Walker;
use crate::error::{Result, ensure};
use crate::infer::general::Weighted;
use crate::law::Size;
use crate::memory::Grow;
use crate::random::{Stream, stream};
use crate::sampler::method::{Method, Plan, Request};
use crate::work::Work;

/// The seconds for a draw of one item.
const DIRECT: f64 = 2e-8;

struct Shared {
    /// Proposes the first state, whatever the power, and the steps too at a power of 1.
    plain: Proposal,
    powered: Option<Proposal>,
    /// The free items of a set that can be drawn, and whether every draw starts there.
    start: Vec<usize>,
    fixed_start: bool,
    /// Whether a draw is one item by its diagonal entry, which needs no chain.
    is_direct: bool,
    steps: u64,
    error_bound: f64,
}

struct DownUp {
    shared: Arc<Shared>,
    walker: Walker,
}

/// The number of steps and the error bound, from a start with this divergence.
fn length(request: &Request, divergence: f64, given: bool) -> (u64, f64) {
    let free = sizes(request).1;
    // One step on a single free item is an exact draw, and so is its own start at a power of 1.
    let needed = u64::from(free == 1 && (given || request.law.power != 1.0));
    if free <= 1 {
        let steps = request.steps.map_or(needed, |steps| steps.min(needed));
        return (steps, if steps == needed { 0.0 } else { 1.0 });
    }
    Decay { log_start: 0.5 * (divergence / 2.0).ln(), steps_a_fold: 2.0 * free as f64 }
        .settle(request)
}

/// For a kernel that has not been looked at, besides its diagonal. Infinite if the error is too large.
pub(in crate::sampler) fn likely_seconds(request: &Request) -> f64 {
    if let Size::Any { .. } = request.law.size {
        return f64::INFINITY;
    }
    let (kernel, (k, free)) = (&request.law.kernel, sizes(request));
    let (steps, error_bound) = length(request, log_factorial(free), false);
    if error_bound > request.tolerance {
        return f64::INFINITY;
    }
    let (steps, k) = (request.draws * (steps as f64 + free as f64), k as f64);
    if k == 1.0 {
        return steps * DIRECT;
    }
    kernel.fresh_rows(steps) * kernel.cost().row + steps * (5e-7 + k * (2e-8 + k * 1e-10))
}

pub(super) fn plan<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    let (law, (k, free), cost) = (&request.law, sizes(request), request.law.kernel.cost());
    let n = law.kernel.size() as f64;
    let divergence = if law.power == 1.0 { log_factorial(free) } else { free as f64 * n.ln() };
    let (mut steps, mut error_bound) = length(request, divergence, request.start.is_some());
    let all_steps = |steps: u64| request.draws * (steps as f64 + free as f64);
    // Some of the rows are worked out side by side.
    let diagonal = law.kernel.diagonal_seconds();
    let row = if k > 1 { 0.6 * cost.row } else { 0.0 };
    let rows = |steps: u64| diagonal + row * law.kernel.fresh_rows(1.5 * all_steps(steps));
    let least_step = if k > 1 {
        5e-8 + k as f64 * (2.0 * cost.entry + k as f64 * PRODUCT)
    } else {
        DIRECT / 2.0
    };
    // Steps cost well over the least, and the trial below is not free.
    let least = rows(steps) + 2.0 * all_steps(steps) * least_step;
    let rivalled = to_beat.is_finite() && (least >= to_beat || error_bound > request.tolerance);
    ensure!(!rivalled, Unsupported, "method \"down-up\" would be slower");

    let weighted = Arc::new(Weighted::new(law, work)?);
    if weighted.drawable == 0 && free > 0 {
        return Err(weighted.above_rank(k - free));
    }
    let given = given_start(request, &weighted, work)?;
    if let Some(start) = &given {
        (steps, error_bound) = length(request, surprise(&weighted, start, work)?, true);
    }
    if weighted.drawable == free {
        (steps, error_bound) = (0, 0.0);
    }
    let plain = Proposal::new(&weighted, 1.0, k)?;
    let powered = (law.power != 1.0).then(|| Proposal::new(&weighted, law.power, k)).transpose()?;

    // A short trial, on a stream of its own, shows that k is feasible and what a step costs.
    let (mut walker, mut stream) = (Walker::new(weighted, k)?, stream(0, 0));
    // The first rounds are short and dear, so many draws deserve a longer look.
    let trial = steps.min(free as u64 / 2 + (4.0 * request.draws).clamp(12.0, 200.0) as u64);
    // Filling the set is easier than any step on a full one, so a slow start settles it.
    walker.budget = 2.0 * to_beat * (trial as f64 + free as f64 + 1.0) / (all_steps(steps) + 1.0);
    walker.reset(given.as_deref().unwrap_or_default());
    let start = own_start(&mut walker, &plain, &mut stream, work)?;
    let shared = Arc::new(Shared {
        plain,
        powered,
        start,
        fixed_start: given.is_some(),
        is_direct: (k, free, steps) == (1, 1, 0) && given.is_none(),
        steps,
        error_bound,
    });
    let starting = walker.chain.seconds();
    let (mut tried, mut next) = (0, trial);
    let seconds = loop {
        shared.run(&mut walker, next, &mut stream, work)?;
        (tried, walker.budget) = (tried + next, f64::INFINITY);
        let step = (walker.chain.seconds() - starting) / tried.max(1) as f64;
        let draw = if shared.is_direct { DIRECT } else { starting + steps as f64 * step };
        let seconds = 1e-5 + rows(steps) + request.draws * draw;
        // Where steps are dear, a few cost far more than the rest, so a close call needs more.
        let is_close = step > 8.0 * least_step && (to_beat / 2.5..1.5 * to_beat).contains(&seconds);
        if !is_close || tried >= steps / 12 {
            break seconds;
        }
        next = tried;
    };
    Ok(Plan { seconds, error_bound, build: Box::new(|_| Ok(Box::new(DownUp { shared, walker }))) })
}

impl Shared {
    fn run(&self, walker: &mut Walker, steps: u64, stream: &mut Stream, work: &Work) -> Result<()> {
        let included = walker.chain.weighted.law.include.len();
        let free = walker.chain.k - included;
        let proposal = self.powered.as_ref().unwrap_or(&self.plain);
        walker
            .walk(steps, |_, stream| included + below(free, stream), proposal, stream, work)
            .map(drop)
    }
}

impl Method for DownUp {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let (shared, walker) = (&self.shared, &mut self.walker);
        if shared.is_direct {
            return out.try_push(shared.plain.by_diagonal(stream));
        }
        walker.reset(if shared.fixed_start { &shared.start } else { &[] });
        // With k at the very edge of the numerical rank, rounding can block one start and not another.
        if !walker.fill(&shared.plain, stream, work)? {
            walker.reset(&shared.start);
        }
        shared.run(walker, shared.steps, stream, work)?;
        let mut lost = 0;
        while walker.chain.is_lost(&mut lost, work)? {
            shared.run(walker, walker.chain.k as u64, stream, work)?;
        }
        out.make_room(walker.chain.k)?;
        out.extend(&walker.chain.items);
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        let walker = Walker::new(self.walker.chain.weighted.clone(), self.walker.chain.k)?;
        Ok(Box::new(Self { shared: self.shared.clone(), walker }))
    }

    fn error_bound(&self) -> f64 {
        self.shared.error_bound
    }
}
