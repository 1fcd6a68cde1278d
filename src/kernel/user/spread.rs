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

#[cfg(test)]
mod tests {
    #[test]
    fn it_meets_every_group_of_rows_that_take_turns() {
        for groups in 2..=20 {
            let places = Vec::from_iter(super::spread(10_000, 1000));
            assert!(places.len() == 1000 && places.is_sorted_by(|a, b| a < b));
            assert!((0..groups).all(|group| places.iter().any(|place| place % groups == group)));
        }
    }
}
