//! The best design.

use rand::seq::SliceRandom;

use super::search::Search;
use super::table::{Output, Points};
use super::{BestDesignOptions, Design};
use crate::error::{Result, ensure};
use crate::kernel::lhs::Lhs;
use crate::memory;
use crate::options::Matrix;
use crate::random::stream;
use crate::work::Control;

const MOST_POINTS: usize = 100_000;
const MOST_DIMENSIONS: usize = 2000;
/// The largest k² d.
const MOST_WORK: f64 = 2e11;
const MOST_EFFORT: f64 = 1e12;

/// Searches for the best design of `k` points. New points are at the centres of their cells. The
/// result depends on the seed and the effort, and not on the threads.
pub fn best(kernel: &Lhs, k: usize, seed: u64, options: &BestDesignOptions) -> Result<Design> {
    check(kernel, k, options.effort)?;
    let mut design = Design::zeroed(kernel, k)?;
    best_into(kernel, k, seed, options, Some(&mut design.levels), Some(&mut design.points))?;
    Ok(design)
}

/// [`best`], into tables of k × dimensions that may be left out. If the call is cancelled, they hold
/// the best design so far.
pub fn best_into(
    kernel: &Lhs,
    k: usize,
    seed: u64,
    options: &BestDesignOptions,
    levels: Option<&mut [usize]>,
    points: Option<&mut [f64]>,
) -> Result<()> {
    check(kernel, k, options.effort)?;
    let mut output = Output::new(kernel, k, levels, points)?;
    let given =
        options.existing.as_ref().map_or(Ok(&[][..]), |table| values_of(kernel, k, table))?;
    let existing = Points::read_points(kernel, "option \"existing\"", given)?;
    let (criterion, effort) = (options.criterion, options.effort);
    let search = Search {
        kernel,
        criterion,
        existing: &existing,
        n: k,
        effort,
        seed,
        swaps_done: Default::default(),
    };
    let (found, outcome) = search.run(&options.control)?;

    // A lattice comes in order, and an experiment that is stopped early should not.
    let mut order = memory::collected(0..k)?;
    order[existing.rows..].shuffle(&mut stream(seed, u64::MAX));
    // A search that was cancelled still writes its best design.
    output.write(
        |row, column| found.at(order[row], column) as usize,
        None,
        &Control::default().start(),
    )?;
    if let Some(points) = output.points {
        for row in 0..existing.rows {
            for column in 0..existing.columns {
                points[kernel.position(k, row, column)] =
                    given[kernel.position(existing.rows, row, column)];
            }
        }
    }
    outcome
}

fn check(kernel: &Lhs, k: usize, effort: f64) -> Result<()> {
    let d = kernel.dimensions();
    ensure!(
        effort > 0.0 && effort <= MOST_EFFORT,
        InvalidArgument,
        "option \"effort\" must be above 0 and at most {MOST_EFFORT:e}, not {effort:?}"
    );
    ensure!(
        k <= MOST_POINTS && d <= MOST_DIMENSIONS && (k as f64).powi(2) * d as f64 <= MOST_WORK,
        TooLarge,
        "the best design takes at most {MOST_POINTS} points, {MOST_DIMENSIONS} dimensions and \
         k² × dimensions = {MOST_WORK:e}, not {k} × {d}; a random design, from draw_design, has no such limit"
    );
    Ok(())
}

fn values_of<'a>(kernel: &Lhs, k: usize, existing: &'a Matrix) -> Result<&'a [f64]> {
    let &Matrix { rows, columns, ref values } = existing;
    ensure!(
        rows == 0 || columns == kernel.dimensions(),
        InvalidArgument,
        "option \"existing\" has {columns} columns, but the kernel has {}",
        kernel.dimensions()
    );
    ensure!(
        rows <= k,
        InvalidArgument,
        "option \"existing\" has {rows} points, but k = {k} counts them too"
    );
    ensure!(
        values.len() == rows * columns,
        InvalidArgument,
        "option \"existing\" has {} values, not {rows} × {columns}",
        values.len()
    );
    Ok(values)
}
