//! Allocation that fails with an error. An ordinary failed allocation aborts the host, so
//! anything sized by the input is allocated here.

use bytemuck::Zeroable;

use crate::error::{Error, Result, failure};

#[cold]
fn refused<T>(count: usize) -> Error {
    let megabytes = count as f64 * size_of::<T>() as f64 / 1e6;
    failure!(TooLarge, "there is not enough memory for a block of {megabytes:.1} MB")
}

/// The number of elements in a `rows` × `columns` table.
pub(crate) fn area(rows: usize, columns: usize) -> Result<usize> {
    rows.checked_mul(columns)
        .ok_or_else(|| failure!(TooLarge, "{rows} × {columns} elements cannot be addressed"))
}

/// An empty vector with room for `count` elements.
pub(crate) fn with_capacity<T>(count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(count).map_err(|_| refused::<T>(count))?;
    prefer_huge_pages(&values);
    Ok(values)
}

/// `count` zeros. Pages that are never written cost nothing.
pub(crate) fn zeroed<T: Zeroable>(count: usize) -> Result<Vec<T>> {
    let values = bytemuck::try_zeroed_vec(count).map_err(|()| refused::<T>(count))?;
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

/// The elements of an iterator of known length.
pub(crate) fn collected<T>(source: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut values = with_capacity(source.len())?;
    values.extend(source);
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
        self.try_reserve(more).map_err(|_| refused::<T>(self.len().saturating_add(more)))
    }

    #[inline]
    fn try_push(&mut self, value: T) -> Result<()> {
        self.make_room(1)?;
        self.push(value);
        Ok(())
    }
}

/// Page faults and translation misses dominate a pass over a fresh, large array.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(values: &Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let address = values.as_ptr() as usize;
    let start = address.next_multiple_of(HUGE_PAGE);
    let end = (address + values.capacity() * size_of::<T>()) / HUGE_PAGE * HUGE_PAGE;
    if start < end {
        // SAFETY: the range lies inside the vector's allocation, and this advice changes no contents.
        unsafe { libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &Vec<T>) {}
