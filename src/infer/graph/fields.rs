//! A best set without a factor, from random fields.
//!
//! Drive a random current through every edge, with the chosen nodes grounded. The covariance of the
//! potentials, with their mean held at 0, is then what is left of the kernel. A few such fields show
//! which nodes would add the most, and which of them would add the same.

use std::collections::BinaryHeap;

use rand::Rng;

use super::choices::Choices;
use crate::error::Result;
use crate::graph::Gradients;
use crate::linalg::lanes;
use crate::memory;
use crate::random::{Stream, stream};
use crate::work::Work;

const LANES: usize = 8;
const FIELDS: usize = 4 * LANES;
/// A node with more than this squared correlation to one just chosen waits for fresh fields.
const ALIKE: f64 = 0.3;

pub(super) fn complete(choices: &mut Choices, work: &Work) -> Result<()> {
    let (mut stream, batch) = (stream(0, 0), choices.missing().div_ceil(2).max(16));
    let mut samples = memory::zeroed(choices.quality.len())?;
    while choices.missing() > 0 {
        let work = &work.showing("choosing", choices.nodes.len(), choices.k);
        let scores = sample(choices, &mut samples, &mut stream, work)?;
        take_some(choices, batch.min(choices.missing()), &scores, &samples, work)?;
    }
    Ok(())
}

/// Fills in each node's potentials, and gives the root of what each would add to the minor.
fn sample(
    choices: &Choices,
    samples: &mut [[f32; FIELDS]],
    stream: &mut Stream,
    work: &Work,
) -> Result<Vec<f64>> {
    let laplacian = &*choices.killing.laplacian;
    let (network, portions, count) = (&*laplacian.network, laplacian.portions()?, laplacian.size());
    let mut gradients = Gradients::new(network, |node| (!choices.is_chosen[node]).then_some(0.0))?;
    // The loosest parts matter most, and are the last to show in the residual.
    gradients.tolerance = 0.01 / (count as f64).sqrt();
    let lift = lift(choices, &gradients, work)?;
    let mut variances = memory::zeroed::<f64>(count)?;
    let (mut currents, mut field) =
        (memory::zeroed::<[f64; LANES]>(count)?, memory::zeroed(count)?);
    for first in (0..FIELDS).step_by(LANES) {
        currents.fill([0.0; LANES]);
        for node in 0..count {
            work.tick("choosing", 0, 0)?;
            for (next, weight) in network.neighbours(node).filter(|&(next, _)| next < node) {
                let (signs, size) = (stream.next_u64(), weight.sqrt());
                let flow: [f64; LANES] = lanes(|l| size * ((signs >> l & 2) as f64 - 1.0));
                currents[node] = lanes(|l| currents[node][l] + flow[l]);
                currents[next] = lanes(|l| currents[next][l] - flow[l]);
            }
        }
        field.copy_from_slice(&currents);
        gradients.solve(network, &mut field, work)?;
        for nodes in &choices.killing.live {
            let add = |sum: [f64; LANES], node: usize| {
                lanes(|l| sum[l] + portions[node] * field[node][l])
            };
            let mean = nodes.clone().fold([0.0; LANES], add);
            for node in nodes.clone() {
                // What a node's own current adds to its potential has a known variance.
                let degree = network.degree(node);
                let own = (1.0 - portions[node] * lift[node]) / degree;
                for l in 0..LANES {
                    let potential = field[node][l] - lift[node] * mean[l];
                    samples[node][first + l] = (potential * degree.sqrt()) as f32;
                    variances[node] +=
                        (potential - own * currents[node][l]).powi(2) + own * own * degree;
                }
            }
        }
    }
    let score =
        |node: usize| choices.quality[node] * (laplacian.mass[node] * variances[node]).sqrt();
    memory::collected((0..count).map(score))
}

/// How far each potential moves with its component's mean.
fn lift(choices: &Choices, gradients: &Gradients, work: &Work) -> Result<Vec<f64>> {
    let (network, portions) =
        (&*choices.killing.laplacian.network, choices.killing.laplacian.portions()?);
    let is_grounded =
        |nodes: &&std::ops::Range<usize>| choices.is_chosen[(*nodes).clone()].contains(&true);
    let mut response = memory::zeroed(network.nodes())?;
    for nodes in choices.killing.live.iter().filter(is_grounded) {
        response[nodes.clone()].copy_from_slice(&portions[nodes.clone()]);
    }
    gradients.solve(network, response.as_chunks_mut::<1>().0, work)?;
    for nodes in network.components() {
        let mean: f64 = nodes.clone().map(|node| portions[node] * response[node]).sum();
        response[nodes]
            .iter_mut()
            .for_each(|own| *own = if mean > 0.0 { *own / mean } else { 1.0 });
    }
    Ok(response)
}

/// Takes up to `most` nodes from the top, each of which holds back the region that moves with it.
fn take_some(
    choices: &mut Choices,
    mut most: usize,
    scores: &[f64],
    samples: &[[f32; FIELDS]],
    work: &Work,
) -> Result<()> {
    let network = &*choices.killing.laplacian.network;
    let product = |a: usize, b: usize| -> f64 {
        samples[a].iter().zip(&samples[b]).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
    };
    // Scores are not negative, so their bits sort as they do.
    let mut queue = BinaryHeap::from(memory::collected(
        scores.iter().map(|score| score.to_bits()).zip(0..scores.len()),
    )?);
    let (mut waits, mut region) =
        (memory::zeroed::<bool>(scores.len())?, memory::with_capacity(scores.len())?);
    let mut best_waiting = 0.0;
    while let Some((_, node)) = queue.pop().filter(|_| most > 0) {
        work.tick("choosing", 0, 0)?;
        if waits[node] || choices.quality[node] == 0.0 {
            continue;
        }
        if scores[node] < 0.7 * best_waiting {
            break;
        }
        choices.take(node);
        (most, waits[node]) = (most - 1, true);
        region.push(node);
        while let Some(inside) = region.pop() {
            work.tick("choosing", 0, 0)?;
            for (next, _) in network.neighbours(inside) {
                let shared =
                    product(node, next).powi(2) / (product(node, node) * product(next, next));
                if shared > ALIKE && !std::mem::replace(&mut waits[next], true) {
                    best_waiting = (scores[next] * (1.0 - shared).sqrt()).max(best_waiting);
                    region.push(next);
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::RngExt;

    use super::*;
    use crate::graph::Graph;
    use crate::kernel::Kernel;
    use crate::kernel::graph::LaplacianPinv;
    use crate::{Conditions, Sampler, SamplerOptions, infer};

    /// A tangle, with trees, triangles and loose pairs on its fringe.
    fn kernel(has_factor: bool) -> Arc<dyn Kernel> {
        let (mut stream, mut edges) = (stream(1, 0), Vec::new());
        for vertex in 1..1500 {
            let other = stream.random_range(0..vertex);
            match vertex {
                ..500 => {
                    edges.extend([other, other / 2, other / 3].map(|other| (vertex, other, 1.0)))
                }
                500..1400 if vertex % 5 == 0 => {
                    edges.extend([(vertex, other, 0.5), (vertex - 1, other, 2.0)])
                }
                500..1400 => edges.push((vertex, other, 1.0)),
                _ => edges.push((vertex, vertex ^ 1, 1.0)),
            }
        }
        let graph = Graph::joining(1500, edges.into_iter());
        if !has_factor {
            graph.network().forgo_factor();
        }
        Arc::new(LaplacianPinv::new(graph, &Default::default()).unwrap())
    }

    #[test]
    fn a_long_graph_without_a_factor_is_refused() {
        let graph = Graph::joining(1001, (1..1001).map(|vertex| (vertex - 1, vertex, 1.0)));
        graph.network().forgo_factor();
        let kernel: Arc<dyn Kernel> =
            Arc::new(LaplacianPinv::new(graph, &Default::default()).unwrap());
        let error = infer::best(&kernel, 2, &Default::default()).unwrap_err();
        assert_eq!(error.kind(), crate::ErrorKind::TooLarge);
    }

    #[test]
    fn fields_gain_nearly_as_much_over_a_draw_as_the_greedy_set() {
        let (exact, rough) = (kernel(true), kernel(false));
        let quality = Arc::new(Vec::from_iter((0..1500).map(|item| f64::from(item % 4))));
        let uneven = Conditions { quality: Some(quality), include: vec![701], exclude: vec![3] };
        for (k, conditions) in [
            (5, Conditions::default()),
            (60, Conditions::default()),
            (60, uneven),
            (1300, Conditions::default()),
        ] {
            let options = SamplerOptions { conditions: conditions.clone(), ..Default::default() };
            let mut sampler = Sampler::new(exact.clone(), k, 1, &options).unwrap();
            let options = infer::BestOptions { conditions, ..Default::default() };
            let sets = [&exact, &rough].map(|kernel| infer::best(kernel, k, &options).unwrap());
            let drawn = sampler.draw().unwrap();
            let [greedy, found, drawn] =
                [&sets[0], &sets[1], &drawn].map(|set| sampler.log_probability(set).unwrap());
            assert!(
                found - drawn > 0.85 * (greedy - drawn),
                "k = {k}: {found} for {greedy}, {drawn}"
            );
        }
    }
}
