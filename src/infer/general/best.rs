//! A near-most-likely set: greedy, then swaps while they pay.

use super::exchange::improve;
use super::{Screen, Survey, Weighted};
use crate::error::{Result, ensure};
use crate::kernel::user::spread;
use crate::law::Law;
use crate::linalg::{Pivoted, rounding_floor};
use crate::memory::{self, Grow};
use crate::work::Work;

/// Up to this many items × k, the greedy factor holds every item.
const MOST_VALUES: usize = 1 << 25;
/// A pool has at most this many times k items, and a factor at most this many values.
const LARGEST_POOL: usize = 16;
const LARGEST_FACTOR: usize = 1 << 29;
/// Up to this many items × k, swaps try every item.
const ALL_SWAPS: usize = 1 << 18;
/// How many passes over the items a larger kernel gets, once it has a full set.
const PASSES: usize = 2;

pub(super) fn best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    let weighted = Weighted::new(law, work)?;
    if k == law.include.len() {
        return memory::copied(&law.include);
    }
    let free = weighted.drawable_items()?;
    let values = free.len().min(LARGEST_POOL * k) * k;
    ensure!(
        values <= LARGEST_FACTOR,
        TooLarge,
        "the best {k} items need a factor of {values} values, and the limit is {LARGEST_FACTOR}"
    );
    if free.len().saturating_mul(k) > MOST_VALUES && free.len() > LARGEST_POOL * k {
        return by_passes(&weighted, &free, k, work);
    }
    polished(&weighted, &greedy(&weighted, &free, k, work)?, free.len(), k, work)
}

/// The pivots after swaps with every one of `count` items, or with those that would add the most.
fn polished(
    weighted: &Weighted,
    pivoted: &Pivoted,
    count: usize,
    k: usize,
    work: &Work,
) -> Result<Vec<usize>> {
    weighted.require_rank(pivoted, k, work)?;
    let mut rivals = if count * k <= ALL_SWAPS {
        memory::collected(0..pivoted.items.len())?
    } else {
        pivoted.leaders((count / 48).clamp(32, 8 * k + 32))?
    };
    let mut pivots = memory::copied(&pivoted.pivots)?;
    pivots.sort_unstable();
    rivals.sort_unstable();
    rivals.retain(|place| pivots.binary_search(place).is_err());
    improve(weighted, pivoted, &rivals, work)
}

/// A factor whose pivots are the greedy set. Scores only fall, so an item is out of the running once
/// it is below the last pivot's score. That is forecast, and the rest go on alone; a forecast that
/// proves too high costs only their work.
fn greedy<'a>(
    weighted: &'a Weighted,
    free: &[usize],
    k: usize,
    work: &Work,
) -> Result<Pivoted<'a>> {
    let mut pivoted = weighted.pivoted(free, work)?;
    pivoted.reserve(k)?;
    let (included, mut may_narrow) = (weighted.law.include.len(), free.len() * k > ALL_SWAPS);
    while pivoted.extend(k, 1.0, work)? {
        let done = pivoted.rank() - included;
        if !may_narrow || done < 8 || 2 * done < k - included || 8 * pivoted.rank() > 7 * k {
            continue;
        }
        // Scores tend to fall as a power of the rank.
        let score = |count: usize| pivoted.pivot_score(included + count - 1);
        let earlier = 3 * done / 4;
        let power = (score(done) / score(earlier)).ln() / (done as f64 / earlier as f64).ln();
        let bar = 0.97 * score(done) * ((k - included) as f64 / done as f64).powf(1.15 * power);
        if let Some(mut few) = pivoted.narrowed(bar, free.len() / 2, k)? {
            while few.extend(k, 1.0, work)? {}
            if few.rank() == k && few.pivot_score(k - 1) > bar {
                return Ok(few);
            }
            may_narrow = false;
        }
    }
    Ok(pivoted)
}

/// Works on a pool of items, which each pass over the rest renews with those that add the most.
fn by_passes(weighted: &Weighted, free: &[usize], k: usize, work: &Work) -> Result<Vec<usize>> {
    let (included, size) = (weighted.law.include.len(), (MOST_VALUES / 8 / k).max(4 * k));
    let spread = memory::collected(spread(free.len(), size).map(|place| free[place]))?;
    let mut pool = memory::copied(&spread)?;
    let (mut set, mut passes) = (Vec::new(), 0);
    loop {
        let pivoted = greedy(weighted, &pool, k, work)?;
        // A pool that gains no rank from a pass shows the rank of the whole kernel.
        if pivoted.rank() == k || (passes > 0 && pivoted.rank() <= set.len() && set.len() < k) {
            let fresh = polished(weighted, &pivoted, pool.len(), k, work)?;
            if set.len() < k
                || weighted.log_weight(&fresh, work)? > weighted.log_weight(&set, work)?
            {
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
        pool.make_room(spread.len() + k)?;
        pool.extend(spread.iter().chain(&set[included..]));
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
