//! The probabilities of any law of moderate size.

use faer::Accum;
use num_complex::Complex64;

use super::pencil::certain;
use super::size::{angles, check_possible, eigenvalues, generating, size_law, still_wanted};
use super::{Loaded, Process};
use crate::error::{Result, ensure};
use crate::infer::Probabilities;
use crate::kernel::Form;
use crate::law::Law;
use crate::linalg::log_add;
use crate::linalg::square::{Square, multiply};
use crate::memory;
use crate::work::Work;

/// What conditioning on the size needs.
struct FixedSize {
    wanted: usize,
    eigenvalues: Vec<Complex64>,
    law: Vec<f64>,
}

struct Dense {
    law: Law,
    loaded: Loaded,
    process: Process,
    fixed: Option<FixedSize>,
}

pub(crate) fn probabilities(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    ensure!(law.power == 1.0, Unsupported, "this kernel has no probabilities with a \"power\"");
    let loaded = Loaded::new(law, work)?;
    let process = loaded.process(law, work)?;
    let fixed = still_wanted(law).map(|wanted| -> Result<_> {
        let eigenvalues = eigenvalues(&process.matrix, process.symmetric, work)?;
        let law = size_law(&eigenvalues, work)?;
        check_possible(law[wanted])?;
        Ok(FixedSize { wanted, eigenvalues, law })
    });
    Ok(Box::new(Dense { law: law.clone(), fixed: fixed.transpose()?, loaded, process }))
}

impl Probabilities for Dense {
    fn log_probability(&mut self, set: &[usize], work: &Work) -> Result<f64> {
        let Loaded { pencil, items, log_odds, .. } = &self.loaded;
        let inside = |row: usize| set.binary_search(&items[row]).is_ok();
        let weight = match pencil.form {
            Form::Likelihood => self.law.kernel.log_minor(set)?,
            Form::Marginal => pencil.mix(|row| certain(inside(row)), work)?.log_weight()?,
        };
        let log_share = |(row, odds): (usize, &f64)| {
            let odds = odds + self.process.log_z;
            -log_add(0.0, if inside(row) { -odds } else { odds })
        };
        let shares: f64 = log_odds.iter().enumerate().map(log_share).sum();
        let size = self.fixed.as_ref().map_or(1.0, |fixed| fixed.law[fixed.wanted]);
        Ok((weight + shares - self.process.log_total - size.ln()).min(0.0))
    }

    fn inclusion(&mut self, out: &mut [f64], work: &Work) -> Result<()> {
        let matrix = &self.process.matrix;
        let chances = match &self.fixed {
            Some(fixed) => fixed.inclusion(matrix, work)?,
            None => memory::collected(matrix.diagonal())?,
        };
        out.fill(0.0);
        self.law.include.iter().for_each(|&item| out[item] = 1.0);
        for (&item, chance) in self.process.items.iter().zip(chances) {
            out[item] = chance.clamp(0.0, 1.0);
        }
        Ok(())
    }
}

impl FixedSize {
    /// E[x^size, where item i is drawn] is the generating function times the diagonal of
    /// xK(I + cK)⁻¹, with c = x - 1, and a mean around a circle picks out one power of x.
    fn inclusion(&self, kernel: &Square, work: &Work) -> Result<Vec<f64>> {
        let (size, wanted) = (kernel.size, self.wanted);
        let likely = (0..=size).filter(|&other| self.law[other] > 1e-14);
        let count = (likely.map(|other| other.abs_diff(wanted)).max().unwrap_or(0) + 2) | 1;
        // Just off the unit circle, where the generating function may well have roots.
        let radius = (0.618 / count as f64).exp();
        let mut squared = Square::zeros(size)?;
        multiply(squared.view_mut(), Accum::Replace, kernel.view(), kernel.view(), 1.0, work)?;

        let mut chances = memory::zeroed(size)?;
        for (angle, weight) in angles(count) {
            let x = Complex64::from_polar(radius, angle);
            let term = weight * generating(&self.eigenvalues, x) / x.powu(wanted as u32);
            let (term, c) = (x * term / self.law[wanted], x - 1.0);
            if term.norm() < 1e-16 {
                continue;
            }
            // (I + cK)⁻¹ = (I + c̄K) / Q, where Q = (I + cK)(I + c̄K) is real.
            let mixed = |first: f64, second: f64| {
                Square::from_fn(size, |i, j| first * kernel[(i, j)] + second * squared[(i, j)])
            };
            let mut real = mixed(2.0 * c.re, c.norm_sqr())?;
            real.add_to_diagonal(1.0);
            let mut ratio = mixed(term.re, (term * c.conj()).re)?;
            real.factorise(work)?.divide(&mut ratio.values, work)?;
            chances.iter_mut().zip(ratio.diagonal()).for_each(|(sum, part)| *sum += part);
        }
        Ok(chances)
    }
}
