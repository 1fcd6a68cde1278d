//! The rows of a diffusion that were asked for lately.

use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;

use crate::error::Result;
use crate::graph::modes::{Heat, Row};
use crate::memory;
use crate::work::Work;

/// The most values in each of the two generations: 256 MB.
const GENERATION: usize = 1 << 25;
pub(crate) const MOST_ROWS: usize = 4096;
const AT_ONCE: usize = 64;

/// Rows by node. When the young generation is full, the old one goes.
#[derive(Default)]
pub(super) struct Recent(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    young: HashMap<usize, Arc<Row>>,
    old: HashMap<usize, Arc<Row>>,
    values: usize,
}

impl Generations {
    fn get(&mut self, node: usize) -> Option<Arc<Row>> {
        if let Some(row) = self.old.remove(&node) {
            self.insert(node, row);
        }
        self.young.get(&node).cloned()
    }

    fn insert(&mut self, node: usize, row: Arc<Row>) {
        if self.values > GENERATION || self.young.len() >= MOST_ROWS {
            (self.old, self.values) = (std::mem::take(&mut self.young), 0);
        }
        // Keeping a row only saves time, so a lack of memory is no failure.
        if memory::attempt(32 * self.young.len(), || self.young.try_reserve(1).ok()).is_ok() {
            self.values += row.entries.len();
            self.young.insert(node, row);
        }
    }
}

impl Recent {
    /// Shows `visit` the row of each node, with its place in the list.
    pub fn visit(
        &self,
        heat: &Heat,
        nodes: &[usize],
        work: &Work,
        mut visit: impl FnMut(usize, &Row),
    ) -> Result<()> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut missing = memory::with_capacity(nodes.len())?;
        for (place, &node) in nodes.iter().enumerate() {
            let known = lock().get(node);
            match known {
                Some(row) => visit(place, &row),
                None => missing.push((node, place)),
            }
        }
        missing.sort_unstable();
        for batch in missing.chunks(AT_ONCE) {
            let runs = || batch.chunk_by(|a, b| a.0 == b.0);
            let distinct: Vec<usize> = runs().map(|run| run[0].0).collect();
            for (run, row) in runs().zip(heat.rows(&distinct, work)?) {
                run.iter().for_each(|&(_, place)| visit(place, &row));
                lock().insert(run[0].0, Arc::new(row));
            }
        }
        Ok(())
    }
}
