//! A fixed sample of some items, for a quick look at a kernel.

use rand::RngExt;

use crate::random::stream;

/// Up to `count` ascending numbers below `size`, one from each of as many equal runs. Even steps
/// would miss whole groups of items in a table whose rows take turns.
pub(crate) fn spread(size: usize, count: usize) -> impl Iterator<Item = usize> {
    let (count, mut stream) = (count.min(size), stream(0, 0));
    let edge = move |part: usize| (size as u128 * part as u128 / count as u128) as usize;
    (0..count).map(move |part| stream.random_range(edge(part)..edge(part + 1)))
}
