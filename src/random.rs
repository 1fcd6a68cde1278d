//! Random streams. Each draw has its own, which is what makes seeking free and makes draws
//! independent of batching and threads.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// The generator behind every draw.
pub(crate) type Stream = Xoshiro256PlusPlus;

/// The stream of draw number `draw`. No two pairs of arguments share a state.
pub(crate) fn stream(seed: u64, draw: u64) -> Stream {
    let scrambled_seed = SplitMix64::seed_from_u64(seed).next_u64();
    let mut first = SplitMix64::seed_from_u64(scrambled_seed ^ draw);
    let words = [first.next_u64(), first.next_u64()];
    let mut second = SplitMix64::seed_from_u64(words[0] ^ seed);
    Stream::from_seed(bytemuck::cast(
        [words[0], words[1], second.next_u64(), second.next_u64()].map(u64::to_le_bytes),
    ))
}
