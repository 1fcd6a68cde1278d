//! The lowest eigenpairs of a graph's Laplacian, here called modes, and its exponential.
//!
//! Each component is solved alone, and its null vector is known. A small one is decomposed in
//! full; a large one by block Lanczos, on its inverse or on a polynomial.

mod ball;
mod block;
mod component;
mod dense;
mod density;
mod flow;
mod heat;
mod inverse;
mod lanczos;
mod operator;
mod sparse;
mod tiled;

use std::cmp::Reverse;
use std::sync::Arc;

pub(crate) use block::{Block, WIDTH};
pub(crate) use density::Density;
pub(crate) use flow::{FEW_TERMS, Flow};
pub(crate) use heat::{Heat, Row, Seconds};
pub(crate) use sparse::spectral_bound;

use self::component::Found;
use self::operator::Operator;
use super::Laplacian;
use crate::error::{Result, ensure};
use crate::memory::{self, Grow};
use crate::work::Work;

const STAGE: &str = "finding eigenvectors";
/// Components of up to this many vertices can give all their modes.
const MOST_IN_FULL: usize = 10_000;
/// Larger ones give this many.
const MOST_MODES: usize = 2000;
/// The most vertices × modes: 4 GB.
pub(crate) const MOST_VALUES: usize = 500_000_000;
/// Eigenvalues that differ by less than this share of their size count as one.
const TIE: f64 = 1e-9;

/// What to do when the last mode wanted has the same eigenvalue as the next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ties {
    /// Go on to the end of the repeated eigenvalue.
    Keep,
    /// Stop there, with an arbitrary part of its eigenspace.
    Cut,
}

/// A Laplacian's lowest eigenpairs.
pub(crate) struct Modes {
    /// In ascending order.
    pub values: Vec<f64>,
    /// Orthonormal columns, with a row for each item. Each is 0 outside one component.
    pub vectors: Arc<Vec<f64>>,
    /// No other eigenvalue is lower. It is infinite if there is no other.
    pub next: f64,
}

/// An eigenvalue, and the largest value that rounding cannot tell from it.
#[derive(Clone, Copy)]
struct Value {
    value: f64,
    reach: f64,
}

impl Value {
    const ZERO: Self = Self { value: 0.0, reach: 0.0 };

    fn new(value: f64, noise: f64) -> Self {
        let value = value.max(0.0);
        Self { value, reach: value * (1.0 + TIE) + noise }
    }
}

/// How many of some ascending values to take, if `count` are wanted and none above `ceiling`.
fn taken(values: impl IntoIterator<Item = Value>, count: usize, ceiling: f64, ties: Ties) -> usize {
    let mut reach = f64::NEG_INFINITY;
    let is_taken = |(place, next): &(usize, Value)| {
        let is_tied = next.value <= std::mem::replace(&mut reach, next.reach);
        (*place < count && next.value <= ceiling + (next.reach - next.value))
            || (is_tied && ties == Ties::Keep)
    };
    values.into_iter().enumerate().take_while(is_taken).count()
}

/// A mode that may be among the lowest: a column of what was found in one component.
#[derive(Clone, Copy)]
struct Candidate {
    value: Value,
    owner: usize,
    column: usize,
}

impl Modes {
    /// The most modes that can be asked of a Laplacian.
    pub fn limit(laplacian: &Laplacian) -> usize {
        let (size, components) = (laplacian.size(), laplacian.network.components());
        let all_in_full = components.clone().all(|nodes| nodes.len() <= MOST_IN_FULL);
        let most = if all_in_full { size } else { components.len() + MOST_MODES };
        most.min(size).min(MOST_VALUES / size.max(1))
    }

    /// Roughly the seconds that `count` modes take.
    pub fn seconds(laplacian: &Laplacian, count: usize, work: &Work) -> Result<f64> {
        let components = laplacian.network.components();
        let wanted = count.saturating_sub(components.len());
        let is_dense = components.clone().all(|nodes| component::suits_dense(nodes.len(), wanted));
        let (operating, by_inverse) = match is_dense {
            true => (0.0, false),
            false => Operator::seconds(&laplacian.network, wanted, work)?,
        };
        // The lowest modes of a well-knit graph are crowded together, which lengthens a search.
        let crowding =
            if !is_dense && laplacian.network.suits_gradients(work)? { 1.6 } else { 1.0 };
        let own = components.map(|nodes| component::seconds(nodes.len(), wanted, by_inverse));
        Ok(5e-9 * laplacian.size() as f64 * count as f64
            + crowding * (operating + own.sum::<f64>()))
    }

    /// The `count` lowest modes. There must be no more components than that, and no fewer items.
    pub fn lowest(laplacian: &Laplacian, count: usize, ties: Ties, work: &Work) -> Result<Self> {
        check_limit(laplacian, count)?;
        let mut components = memory::collected(laplacian.network.components())?;
        // Large components have the lowest modes, which spares the others most of their work.
        components.sort_unstable_by_key(|nodes| (Reverse(nodes.len()), nodes.start));
        let nulls = components.len();
        let null = |owner| Candidate { value: Value::ZERO, owner, column: usize::MAX };
        let mut candidates = memory::collected((0..nulls).map(null))?;
        let (mut all_found, mut next) = (memory::with_capacity(nulls)?, f64::INFINITY);
        for (owner, nodes) in components.iter().enumerate() {
            work.tick(STAGE, owner as u64, nulls as u64)?;
            let last = candidates.last().filter(|_| candidates.len() >= count);
            let ceiling = last.map_or(f64::INFINITY, |last| last.value.reach);
            let found =
                component::lowest(laplacian, nodes.clone(), count - nulls, ceiling, ties, work)?;
            candidates.make_room(found.values.len())?;
            let own = found.values.iter().enumerate();
            candidates.extend(own.map(|(column, &value)| Candidate { value, owner, column }));
            if !found.values.is_empty() {
                candidates.sort_unstable_by(|a, b| {
                    let place = |c: &Candidate| (c.column != usize::MAX, c.owner, c.column);
                    a.value.value.total_cmp(&b.value.value).then(place(a).cmp(&place(b)))
                });
            }
            let kept = taken(candidates.iter().map(|c| c.value), count, f64::INFINITY, ties);
            next = candidates.get(kept).map_or(next, |c| c.value.value.min(next)).min(found.next);
            candidates.truncate(kept);
            check_limit_of_values(laplacian, kept)?;
            all_found.push(found);
        }
        let values = memory::collected(candidates.iter().map(|c| c.value.value))?;
        let vectors = assemble(laplacian, &components, &all_found, &candidates, work)?;
        Ok(Self { values, vectors: Arc::new(vectors), next })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// An item's entry in each mode.
    pub fn row(&self, item: usize) -> &[f64] {
        &self.vectors[item * self.count()..][..self.count()]
    }
}

fn check_limit(laplacian: &Laplacian, count: usize) -> Result<()> {
    check_limit_of_values(laplacian, count)?;
    ensure!(
        count <= Modes::limit(laplacian),
        TooLarge,
        "this needs {count} eigenvectors, but where a component has more than {MOST_IN_FULL} \
         vertices the limit is {MOST_MODES} and one for each component"
    );
    Ok(())
}

fn check_limit_of_values(laplacian: &Laplacian, count: usize) -> Result<()> {
    ensure!(
        laplacian.size().saturating_mul(count) <= MOST_VALUES,
        TooLarge,
        "this needs {count} eigenvectors of {} vertices, past the limit of {MOST_VALUES} values",
        laplacian.size()
    );
    Ok(())
}

/// Gathers the chosen vectors into one table, with a row for each item.
fn assemble(
    laplacian: &Laplacian,
    components: &[std::ops::Range<usize>],
    all_found: &[Found],
    chosen: &[Candidate],
    work: &Work,
) -> Result<Vec<f64>> {
    let count = chosen.len();
    let mut vectors = memory::zeroed(memory::area(laplacian.size(), count)?)?;
    let mut places = memory::collected(0..count)?;
    places.sort_unstable_by_key(|&place| (chosen[place].owner, place));
    for places in places.chunk_by(|&a, &b| chosen[a].owner == chosen[b].owner) {
        let (owner, null) = (chosen[places[0]].owner, places[0]);
        let total: f64 = laplacian.mass[components[owner].clone()].iter().sum();
        for (own, node) in components[owner].clone().enumerate() {
            if own % 4096 == 0 {
                work.tick(STAGE, node as u64, laplacian.size() as u64)?;
            }
            let row = &mut vectors[laplacian.network.vertex(node) * count..][..count];
            row[null] = (laplacian.mass[node] / total).sqrt();
            for &place in &places[1..] {
                row[place] = all_found[owner].entry(own, chosen[place].column);
            }
        }
    }
    Ok(vectors)
}
