//! The ascents of a random sequence.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use crate::error::{Result, ensure};
use crate::kernel::{Builtin, Form, Kernel, Properties};
use crate::options::{OptionInfo, OptionType, Options};

pub(super) const BUILTIN: Builtin = Builtin {
    name: "ascents",
    help: "The places where a sequence of n + 1 independent random numbers rises.",
    options: &[OptionInfo::required(
        "n",
        OptionType::Int,
        "the number of steps, which are the items",
    )],
    create: |options: &Options| Ok(Arc::new(Ascents::new(options.count("n")?.unwrap_or(0))?)),
};

const MOST_ITEMS: usize = u32::MAX as usize;
/// Further diagonals are below the smallest normal double.
const DIAGONALS: usize = 384;

/// Item i is drawn when U(i) < U(i + 1), for n + 1 independent uniform numbers. The kernel is a K
/// that is not symmetric: with m = j - i + 1, K(i, j) = -B(m) / m!, for the Bernoulli numbers B.
#[derive(Debug)]
pub struct Ascents {
    size: usize,
    /// The entries, by m.
    diagonals: Vec<f64>,
}

impl Ascents {
    /// The process on `n` steps.
    pub fn new(n: usize) -> Result<Self> {
        ensure!(n > 0, InvalidArgument, "a kernel needs at least one item, but n is 0");
        ensure!(n <= MOST_ITEMS, TooLarge, "n = {n} is past the limit of {MOST_ITEMS}");
        let mut diagonals = vec![0.0; DIAGONALS.min(n + 1)];
        (diagonals[0], diagonals[1]) = (-1.0, 0.5);
        // B(2h) / (2h)! = ±2 ζ(2h) / (2π)^2h, and ζ has a recurrence without cancellation.
        let mut zeta = vec![0.0, PI * PI / 6.0];
        for half in 1..diagonals.len().div_ceil(2) {
            if half > 1 {
                let products: f64 = (1..half).map(|j| zeta[j] * zeta[half - j]).sum();
                zeta.push(products / (half as f64 + 0.5));
            }
            diagonals[2 * half] = 2.0 * zeta[half] * (-1.0 / (TAU * TAU)).powi(half as i32);
        }
        Ok(Self { size: n, diagonals })
    }
}

impl Kernel for Ascents {
    fn name(&self) -> &str {
        BUILTIN.name
    }

    fn size(&self) -> usize {
        self.size
    }

    fn properties(&self) -> Properties {
        Properties { form: Form::Marginal, symmetric: false, ..Properties::default() }
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        for ((&i, &j), out) in rows.iter().zip(columns).zip(out) {
            *out = (j + 1).checked_sub(i).and_then(|m| self.diagonals.get(m)).map_or(0.0, |&x| x);
        }
        Ok(())
    }

    /// Runs of ascents are independent, and one of length r has probability 1 / (r + 1)!.
    fn log_minor(&self, items: &[usize]) -> Result<f64> {
        let runs = items.chunk_by(|a, b| a + 1 == *b);
        Ok(runs.flat_map(|run| 2..run.len() + 2).map(|factor| -(factor as f64).ln()).sum())
    }
}
