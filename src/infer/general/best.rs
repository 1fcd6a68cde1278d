//! A near-most-likely set: greedy, then swaps while they pay.

use super::exchange::improve;
use super::{Screen, Survey, Weighted};
use crate::error::Result;
use crate::law::Law;
use crate::linalg::{Pivoted, rounding_floor};
use crate::memory::{self, Grow};
use crate::work::Work;

/// Up to this many items × k, the greedy factor holds every item.
const MOST_VALUES: usize = 1 << 25;
/// Up to this many, swaps try every item.
const ALL_SWAPS: usize = 1 << 18;
/// How many passes over the items a larger kernel gets, once it has a full set.
const PASSES: usize = 2;

pub(super) fn best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    let weighted = Weighted::new(law, work)?;
    if k == law.include.len() {
        return memory::copied(&law.include);
    }
    let free = weighted.drawable_items()?;
    if free.len().saturating_mul(k) > MOST_VALUES && free.len() > 16 * k {
        return by_passes(&weighted, &free, k, work);
    }
    polished(&weighted, &greedy(&weighted, &free, k, work)?, k, work)
}

/// The pivots after swaps with every other item, or with those that would add the most.
fn polished(weighted: &Weighted, pivoted: &Pivoted, k: usize, work: &Work) -> Result<Vec<usize>> {
    weighted.require_rank(pivoted, k)?;
    let (count, values) = (pivoted.items.len(), pivoted.factor.len());
    let mut rivals = if values <= ALL_SWAPS {
        memory::collected(0..count)?
    } else {
        pivoted.leaders((count / 48).clamp(32, 8 * k + 32))?
    };
    let mut pivots = memory::copied(&pivoted.pivots)?;
    pivots.sort_unstable();
    rivals.sort_unstable();
    rivals.retain(|place| pivots.binary_search(place).is_err());
    improve(weighted, pivoted, &rivals, work)
}

fn greedy<'a>(
    weighted: &'a Weighted,
    free: &[usize],
    k: usize,
    work: &Work,
) -> Result<Pivoted<'a>> {
    let mut pivoted = weighted.pivoted(free, work)?;
    pivoted.reserve(k)?;
    while pivoted.extend(k, 1.0, work)? {}
    Ok(pivoted)
}

/// Works on a pool of items, which each pass over the rest renews with those that add the most.
fn by_passes(weighted: &Weighted, free: &[usize], k: usize, work: &Work) -> Result<Vec<usize>> {
    let (included, size) = (weighted.law.include.len(), (MOST_VALUES / 8 / k).max(4 * k));
    let spread = free.iter().copied().step_by(free.len() / size);
    let mut pool = memory::collected(spread.clone())?;
    let (mut set, mut passes) = (Vec::new(), 0);
    loop {
        let pivoted = greedy(weighted, &pool, k, work)?;
        // A pool that gains no rank from a pass shows the rank of the whole kernel.
        if pivoted.rank() == k || (passes > 0 && pivoted.rank() <= set.len() && set.len() < k) {
            let fresh = polished(weighted, &pivoted, k, work)?;
            if set.len() < k || weighted.log_weight(&fresh)? > weighted.log_weight(&set)? {
                set = fresh;
            }
        } else if set.len() < k {
            set = pivoted.pivot_items()?;
        }
        if set.len() == k && passes >= PASSES {
            return Ok(set);
        }
        passes += 1;
        // The spread stays in the pool, to fill the gaps that the leaders do not.
        pool = leaders(weighted, free, &set, size, work)?;
        pool.make_room(spread.len())?;
        pool.extend(spread.clone());
        pool.make_room(k)?;
        pool.extend(&set[included..]);
        pool.sort_unstable();
        pool.dedup();
    }
}

/// The `count` items that would add the most to a set, or more.
fn leaders(
    weighted: &Weighted,
    free: &[usize],
    set: &[usize],
    count: usize,
    work: &Work,
) -> Result<Vec<usize>> {
    let (mut survey, size) = (Survey::new(weighted, set, 0.0)?, set.len());
    let by_score = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    let (mut leaders, mut least) = (Vec::new(), 0.0);
    for batch in free.chunks(2 * Screen::batch_for(size)) {
        work.tick("looking for better items", batch[0] as u64, weighted.law.kernel.size() as u64)?;
        let bar = move |item| (least / weighted.amplitude(item)).powi(2).max(rounding_floor(size));
        for (item, residual) in survey.above(batch, bar)? {
            leaders.try_push((weighted.amplitude(item) * residual.sqrt(), item))?;
        }
        if leaders.len() >= 2 * count {
            least = leaders.select_nth_unstable_by(count - 1, by_score).1.0;
            leaders.truncate(count);
        }
    }
    memory::collected(leaders.iter().map(|leader| leader.1))
}
