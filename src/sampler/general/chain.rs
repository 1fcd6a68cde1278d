//! The state of a Markov chain on sets, which moves a round of steps at a time.
//!
//! Which slots the next steps visit does not depend on the state, so it is known in advance. The
//! other items, the *core*, stay for the whole round. Candidates are reduced against the core in
//! batches, by matrix products, which leaves each step a small problem in the *window* of visited
//! slots. Every round factorises afresh, so rounding cannot build up.

use std::sync::Arc;

use faer::{MatMut, MatRef, Par};

use super::PRODUCT;
use super::window::Window;
use crate::error::Result;
use crate::infer::general::{Screen, Weighted};
use crate::linalg::{self, Correlations, SUSPECT, rounding_floor};
use crate::memory::{self, Grow};
use crate::work::Work;

/// How many candidates get their entries with the window, and with each other, at once.
const GROUP: usize = 32;

pub(super) struct Chain {
    pub weighted: Arc<Weighted>,
    /// The item in each slot, the included ones first.
    pub items: Vec<usize>,
    pub screen: Screen,
    /// The size of a full set.
    pub k: usize,
    /// The most steps in a round.
    pub round_length: usize,
    /// One bit an item: whether it is in the set.
    members: Vec<u64>,
    /// The entries among the slots, `k` apart, and the slots whose entries are out of date.
    entries: Vec<f64>,
    stale: Vec<usize>,
    /// The slots, and their items and Cholesky factor, with the core first.
    order: Vec<usize>,
    ordered: Vec<usize>,
    factor: Vec<f64>,
    core: usize,
    window: Window,
    /// For each id of the window: its slot, and its place in `pool`.
    slots: Vec<usize>,
    places: Vec<usize>,
    /// The window's items and then the group's, with their coordinates in the core's basis.
    pool: Vec<usize>,
    coordinates: Vec<f64>,
    /// What the core leaves of the entries between the pool and the group.
    reduced: Vec<f64>,
    /// The candidates of the screen that are in the group.
    group: std::ops::Range<usize>,
    /// The estimated seconds spent outside the screen.
    overhead: f64,
}

impl Chain {
    pub fn new(weighted: Arc<Weighted>, k: usize) -> Result<Self> {
        // Longer rounds spread the cost of factorising, but make each step dearer.
        let round_length = (k / 4).clamp(12, 48).max(k / 8).min(160);
        let (area, pool) = (memory::area(k, k)?, round_length + GROUP);
        Ok(Self {
            items: memory::with_capacity(k)?,
            screen: Screen::default(),
            k,
            round_length,
            members: memory::zeroed(weighted.law.kernel.size().div_ceil(64))?,
            entries: memory::zeroed(area)?,
            stale: memory::with_capacity(k)?,
            order: memory::with_capacity(k)?,
            ordered: memory::with_capacity(k)?,
            factor: memory::zeroed(area)?,
            core: 0,
            window: Window::new(round_length)?,
            slots: Vec::with_capacity(round_length),
            places: Vec::with_capacity(round_length),
            pool: Vec::with_capacity(pool),
            coordinates: memory::zeroed(memory::area(k, pool)?)?,
            reduced: memory::zeroed(memory::area(pool.max(k), round_length.max(GROUP))?)?,
            group: 0..0,
            overhead: 0.0,
            weighted,
        })
    }

    /// The estimated seconds spent so far.
    pub fn seconds(&self) -> f64 {
        let (entries, products) = self.screen.spent;
        let cost = self.weighted.law.kernel.cost();
        // Kept rows have to be looked up, which a small set spreads over few entries.
        let (calling, finding) =
            if cost.row > 0.0 { (2.0, 2e-7 / self.k.max(36) as f64) } else { (1.0, 0.0) };
        calling * self.overhead + entries * (cost.entry + 1.5e-9 + finding) + products * PRODUCT
    }

    /// Starts again from the included items and `free`.
    pub fn reset(&mut self, free: &[usize]) {
        for item in self.items.drain(..) {
            self.members[item / 64] = 0;
        }
        self.stale.clear();
        let weighted = self.weighted.clone();
        for &item in weighted.law.include.iter().chain(free) {
            self.stale.push(self.items.len());
            self.members[item / 64] |= 1 << (item % 64);
            self.items.push(item);
        }
    }

    #[inline]
    pub fn holds(&self, item: usize) -> bool {
        self.members[item / 64] >> (item % 64) & 1 == 1
    }

    /// The items that stay for the whole of this round.
    pub fn core(&self) -> &[usize] {
        &self.ordered[..self.core]
    }

    /// Whether an item is in the set for the whole of this round.
    pub fn holds_in_core(&self, item: usize) -> bool {
        self.holds(item) && self.slots.iter().all(|&slot| self.items.get(slot) != Some(&item))
    }

    /// Puts an item in a slot, or in a new one at the end. The round is then over.
    pub fn put(&mut self, slot: usize, item: usize) {
        match self.items.get_mut(slot) {
            Some(old) => {
                self.members[*old / 64] &= !(1 << (*old % 64));
                *old = item;
            }
            None => self.items.push(item),
        }
        self.members[item / 64] |= 1 << (item % 64);
        if !self.stale.contains(&slot) {
            self.stale.push(slot);
        }
    }

    /// Starts a round that visits these slots. New ones come last, in order.
    pub fn open(&mut self, visits: &[usize], work: &Work) -> Result<()> {
        self.refresh_entries(work)?;
        let size = self.items.len();
        self.slots.clear();
        for &slot in visits {
            if slot < size && !self.slots.contains(&slot) {
                self.slots.push(slot);
            }
        }
        self.order.clear();
        self.order.extend(0..size);
        self.slots.iter().for_each(|&slot| self.order[slot] = usize::MAX);
        self.order.retain(|&slot| slot != usize::MAX);
        self.core = self.order.len();
        self.order.extend(&self.slots);
        self.ordered.clear();
        self.ordered.extend(self.order.iter().map(|&slot| self.items[slot]));
        for (column, &slot) in self.order.iter().enumerate() {
            let (entries, out) =
                (&self.entries[slot * self.k..], &mut self.factor[column * size..][column..size]);
            out.iter_mut()
                .zip(&self.order[column..])
                .for_each(|(out, &other)| *out = entries[other]);
        }
        let mut factor =
            MatMut::from_column_major_slice_mut(&mut self.factor[..size * size], size, size);
        linalg::cholesky_in_steps(factor.as_mut(), f64::EPSILON, &work.serial())?;

        let (core, held) = (self.core, self.slots.len());
        self.window.reset(factor.as_ref().get(core.., core..));
        MatMut::from_column_major_slice_mut(&mut self.coordinates[..core * held], core, held)
            .copy_from(factor.as_ref().get(core.., ..core).transpose());
        self.places.clear();
        self.places.extend(0..held);
        self.overhead += 4e-7 + (size * size) as f64 * (1.5e-9 + size as f64 * PRODUCT / 3.0);
        Ok(())
    }

    fn refresh_entries(&mut self, work: &Work) -> Result<()> {
        let size = self.items.len();
        for stale in self.stale.chunks(self.round_length) {
            work.tick("running the chain", 0, 0)?;
            self.pool.clear();
            self.pool.extend(stale.iter().map(|&slot| self.items[slot]));
            let fresh = &mut self.reduced[..stale.len() * size];
            self.weighted.unit.fill(&self.pool, &self.items, fresh)?;
            for (&slot, row) in stale.iter().zip(fresh.chunks_exact(size)) {
                self.entries[slot * self.k..][..size].copy_from_slice(row);
                self.entries[slot..]
                    .iter_mut()
                    .step_by(self.k)
                    .zip(row)
                    .for_each(|(out, x)| *out = *x);
            }
            self.screen.spent.0 += fresh.len() as f64;
        }
        self.stale.clear();
        Ok(())
    }

    /// A residual up to this is rounding.
    pub fn floor(&self) -> f64 {
        rounding_floor(self.k)
    }

    /// Reduces the screen's candidates against the core.
    pub fn run_screen(&mut self) -> Result<()> {
        let size = self.ordered.len();
        let factor = MatRef::from_column_major_slice(&self.factor[..size * size], size, size);
        self.group = 0..0;
        self.overhead += 4e-7 + 5e-9 * self.screen.items.len() as f64;
        self.screen.run(&self.weighted.unit, &self.ordered[..self.core], factor)
    }

    /// Starts a step on a slot, and gives its item's residual against the rest of the set.
    pub fn visit(&mut self, slot: usize) -> f64 {
        let id = self.slots.iter().position(|&known| known == slot).unwrap_or_else(|| {
            self.slots.push(slot);
            self.slots.len() - 1
        });
        self.overhead += 3e-8 + 7e-9 * self.slots.len() as f64;
        self.window.visit(id)
    }

    /// Puts a candidate of the screen in the slot being visited, if its residual against the rest
    /// of the set is above `bar`. Candidates are offered in order, about `soon` more in this round.
    pub fn offer(&mut self, candidate: usize, bar: f64, soon: usize, work: &Work) -> Result<bool> {
        let (item, id) = (self.screen.items[candidate], self.window.ids[self.window.ids.len() - 1]);
        let slot = self.slots[id];
        if self.holds(item) && self.items.get(slot) != Some(&item) {
            return Ok(false);
        }
        if !self.group.contains(&candidate) {
            self.load_group(candidate, soon)?;
        }
        let (width, column) = (self.group.len(), candidate - self.group.start);
        let entry = |id: usize| self.reduced[self.places[id] * width + column];
        let residual = self.window.reduce(self.screen.residuals[candidate], bar, entry);
        if residual < SUSPECT {
            self.weighted.unit.require_semidefinite(&self.replacing(slot, item)?)?;
        }
        if residual <= bar || !self.can_take(slot, item, residual, work)? {
            return Ok(false);
        }
        self.window.replace_last(residual);
        self.places.resize(self.places.len().max(id + 1), 0);
        self.places[id] = self.pool.len() - width + column;
        self.put(slot, item);
        Ok(true)
    }

    /// Whether an item's residual in a slot is more than magnified rounding.
    pub fn can_take(&self, slot: usize, item: usize, residual: f64, work: &Work) -> Result<bool> {
        Ok(residual > Weighted::DOUBTFUL
            || self.weighted.is_regular(&self.replacing(slot, item)?, work)?)
    }

    /// Whether the set's minor is lost in rounding, which a new item can bring about through an
    /// old one. `lost` counts the times in one draw.
    pub fn is_lost(&self, lost: &mut usize, work: &Work) -> Result<bool> {
        if self.weighted.is_possible(&self.items, work)? {
            return Ok(false);
        }
        self.weighted.count_loss(lost).map(|()| true)
    }

    fn replacing(&self, slot: usize, item: usize) -> Result<Vec<usize>> {
        let mut set = memory::copied(&self.items)?;
        if slot < set.len() {
            set.remove(slot);
        }
        set.try_push(item)?;
        Ok(set)
    }

    fn load_group(&mut self, first: usize, soon: usize) -> Result<()> {
        linalg::reserve()?;
        let (core, held) = (self.core, self.places.len());
        let most = if self.weighted.law.kernel.cost().row > 0.0 { 1 } else { soon.clamp(1, GROUP) };
        self.group = first..self.screen.items.len().min(first + most);
        self.pool.clear();
        // New ids take their items in order, so none overwrites what a later one still needs.
        for (id, place) in self.places.iter_mut().enumerate() {
            if *place != id {
                self.coordinates.copy_within(*place * core..(*place + 1) * core, id * core);
            }
            *place = id;
            self.pool.push(self.items[self.slots[id]]);
        }
        self.pool.extend(&self.screen.items[self.group.clone()]);
        let (size, width) = (self.pool.len(), self.group.len());
        let group = self.screen.coordinates().subcols(first, width);
        let mut coordinates =
            MatMut::from_column_major_slice_mut(&mut self.coordinates[..core * size], core, size);
        coordinates.as_mut().subcols_mut(held, width).copy_from(group);
        // The last candidate of a group meets no later one, so it needs no row.
        let reduced = &mut self.reduced[..(size - 1) * width];
        self.weighted.unit.fill(&self.pool[..size - 1], &self.pool[held..], reduced)?;
        let out = MatMut::from_column_major_slice_mut(reduced, width, size - 1);
        linalg::subtract_product(
            out,
            group.transpose(),
            coordinates.as_ref().subcols(0, size - 1),
            Par::Seq,
        );
        self.screen.spent.0 += (size * width) as f64;
        self.screen.spent.1 += (size * width * core) as f64;
        self.overhead += 2e-7 + (width * held) as f64 * 6e-9;
        Ok(())
    }
}
