//! Allocation that fails with an error. An ordinary failed allocation aborts the host, so
//! anything sized by the input is allocated here.

use std::cell::Cell;
use std::hint::black_box;

use bytemuck::Zeroable;

use crate::error::{Error, Result, failure};

/// The bytes kept free for small allocations, such as boxes and messages, which cannot fail
/// gracefully. It is below the size at which `malloc` makes a system call for each block.
const HEADROOM: usize = 96 << 10;

thread_local! {
    /// The bytes allocated here since the headroom was last seen.
    static UNCHECKED: Cell<usize> = const { Cell::new(0) };
}

/// Holds the headroom, if it is there.
pub(crate) fn headroom() -> Option<Vec<u8>> {
    let mut held = Vec::new();
    held.try_reserve_exact(HEADROOM).ok()?;
    UNCHECKED.set(0);
    // The compiler may drop an allocation that is never used.
    Some(black_box(held))
}

/// Runs a fallible allocation of about `bytes`, and refuses it if it would eat the headroom.
#[inline]
pub(crate) fn attempt<T>(bytes: usize, allocate: impl FnOnce() -> Option<T>) -> Result<T> {
    let unchecked = UNCHECKED.get().saturating_add(bytes);
    UNCHECKED.set(unchecked);
    let made =
        if unchecked < HEADROOM / 3 { allocate() } else { headroom().and_then(|_held| allocate()) };
    made.ok_or_else(|| refused(bytes))
}

#[cold]
fn refused(bytes: usize) -> Error {
    failure!(TooLarge, "there is not enough memory for a block of {:.1} MB", bytes as f64 / 1e6)
}

fn bytes_in<T>(count: usize) -> usize {
    count.saturating_mul(size_of::<T>())
}

/// The number of elements in a `rows` × `columns` table.
pub(crate) fn area(rows: usize, columns: usize) -> Result<usize> {
    rows.checked_mul(columns)
        .ok_or_else(|| failure!(TooLarge, "{rows} × {columns} elements cannot be addressed"))
}

/// An empty vector with room for `count` elements.
pub(crate) fn with_capacity<T>(count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    attempt(bytes_in::<T>(count), || values.try_reserve_exact(count).ok())?;
    prefer_huge_pages(&values);
    Ok(values)
}

/// `count` zeros. Pages that are never written cost nothing.
pub(crate) fn zeroed<T: Zeroable>(count: usize) -> Result<Vec<T>> {
    let values = attempt(bytes_in::<T>(count), || bytemuck::try_zeroed_vec(count).ok())?;
    prefer_huge_pages(&values);
    Ok(values)
}

/// `count` copies of `value`.
pub(crate) fn filled<T: Clone>(count: usize, value: T) -> Result<Vec<T>> {
    let mut values = with_capacity(count)?;
    values.resize(count, value);
    Ok(values)
}

/// A copy of a slice.
pub(crate) fn copied<T: Copy>(source: &[T]) -> Result<Vec<T>> {
    let mut values = with_capacity(source.len())?;
    values.extend_from_slice(source);
    Ok(values)
}

/// A copy of some text.
pub(crate) fn copied_text(source: &str) -> Result<String> {
    let mut text = String::new();
    attempt(source.len(), || text.try_reserve_exact(source.len()).ok())?;
    Ok(text + source)
}

/// The elements of an iterator.
pub(crate) fn collected<T>(mut source: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let (least, most) = source.size_hint();
    let mut values = with_capacity(least)?;
    if most == Some(least) {
        values.extend(source);
    } else {
        source.try_for_each(|value| values.try_push(value))?;
    }
    Ok(values)
}

/// Growing a vector without the risk of an abort.
pub(crate) trait Grow<T> {
    /// Makes room for `more` elements, in amortised constant time each.
    fn make_room(&mut self, more: usize) -> Result<()>;
    /// Appends one element.
    fn try_push(&mut self, value: T) -> Result<()>;
}

impl<T> Grow<T> for Vec<T> {
    #[inline]
    fn make_room(&mut self, more: usize) -> Result<()> {
        if more <= self.capacity() - self.len() { Ok(()) } else { grow(self, more) }
    }

    #[inline]
    fn try_push(&mut self, value: T) -> Result<()> {
        self.make_room(1)?;
        self.push(value);
        Ok(())
    }
}

#[cold]
fn grow<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    let count = values.len().saturating_add(more).max(2 * values.capacity());
    attempt(bytes_in::<T>(count), || values.try_reserve(more).ok())
}

fn prefer_huge_pages<T>(values: &Vec<T>) {
    advise_filling(values.as_ptr() as usize, values.capacity() * size_of::<T>());
}

/// Page faults and translation misses dominate a pass over a fresh, large array.
#[cfg(target_os = "linux")]
pub(crate) fn advise_filling(address: usize, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let (first, last) = (address.div_ceil(HUGE_PAGE), address.saturating_add(bytes) / HUGE_PAGE);
    if first < last {
        let (start, length) = (first * HUGE_PAGE, (last - first) * HUGE_PAGE);
        // SAFETY: this advice changes no contents, wherever the range lies.
        unsafe { libc::madvise(start as *mut libc::c_void, length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn advise_filling(_: usize, _: usize) {}
