//! The forms of a kernel, questions about its process, and kernels made from it.

use crate::ffi::boundary::{creating, getter, kdpp_status, returning, status};
use crate::ffi::convert::{array, buffer, report};
use crate::ffi::kernel::{kdpp_kernel, shared};
use crate::ffi::options::{control, given, kdpp_options};
use crate::infer::marginal::{self, ConditionOptions};
use crate::kernel::Form;
use crate::memory;
use crate::options::{OptionInfo, THREADS};

pub(super) const OPTIONS: &[OptionInfo] = &[THREADS];

/// 1 if the kernel's entries are those of K, and 0 if they are those of L or it is NULL. O(1).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_is_marginal(kernel: *const kdpp_kernel) -> std::ffi::c_int {
    // SAFETY: the contract.
    getter(0, || Some((unsafe { kernel.as_ref() }?.0.properties().form == Form::Marginal).into()))
}

/// Makes the same process as a marginal kernel, K = L(I + L)⁻¹. The calls that ask about a process
/// convert an L each time, so convert it once to ask many. Takes the option "threads". Free it with
/// kdpp_kernel_free. O(n³), and KDPP_TOO_LARGE past 16,384 items; O(nd²) for d features.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_to_marginal(
    kernel: *const kdpp_kernel,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            marginal::to_marginal(&shared(kernel)?, &control(options, OPTIONS)?).map(kdpp_kernel)
        })
    }
}

/// Makes the same process as L = K(I - K)⁻¹. KDPP_UNSUPPORTED if K has an eigenvalue of 1, as then
/// there is no L. Options, ownership, limits and cost are those of kdpp_kernel_to_marginal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_to_likelihood(
    kernel: *const kdpp_kernel,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            marginal::to_likelihood(&shared(kernel)?, &control(options, OPTIONS)?).map(kdpp_kernel)
        })
    }
}

/// Marginalises: makes the marginal kernel of the process that is seen on some items. Its item i is
/// items[i], with the same label and source. Fails on an item out of range or repeated. Options,
/// ownership, limits and cost are those of kdpp_kernel_to_marginal, plus count² entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_restrict(
    kernel: *const kdpp_kernel,
    items: *const usize,
    count: usize,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let items = array(items, count, "items")?;
            marginal::restrict(&shared(kernel)?, items, &control(options, OPTIONS)?)
                .map(kdpp_kernel)
        })
    }
}

/// Conditions on the options "include" and "exclude", and applies "quality"; also takes "threads".
/// Makes the kernel of the other items, in their order, with the same labels and sources. It may
/// share the old kernel, as a sampler does. Free it with kdpp_kernel_free. KDPP_INFEASIBLE if the
/// condition is impossible. An L gives an L, in O(n × included²). A K gives a K, in O(n³) up to
/// 16,384 items, and so does a non-symmetric L that never draws the included items alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_condition(
    kernel: *const kdpp_kernel,
    options: *const kdpp_options,
    out: *mut *mut kdpp_kernel,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        creating(out, || {
            let options = ConditionOptions::from_options(&given(options))?;
            marginal::condition(&shared(kernel)?, &options).map(kdpp_kernel)
        })
    }
}

/// Gives the most likely item to be added to the partial set in the option "include", given that
/// exactly one is. `probabilities`, which may be NULL, gets that probability for each of the n
/// items. KDPP_INFEASIBLE if none can be added. Options and cost are those of kdpp_kernel_condition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_next_item(
    kernel: *const kdpp_kernel,
    options: *const kdpp_options,
    item: *mut usize,
    probabilities: *mut f64,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        returning(item, || {
            let (kernel, options) =
                (shared(kernel)?, ConditionOptions::from_options(&given(options))?);
            let needed = if probabilities.is_null() { 0 } else { kernel.size() };
            let out = buffer(probabilities, capacity, needed, "probabilities")?;
            let next = marginal::next_item(&kernel, &options)?;
            out.copy_from_slice(&next.probabilities[..needed]);
            Ok(next.item)
        })
    }
}

/// Gives the log-probability that a draw of any size holds all these items: minus infinity, with
/// KDPP_OK, if none does. Fails on an item out of range or repeated. Options and cost are those of
/// kdpp_kernel_to_marginal, plus O(count³); past its limit, those of kdpp_sampler_log_probability.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_log_inclusion(
    kernel: *const kdpp_kernel,
    items: *const usize,
    count: usize,
    options: *const kdpp_options,
    out: *mut f64,
) -> kdpp_status {
    // SAFETY: the contract.
    unsafe {
        returning(out, || {
            marginal::log_inclusion(
                &shared(kernel)?,
                array(items, count, "items")?,
                &control(options, OPTIONS)?,
            )
        })
    }
}

/// Writes the count × count covariances of the indicators that these items are in a draw of any
/// size, in the order given. Fails on an item out of range. Options, limits and cost are those of
/// kdpp_kernel_to_marginal, plus count² entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_covariance(
    kernel: *const kdpp_kernel,
    items: *const usize,
    count: usize,
    options: *const kdpp_options,
    out: *mut f64,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let (kernel, items) = (shared(kernel)?, array(items, count, "items")?);
        let out = buffer(out, capacity, memory::area(count, count)?, "out")?;
        out.copy_from_slice(&marginal::covariance(&kernel, items, &control(options, OPTIONS)?)?);
        Ok(())
    })
}

/// Gives the mean and the variance of the size of a draw; either output may be NULL. Options, limits
/// and cost are those of kdpp_kernel_to_marginal, plus O(n²); O(1) for ascents and spanning trees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_size_moments(
    kernel: *const kdpp_kernel,
    options: *const kdpp_options,
    mean: *mut f64,
    variance: *mut f64,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let moments = marginal::size_moments(&shared(kernel)?, &control(options, OPTIONS)?)?;
        report(mean, moments.mean);
        report(variance, moments.variance);
        Ok(())
    })
}

/// Writes the probability of each size of a draw, from 0 to n: n + 1 values. Options and limits are
/// those of kdpp_kernel_to_marginal. It costs the eigenvalues of K; O(n^1.5) for ascents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_kernel_size_distribution(
    kernel: *const kdpp_kernel,
    options: *const kdpp_options,
    out: *mut f64,
    capacity: usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let kernel = shared(kernel)?;
        kernel.require_items()?;
        let out = buffer(out, capacity, kernel.size().saturating_add(1), "out")?;
        out.copy_from_slice(&marginal::size_distribution(&kernel, &control(options, OPTIONS)?)?);
        Ok(())
    })
}
