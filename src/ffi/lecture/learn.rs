//! Learning a kernel.

use crate::ffi::boundary::{creating, kdpp_status, returning};
use crate::ffi::convert::array;
use crate::ffi::kernel::{kdpp_kernel, shared};
use crate::ffi::options::{given, kdpp_options};
use crate::learn::{DistanceOptions, FitOptions, distance, fit};

/// Fits a symmetric L on n items to observed sets. Set s is items[offsets[s]] up to
/// items[offsets[s + 1] - 1], so `offsets` has sets + 1 elements. Takes the options "method",
/// "rank", "penalty", "seed", "iterations" and "threads". kdpp_kernel_info then gives
/// "log_likelihood" (the mean over the sets), "converged", "iterations", "rank" and "features"
/// (n × rank). Free it with kdpp_kernel_free. An item out of range or repeated, or a set larger than
/// "rank", is KDPP_INVALID_ARGUMENT and names the set. An iteration costs O(n × rank²), plus
/// O(size² × rank) for each distinct set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_fit(
    n: usize,
    sets: usize,
    offsets: *const usize,
    items: *const usize,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = FitOptions::from_options(&given(options))?;
            let offsets =
                array(offsets, if sets == 0 { 0 } else { sets.saturating_add(1) }, "offsets")?;
            let items = array(items, offsets.last().copied().unwrap_or(0), "items")?;
            fit(n, offsets, items, &options).map(kdpp_kernel)
        })
    }
}

/// Gives the least norm of A - DBD over diagonal matrices D of signs, which leave a process the
/// same. If one kernel is K and the other L, both are taken as K. The option "norm" is "frobenius"
/// or "max". The result is exact for "max", and for "frobenius" up to 24 items; beyond that it is an
/// upper bound, at signs that no single change improves. Fails if the sizes differ, or past 16,384
/// items. O(n²), or O(n 2^n) while every choice of signs is tried.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_distance(
    first: *const kdpp_kernel,
    second: *const kdpp_kernel,
    options: *const kdpp_options,
    out: *mut f64,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        returning(out, || {
            distance(
                &shared(first)?,
                &shared(second)?,
                &DistanceOptions::from_options(&given(options))?,
            )
        })
    }
}
