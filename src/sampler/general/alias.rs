//! Drawing from fixed weights in constant time, by Walker's alias method.

use rand::{Rng, RngExt};

use crate::error::{Result, ensure};
use crate::memory;
use crate::random::Stream;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Cell {
    /// The chance of staying in this cell.
    own: f64,
    other: u32,
}

pub(super) struct Alias {
    cells: Vec<Cell>,
}

/// A uniform number below `count`, to within `count` / 2⁶⁴.
#[inline]
pub(super) fn below(count: usize, stream: &mut Stream) -> usize {
    ((u128::from(stream.next_u64()) * count as u128) >> 64) as usize
}

impl Alias {
    /// The weights are finite and not negative, and one at least is positive.
    pub fn new(weights: impl ExactSizeIterator<Item = f64>) -> Result<Self> {
        let count = weights.len();
        ensure!(
            count <= u32::MAX as usize,
            TooLarge,
            "unequal weights are limited to 2³² - 1 items"
        );
        let mut total = 0.0;
        let mut cells = memory::collected(weights.map(|own| {
            total += own;
            Cell { own, other: 0 }
        }))?;
        // The light cells fill `order` from the front, and the heavy ones from the back.
        let mut order: Vec<u32> = memory::zeroed(count)?;
        let (scale, mut light, mut heavy) = (count as f64 / total, 0, count);
        for (place, cell) in (0..).zip(&mut cells) {
            *cell = Cell { own: cell.own * scale, other: place };
            (order[light], order[heavy - 1]) = (place, place);
            let is_light = cell.own < 1.0;
            (light, heavy) = (light + usize::from(is_light), heavy - usize::from(!is_light));
        }
        // A heavy cell tops up light ones until it is light itself, and then joins their queue.
        let mut next = 0;
        while heavy < count && next < heavy {
            let giver = order[heavy];
            let mut left = cells[giver as usize].own;
            while left >= 1.0 && next < heavy {
                let taker = &mut cells[order[next] as usize];
                (taker.other, left, next) = (giver, left - (1.0 - taker.own), next + 1);
            }
            cells[giver as usize].own = left;
            heavy += 1;
        }
        Ok(Self { cells })
    }

    #[inline]
    pub fn draw(&self, stream: &mut Stream) -> usize {
        let place = below(self.cells.len(), stream);
        let Cell { own, other } = self.cells[place];
        std::hint::select_unpredictable(stream.random::<f64>() < own, place, other as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_many_weights_are_refused_unread() {
        let refusal = Alias::new(std::iter::repeat_n(1.0, 1 << 32)).err().unwrap();
        assert_eq!(refusal.kind(), crate::ErrorKind::TooLarge);
    }

    #[test]
    fn the_cells_add_up_to_the_weights() {
        let mut stream = crate::random::stream(1, 0);
        for count in 1..60 {
            let weight = |place| if place % 3 == 1 { 0.0 } else { stream.random::<f64>().powi(4) };
            let weights: Vec<f64> = (0..count).map(weight).collect();
            let mut found = vec![0.0; count];
            for (place, cell) in
                Alias::new(weights.iter().copied()).unwrap().cells.iter().enumerate()
            {
                found[place] += cell.own.min(1.0);
                found[cell.other as usize] += 1.0 - cell.own.min(1.0);
            }
            let scale = count as f64 / weights.iter().sum::<f64>();
            for (found, weight) in found.iter().zip(weights) {
                assert!((found - weight * scale).abs() <= 1e-12 * weight * scale);
            }
        }
    }
}
