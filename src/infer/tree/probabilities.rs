//! The probability of a set, and of each item.

use num_complex::Complex64;

use super::Scaled;
use super::scaled::through;
use crate::error::Result;
use crate::infer::Probabilities;
use crate::law::Law;
use crate::memory;
use crate::scaling::Fourier;
use crate::work::Work;

const STAGE: &str = "summing over sizes";

struct TreeProbabilities {
    law: Law,
    scaled: Scaled,
    /// The angles, as e^{iθ}, and the weights that pick out the law's size. At any size, just 1.
    terms: Vec<(Complex64, Complex64)>,
    /// The total weight of the law's sets, in the circuit's units, once it is needed.
    log_total: Option<f64>,
}

pub(super) fn solve(law: &Law, work: &Work) -> Result<Box<dyn Probabilities>> {
    let scaled = Scaled::new(law, work)?;
    let terms = match scaled.size {
        None => vec![(Complex64::ONE, Complex64::ONE)],
        Some(size) => {
            let fourier =
                Fourier::new(scaled.moments.variance, (scaled.moments.mean - size as f64).abs());
            (0..fourier.terms())
                .map(|term| (fourier.turn(term), fourier.weight(term, size)))
                .collect()
        }
    };
    Ok(Box::new(TreeProbabilities { law: law.clone(), scaled, terms, log_total: None }))
}

impl TreeProbabilities {
    /// Runs the upward pass at each angle and hands `visit` the angle, its term of the sum and the
    /// conductances. Gives the probability of the law's size.
    fn sum_over_angles(
        &self,
        work: &Work,
        mut visit: impl FnMut(Complex64, Complex64, &mut [Complex64]),
    ) -> Result<f64> {
        let mut below = memory::filled(self.scaled.circuit.nodes(), Complex64::ZERO)?;
        let mut chance = 0.0;
        for (done, &(turn, weight)) in self.terms.iter().enumerate() {
            work.tick(STAGE, done as u64, self.terms.len() as u64)?;
            let term = weight
                * self.scaled.turned(&self.scaled.circuit.whole(), turn, &mut below).characteristic;
            chance += term.re;
            visit(turn, term, &mut below);
        }
        Ok(chance)
    }

    fn log_total(&self, work: &Work) -> Result<f64> {
        let (scaled, circuit) = (&self.scaled, &self.scaled.circuit);
        let nodes = circuit.weight.iter().zip(&scaled.below).filter(|(_, below)| below.is_finite());
        let nodes: f64 = nodes.map(|(weight, below)| (weight * below).ln_1p()).sum();
        let tips: f64 = circuit
            .bundles
            .iter()
            .map(|bundle| f64::from(bundle.count) * (bundle.stem * scaled.leak(bundle)).ln_1p())
            .sum();
        Ok(nodes + tips + circuit.log_grounded + self.sum_over_angles(work, |_, _, _| ())?.ln())
    }
}

impl Probabilities for TreeProbabilities {
    fn log_probability(&mut self, set: &[usize], work: &Work) -> Result<f64> {
        let log_total = self.log_total.map_or_else(|| self.log_total(work), Ok)?;
        self.log_total = Some(log_total);
        let (law, circuit) = (&self.law, &self.scaled.circuit);
        let log_leak = |&item: &usize| {
            let log_quality = law.quality_of(item).ln() + circuit.kernel.norm(item).ln();
            self.scaled.log_z + 2.0 * (log_quality - circuit.log_quality_unit)
        };
        let leaks: f64 =
            set.iter().filter(|item| law.include.binary_search(item).is_err()).map(log_leak).sum();
        let log_minor =
            circuit.layout().log_minor(set)? - set.len() as f64 * circuit.weight_unit.ln();
        Ok((log_minor + leaks - log_total).min(0.0))
    }

    fn inclusion(&mut self, out: &mut [f64], work: &Work) -> Result<()> {
        let (scaled, circuit) = (&self.scaled, &self.scaled.circuit);
        let mut by_bundle: Vec<f64> = memory::zeroed(circuit.bundles.len())?;
        // Going down, each node's conductance gives way to its resistance to ground.
        let resistance = |weight: f64, real: f64, turned: Complex64, above: Complex64| {
            let (_, passed) = through(weight, real, turned);
            passed * (passed * above + weight)
        };
        let chance = self.sum_over_angles(work, |turn, term, values| {
            for node in 0..circuit.nodes() {
                let above =
                    circuit.layout().above(node).map_or(Complex64::ZERO, |parent| values[parent]);
                values[node] = match scaled.below[node] {
                    f64::INFINITY => Complex64::ZERO,
                    real => resistance(circuit.weight[node], real, values[node], above),
                };
                for number in circuit.bundles_of(node) {
                    let bundle = &circuit.bundles[number];
                    let leak = scaled.leak(bundle);
                    let drawn =
                        turn * leak * resistance(bundle.stem, leak, turn * leak, values[node]);
                    by_bundle[number] += (term * drawn).re;
                }
            }
        })?;
        out.fill(0.0);
        for (bundle, sum) in circuit.bundles.iter().zip(by_bundle) {
            let probability = (sum / chance).clamp(0.0, 1.0);
            circuit.items_of(bundle).iter().for_each(|&item| out[item as usize] = probability);
        }
        self.law.include.iter().for_each(|&item| out[item] = 1.0);
        Ok(())
    }
}
