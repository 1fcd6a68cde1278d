//! The first path of a component's forest, whose root is left out of the draw.
//!
//! Its law is that of a killed walk from a start in proportion to mass, but with the mass of its
//! end in place of the rate there. So the root may be an excluded node, and is never included.

use std::ops::Range;
use std::sync::Arc;

use rand::RngExt;

use super::guide::Guide;
use super::lottery::Lottery;
use crate::error::Result;
use crate::graph::factor::Factor;
use crate::graph::walk::{Meter, Walker};
use crate::infer::graph::Killing;
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

/// The most walks that rejection may need on average.
const MOST_RETRIES: f64 = 16.0;
/// Components of up to this many nodes are cheap to factor.
const ISLET: usize = 256;

#[derive(Clone)]
pub(super) struct FirstPath {
    starts: Arc<Lottery>,
    /// If the qualities are even enough, the least. An ordinary walk then serves, if it is kept
    /// with probability (this / the quality at its end)².
    least_quality: Option<f64>,
    /// What serves otherwise.
    guide: Option<Arc<Guide>>,
    islets: Option<Arc<Islets>>,
}

/// In a small component a walk would circle for long before it is killed. There the end is chosen
/// first, by its mass times its entry of G = (D - A + diag κ)⁻¹, and a walk must reach it alive.
struct Islets {
    ends: Lottery,
    /// By live component: whether most walks would.
    is_calm: Vec<bool>,
}

impl FirstPath {
    /// First paths that must still be given a scale.
    pub fn new(killing: &Killing) -> Result<Self> {
        let mass = &killing.laplacian.mass;
        let qualities = |nodes: &Range<usize>| {
            nodes.clone().filter_map(|node| Some((node, killing.quality(node)?)))
        };
        let least = killing
            .live
            .iter()
            .flat_map(qualities)
            .fold(f64::MAX, |least, (_, own)| least.min(own));
        let is_even = |nodes: &Range<usize>| {
            let excess =
                |(node, own): (usize, f64)| mass[node] * ((own / least).powi(2) - MOST_RETRIES);
            qualities(nodes).map(excess).sum::<f64>() <= 0.0
        };
        Ok(Self {
            starts: Arc::new(Lottery::new(&killing.live, |node| mass[node])?),
            least_quality: (least > 0.0 && killing.live.iter().all(is_even)).then_some(least),
            guide: None,
            islets: None,
        })
    }

    /// If these paths need a solve, ones of the wrong law that need none. They shift a forest's
    /// size by less than one for each component, so they will do for pilots.
    pub fn rough(&self) -> Option<Self> {
        self.least_quality.is_none().then(|| Self {
            least_quality: Some(f64::MAX),
            guide: None,
            ..self.clone()
        })
    }

    pub fn set_scale(&mut self, killing: &Killing, log_z: f64, work: &Work) -> Result<()> {
        if self.least_quality.is_none() {
            self.guide = Some(Arc::new(Guide::new(killing, log_z, work)?));
        }
        self.islets = Islets::new(killing, log_z, work)?.map(Arc::new);
        Ok(())
    }

    /// Adds a live component's first path to a forest that has only its included nodes.
    /// `is_killed` says whether 64 random bits kill a walk at a node.
    #[inline]
    pub fn grow(
        &self,
        killing: &Killing,
        component: usize,
        walker: &mut Walker,
        is_killed: impl Fn(usize, u64) -> bool,
        stream: &mut Stream,
        meter: &mut Meter,
    ) -> Result<()> {
        let nodes = &killing.live[component];
        let islets = self.islets.as_ref().filter(|islets| islets.is_calm[component]);
        let guide = self.guide.as_ref().filter(|_| islets.is_none());
        loop {
            meter.count(1)?;
            if let Some(guide) = guide {
                let Some([start, end]) =
                    guide.walk(&killing.laplacian.network, nodes, walker, stream, meter)?
                else {
                    continue;
                };
                walker.graft(start, end);
                return Ok(());
            }
            let (start, mut killed) = (self.starts.pick(nodes, stream), false);
            if walker.holds(start) {
                continue;
            }
            let target = islets.map(|islets| islets.ends.pick(nodes, stream));
            target.inspect(|&target| walker.plant(target));
            if target == Some(start) {
                return Ok(());
            }
            let end = walker.wander(start, stream, meter, |node, bits| {
                killed = is_killed(node, bits);
                killed
            })?;
            let is_kept = match (target, self.least_quality.zip(killing.quality(end))) {
                (None, Some((least, own))) => {
                    killed && stream.random::<f64>() < (least / own).powi(2)
                }
                _ => !killed && target == Some(walker.exit(end)),
            };
            if is_kept {
                walker.graft(start, end);
                return Ok(());
            }
            target.inspect(|&target| walker.uproot(target));
        }
    }
}

impl Islets {
    fn new(killing: &Killing, log_z: f64, work: &Work) -> Result<Option<Self>> {
        // The largest component's first path is a fair share of its forest.
        let first = killing.live.partition_point(|nodes| nodes.len() > ISLET).max(1);
        let Some(small @ [_, ..]) = killing.live.get(first..) else { return Ok(None) };
        let (laplacian, rates) = (&*killing.laplacian, killing.rates(log_z));
        let (part, sources) = laplacian.network.restricted_to(small)?;
        let original = |node: usize| laplacian.network.node(sources[part.vertex(node)] as usize);
        let factor = Factor::new(&part, |node| rates(original(node)), work)?;
        let (diagonal, portions) = (factor.inverse_diagonal(work)?, laplacian.portions()?);
        let mut response =
            memory::collected((0..part.nodes()).map(|node| [portions[original(node)]]))?;
        factor.solve(&mut response);

        let mut weights = memory::zeroed(laplacian.size())?;
        let mut is_calm = memory::zeroed(killing.live.len())?;
        for (is_calm, nodes) in is_calm[first..].iter_mut().zip(part.components()) {
            let (mut all, mut alive) = (0.0, 0.0);
            for (node, own) in nodes.map(|node| (node, original(node))) {
                weights[own] = portions[own] * diagonal[node];
                (all, alive) = (all + weights[own], alive + portions[own] * response[node][0]);
            }
            *is_calm = 2.0 * alive > all;
        }
        Ok(Some(Self { ends: Lottery::new(small, |node| weights[node])?, is_calm }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Graph;
    use crate::kernel::graph::LaplacianPinv;
    use crate::law::{Law, Size};
    use crate::random::stream;
    use crate::sampler::graph::walks::chances;
    use crate::work::Control;

    /// The root is left out of a draw, so draws barely show its law.
    #[test]
    fn aiming_at_an_end_gives_the_paths_that_killed_walks_give() {
        const DRAWS: usize = 100_000;
        let islet = [(6, 7, 3.0), (7, 8, 0.5), (8, 6, 1.0), (8, 9, 0.4), (9, 10, 2.0)];
        let graph = Graph::joining(11, (1..6).map(|a| (a - 1, a, 1.0)).chain(islet));
        let kernel = Arc::new(LaplacianPinv::new(graph, &Default::default()).unwrap());
        let law = Law::new(kernel, Size::Fixed(1), &Default::default(), 1.0).unwrap();
        let (killing, work) = (Killing::new(&law).unwrap(), Control::default().start());
        let plain = FirstPath::new(&killing).unwrap();
        let (mut aimed, log_z) = (plain.clone(), -3.0);
        aimed.set_scale(&killing, log_z, &work).unwrap();
        assert!(aimed.islets.as_ref().unwrap().is_calm[1]);

        let (network, chance) = (&killing.laplacian.network, chances(&killing, log_z));
        let is_killed = |node, bits| (bits as f64) < chance(node) * u64::MAX as f64;
        let (mut walker, stream) = (Walker::new(network.clone()).unwrap(), &mut stream(1, 0));
        let [expected, found] = [plain, aimed].map(|paths| {
            let mut counts = [0f64; 32];
            for _ in 0..DRAWS {
                walker.clear();
                let meter = &mut Meter::new(u64::MAX, &work);
                paths.grow(&killing, 1, &mut walker, is_killed, stream, meter).unwrap();
                let held = killing.live[1].clone().map(|node| usize::from(walker.holds(node)));
                counts[held.fold(0, |set, bit| 2 * set + bit)] += 1.0;
            }
            counts
        });
        let terms = expected.iter().zip(found).map(|(a, b)| (a - b).powi(2) / (a + b).max(1.0));
        // Chi-square on at most 31 degrees of freedom passes this once in 1e5 times.
        assert!(terms.sum::<f64>() < 77.0);
    }
}
