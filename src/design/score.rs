//! The four criteria, for any points, in double precision.

use super::dense::Dense;
use super::determinant::Determinant;
use super::table::{Levels, Points};
use super::{Criterion, ScoreOptions};
use crate::error::{Result, ensure};
use crate::kernel::lhs::Lhs;
use crate::linalg::vectorized;
use crate::memory;
use crate::work::Work;

/// The largest n² d that is scored.
const MOST_WORK: f64 = 1e13;

/// Scores points, in the units of the bounds, as [`Criterion`] describes. They need not be a Latin
/// hypercube. The product kernel's entropy is that of their strata, out of one for each point.
pub fn score(kernel: &Lhs, points: &[f64], options: &ScoreOptions) -> Result<f64> {
    let points = Points::read_points(kernel, "points", points)?;
    let (n, d) = (points.rows, points.columns);
    ensure!(n > 0, InvalidArgument, "a design without points has no score");
    ensure!(
        options.criterion == Criterion::Entropy || (n as f64).powi(2) * d as f64 <= MOST_WORK,
        TooLarge,
        "a score compares every pair of points, so k² × dimensions may be at most {MOST_WORK:e}, \
         but the design is {n} × {d}"
    );
    let work = options.control.start();
    match options.criterion {
        Criterion::Maximin => smallest_squared_distance(&points, 0, &work).map(f64::sqrt),
        Criterion::MaxPro => max_pro(&points, 0, &work),
        Criterion::Discrepancy => discrepancy(&points, &work),
        Criterion::Entropy => entropy(kernel, &points, &work),
    }
}

/// For each point, folds `term` over the columns against each earlier point, and keeps what
/// `finish` makes of the point and those results.
fn over_pairs(
    points: &Points,
    start: f64,
    term: impl Fn(f64, f64, f64) -> f64 + Sync,
    finish: impl Fn(usize, &[f64]) -> f64 + Sync,
    work: &Work,
) -> Result<Vec<f64>> {
    const ROWS_A_JOB: usize = 32;
    const IN_CACHE: usize = 1024;
    let n = points.rows;
    let mut results: Vec<f64> = memory::zeroed(n)?;
    let threads = if n * points.columns < 10_000 { 1 } else { work.threads() };
    let mut lines = (0..threads).map(|_| memory::zeroed(n)).collect::<Result<Vec<Vec<f64>>>>()?;
    let jobs = results.chunks_mut(ROWS_A_JOB).enumerate();
    work.for_each("scoring", jobs, &mut lines, |line, (job, results), work| {
        for (row, result) in (job * ROWS_A_JOB..).zip(results) {
            work.tick("scoring", row as u64, n as u64)?;
            *result = vectorized(
                #[inline(always)]
                |_| {
                    for (part, values) in line[..row].chunks_mut(IN_CACHE).enumerate() {
                        values.fill(start);
                        for column in (0..points.columns).map(|column| points.column(column)) {
                            let (own, others) = (column[row], &column[part * IN_CACHE..]);
                            values.iter_mut().zip(others).for_each(|(v, &x)| *v = term(*v, own, x));
                        }
                    }
                    finish(row, &line[..row])
                },
            );
        }
        Ok(())
    })?;
    Ok(results)
}

/// Folds in independent lanes, which the compiler turns into vectors.
#[inline(always)]
fn reduce(
    values: &[f64],
    start: f64,
    map: impl Fn(f64) -> f64,
    join: impl Fn(f64, f64) -> f64,
) -> f64 {
    let (runs, rest) = values.as_chunks::<8>();
    let mut lanes = [start; 8];
    for run in runs {
        lanes.iter_mut().zip(run).for_each(|(lane, &value)| *lane = join(*lane, map(value)));
    }
    lanes.into_iter().chain(rest.iter().map(|&value| map(value))).fold(start, &join)
}

#[inline(always)]
fn least(values: &[f64]) -> f64 {
    reduce(values, f64::INFINITY, |x| x, |a, b| if a < b { a } else { b })
}

#[inline(always)]
fn total(values: &[f64], map: impl Fn(f64) -> f64) -> f64 {
    reduce(values, 0.0, map, |a, b| a + b)
}

/// Over the pairs with a point in row `first` or later.
pub(super) fn smallest_squared_distance(points: &Points, first: usize, work: &Work) -> Result<f64> {
    let term = |sum: f64, a: f64, b: f64| sum + (a - b) * (a - b);
    Ok(least(
        &over_pairs(
            points,
            0.0,
            term,
            #[inline(always)]
            |_, line| least(line),
            work,
        )?[first..],
    ))
}

/// The logarithm of a sum, from the logarithms of its terms.
fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    let scaled: f64 = logs.map(|log| (log - largest).exp()).sum();
    if largest.is_finite() { largest + scaled.ln() } else { largest }
}

/// Only pairs with a point in row `first` or later have a term.
pub(super) fn max_pro(points: &Points, first: usize, work: &Work) -> Result<f64> {
    /// With this factor, the squared gaps of random points have a geometric mean of 1.
    const BALANCE: f64 = 20.0;
    let (n, d) = (points.rows as f64, points.columns);
    let term = |product: f64, a: f64, b: f64| product * (BALANCE * (a - b) * (a - b));
    let log_product = |row: usize, other: usize| -> f64 {
        (0..d).map(|column| term(1.0, points.at(row, column), points.at(other, column)).ln()).sum()
    };
    let logs = over_pairs(
        points,
        1.0,
        term,
        #[inline(always)]
        |row, products| match total(products, f64::recip) {
            sum if (1e-250..1e250).contains(&sum) && d <= 1000 => sum.ln(),
            _ => log_sum((0..row).map(|other| -log_product(row, other))),
        },
        work,
    )?;
    let log_mean = log_sum(logs[first..].iter().copied()) - (n * (n - 1.0) / 2.0).max(1.0).ln();
    Ok(BALANCE * (log_mean / d as f64).exp())
}

/// One column's factor, in the discrepancy, for a pair of points measured from the centre.
#[inline(always)]
pub(super) fn pair_factor(a: f64, b: f64) -> f64 {
    1.0 + 0.5 * (a.abs() + b.abs() - (a - b).abs())
}

/// The same for one point against the uniform law.
#[inline(always)]
pub(super) fn single_factor(a: f64) -> f64 {
    1.0 + 0.5 * (a.abs() - a * a)
}

pub(super) fn discrepancy(points: &Points, work: &Work) -> Result<f64> {
    let (n, d) = (points.rows as f64, points.columns);
    let term = |product: f64, a: f64, b: f64| product * pair_factor(a - 0.5, b - 0.5);
    let uniform = (13.0f64 / 12.0).powi(d as i32);
    let shares = over_pairs(
        points,
        1.0,
        term,
        #[inline(always)]
        |row, products| {
            let point = (0..d).map(|column| points.at(row, column) - 0.5);
            let own: f64 = point.clone().map(|x| pair_factor(x, x)).product();
            let single: f64 = point.map(single_factor).product();
            // Each term is taken from its mean first, as the sums nearly cancel.
            2.0 * total(products, |x| x - uniform) + (own - uniform) - 2.0 * n * (single - uniform)
        },
        work,
    )?;
    let squared = total(&shares, |share| share / (n * n));
    Ok(if squared.is_nan() { f64::INFINITY } else { squared })
}

fn is_latin(levels: &Levels) -> Result<bool> {
    let mut last_seen_in = memory::filled(levels.rows, usize::MAX)?;
    Ok((0..levels.columns).all(|column| {
        let first_time =
            |&level: &u32| std::mem::replace(&mut last_seen_in[level as usize], column) != column;
        levels.column(column).iter().all(first_time)
    }))
}

fn entropy(kernel: &Lhs, points: &Points, work: &Work) -> Result<f64> {
    let (n, levels) = (points.rows, points.levels(points.rows)?);
    if kernel.is_product() && is_latin(&levels)? {
        return Determinant::new(kernel, n)?.log_det(&levels, work);
    }
    let mut dense = Dense::new(kernel, n)?;
    dense.load(|row, column| match kernel.is_product() {
        true => levels.at(row, column).into(),
        false => points.at(row, column) * n as f64,
    });
    dense.log_det(work)
}
