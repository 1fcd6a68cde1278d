//! What is left of an L once some items are given.

use std::sync::Arc;

use crate::error::Result;
use crate::kernel::{Cost, Kernel, Properties};
use crate::linalg::dot;
use crate::memory;
use crate::work::Control;

/// Some items of another L, less a product of low rank, each scaled:
/// scale(i) · (L(items(i), items(j)) - left(i) · right(j)) · scale(j).
pub(crate) struct Residual {
    pub parent: Arc<dyn Kernel>,
    pub items: Vec<usize>,
    pub scale: Vec<f64>,
    pub left: Vec<f64>,
    pub right: Vec<f64>,
    pub width: usize,
}

impl Residual {
    fn in_parent(&self, items: &[usize]) -> Result<Vec<usize>> {
        memory::collected(items.iter().map(|&item| self.items[item]))
    }

    /// Turns the parent's entries at `places` into this one's.
    fn correct<'a>(
        &self,
        places: impl Iterator<Item = (&'a usize, &'a usize)>,
        entries: &mut [f64],
    ) {
        for (entry, (&i, &j)) in entries.iter_mut().zip(places) {
            let (left, right) = (&self.left[i * self.width..], &self.right[j * self.width..]);
            let explained = dot(&left[..self.width], &right[..self.width]);
            *entry = (*entry - explained) * self.scale[i] * self.scale[j];
        }
    }
}

impl Kernel for Residual {
    fn name(&self) -> &str {
        self.parent.name()
    }

    fn size(&self) -> usize {
        self.items.len()
    }

    fn properties(&self) -> Properties {
        self.parent.properties()
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.parent.entries(&self.in_parent(rows)?, &self.in_parent(columns)?, out)?;
        self.correct(rows.iter().zip(columns), out);
        Ok(())
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.parent.block(&self.in_parent(rows)?, &self.in_parent(columns)?, out)?;
        self.correct(rows.iter().flat_map(|i| columns.iter().map(move |j| (i, j))), out);
        Ok(())
    }

    fn control(&self) -> Control {
        self.parent.control()
    }

    fn cost(&self) -> Cost {
        let Cost { entry, row } = self.parent.cost();
        Cost { entry: entry + 5e-9 + 2e-10 * self.width as f64, row }
    }
}
