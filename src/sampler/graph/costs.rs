//! What forests cost, before any has been grown.

use super::tries::usual_tries;
use crate::error::Result;
use crate::graph::Network;
use crate::graph::factor::Pattern;
use crate::graph::regrowth::Regrower;
use crate::graph::walk::STEP_SECONDS;
use crate::infer::graph::Killing;
use crate::sampler::method::Request;
use crate::work::Work;

/// Tuning, and a draw of a fixed size, each cost about this many forests of walks.
pub(super) const FORESTS: f64 = 5.0;

/// Along a long graph, some pilots take this many times the usual steps.
pub(super) const SLOWEST: f64 = 3.5;
/// From this many draws on, it pays to see what a few of them cost.
pub(super) const REHEARSED: f64 = 20.0;

/// Roughly what the draws take, short of bottlenecks.
pub(super) fn seconds(request: &Request, killing: &Killing, work: &Work) -> Result<f64> {
    let (network, lingering) = (&*killing.laplacian.network, lingering(killing));
    // A small size takes more pilots, above all under conditions, which lengthen walks too.
    let size = killing.wanted().unwrap_or(1).max(1) as f64;
    let (stretch, pilots) = if killing.is_plain() { (1.0, 0.0) } else { (2.0, 10.0 / size) };
    let tuning = 0.7 + pilots;
    let steps_a_node = if killing.laplacian.has_precise_entries() { 3.0 } else { 30.0 };
    let steps = stretch * steps_a_node * network.nodes() as f64 + lingering;
    let first_pilots = 3e-4 + (4.0 * FORESTS * lingering * STEP_SECONDS).min(5e-4) / (size * size);
    let by_walks =
        first_pilots + FORESTS.min(2.5 + size) * (tuning + request.draws) * steps * STEP_SECONDS;
    let pattern =
        if SLOWEST * lingering > brisk(network) { network.pattern_if_small(work)? } else { None };
    Ok(pattern.map_or(by_walks, |pattern| {
        by_walks.min(elimination_seconds(killing, pattern, request.draws))
    }))
}

/// The steps that a forest takes along the graph's length: the square of each root's stretch.
pub(super) fn lingering(killing: &Killing) -> f64 {
    let Some(wanted) = killing.wanted() else { return 0.0 };
    let roots = (wanted + killing.pins.len()).max(1) as f64;
    // Conditions spread the roots unevenly, above all if they are few.
    squared_depth(killing) / roots * if killing.is_plain() { 1.0 } else { 2.0 + 16.0 / roots }
}

fn squared_depth(killing: &Killing) -> f64 {
    let long = killing.live.iter().filter(|nodes| nodes.len() > 64);
    long.map(|nodes| (killing.laplacian.network.depth(nodes.clone()) as f64).powi(2)).sum()
}

/// About the graph's length over its width: up to 4 for a mesh, and far more for a strip.
pub(super) fn slenderness(killing: &Killing) -> f64 {
    squared_depth(killing) / killing.laplacian.network.nodes() as f64
}

/// Forests of up to this many steps are too quick to be worth looking at a factor.
pub(super) fn brisk(network: &Network) -> f64 {
    2e3 + 12.0 * (network.nodes() + network.heads.len()) as f64
}

/// For one forest by elimination. Its roots nearly double the cost of a tree.
pub(super) fn attempt_seconds(network: &Network, pattern: &Pattern) -> f64 {
    1.8 * Regrower::seconds(network, pattern)
}

pub(super) fn elimination_seconds(killing: &Killing, pattern: &Pattern, draws: f64) -> f64 {
    let tries = killing.wanted().map_or(1.0, usual_tries);
    20.0 * pattern.factor_seconds()
        + draws * tries * attempt_seconds(&killing.laplacian.network, pattern)
}

/// Whether the general methods may compete. They need a factor, which their estimates omit, and
/// they lose precision with wide weights and near the rank.
pub(super) fn has_rivals(request: &Request, killing: &Killing) -> bool {
    let network = &killing.laplacian.network;
    // A long graph has a small factor.
    let is_long = || lingering(killing) > network.heads.len() as f64;
    (request.draws >= 100.0 + network.heads.len() as f64 / 20.0
        || request.draws >= REHEARSED && is_long())
        && killing.wanted().is_some_and(|size| size <= killing.rank / 2)
        && killing.laplacian.has_precise_entries()
}

/// Some seconds, or a figure in proportion to them that keeps the general methods out.
pub(super) fn offer(request: &Request, killing: &Killing, seconds: f64) -> f64 {
    if has_rivals(request, killing) { seconds } else { 1e-20 * seconds }
}

/// The seconds behind an [`offer`].
pub(super) fn offered(request: &Request, killing: &Killing, figure: f64) -> f64 {
    figure / offer(request, killing, 1.0)
}
