//! A near-most-likely set: greedy, then swaps while they pay.

use faer::{MatMut, MatRef, Par};

use super::exchange::improve;
use super::{Screen, Weighted};
use crate::error::Result;
use crate::law::Law;
use crate::linalg::{self, Correlations, Pivoted, rounding_floor};
use crate::memory::{self, Grow};
use crate::work::Work;

/// Up to this many items × k, the greedy factor holds every item.
const MOST_VALUES: usize = 1 << 25;
/// Up to this many, swaps try every item.
const ALL_SWAPS: usize = 1 << 18;
/// How many passes over the items a larger kernel gets, once it has a full set.
const PASSES: usize = 3;

pub(super) fn best(law: &Law, k: usize, work: &Work) -> Result<Vec<usize>> {
    let weighted = Weighted::new(law, work)?;
    if k == law.include.len() {
        return memory::copied(&law.include);
    }
    let free = weighted.drawable_items()?;
    let values = free.len().saturating_mul(k);
    if values > MOST_VALUES && free.len() > 16 * k {
        return by_passes(&weighted, &free, k, work);
    }
    let pivoted = greedy(&weighted, &free, k, work)?;
    weighted.require_rank(&pivoted, k)?;
    let rivals = if values <= ALL_SWAPS {
        free
    } else {
        let leaders = pivoted.leaders((ALL_SWAPS / 12 / k).max(32))?;
        memory::collected(leaders.iter().map(|&place| pivoted.items[place]))?
    };
    improve(&weighted, pivoted.pivot_items()?, &rivals, work)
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
    let mut pool = memory::collected(free.iter().copied().step_by(free.len() / size))?;
    let (mut set, mut passes) = (Vec::new(), 0);
    loop {
        let pivoted = greedy(weighted, &pool, k, work)?;
        let fresh = pivoted.pivot_items()?;
        if fresh.len() < k && fresh.len() <= set.len() && passes > 0 {
            weighted.require_rank(&pivoted, k)?;
        }
        if set.len() < k
            || (fresh.len() == k && log_weight(weighted, &fresh)? > log_weight(weighted, &set)?)
        {
            set = fresh;
        }
        passes += 1;
        if set.len() == k && passes > PASSES {
            weighted.require_rank(&pivoted, k)?;
            return Ok(set);
        }
        let rivals = leaders(weighted, free, &set, size, work)?;
        if set.len() == k {
            set = improve(weighted, set, &rivals[..rivals.len().min(8 * k)], work)?;
        }
        pool = rivals;
        pool.make_room(k)?;
        pool.extend(&set[included..]);
        pool.sort_unstable();
        pool.dedup();
    }
}

/// The logarithm of the weight of a set that starts with the included items.
pub(super) fn log_weight(weighted: &Weighted, set: &[usize]) -> Result<f64> {
    let free = &set[weighted.law.include.len()..];
    let amplitudes: f64 = free.iter().map(|&item| weighted.amplitude(item).ln()).sum();
    Ok(weighted.log_minor(set)? + 2.0 * amplitudes)
}

/// The `count` items that would add the most to a set, best first.
fn leaders(
    weighted: &Weighted,
    free: &[usize],
    set: &[usize],
    count: usize,
    work: &Work,
) -> Result<Vec<usize>> {
    let (mut factor, size) = (weighted.unit.square(set)?, set.len());
    linalg::cholesky(
        MatMut::from_column_major_slice_mut(&mut factor, size, size),
        f64::EPSILON,
        Par::Seq,
    )?;
    let factor = MatRef::from_column_major_slice(&factor, size, size);
    let by_score = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    let (mut screen, mut leaders, mut least) = (Screen::default(), Vec::new(), 0.0);
    for batch in free.chunks(2 * Screen::batch_for(size)) {
        work.tick("looking for better items", batch[0] as u64, weighted.law.kernel.size() as u64)?;
        let bar = |item| (least / weighted.amplitude(item)).powi(2).max(rounding_floor(size));
        screen.load(batch.len(), batch.iter().map(|&item| (item, bar(item))))?;
        screen.run(&weighted.unit, set, factor)?;
        for (&item, residual) in screen.items.iter().zip(&screen.residuals) {
            leaders.try_push((weighted.amplitude(item) * residual.sqrt(), item))?;
        }
        if leaders.len() >= 2 * count {
            least = leaders.select_nth_unstable_by(count - 1, by_score).1.0;
            leaders.truncate(count);
        }
    }
    leaders.sort_unstable_by(by_score);
    memory::collected(leaders.iter().take(count).map(|leader| leader.1))
}
