//! The circuit at the scale z that its law needs, and the passes up the tree.

use std::ops::Range;

use num_complex::Complex64;

use super::{Bundle, Circuit, Part};
use crate::error::{Result, ensure};
use crate::law::{Law, Size};
use crate::memory;
use crate::scaling::{self, Aim, Moments};
use crate::work::Work;

/// Up to this ln z, the sum of every item's conductance stays finite.
const HIGHEST_LOG_Z: f64 = 680.0;

/// A circuit with its z.
pub(crate) struct Scaled {
    pub circuit: Circuit,
    /// In the circuit's units.
    pub log_z: f64,
    root_z: f64,
    /// How many free items a draw must have.
    pub size: Option<usize>,
    /// Of the number of free items in a draw of any size.
    pub moments: Moments,
    /// By inner node: the conductance s below it.
    pub below: Vec<f64>,
}

/// A part of the circuit with z turned by an angle in the complex plane.
pub(crate) struct Turned {
    /// The characteristic function of the number of free items that the part starts by itself.
    pub characteristic: Complex64,
    /// The conductance that it presents to the node above.
    pub conductance: Complex64,
}

impl Scaled {
    pub fn new(law: &Law, work: &Work) -> Result<Self> {
        let circuit = Circuit::new(law, work)?;
        let (rank, included) = (circuit.free_rank, law.include.len());
        let mut sums = memory::zeroed(circuit.nodes())?;
        let mut pass = |log_z| {
            work.tick("scaling the tree", 0, 0)?;
            moments(&circuit, &circuit.whole(), log_z, &mut sums, work)
        };
        let start = |size: f64| ((size + 0.5) / (2 * rank + 1) as f64).ln() - 2.0;
        let (size, (log_z, moments)) = match law.size {
            Size::Fixed(k) => {
                let size = k - included;
                (
                    Some(size),
                    scaling::tune(
                        Aim::Likely(size),
                        rank,
                        start(size as f64),
                        HIGHEST_LOG_Z,
                        pass,
                    )?,
                )
            }
            Size::Any { expected: Some(mean) } => {
                let mean = mean - included as f64;
                (None, scaling::tune(Aim::Mean(mean), rank, start(mean), HIGHEST_LOG_Z, pass)?)
            }
            Size::Any { expected: None } => {
                let log_z = circuit.weight_unit.ln() + 2.0 * circuit.log_quality_unit;
                ensure!(
                    log_z <= HIGHEST_LOG_Z,
                    TooLarge,
                    "lengths times squared qualities reach past 1e295; scale them down, or set \"expected_size\""
                );
                (None, (log_z, pass(log_z)?))
            }
        };
        let below = memory::collected(sums.iter().map(|sums: &[f64; 3]| sums[0]))?;
        Ok(Self { circuit, log_z, root_z: (log_z / 2.0).exp(), size, moments, below })
    }

    /// z·q², for each item of a bundle.
    #[inline]
    pub fn leak(&self, bundle: &Bundle) -> f64 {
        (self.root_z * bundle.quality).powi(2)
    }

    /// The moments of the number of free items that a part starts by itself.
    pub fn moments_of(&self, part: &Part, work: &Work) -> Result<Moments> {
        moments(&self.circuit, part, self.log_z, &mut memory::zeroed(part.nodes.len())?, work)
    }

    /// The upward pass over a part at z·`turn`. It leaves in `below` the conductance below each of
    /// the part's nodes, and is meaningless at pinned ones.
    pub fn turned(&self, part: &Part, turn: Complex64, below: &mut [Complex64]) -> Turned {
        let circuit = &self.circuit;
        let mut characteristic = Complex64::ONE;
        let hang = |bundles: Range<usize>, characteristic: &mut Complex64| -> Complex64 {
            let conductance = |bundle: &Bundle| {
                let leak = self.leak(bundle);
                let (change, passed) = through(bundle.stem, leak, turn * leak);
                *characteristic += *characteristic * compound(change, bundle.count);
                passed * turn * leak * f64::from(bundle.count)
            };
            circuit.bundles[bundles].iter().map(conductance).sum()
        };
        let mut conductance = hang(part.own_bundles(), &mut characteristic);
        below.fill(Complex64::ZERO);
        for node in part.nodes.clone().rev() {
            let sum = below[node - part.nodes.start]
                + hang(circuit.bundles_of(node), &mut characteristic)
                + circuit.grounding(node);
            below[node - part.nodes.start] = sum;
            if self.below[node].is_finite() {
                let (change, passed) = through(circuit.weight[node], self.below[node], sum);
                characteristic += characteristic * change;
                let parent = circuit.parent_within(part, node);
                *parent.map_or(&mut conductance, |parent| &mut below[parent]) += passed * sum;
            }
        }
        Turned { characteristic, conductance }
    }
}

/// For a branch of weight w above a conductance that is `real` before turning and s after: by what
/// fraction turning changes 1 + w·s, and 1 / (1 + w·s). Working from the change keeps the product
/// of millions of factors near 1 accurate, and nothing overflows.
#[inline]
pub(super) fn through(weight: f64, real: f64, turned: Complex64) -> (Complex64, Complex64) {
    let passed = 1.0 / (1.0 + weight * real);
    let change = (turned - real) * (weight * passed);
    let ratio = turned * (weight * passed) + passed;
    (change, ratio.conj() * (passed / ratio.norm_sqr()))
}

/// (1 + change)^count - 1.
#[inline]
fn compound(mut change: Complex64, mut count: u32) -> Complex64 {
    let mut total = Complex64::ZERO;
    while count > 1 {
        if count & 1 == 1 {
            total += change + total * change;
        }
        (change, count) = (change * (change + 2.0), count >> 1);
    }
    total + change + total * change
}

/// The upward pass over a part at a real z. `sums` gets each node's s with its two derivatives in ln z.
fn moments(
    circuit: &Circuit,
    part: &Part,
    log_z: f64,
    sums: &mut [[f64; 3]],
    work: &Work,
) -> Result<Moments> {
    let root_z = (log_z / 2.0).exp();
    let leaks = |bundle: &Bundle| [(root_z * bundle.quality).powi(2); 3];
    let mut total = Moments::default();
    let mut add_branch =
        |sum: &mut [f64; 3], weight: f64, [s, first, second]: [f64; 3], count: f64| {
            let passed = 1.0 / (1.0 + weight * s);
            let (first, second) = (first * passed, second * passed);
            let mean = weight * first;
            total.mean += count * mean;
            total.variance += count * (weight * second - mean * mean);
            sum[0] += count * (s * passed);
            sum[1] += count * (first * passed);
            sum[2] += count * ((second - 2.0 * first * mean) * passed);
        };
    let mut above = [0.0; 3];
    for bundle in &circuit.bundles[part.own_bundles()] {
        add_branch(&mut above, bundle.stem, leaks(bundle), f64::from(bundle.count));
    }
    sums.fill([0.0; 3]);
    for node in part.nodes.clone().rev() {
        Circuit::tick(node, work)?;
        let mut sum = sums[node - part.nodes.start];
        sum[0] += circuit.grounding(node);
        for bundle in &circuit.bundles[circuit.bundles_of(node)] {
            add_branch(&mut sum, bundle.stem, leaks(bundle), f64::from(bundle.count));
        }
        sums[node - part.nodes.start] = sum;
        if sum[0].is_finite() {
            let parent =
                circuit.parent_within(part, node).map_or(&mut above, |parent| &mut sums[parent]);
            add_branch(parent, circuit.weight[node], sum, 1.0);
        }
    }
    Ok(total)
}
