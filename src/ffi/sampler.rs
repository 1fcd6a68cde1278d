//! The sampler handle.

use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::{Arc, Mutex, TryLockError};

use super::boundary::{c_string, creating, free, getter, kdpp_status, returning, status};
use super::convert::{array, buffer, handle, report, write_list};
use super::kernel::{kdpp_kernel, shared};
use super::options::{given, kdpp_options};
use crate::error::{Result, failure};
use crate::sampler::{Sampler, SamplerOptions};

/// A law, its method, and a position in the sequence of draws. It belongs to one thread at a time.
pub struct kdpp_sampler {
    /// The lock catches a callback that re-enters; the share lets one free the handle.
    sampler: Arc<Mutex<Sampler>>,
    method: CString,
    error_bound: f64,
}

impl From<Sampler> for kdpp_sampler {
    fn from(sampler: Sampler) -> Self {
        Self {
            method: c_string(sampler.method()),
            error_bound: sampler.error_bound(),
            sampler: Arc::new(Mutex::new(sampler)),
        }
    }
}

/// Runs `call` on a sampler that nothing else is using.
pub(super) unsafe fn with_sampler<T>(
    sampler: *const kdpp_sampler,
    call: impl FnOnce(&mut Sampler) -> Result<T>,
) -> Result<T> {
    // SAFETY: the contract.
    let sampler = unsafe { handle(sampler, "sampler") }?.sampler.clone();
    match sampler.try_lock() {
        Ok(mut sampler) => call(&mut sampler),
        Err(TryLockError::Poisoned(sampler)) => call(&mut sampler.into_inner()),
        Err(TryLockError::WouldBlock) => Err(failure!(
            InvalidArgument,
            "the sampler is already in use: a callback may not re-enter the sampler that called \
             it, and threads may not share one; make another sampler"
        )),
    }
}

/// Makes a sampler of sets of exactly k items, and does its method's set-up. It shares the kernel.
/// Free it with kdpp_sampler_free. KDPP_INFEASIBLE if no such set has positive probability, and
/// KDPP_UNSUPPORTED if the method named cannot serve the options. The cost is the method's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_new(
    kernel: *const kdpp_kernel,
    k: usize,
    seed: u64,
    options: *const kdpp_options,
    out: *mut *mut kdpp_sampler,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            Ok(Sampler::new(
                shared(kernel)?,
                k,
                seed,
                &SamplerOptions::from_options(&given(options))?,
            )?
            .into())
        })
    }
}

/// Makes a sampler of sets of any size: the plain DPP, scaled if "expected_size" is set.
/// Ownership, errors and cost are as for kdpp_sampler_new.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_new_any_size(
    kernel: *const kdpp_kernel,
    seed: u64,
    options: *const kdpp_options,
    out: *mut *mut kdpp_sampler,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            Ok(Sampler::any_size(
                shared(kernel)?,
                seed,
                &SamplerOptions::from_options(&given(options))?,
            )?
            .into())
        })
    }
}

/// Frees a sampler, or nothing if it is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_free(sampler: *mut kdpp_sampler) {
    // SAFETY: the contract.
    unsafe { free(sampler) }
}

/// Writes the next set, in ascending order. `count`, which may be NULL, gets its size even if it
/// does not fit. A failed call does not advance the position, so a retry with a larger buffer
/// gives the same set. The cost is the method's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_draw(
    sampler: *mut kdpp_sampler,
    items: *mut usize,
    capacity: usize,
    count: *mut usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        report(count, 0);
        with_sampler(sampler, |sampler| {
            sampler.draw_with(|set| write_list(&set, items, capacity, count, "items"))
        })
    })
}

/// Writes the next `draws` sets as a draws × k table, on threads if the sampler has them. They are
/// the sets that single draws would give. KDPP_UNSUPPORTED at any size. A failed call does not
/// advance the position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_draw_many(
    sampler: *mut kdpp_sampler,
    draws: usize,
    items: *mut usize,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        with_sampler(sampler, |sampler| {
            sampler
                .draw_many_into(draws, buffer(items, capacity, sampler.items_in(draws)?, "items")?)
        })
    })
}

/// Makes `draw` the number of the next draw, counting from 0. Fails only on NULL, or while the
/// sampler is in use. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_seek(sampler: *mut kdpp_sampler, draw: u64) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        with_sampler(sampler, |sampler| {
            sampler.seek(draw);
            Ok(())
        })
    })
}

/// The number of the next draw; 0 for NULL, or while the sampler is in use. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_position(sampler: *const kdpp_sampler) -> u64 {
    // SAFETY: the contract.
    getter(0, || unsafe { with_sampler(sampler, |sampler| Ok(sampler.position())) }.ok())
}

/// The name of the method in use, which the sampler owns; NULL for NULL. Later releases may add
/// names. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_method(sampler: *const kdpp_sampler) -> *const c_char {
    // SAFETY: the contract.
    unsafe { sampler.as_ref() }.map_or(ptr::null(), |sampler| sampler.method.as_ptr())
}

/// The proven total variation between a draw and the true law: 0 if draws are exact (and for
/// NULL), 1 if nothing is proven. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_error_bound(sampler: *const kdpp_sampler) -> f64 {
    // SAFETY: the contract.
    unsafe { sampler.as_ref() }.map_or(0.0, |sampler| sampler.error_bound)
}

/// Gives a set's log-probability under the true law, after all the options. An impossible set has
/// minus infinity, with KDPP_OK. Fails on an item that is out of range or repeated. The first call
/// works out the normalising constant: some passes over a tree, or a general kernel's spectrum,
/// which is KDPP_TOO_LARGE past a stated limit. Later calls cost one log determinant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_log_probability(
    sampler: *mut kdpp_sampler,
    items: *const usize,
    count: usize,
    out: *mut f64,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        returning(out, || {
            with_sampler(sampler, |sampler| sampler.log_probability(array(items, count, "items")?))
        })
    }
}

/// Writes each item's probability of being drawn under the true law. Limits and cost are those of
/// the first kdpp_sampler_log_probability.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_sampler_inclusion(
    sampler: *mut kdpp_sampler,
    out: *mut f64,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        with_sampler(sampler, |sampler| {
            sampler.inclusion_into(buffer(out, capacity, sampler.kernel().size(), "out")?)
        })
    })
}
