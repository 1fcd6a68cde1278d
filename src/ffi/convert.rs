//! C's pointers as Rust's references. Each function takes a pointer under the header's contract:
//! NULL, or valid throughout the call.

use std::ffi::{CStr, c_char};
use std::path::Path;
use std::{ptr, slice};

use crate::error::{Index, Result, ensure, failure};
use crate::memory;

/// A handle that must be there.
pub(super) unsafe fn handle<'a, H>(pointer: *const H, name: &str) -> Result<&'a H> {
    // SAFETY: the contract.
    unsafe { pointer.as_ref() }.ok_or_else(|| failure!(InvalidArgument, "{name} is NULL"))
}

fn check_array<T>(pointer: *const T, count: usize, name: &str) -> Result<()> {
    ensure!(!pointer.is_null(), InvalidArgument, "{name} is NULL, but must hold {count} elements");
    ensure!(pointer.is_aligned(), InvalidArgument, "{name} is not aligned for its type");
    ensure!(
        count <= isize::MAX as usize / size_of::<T>(),
        TooLarge,
        "{name} cannot hold {count} elements: no address space is that large"
    );
    Ok(())
}

/// An input array. It may be NULL if it is empty.
pub(super) unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(pointer, count, name)?;
    // SAFETY: the contract, and the checks above.
    Ok(unsafe { slice::from_raw_parts(pointer, count) })
}

/// An input array that may be left out.
pub(super) unsafe fn optional_array<'a, T>(
    pointer: *const T,
    count: usize,
    name: &str,
) -> Result<Option<&'a [T]>> {
    // SAFETY: the contract.
    (!pointer.is_null()).then(|| unsafe { array(pointer, count, name) }).transpose()
}

/// The first `needed` elements of an output buffer. It may be NULL if none are needed.
pub(super) unsafe fn buffer<'a, T>(
    pointer: *mut T,
    capacity: usize,
    needed: usize,
    name: &str,
) -> Result<&'a mut [T]> {
    if needed == 0 {
        return Ok(&mut []);
    }
    ensure!(
        needed <= capacity,
        InvalidArgument,
        "{name} has a capacity of {capacity}, but must hold {needed} elements"
    );
    check_array(pointer, needed, name)?;
    // SAFETY: the contract, and the checks above.
    Ok(unsafe { slice::from_raw_parts_mut(pointer, needed) })
}

/// An output buffer that the caller may decline with NULL.
pub(super) unsafe fn optional_buffer<'a, T>(
    pointer: *mut T,
    capacity: usize,
    needed: usize,
    name: &str,
) -> Result<Option<&'a mut [T]>> {
    // SAFETY: the contract.
    (!pointer.is_null()).then(|| unsafe { buffer(pointer, capacity, needed, name) }).transpose()
}

/// Writes an output that the caller may decline with NULL.
pub(super) unsafe fn report<T>(pointer: *mut T, value: T) {
    if !pointer.is_null() {
        // SAFETY: the contract.
        unsafe { pointer.write(value) };
    }
}

/// Writes a list whose length varies. The length is reported even if the list does not fit.
pub(super) unsafe fn write_list<T: Copy>(
    list: &[T],
    pointer: *mut T,
    capacity: usize,
    count: *mut usize,
    name: &str,
) -> Result<()> {
    // SAFETY: the contract.
    unsafe {
        report(count, list.len());
        buffer(pointer, capacity, list.len(), name)?.copy_from_slice(list);
    }
    Ok(())
}

unsafe fn c_text<'a>(pointer: *const c_char, name: &str) -> Result<&'a CStr> {
    ensure!(!pointer.is_null(), InvalidArgument, "{name} is NULL");
    // SAFETY: the contract, under which strings end with a NUL.
    Ok(unsafe { CStr::from_ptr(pointer) })
}

/// A string in UTF-8.
pub(super) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the contract.
    let text = unsafe { c_text(pointer, name) }?;
    text.to_str().map_err(|_| failure!(InvalidArgument, "{name} is not UTF-8"))
}

/// An array of labels that may be left out, in which NULL is the empty label.
pub(super) unsafe fn optional_labels<'a>(
    pointer: *const *const c_char,
    count: usize,
) -> Result<Option<Vec<&'a str>>> {
    // SAFETY: the contract.
    let Some(pointers) = unsafe { optional_array(pointer, count, "label") }? else {
        return Ok(None);
    };
    let mut labels = memory::filled(count, "")?;
    for (row, &pointer) in pointers.iter().enumerate().filter(|(_, pointer)| !pointer.is_null()) {
        // SAFETY: the contract.
        labels[row] = unsafe { text(pointer, "the label") }
            .map_err(|error| error.within(format!("row {}", Index(row))))?;
    }
    Ok(Some(labels))
}

/// A path: any bytes on Unix, and UTF-8 elsewhere.
pub(super) unsafe fn path<'a>(pointer: *const c_char) -> Result<&'a Path> {
    #[cfg(unix)]
    // SAFETY: the contract.
    let path: &std::ffi::OsStr =
        std::os::unix::ffi::OsStrExt::from_bytes(unsafe { c_text(pointer, "path") }?.to_bytes());
    #[cfg(not(unix))]
    // SAFETY: the contract.
    let path = unsafe { text(pointer, "path") }?;
    Ok(Path::new(path))
}

/// A string that C borrows, or NULL.
pub(super) fn borrowed(text: Option<&CStr>) -> *const c_char {
    text.map_or(ptr::null(), CStr::as_ptr)
}
