//! What was last worked out for each of a few items. A chain asks again and again for those of its
//! current set.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;

use crate::memory;

pub(super) struct Recent<T>(Mutex<Kept<T>>);

struct Kept<T> {
    /// Each value, with the number of the last request for it.
    values: HashMap<usize, (u64, Arc<T>)>,
    requests: u64,
    room: usize,
}

impl<T> Recent<T> {
    /// A store for up to `room` items.
    pub fn new(room: usize) -> Self {
        Self(Mutex::new(Kept { values: HashMap::new(), requests: 0, room }))
    }

    fn lock(&self) -> MutexGuard<'_, Kept<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, item: usize) -> Option<Arc<T>> {
        let Kept { values, requests, .. } = &mut *self.lock();
        let (last_request, value) = values.get_mut(&item)?;
        *requests += 1;
        *last_request = *requests;
        Some(value.clone())
    }

    /// Keeps a value, in place of the one that has waited longest if there is no room.
    pub fn keep(&self, item: usize, value: T) -> Arc<T> {
        let (Kept { values, requests, room }, value) = (&mut *self.lock(), Arc::new(value));
        if values.len() >= *room {
            let oldest = values.iter().min_by_key(|(_, (request, _))| *request);
            let Some((&oldest, _)) = oldest else { return value };
            values.remove(&oldest);
        }
        // Keeping a value only saves time, so a lack of memory is no failure.
        if memory::attempt(64 * values.len(), || values.try_reserve(1).ok()).is_ok() {
            values.insert(item, (*requests, value.clone()));
        }
        value
    }
}
