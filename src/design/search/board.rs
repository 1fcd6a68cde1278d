//! The state of a search: which level each point has, and which strata it may move to.

use rand::seq::SliceRandom;

use crate::design::table::{Levels, Points, Table};
use crate::error::Result;
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::work::Work;

/// A design in the making.
pub(super) struct Board<'a> {
    /// The points that stay. They are the first rows.
    pub existing: &'a Points,
    pub levels: Levels,
    /// For each column, the strata that are empty because existing points share others.
    spare: Vec<Vec<u32>>,
}

impl<'a> Board<'a> {
    /// Deals the strata that existing points leave empty to the new ones, at random.
    pub fn random(existing: &'a Points, n: usize, stream: &mut Stream) -> Result<Self> {
        let (fixed, taken) = (existing.rows, existing.levels(n)?);
        let mut levels = Levels::zeroed(n, existing.columns)?;
        for column in 0..levels.columns {
            levels.column_mut(column)[..fixed].copy_from_slice(taken.column(column));
            let mut empty = unused(taken.column(column), n)?;
            empty.shuffle(stream);
            levels.column_mut(column)[fixed..].copy_from_slice(&empty[..n - fixed]);
        }
        Self::new(existing, levels)
    }

    /// A random square design that a quarter turn maps onto itself.
    pub fn quarter_turned(existing: &'a Points, n: usize, stream: &mut Stream) -> Result<Self> {
        let mut lower_half = memory::collected(0..n as u32 / 2)?;
        lower_half.shuffle(stream);
        let mut levels = Levels::from_fn(n, 2, |_, _| Ok(n as u32 / 2))?;
        for (orbit, pair) in lower_half.chunks_exact(2).enumerate() {
            let (mut x, mut y) = (pair[0], pair[1]);
            for row in 4 * orbit..4 * orbit + 4 {
                levels.set(row, 0, x);
                levels.set(row, 1, y);
                (x, y) = (y, n as u32 - 1 - x);
            }
        }
        Self::new(existing, levels)
    }

    pub fn new(existing: &'a Points, levels: Levels) -> Result<Self> {
        let mut spare = memory::with_capacity(levels.columns)?;
        for column in 0..levels.columns {
            spare.push(unused(levels.column(column), levels.rows)?);
        }
        Ok(Self { existing, levels, spare })
    }

    /// A coordinate in levels: whole for a new point, which is at the centre of its cell.
    #[inline]
    pub fn coordinate(&self, row: usize, column: usize) -> f64 {
        match row < self.existing.rows {
            true => self.existing.at(row, column) * self.levels.rows as f64 - 0.5,
            false => self.levels.at(row, column).into(),
        }
    }

    /// The same, or the stratum for the product kernel, which knows only strata.
    pub fn as_kernel_sees(&self, is_product: bool, row: usize, column: usize) -> f64 {
        if is_product { self.levels.at(row, column).into() } else { self.coordinate(row, column) }
    }

    /// The points in the unit cube.
    pub fn points(&self) -> Result<Points> {
        let Table { rows, columns, .. } = self.levels;
        Points::from_fn(rows, columns, |row, column| {
            Ok((self.coordinate(row, column) + 0.5) / rows as f64)
        })
    }

    /// The strata of the rows `members`, with share number `share.0` of `share.1` of the spare ones.
    pub fn block(&self, members: &[u32], share: (usize, usize), work: &Work) -> Result<Block> {
        let (size, d) = (members.len(), self.levels.columns);
        let (mut columns, mut places) = (memory::with_capacity(d)?, Table::zeroed(size, d)?);
        for (column, spare) in self.spare.iter().enumerate() {
            work.tick(super::STAGE, 0, 0)?;
            let slot = |(owner, &row): (usize, &u32)| Slot {
                level: self.levels.at(row as usize, column),
                owner: owner as u32,
            };
            let mut slots = memory::collected(members.iter().enumerate().map(slot))?;
            for &level in spare.iter().skip(share.0).step_by(share.1) {
                slots.try_push(Slot { level, owner: size as u32 })?;
            }
            slots.sort_unstable_by_key(|slot| slot.level);
            for (slot, place) in slots.iter().zip(0..).filter(|(slot, _)| slot.owner < size as u32)
            {
                places.set(slot.owner as usize, column, place);
            }
            columns.push(slots);
        }
        Ok(Block { members: memory::copied(members)?, share, columns, places })
    }

    /// Takes over what has become of a block.
    pub fn absorb(&mut self, block: &Block) {
        block.write(&mut self.levels);
        for (spare, slots) in self.spare.iter_mut().zip(&block.columns) {
            let empty = slots.iter().filter(|slot| slot.owner as usize == block.size());
            let own = spare.iter_mut().skip(block.share.0).step_by(block.share.1);
            own.zip(empty).for_each(|(spare, slot)| *spare = slot.level);
        }
    }
}

fn unused(levels: &[u32], strata: usize) -> Result<Vec<u32>> {
    let mut used: Vec<bool> = memory::zeroed(strata)?;
    levels.iter().for_each(|&level| used[level as usize] = true);
    let mut unused = Vec::new();
    (0..strata as u32)
        .filter(|&level| !used[level as usize])
        .try_for_each(|level| unused.try_push(level))?;
    Ok(unused)
}

#[derive(Clone, Copy)]
struct Slot {
    level: u32,
    owner: u32,
}

/// Points that exchange levels among themselves. They are numbered from 0 within the block, and
/// the number after the last stands for nobody: the owner of a spare stratum.
pub(super) struct Block {
    /// Their rows on the board.
    pub members: Vec<u32>,
    share: (usize, usize),
    /// Each column's strata, ascending.
    columns: Vec<Vec<Slot>>,
    /// Where each point is in each column's list.
    places: Table<u32>,
}

/// Point `a` goes from level `from` to level `to` of a column, and `b`, if anybody, the other way.
#[derive(Clone, Copy)]
pub(super) struct Swap {
    pub column: usize,
    pub a: usize,
    pub b: usize,
    pub from: u32,
    pub to: u32,
    pub places: [usize; 2],
}

/// A column, and two places in its list of strata.
pub(super) type Places = (usize, [usize; 2]);

/// A turn about the centre that maps a design onto itself. Keeping one leaves far fewer designs to
/// search, and the best are often among them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symmetry {
    HalfTurn,
    /// Only in two dimensions, with 4m or 4m + 1 points.
    QuarterTurn,
}

impl Block {
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.members.len()
    }

    pub fn dimensions(&self) -> usize {
        self.columns.len()
    }

    /// The swap of `a` with the owner of the stratum that lies a share `reach` of the list away, and
    /// at least one place; the other way if the list ends first.
    #[inline(always)]
    pub fn swap(&self, a: usize, column: usize, reach: f32, upwards: bool) -> Swap {
        let (slots, here) = (&self.columns[column], self.places.at(a, column) as usize);
        let distance = 1 + (reach * slots.len() as i32 as f32) as u32 as usize;
        let up = (upwards & (here + distance < slots.len())) | (here < distance);
        let there =
            std::hint::select_unpredictable(up, here + distance, here.wrapping_sub(distance));
        Swap { a, ..self.between(column, [here, there.min(slots.len() - 1)]) }
    }

    /// The swaps that must follow this one to keep a symmetry, and how many
    /// there are. `None` if it moves the centre, which is fixed.
    #[inline(always)]
    pub fn images(&self, swap: &Swap, symmetry: Symmetry) -> Option<([Places; 3], usize)> {
        let (own, other, places) = (swap.column, swap.column ^ 1, swap.places);
        let mirrored = places.map(|place| self.size() - 1 - place);
        if mirrored[0] == places[0] || mirrored[1] == places[1] {
            return None;
        }
        let images = [(other, places), (own, mirrored), (other, mirrored)];
        Some(match (symmetry, mirrored[0] == places[1]) {
            (Symmetry::QuarterTurn, false) => (images, 3),
            (Symmetry::QuarterTurn, true) => (images, 1),
            (Symmetry::HalfTurn, is_own_image) => ([images[1]; 3], usize::from(!is_own_image)),
        })
    }

    #[inline(always)]
    pub fn between(&self, column: usize, places: [usize; 2]) -> Swap {
        let [here, there] = places.map(|place| self.columns[column][place]);
        Swap {
            column,
            a: here.owner as usize,
            b: there.owner as usize,
            from: here.level,
            to: there.level,
            places,
        }
    }

    #[inline(always)]
    pub fn commit(&mut self, swap: &Swap) {
        for (point, place) in [(swap.b, swap.places[0]), (swap.a, swap.places[1])] {
            self.columns[swap.column][place].owner = point as u32;
            if point < self.size() {
                self.places.set(point, swap.column, place as u32);
            }
        }
    }

    /// Writes the members' levels to their rows.
    pub fn write(&self, levels: &mut Levels) {
        for (column, slots) in self.columns.iter().enumerate() {
            for (&row, &place) in self.members.iter().zip(self.places.column(column)) {
                levels.set(row as usize, column, slots[place as usize].level);
            }
        }
    }
}
