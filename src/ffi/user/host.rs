//! What the library offers a plugin while it makes a kernel.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::Arc;

use crate::error::{Error, Result, failure};
use crate::ffi::boundary::{c_string, getter};
use crate::ffi::convert::{report, text};
use crate::options::Options;

/// The options and the error message of one call of a plugin's `create`. Each getter takes this
/// table first, and returns 1 if the option was set, or 0, leaving its outputs alone, if not.
/// What it gives lasts until `create` returns. The table only ever grows at the end.
#[repr(C)]
pub struct kdpp_host {
    /// The size of this table in the library that is running, in bytes.
    pub size: usize,
    /// The library's own.
    pub context: *const c_void,
    /// Reads an integer or a flag.
    pub get_int:
        unsafe extern "C" fn(host: *const kdpp_host, name: *const c_char, value: *mut i64) -> c_int,
    /// Reads a real.
    pub get_real:
        unsafe extern "C" fn(host: *const kdpp_host, name: *const c_char, value: *mut f64) -> c_int,
    /// Reads text.
    pub get_text: unsafe extern "C" fn(
        host: *const kdpp_host,
        name: *const c_char,
        value: *mut *const c_char,
    ) -> c_int,
    /// Reads a list of reals.
    pub get_reals: unsafe extern "C" fn(
        host: *const kdpp_host,
        name: *const c_char,
        values: *mut *const f64,
        count: *mut usize,
    ) -> c_int,
    /// Reads a list of items.
    pub get_items: unsafe extern "C" fn(
        host: *const kdpp_host,
        name: *const c_char,
        items: *mut *const usize,
        count: *mut usize,
    ) -> c_int,
    /// Reads a matrix, row by row.
    pub get_matrix: unsafe extern "C" fn(
        host: *const kdpp_host,
        name: *const c_char,
        values: *mut *const f64,
        rows: *mut usize,
        columns: *mut usize,
    ) -> c_int,
    /// Says why `create` is about to fail. The message is copied.
    pub set_error: unsafe extern "C" fn(host: *const kdpp_host, message: *const c_char),
}

/// What stands behind a [`kdpp_host`].
pub(super) struct Context<'a> {
    options: &'a Options,
    texts: RefCell<Vec<CString>>,
    lists: RefCell<Vec<Arc<Vec<f64>>>>,
    /// The plugin's own message.
    pub message: RefCell<Option<String>>,
    /// The first getter that was asked for the wrong type.
    pub misuse: RefCell<Option<Error>>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options) -> Self {
        let (texts, lists, message, misuse) = Default::default();
        Self { options, texts, lists, message, misuse }
    }

    /// The table, which must not outlive this context.
    pub fn host(&self) -> kdpp_host {
        kdpp_host {
            size: size_of::<kdpp_host>(),
            context: std::ptr::from_ref(self).cast(),
            get_int,
            get_real,
            get_text,
            get_reals,
            get_items,
            get_matrix,
            set_error,
        }
    }
}

unsafe fn context<'a>(host: *const kdpp_host) -> Option<&'a Context<'a>> {
    // SAFETY: a plugin hands back the table that it was given, while `create` runs.
    unsafe { host.as_ref()?.context.cast::<Context>().as_ref() }
}

/// The body of every getter. `read` reports the value, if there is one.
unsafe fn get(
    host: *const kdpp_host,
    name: *const c_char,
    read: impl FnOnce(&Context, &str) -> Result<Option<()>>,
) -> c_int {
    getter(0, || {
        // SAFETY: the contract.
        let (context, name) = unsafe { (context(host)?, text(name, "an option's name")) };
        let found = name.and_then(|name| read(context, name)).unwrap_or_else(|error| {
            context.misuse.borrow_mut().get_or_insert(failure!(Callback, "{error}"));
            None
        });
        found.map(|()| 1)
    })
}

unsafe extern "C" fn get_int(
    host: *const kdpp_host,
    name: *const c_char,
    value: *mut i64,
) -> c_int {
    // SAFETY: the contract.
    unsafe {
        get(host, name, |context, name| {
            Ok(context.options.int(name)?.map(|found| report(value, found)))
        })
    }
}

unsafe extern "C" fn get_real(
    host: *const kdpp_host,
    name: *const c_char,
    value: *mut f64,
) -> c_int {
    // SAFETY: the contract.
    unsafe {
        get(host, name, |context, name| {
            Ok(context.options.real(name)?.map(|found| report(value, found)))
        })
    }
}

unsafe extern "C" fn get_text(
    host: *const kdpp_host,
    name: *const c_char,
    value: *mut *const c_char,
) -> c_int {
    // SAFETY: the contract; the context keeps the string.
    unsafe {
        get(host, name, |context, name| {
            Ok(context.options.text(name)?.map(c_string).map(|found| {
                let mut texts = context.texts.borrow_mut();
                texts.push(found);
                report(value, texts[texts.len() - 1].as_ptr());
            }))
        })
    }
}

unsafe extern "C" fn get_reals(
    host: *const kdpp_host,
    name: *const c_char,
    values: *mut *const f64,
    count: *mut usize,
) -> c_int {
    // SAFETY: the contract; the context keeps the list.
    unsafe {
        get(host, name, |context, name| {
            Ok(context.options.reals(name)?.map(|found| {
                report(values, found.as_ptr());
                report(count, found.len());
                context.lists.borrow_mut().push(found);
            }))
        })
    }
}

unsafe extern "C" fn get_items(
    host: *const kdpp_host,
    name: *const c_char,
    items: *mut *const usize,
    count: *mut usize,
) -> c_int {
    // SAFETY: the contract.
    unsafe {
        get(host, name, |context, name| {
            Ok(context.options.items(name)?.map(|found| {
                report(items, found.as_ptr());
                report(count, found.len());
            }))
        })
    }
}

unsafe extern "C" fn get_matrix(
    host: *const kdpp_host,
    name: *const c_char,
    values: *mut *const f64,
    rows: *mut usize,
    columns: *mut usize,
) -> c_int {
    // SAFETY: the contract.
    unsafe {
        get(host, name, |context, name| {
            Ok(context.options.matrix(name)?.map(|found| {
                report(values, found.values.as_ptr());
                report(rows, found.rows);
                report(columns, found.columns);
            }))
        })
    }
}

unsafe extern "C" fn set_error(host: *const kdpp_host, message: *const c_char) {
    getter((), || {
        // SAFETY: the contract, under which strings end with a NUL.
        let message = (!message.is_null()).then(|| unsafe { CStr::from_ptr(message) })?;
        // SAFETY: the contract.
        unsafe { context(host) }?.message.replace(Some(message.to_string_lossy().into_owned()));
        Some(())
    });
}
