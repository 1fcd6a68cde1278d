//! What was last worked out for each of some items. A chain asks again and again for those of its
//! current set.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashlink::LinkedHashMap;

use crate::error::Result;
use crate::memory::{self, Grow};

/// The most numbers that a store holds: 512 MB.
const MOST_NUMBERS: usize = 1 << 26;
/// The most rows that are kept, however short.
pub(super) const MOST_ROWS: usize = 8192;

/// How many rows of a kernel of this size are sure to fit.
pub(super) fn rows_that_fit(size: usize) -> usize {
    (MOST_NUMBERS / size.max(1)).min(MOST_ROWS)
}

pub(super) struct Recent<T> {
    kept: Mutex<Kept<T>>,
    room: usize,
    /// How many numbers a value holds.
    length: fn(&T) -> usize,
}

struct Kept<T> {
    /// The one that has waited longest is first.
    values: LinkedHashMap<usize, Arc<T>>,
    numbers: usize,
}

impl<T> Recent<T> {
    /// A store for up to `room` items.
    pub fn new(room: usize, length: fn(&T) -> usize) -> Self {
        Self { kept: Mutex::new(Kept { values: LinkedHashMap::new(), numbers: 0 }), room, length }
    }

    fn lock(&self) -> MutexGuard<'_, Kept<T>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, item: usize) -> Option<Arc<T>> {
        self.lock().values.to_back(&item).cloned()
    }

    /// Keeps a value, in place of those that have waited longest if there is no room.
    pub fn keep(&self, item: usize, value: T) -> Arc<T> {
        let (Kept { values, numbers }, value) = (&mut *self.lock(), Arc::new(value));
        // Keeping a value only saves time, so a lack of memory is no failure.
        if memory::attempt(32 * values.len(), || values.try_reserve(1).ok()).is_ok() {
            *numbers += (self.length)(&value);
            *numbers -= values.insert(item, value.clone()).map_or(0, |old| (self.length)(&old));
        }
        while (values.len() > self.room || *numbers > MOST_NUMBERS)
            && let Some((_, oldest)) = values.pop_front()
        {
            *numbers -= (self.length)(&oldest);
        }
        value
    }

    /// Shows `visit` the value of each item, with its place in the list. Those that are missing
    /// come from `make`, for up to `at_once` distinct items at a time, and stay if `keeps`.
    pub fn visit(
        &self,
        items: &[usize],
        (at_once, keeps): (usize, bool),
        make: impl Fn(&[usize]) -> Result<Vec<T>>,
        mut visit: impl FnMut(usize, &T),
    ) -> Result<()> {
        let mut missing = Vec::new();
        for (place, &item) in items.iter().enumerate() {
            match self.get(item) {
                Some(value) => visit(place, &value),
                None => missing.try_push((item, place))?,
            }
        }
        missing.sort_unstable();
        for batch in memory::collected(missing.chunk_by(|a, b| a.0 == b.0))?.chunks(at_once) {
            let distinct: Vec<usize> = batch.iter().map(|run| run[0].0).collect();
            for (run, value) in batch.iter().zip(make(&distinct)?) {
                run.iter().for_each(|&(_, place)| visit(place, &value));
                if keeps {
                    self.keep(run[0].0, value);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_that_has_waited_longest_makes_room() {
        for (room, length) in [(2, 1), (9, MOST_NUMBERS / 2)] {
            let recent = Recent::new(room, |&length: &usize| length);
            for item in [0, 1, 0, 2] {
                recent.get(item).unwrap_or_else(|| recent.keep(item, length));
            }
            assert_eq!([0, 1, 2].map(|item| recent.get(item).is_some()), [true, false, true]);
        }
    }
}
