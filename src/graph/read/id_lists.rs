//! Edges given as two lists of whole numbers, which mean what they would in a file.

use super::Listing;
use super::ids::Ids;
use crate::error::{Index, Result, failure};
use crate::graph::EdgeOptions;
use crate::graph::edges::Edges;
use crate::labels::Interner;
use crate::work::Work;

pub(super) fn read(
    lists: [&[i32]; 2],
    weights: Option<&[f64]>,
    options: &EdgeOptions,
    work: &Work,
) -> Result<Listing> {
    let (pairs, weight_is) = (lists[0].iter().zip(lists[1]), options.weight_is);
    // All the bits that any id has: at most twice the largest, and negative if any id is.
    let bits = pairs.clone().fold(0, |bits, (a, b)| bits | a | b);
    if let Some(edge) = (bits < 0).then(|| pairs.clone().position(|(a, b)| a | b < 0)).flatten() {
        let id = lists[0][edge].min(lists[1][edge]);
        return Err(failure!(InvalidArgument, "edge {}: the id {id} is negative", Index(edge)));
    }
    if let Some(ids) = Ids::of_numbers(lists, bits)? {
        let ends = |edge: usize| Ok(lists.map(|list| list[edge] as u32));
        return ids.settle(Edges::listed(pairs.len(), ends, weights, weight_is, work)?);
    }
    let (mut interner, mut digits) = (Interner::default(), itoa::Buffer::new());
    let mut number = |id: i32| interner.number(digits.format(id));
    let ends = |edge: usize| Ok([number(lists[0][edge])?, number(lists[1][edge])?]);
    let edges = Edges::listed(pairs.len(), ends, weights, weight_is, work)?;
    Ids::Whole(interner).settle(edges)
}
