//! The lowest modes of one component, besides its null vector.

use std::ops::Range;

use super::block::{Block, WIDTH};
use super::lanczos::{Search, capacity};
use super::operator::Operator;
use super::{MOST_IN_FULL, MOST_VALUES, Ties, Value, dense, spectral_bound, taken};
use crate::error::{Result, failure};
use crate::graph::Laplacian;
use crate::memory::{self, Grow};
use crate::random::stream;
use crate::work::Work;

/// Searches give up on a repeated eigenvalue after twice the modes wanted, and this many more.
const MOST_COPIES: usize = 256;

/// Some modes of a component.
#[derive(Default)]
pub(super) struct Found {
    /// In ascending order.
    pub values: Vec<Value>,
    /// Where each one's vector is, counting through the blocks' lanes.
    pub places: Vec<usize>,
    pub blocks: Vec<Block>,
    /// No other eigenvalue is lower.
    pub next: f64,
}

impl Found {
    #[inline]
    pub fn entry(&self, node: usize, mode: usize) -> f64 {
        let place = self.places[mode];
        self.blocks[place / WIDTH][node][place % WIDTH]
    }
}

pub(super) fn suits_dense(size: usize, count: usize) -> bool {
    size <= MOST_IN_FULL && size < 5 * count + 32 * WIDTH
}

/// Roughly the seconds for `count` modes of a component, besides the operator's.
pub(super) fn seconds(size: usize, count: usize, by_inverse: bool) -> f64 {
    let (n, basis) = (size as f64, if by_inverse { 1.9 } else { 2.5 } * count as f64 + 100.0);
    match suits_dense(size, count) {
        true => n * n * (5e-8 + 1e-10 * n),
        false => basis * (n * (1e-8 + 5e-11 * basis) + basis * (2e-7 + 4e-10 * basis)),
    }
}

/// The `count` lowest modes, or those up to `ceiling` if they are fewer.
pub(super) fn lowest(
    laplacian: &Laplacian,
    nodes: Range<usize>,
    count: usize,
    ceiling: f64,
    ties: Ties,
    work: &Work,
) -> Result<Found> {
    if nodes.len() == 1 {
        return Ok(Found { next: f64::INFINITY, ..Found::default() });
    }
    let bound = spectral_bound(laplacian, nodes.clone())?;
    let searched = match suits_dense(nodes.len(), count) {
        true => None,
        false => by_searches(laplacian, nodes.clone(), bound, count, ceiling / bound, ties, work)?,
    };
    let mut found = match searched {
        Some(found) => found,
        None if nodes.len() <= MOST_IN_FULL => {
            let choose = |values: &[Value]| {
                taken(values.iter().copied(), count.max(1), ceiling / bound, ties)
            };
            dense::lowest(laplacian, nodes, bound, choose, work)?
        }
        None => {
            return Err(failure!(
                TooLarge,
                "one of the lowest eigenvalues is repeated more than {MOST_COPIES} times in a \
                 component of more than {MOST_IN_FULL} vertices, as in a large star; ask for fewer \
                 eigenvectors"
            ));
        }
    };
    for value in &mut found.values {
        *value = Value { value: value.value * bound, reach: value.reach * bound };
    }
    found.next *= bound;
    Ok(found)
}

/// Searches again, away from what is known, until no lower mode can be missing. `None` if
/// repeated eigenvalues make that too long.
fn by_searches(
    laplacian: &Laplacian,
    nodes: Range<usize>,
    bound: f64,
    count: usize,
    ceiling: f64,
    ties: Ties,
    work: &Work,
) -> Result<Option<Found>> {
    let (size, mass) = (nodes.len(), &laplacian.mass[nodes.clone()]);
    let total: f64 = mass.iter().sum();
    let mut null = Block::zeroed(size)?;
    null.iter_mut().zip(mass).for_each(|(row, mass)| row[0] = (mass / total).sqrt());
    let mut operator = Operator::new(laplacian, nodes, bound, count, work)?;
    let (mut blocks, mut stream) = (vec![null], stream(0, 0));
    let mut known: Vec<(Value, usize)> = Vec::new();
    let (mut asked, mut cut) = (count, ceiling);
    loop {
        let first = blocks.len() * WIDTH;
        let held = first + capacity(size, asked) + 2 * WIDTH;
        if held > size || held > 3 * MOST_VALUES / size + MOST_COPIES {
            return Ok(None);
        }
        operator.reset();
        let (operator, blocks_so_far, stream) = (&mut operator, &mut blocks, &mut stream);
        let search =
            Search { operator, blocks: blocks_so_far, stream, count: asked, ceiling: cut, work };
        let outcome = search.run()?;
        known.make_room(outcome.values.len())?;
        known.extend(outcome.values.iter().copied().zip(first..));
        known.sort_unstable_by(|a, b| a.0.value.total_cmp(&b.0.value).then(a.1.cmp(&b.1)));
        let kept = taken(known.iter().map(|mode| mode.0), count, ceiling, ties);
        let last = known[..kept].last().map_or(Value::ZERO, |mode| mode.0);
        cut = if kept < count { ceiling } else { last.reach };
        let is_whole = match ties {
            Ties::Cut if kept == count => outcome.floor + (last.reach - last.value) >= last.value,
            _ => outcome.floor > cut,
        };
        if is_whole || outcome.values.is_empty() {
            let next =
                known.get(kept).map_or(outcome.floor, |mode| mode.0.value.min(outcome.floor));
            let values = memory::collected(known[..kept].iter().map(|mode| mode.0))?;
            let places = memory::collected(known[..kept].iter().map(|mode| mode.1))?;
            return Ok(Some(Found { values, places, blocks, next }));
        }
        if kept > 2 * count + MOST_COPIES {
            return Ok(None);
        }
        let settled = known.partition_point(|mode| mode.0.value <= outcome.floor);
        asked = count.saturating_sub(settled).max(4 * WIDTH);
    }
}
