//! A symmetric kernel scaled to a unit diagonal, where rounding has one size whatever the scale.

use std::ops::Deref;

use crate::error::{Index, Result, ensure, failure};
use crate::kernel::Kernel;
use crate::linalg::{self, Correlations, Pivoted, vectorized};
use crate::memory;
use crate::work::Work;

/// The entries L(i, j) / √(L(i, i) L(j, j)) of the kernel that `K` points to.
pub(crate) struct UnitDiagonal<K> {
    pub kernel: K,
    /// 1/√L(i, i), or 0 for an item whose diagonal entry is 0. One stands for all if they are equal.
    scales: Vec<f64>,
}

impl<K: Deref<Target = dyn Kernel>> UnitDiagonal<K> {
    /// Reads and checks the whole diagonal.
    pub fn new(kernel: K, work: &Work) -> Result<Self> {
        const AT_ONCE: usize = 8192;
        let n = kernel.size();
        let mut scales: Vec<f64> = memory::zeroed(n)?;
        for (first, out) in (0..).step_by(AT_ONCE).zip(scales.chunks_mut(AT_ONCE)) {
            work.tick("reading the diagonal", first as u64, n as u64)?;
            kernel.diagonal(first, out)?;
        }
        if let Some(item) = scales.iter().position(|entry| !entry.is_finite()) {
            return Err(failure!(
                InvalidArgument,
                "entry ({0}, {0}) is {1}",
                Index(item),
                scales[item]
            ));
        }
        if n > 1 && scales.iter().all(|&entry| entry == scales[0]) {
            scales = vec![scales[0]];
        }
        linalg::inverse_roots(&mut scales, |item| item)?;
        Ok(Self { kernel, scales })
    }

    /// Whether all the diagonal entries are equal.
    pub fn is_level(&self) -> bool {
        self.scales.len() <= 1
    }

    /// 1/√L(i, i), or 0 if the entry is 0.
    #[inline]
    pub fn scale(&self, item: usize) -> f64 {
        self.scales[if self.is_level() { 0 } else { item }]
    }
}

impl<K: Deref<Target = dyn Kernel>> Correlations for UnitDiagonal<K> {
    fn fill(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        if out.is_empty() {
            return Ok(());
        }
        self.kernel.block(rows, columns, out)?;
        let finite = vectorized(
            #[inline(always)]
            |_| out.iter().fold(true, |all, entry| all & (entry.abs() < f64::INFINITY)),
        );
        if !finite {
            let at = out.iter().position(|entry| !entry.is_finite()).unwrap_or_default();
            let (row, column) = (rows[at / columns.len()], columns[at % columns.len()]);
            return Err(failure!(
                InvalidArgument,
                "entry ({}, {}) is {}",
                Index(row),
                Index(column),
                out[at]
            ));
        }
        if !self.is_level() {
            let right = memory::collected(columns.iter().map(|&item| self.scales[item]))?;
            for (out, &row) in out.chunks_exact_mut(columns.len()).zip(rows) {
                let left = self.scales[row];
                out.iter_mut()
                    .zip(&right)
                    .for_each(|(entry, right)| *entry = *entry * left * right);
            }
        } else if self.scales[0] != 1.0 {
            let scale = self.scales[0];
            out.iter_mut().for_each(|entry| *entry = *entry * scale * scale);
        }
        Ok(())
    }
}

/// The numerical rank of a symmetric kernel, as the value of a fact.
pub(super) fn rank(kernel: &dyn Kernel) -> Result<Vec<f64>> {
    const MOST_VALUES: usize = 100_000_000;
    let (n, bound) = (kernel.size(), kernel.rank_bound());
    ensure!(
        n.saturating_mul(bound) <= MOST_VALUES,
        TooLarge,
        "the rank needs a factor of {n} × {bound} values, and the limit is {MOST_VALUES}"
    );
    let work = kernel.control().start_anywhere();
    let unit = UnitDiagonal::new(kernel, &work)?;
    let mut items = memory::collected(0..n)?;
    items.retain(|&item| unit.scale(item) > 0.0);
    let amplitudes = memory::filled(items.len(), 1.0)?;
    let mut pivoted = Pivoted::new(&unit, items, amplitudes)?;
    while pivoted.extend(bound, 0.5, &work)? {}
    Ok(vec![pivoted.rank() as f64])
}
