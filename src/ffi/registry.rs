//! Listing the kernels, and the options of kernels and calls.

use std::ffi::c_char;
use std::ptr;

use super::boundary::{getter, kdpp_status, status};
use super::convert::{report, text};
use super::describe::{Call, kdpp_option_info, lend, lend_table};
use super::{design, graph, lecture, tree, user};
use crate::error::{failure, quoted, suggestion};
use crate::infer::BestOptions;
use crate::kernel::KernelFactory;
use crate::sampler::SamplerOptions;
use crate::{memory, registry};

pub(super) const CALLS: &[&[Call]] = &[
    &[("sampler", SamplerOptions::OPTIONS), ("best", BestOptions::OPTIONS)],
    tree::CALLS,
    user::CALLS,
    graph::CALLS,
    design::CALLS,
    lecture::CALLS,
];

/// The registry's entries, unless no memory is left to list them.
fn factories() -> Option<Vec<&'static dyn KernelFactory>> {
    memory::headroom().map(drop).map(|()| registry::factories())
}

/// How many kinds of kernel the registry holds. It only ever grows.
#[unsafe(no_mangle)]
pub extern "C" fn kdpp_registry_size() -> usize {
    getter(0, || Some(factories()?.len()))
}

/// The name of a kind of kernel, which is static; NULL if `index` is out of range.
#[unsafe(no_mangle)]
pub extern "C" fn kdpp_registry_name(index: usize) -> *const c_char {
    getter(ptr::null(), || Some(lend(factories()?.get(index).copied()?.name())))
}

/// Describes a kind of kernel and its options. Any output may be NULL, and what they get is
/// static. KDPP_INVALID_ARGUMENT for an unknown name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_registry_describe(
    name: *const c_char,
    help: *mut *const c_char,
    options: *mut *const kdpp_option_info,
    count: *mut usize,
) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let factory = registry::factory(text(name, "name")?)?;
        report(help, lend(factory.help()));
        lend_table(factory.options(), options, count);
        Ok(())
    })
}

/// Describes the options of a call other than a kernel's constructor: "sampler", "best",
/// "tree_read" and so on. Either output may be NULL, and the table is static.
/// KDPP_INVALID_ARGUMENT for an unknown call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_options_describe(
    call: *const c_char,
    options: *mut *const kdpp_option_info,
    count: *mut usize,
) -> kdpp_status {
    let calls = || CALLS.iter().copied().flatten();
    // SAFETY: the contract.
    status(|| unsafe {
        let name = text(call, "call")?;
        let (_, table) = calls().find(|call| call.0 == name).ok_or_else(|| {
            let advice = suggestion(name, calls().map(|call| call.0));
            failure!(InvalidArgument, "no call is described as {}; {advice}", quoted(name))
        })?;
        lend_table(table, options, count);
        Ok(())
    })
}
