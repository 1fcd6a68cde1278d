//! Completing a partial set, as a recommender does.

use std::sync::Arc;

use super::ConditionOptions;
use super::condition::explain;
use crate::error::{Result, ensure};
use crate::infer::marginal::dense::Loaded;
use crate::infer::marginal::{ascents, spanning};
use crate::infer::probabilities;
use crate::kernel::{Kernel, MOST_DENSE};
use crate::law::{Law, Size};
use crate::linalg::square::largest_size;
use crate::memory;
use crate::work::Work;

/// How a partial set goes on.
#[derive(Clone, Debug, PartialEq)]
pub struct NextItem {
    /// The most likely item; the first of them, if several are.
    pub item: usize,
    /// Each item's probability of being the one added. They add up to 1.
    pub probabilities: Vec<f64>,
}

/// Which item is added to the partial set `include`, given that exactly one is. For an L it costs
/// O(n · included²), and for a K, O(n³).
pub fn next_item(kernel: &Arc<dyn Kernel>, options: &ConditionOptions) -> Result<NextItem> {
    kernel.require_items()?;
    let size = Size::Fixed(options.conditions.include.len() + 1);
    let law = Law::new(kernel.clone(), size, &options.conditions, 1.0)?;
    let work = law.start(&options.control);
    let mut logs = log_weights(&law, &work)?;
    law.include.iter().for_each(|&item| logs[item] = f64::NEG_INFINITY);
    let item =
        (0..logs.len()).fold(0, |best, item| if logs[item] > logs[best] { item } else { best });
    let highest = logs[item];
    ensure!(
        highest.is_finite(),
        Infeasible,
        "no item can be added to the {} included ones: every such set has probability 0",
        law.include.len()
    );
    let total: f64 = logs.iter().map(|log| (log - highest).exp()).sum();
    logs.iter_mut().for_each(|log| *log = (*log - highest).exp() / total);
    Ok(NextItem { item, probabilities: logs })
}

/// The logarithm of each item's weight as the one added, up to a constant.
fn log_weights(law: &Law, work: &Work) -> Result<Vec<f64>> {
    let n = law.kernel.size();
    let log_weight = |item: usize, gain: f64| gain.max(0.0).ln() + 2.0 * law.quality_of(item).ln();
    if let Some((_, gains)) = explain(law, &memory::collected(0..n)?, work)? {
        return memory::collected(
            gains.iter().enumerate().map(|(item, &gain)| log_weight(item, gain)),
        );
    }
    let mut logs = memory::filled(n, f64::NEG_INFINITY)?;
    if n <= MOST_DENSE
        && law.kernel.features().is_none()
        && !ascents::applies(law)
        && !spanning::applies(law)
    {
        let loaded = Loaded::new(law, work)?;
        let inside = memory::collected(loaded.log_odds.iter().map(|&odds| odds == f64::INFINITY))?;
        if let Some((moves, _)) =
            loaded.pencil.moves(&inside, work)?.filter(|found| found.1.is_sound())
        {
            for (place, &item) in loaded.items.iter().enumerate() {
                let rounding = 1e-14 * largest_size(moves.row(place));
                let gain = moves[(place, place)];
                logs[item] = log_weight(item, if gain > rounding { gain } else { 0.0 });
            }
            return Ok(logs);
        }
    }
    // The partial set may be impossible by itself, as an incomplete spanning tree is.
    probabilities(law, work)?.inclusion(&mut logs, work)?;
    logs.iter_mut().for_each(|chance| *chance = chance.ln());
    Ok(logs)
}
