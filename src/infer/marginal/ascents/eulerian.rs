//! The number of ascents, whose law is the Eulerian numbers over (n + 1)!.

use crate::error::{Result, ensure};
use crate::linalg::log_add;
use crate::memory::{self, Grow};
use crate::work::Work;

const STAGE: &str = "counting ascents";
/// The most steps for the law of the size.
const MOST_STEPS: usize = 1 << 22;
/// The most Eulerian numbers that one call keeps.
const MOST_KEPT: f64 = 1e8;

/// Shows `visit` the log-probabilities of up to `most` ascents, for each number of steps up to `n`.
fn recur(
    n: usize,
    most: usize,

    work: &Work,
    mut visit: impl FnMut(&[f64]) -> Result<()>,
) -> Result<Vec<f64>> {
    let logs = memory::collected((0..n + 2).map(|number| (number as f64).ln()))?;
    let mut row = memory::filled(most + 1, f64::NEG_INFINITY)?;
    row[0] = 0.0;
    visit(&row)?;
    for steps in 1..=n {
        work.tick(STAGE, steps as u64, n as u64)?;
        // A new largest number keeps the count if it goes into an ascent or in front.
        for count in (0..=most.min(steps)).rev() {
            let added = count.checked_sub(1).map(|fewer| row[fewer] + logs[steps - fewer]);
            let kept = row[count] + logs[count + 1];
            row[count] = log_add(kept, added.unwrap_or(f64::NEG_INFINITY)) - logs[steps + 1];
        }
        visit(&row)?;
    }
    Ok(row)
}

/// The log-probability of `k` ascents in `n` steps.
pub(super) fn log_chance(n: usize, k: usize, work: &Work) -> Result<f64> {
    let k = k.min(n - k);
    Ok(recur(n, k, work, |_| Ok(()))?[k])
}

/// The probability of each number of ascents.
pub(crate) fn size_law(n: usize, work: &Work) -> Result<Vec<f64>> {
    ensure!(
        n <= MOST_STEPS,
        TooLarge,
        "the law of the number of ascents takes at most {MOST_STEPS} steps"
    );
    let mut law: Vec<f64> = memory::zeroed(n + 1)?;
    law[0] = 1.0;
    // Only the counts from `least` to `steps - least` have a probability that a double can hold.
    let mut least = 0;
    for steps in 1..=n {
        work.tick(STAGE, steps as u64, n as u64)?;
        let scale = 1.0 / (steps + 1) as f64;
        for count in (least..=steps - least).rev() {
            let added = if count > 0 { law[count - 1] * (steps + 1 - count) as f64 } else { 0.0 };
            law[count] = (law[count] * (count + 1) as f64 + added) * scale;
        }
        if law[least] < 1e-300 {
            (law[least], law[steps - least], least) = (0.0, 0.0, least + 1);
        }
    }
    Ok(law)
}

/// Each step's probability of rising, given that `k` do. The steps before it and those after it
/// are independent, and it rises to make k exactly when they have fewer than k but all have not.
pub(super) fn inclusion(k: usize, out: &mut [f64], work: &Work) -> Result<()> {
    let n = out.len();
    let (mirrored, k) = (k > n - k, k.min(n - k));
    let count = n as f64 * (k + 1) as f64;
    ensure!(
        count <= MOST_KEPT,
        TooLarge,
        "this needs {count:e} Eulerian numbers, and the limit is {MOST_KEPT:e}"
    );
    let mut table = Vec::new();
    let whole =
        recur(n, k, work, |row| table.make_room(row.len()).map(|()| table.extend_from_slice(row)))?;
    let row = |steps: usize| &table[steps * (k + 1)..][..k];
    let all_fewer: f64 = whole[..k].iter().map(|log| (log - whole[k]).exp()).sum();
    for (step, out) in out.iter_mut().enumerate() {
        work.tick(STAGE, step as u64, n as u64)?;
        let (mut after, mut others_fewer) = (f64::NEG_INFINITY, 0.0);
        for (before, exactly) in row(step).iter().rev().zip(row(n - 1 - step)) {
            after = log_add(after, *exactly);
            others_fewer += (before + after - whole[k]).exp();
        }
        let chance = (others_fewer - all_fewer).clamp(0.0, 1.0);
        *out = if mirrored { 1.0 - chance } else { chance };
    }
    Ok(())
}
