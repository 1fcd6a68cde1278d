//! A pass over many items, for their residuals against one set.

use faer::{MatRef, Par};

use super::{Screen, Weighted};
use crate::error::Result;
use crate::linalg::{self, Correlations, as_square};

pub(crate) struct Survey<'a> {
    weighted: &'a Weighted,
    set: &'a [usize],
    factor: Vec<f64>,
    screen: Screen,
}

impl<'a> Survey<'a> {
    /// `ridge` is added to the set's diagonal.
    pub fn new(weighted: &'a Weighted, set: &'a [usize], ridge: f64) -> Result<Self> {
        let mut factor = weighted.unit.square(set)?;
        factor.iter_mut().step_by(set.len() + 1).for_each(|entry| *entry += ridge);
        linalg::cholesky(as_square(&mut factor), f64::EPSILON, Par::Seq)?;
        Ok(Self { weighted, set, factor, screen: Screen::default() })
    }

    /// Those of a batch of items whose residuals are above their bars, with the residuals.
    pub fn above(
        &mut self,
        batch: &[usize],
        bar: impl Fn(usize) -> f64,
    ) -> Result<impl Iterator<Item = (usize, f64)>> {
        let factor = MatRef::from_column_major_slice(&self.factor, self.set.len(), self.set.len());
        self.screen.load(batch.len(), batch.iter().map(|&item| (item, bar(item))))?;
        self.screen.run(&self.weighted.unit, self.set, factor)?;
        Ok(self.screen.items.iter().copied().zip(self.screen.residuals.iter().copied()))
    }
}
