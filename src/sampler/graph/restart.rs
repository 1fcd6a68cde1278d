//! `restart` on a graph: many exact draws of a few vertices, none of which visits the whole graph.
//!
//! Vertices are proposed independently, by their diagonal entries, and the set is accepted with the
//! probability of its minor at a unit diagonal.

use std::sync::Arc;

use rand::RngExt;

use super::costs;
use super::lottery::Lottery;
use crate::error::{ErrorKind, Result, ensure};
use crate::graph::factor::is_tangled;
use crate::infer::general::Weighted;
use crate::infer::graph::{Killing, is_pinv};
use crate::law::{Law, Size};
use crate::linalg::{self, Correlations};
use crate::memory::Grow;
use crate::random::{Stream, stream};
use crate::sampler::general;
use crate::sampler::method::{Method, Plan, Request};
use crate::work::Work;

/// A pilot has this many tries, and more if they cost little beside the forests.
const PILOT_TRIES: [f64; 2] = [16.0, 100.0];
/// Below this chance of acceptance, a short pilot says too little.
const LEAST_CHANCE: f64 = 0.02;

const SLOWER: &str = "method \"restart\" would be slower";

struct Tables {
    killing: Killing,
    weighted: Weighted,
    proposal: Lottery,
}

struct Restart(Arc<Tables>);

/// The general method of this name has the smallest graphs.
pub(super) fn applies(law: &Law) -> bool {
    is_pinv(law)
        && law.kernel.size() > general::restart::TINY
        && law.include.is_empty()
        && matches!(law.size, Size::Fixed(1..=24))
}

/// An offer that spares the forests their rehearsal, by being far quicker than they could be.
pub(super) fn plan_if_quick<'a>(request: &'a Request, _: f64, work: &Work) -> Result<Plan<'a>> {
    ensure!(request.draws >= costs::REHEARSED, Unsupported, "{SLOWER}");
    let killing = Killing::new(&request.law)?;
    let to_beat = costs::offer(request, &killing, 0.5 * costs::seconds(request, &killing, work)?);
    let plan = plan(request, to_beat, work)?;
    ensure!(plan.seconds < to_beat, Unsupported, "{SLOWER}");
    Ok(plan)
}

/// By the factor, or by the whole matrix if there are so many tries that it is worth reading.
pub(super) fn plan<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    let by_factor = plan_by_factor(request, to_beat, work);
    let to_beat = match &by_factor {
        Ok(plan) => to_beat.min(plan.seconds),
        Err(error) if error.kind() == ErrorKind::Unsupported => to_beat,
        Err(_) => return by_factor,
    };
    let law = &request.law;
    if !general::restart::fits(law) || !costs::has_rivals(request, &Killing::new(law)?) {
        return by_factor;
    }
    match general::restart::plan(request, to_beat, work) {
        Ok(plan) if plan.seconds >= to_beat => by_factor,
        Err(error) if error.kind() == ErrorKind::Unsupported => by_factor,
        by_matrix => by_matrix,
    }
}

fn plan_by_factor<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    let (killing, is_forced) = (Killing::new(&request.law)?, to_beat.is_infinite());
    let (network, k) = (killing.laplacian.network.clone(), killing.wanted().unwrap_or(0));
    ensure!(
        k == 1 || killing.laplacian.has_precise_entries(),
        Unsupported,
        "method \"restart\" would lose precision with such wide weights"
    );
    let forests = costs::offered(request, &killing, to_beat);
    // Along a long graph, vertices are so alike that few sets of over five would be accepted.
    let slenderness = costs::slenderness(&killing);
    let is_likely = k <= 5 || slenderness < 20.0;
    // The larger k is, the likelier the factor is to be wasted.
    let is_safe = k <= 4 || (k <= 7 && slenderness < 6.0);
    let risk = (k * k) as f64 / if is_safe { 300.0 } else { 50.0 };
    let stake = (1e-4 + 2e-7 * (network.nodes() + network.heads.len()) as f64) * (1.0 + risk);
    // A front of this width makes a factor that costs about as much as all the forests.
    let width = (6e10 * forests).cbrt() as usize;
    ensure!(
        is_forced || (is_likely && stake < forests && !is_tangled(&network, width, work)?),
        Unsupported,
        "{SLOWER}"
    );

    let pattern = network.pattern(work)?;
    let tries = request.draws * (1e-6 + if k > 1 { pattern.square_seconds(k) } else { 0.0 });
    // The diagonal takes about three factorisations, and more where those are short.
    let diagonal = 3.0 * pattern.factor_seconds() + 1.5 * pattern.factor_seconds().min(1e-3);
    ensure!(is_forced || diagonal + 1.2 * tries < forests, Unsupported, "{SLOWER}");
    let weighted = Weighted::new(&request.law, work)?;
    let all = 0..network.nodes();
    let proposal = Lottery::new(&[all], |item| weighted.amplitude(item).powi(2))?;
    let (tables, mut stream) = (Tables { killing, weighted, proposal }, stream(0, 0));
    let affordable = if is_forced { 0.0 } else { 0.05 * forests * request.draws / tries };
    let count = affordable.clamp(PILOT_TRIES[0], PILOT_TRIES[1]) as usize;
    let minors = (0..count).map(|_| tables.propose(&mut stream, work, &mut Vec::new()));
    let chance = minors.sum::<Result<f64>>()? / count as f64;
    ensure!(chance >= LEAST_CHANCE, Unsupported, "method \"restart\" would accept too few sets");
    let seconds = costs::offer(request, &tables.killing, tries / chance);
    Ok(Plan {
        seconds,
        error_bound: 0.0,
        build: Box::new(|_| Ok(Box::new(Restart(Arc::new(tables))))),
    })
}

impl Tables {
    /// Proposes a set, and gives its chance of acceptance.
    fn propose(&self, stream: &mut Stream, work: &Work, set: &mut Vec<usize>) -> Result<f64> {
        let (laplacian, k) = (&*self.killing.laplacian, self.killing.wanted().unwrap_or(0));
        set.clear();
        set.make_room(k)?;
        set.extend((0..k).map(|_| self.proposal.pick(&(0..laplacian.size()), stream)));
        set.sort_unstable();
        if k == 1 {
            Ok(1.0)
        } else if set.windows(2).any(|pair| pair[0] == pair[1])
            || laplacian.whole_component(set)?.is_some()
        {
            Ok(0.0)
        } else {
            Ok(linalg::log_det(&mut self.weighted.unit.square(set)?, set, true, work)?.exp())
        }
    }
}

impl Method for Restart {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        while self.0.propose(stream, work, out)? <= stream.random() {
            work.tick("drawing", 0, 0)?;
        }
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(Self(self.0.clone())))
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}
