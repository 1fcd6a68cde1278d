//! Latin hypercubes.

use std::sync::Arc;

use super::boundary::{creating, kdpp_status, returning, status};
use super::convert::{array, optional_buffer};
use super::describe::Call;
use super::kernel::{kdpp_kernel, shared};
use super::options::{given, kdpp_options};
use super::sampler::{kdpp_sampler, with_sampler};
use crate::design::{self, BestDesignOptions, ScoreOptions};
use crate::kernel::lhs::{Lhs, LhsOptions};

pub(super) const CALLS: &[Call] = &[
    ("kernel_best_design", BestDesignOptions::OPTIONS),
    ("kernel_design_score", ScoreOptions::OPTIONS),
];

/// Makes the kernel of Latin hypercubes with this many columns. It has no items: a sampler's k is
/// the number of points. Takes the options "shape", "bandwidth", "lower", "upper" and "layout",
/// which orders every table of levels or points, given or returned. Free it with kdpp_kernel_free.
/// Fails on bounds that are not finite and ascending, naming the column. O(dimensions).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_lhs(
    dimensions: usize,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = given(options);
            let kernel = Lhs::new(dimensions, &LhsOptions::from_options(&options)?)?;
            Ok(kdpp_kernel(Arc::new(kernel.with_control(options.control()?))))
        })
    }
}

/// Writes the next design, with its rows in random order: levels from 0, and points within the
/// bounds. Each table is k × dimensions, has that `capacity`, and may be NULL. KDPP_UNSUPPORTED for
/// a kernel of items. A failed call does not advance the position. O(k × dimensions²) by default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_draw_design(
    sampler: *mut kdpp_sampler,
    levels: *mut usize,
    points: *mut f64,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        with_sampler(sampler, |sampler| {
            let cells = Lhs::of(&**sampler.kernel())?.cells(sampler.k().unwrap_or(0))?;
            sampler.draw_design_into(
                optional_buffer(levels, capacity, cells, "levels")?,
                optional_buffer(points, capacity, cells, "points")?,
            )
        })
    })
}

/// Searches for the best design of k points, and writes it as kdpp_sampler_draw_design does, with
/// new points at the centres of their cells. Takes the options "criterion", "effort", "existing"
/// and "threads"; the result does not depend on the threads. After KDPP_CANCELLED the tables hold
/// the best design so far. KDPP_TOO_LARGE past 100,000 points, 2,000 dimensions, or
/// k² × dimensions = 2e11. O(effort × k² × dimensions) time; memory is O(k × dimensions) at large k.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_best_design(
    kernel: *const kdpp_kernel,
    k: usize,
    seed: u64,
    options: *const kdpp_options,
    levels: *mut usize,
    points: *mut f64,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let kernel = shared(kernel)?;
        let kernel = Lhs::of(&*kernel)?;
        let (options, cells) =
            (BestDesignOptions::from_options(&given(options))?, kernel.cells(k)?);
        let levels = optional_buffer(levels, capacity, cells, "levels")?;
        design::best_into(
            kernel,
            k,
            seed,
            &options,
            levels,
            optional_buffer(points, capacity, cells, "points")?,
        )
    })
}

/// Gives the log determinant of the kernel's matrix for a k × dimensions table of levels: minus
/// infinity, with KDPP_OK, if it is singular. Fails, naming the cell, unless each column holds each
/// level once. O(k × dimensions²) for the shape "product"; the others cost O(k³), and are
/// KDPP_TOO_LARGE past 10,000 points. It reports to the kernel's progress callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_design_log_det(
    kernel: *const kdpp_kernel,
    k: usize,
    levels: *const usize,
    out: *mut f64,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        returning(out, || {
            let kernel = shared(kernel)?;
            let kernel = Lhs::of(&*kernel)?;
            design::log_det(kernel, array(levels, kernel.cells(k)?, "levels")?)
        })
    }
}

/// Scores any k × dimensions table of points within the bounds, after scaling them to the unit
/// cube. Takes "threads" and "criterion": "maximin" gives the smallest distance and "entropy" the
/// log determinant, where higher is better; "maxpro" gives (the mean over pairs of 1/Π Δ²)^(1/d) and
/// "discrepancy" the squared centred L2 discrepancy, where lower is better. Fails on a point outside
/// the bounds. O(k² × dimensions), and KDPP_TOO_LARGE past 1e13 of that; entropy costs a log
/// determinant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_design_score(
    kernel: *const kdpp_kernel,
    k: usize,
    points: *const f64,
    options: *const kdpp_options,
    out: *mut f64,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        returning(out, || {
            let kernel = shared(kernel)?;
            let kernel = Lhs::of(&*kernel)?;
            let options = ScoreOptions::from_options(&given(options))?;
            design::score(kernel, array(points, kernel.cells(k)?, "points")?, &options)
        })
    }
}
