//! Criteria that are a sum over pairs of points. One number is kept for each pair that has a point
//! in the block, and a swap changes two rows of them: O(n) vectorised work, whatever the dimension.

use super::anneal::Model;
use super::board::{Block, Board, Swap};
use super::rows::{Line, Rows, sum_of};
use crate::design::table::Table;
use crate::error::Result;
use crate::linalg::vectorized;
use crate::memory;
use crate::work::Work;

/// What a criterion keeps for a pair, and how a swap changes it.
pub(super) trait PairEnergy: Clone + Send + Sync {
    /// A state that has no energy, and that no swap gives any.
    const NEUTRAL: f32;

    /// Whether blocks can move at once. They cannot if each would mend the same distant fault.
    const IS_LOCAL: bool = true;

    /// The swaps for each point after which the states are worked out afresh.
    const LIFETIME: usize = 2000;

    /// The coordinate that the other methods take.
    fn coordinate(&self, column: usize, level: f64) -> f64;

    /// A pair's state before any column is counted.
    fn empty(&self) -> f64;

    /// Counts one more column.
    fn extend(&self, state: f64, own: f64, other: f64) -> f64;

    /// The state to keep, once all columns are counted.
    fn finish(&self, state: f64) -> f32;

    /// The state with a point at `x`, once the pair's other point has gone `from` `to`.
    fn moved(state: f32, x: f32, from: f32, to: f32) -> f32;

    /// The energy of the `new` state, less that of the `old`.
    #[inline(always)]
    fn gain(new: f32, old: f32) -> f32 {
        new - old
    }

    /// Notes the block's own coordinates, for energy that belongs to single points.
    fn load_singles(&mut self, _coordinates: &Table<f64>, _size: usize) -> Result<()> {
        Ok(())
    }

    /// What that energy gains when a point moves between two coordinates.
    #[inline(always)]
    fn single_change(&self, _point: usize, _from: f64, _to: f64) -> f64 {
        0.0
    }

    #[inline(always)]
    fn move_single(&mut self, _point: usize, _from: f64, _to: f64) {}

    /// As [`Model::review`]. Each row of `states` starts with the pairs inside the block. `None` asks
    /// for the states to be worked out again first.
    fn review(&mut self, states: &mut Rows, progress: f64, blame: &mut [f32]) -> Option<f64>;

    /// What changes are multiplied by, to keep one temperature apt as the energy falls.
    #[inline(always)]
    fn unit(&self) -> f64 {
        1.0
    }
}

/// The model of any such criterion.
pub(super) struct Pairs<E> {
    pub energy: E,
    size: usize,
    /// A row for each point of the block, and a neutral one for nobody.
    states: Rows,
    /// A row for each column: the block's points, then the rest.
    coordinates: Rows,
    /// The same in double precision.
    exact: Table<f64>,
    /// Since the states were worked out. Each adds a little rounding error.
    commits: usize,
}

impl<E: PairEnergy> Pairs<E> {
    pub fn new(energy: E, n: usize, d: usize, largest_block: usize) -> Result<Self> {
        let (states, coordinates) = (Rows::new(largest_block + 1, n)?, Rows::new(d, n)?);
        let exact = Table::zeroed(n.next_multiple_of(RUN), d)?;
        Ok(Self { energy, size: 0, states, coordinates, exact, commits: 0 })
    }

    fn fill_states(&mut self, work: &Work) -> Result<()> {
        let n = self.states.length;
        for point in 0..self.size {
            work.tick("comparing points", 0, 0)?;
            let (row, padding) = self.states.row_mut(point).split_at_mut(n);
            vectorized(
                #[inline(always)]
                |_| fill_row(&self.energy, &self.exact, point, row),
            );
            row[point] = E::NEUTRAL;
            padding.fill(E::NEUTRAL);
        }
        self.states.row_mut(self.size).fill(E::NEUTRAL);
        self.commits = 0;
        self.energy.load_singles(&self.exact, self.size)
    }

    #[inline(always)]
    fn ends(&self, swap: &Swap) -> [f64; 2] {
        [swap.from, swap.to].map(|level| self.energy.coordinate(swap.column, level.into()))
    }

    /// A swap leaves alone the state with its other point, which is the one at `to`.
    #[inline(always)]
    fn moved(state: f32, x: f32, from: f64, to: f64) -> f32 {
        let moved = E::moved(state, x, from as f32, to as f32);
        if x == to as f32 { state } else { moved }
    }
}

/// So many states are built up in registers at a time.
const RUN: usize = 32;

#[inline(always)]
fn fill_row(energy: &impl PairEnergy, coordinates: &Table<f64>, point: usize, row: &mut [f32]) {
    for (run, row) in row.chunks_mut(RUN).enumerate() {
        let mut states = [energy.empty(); RUN];
        for column in 0..coordinates.columns {
            let column = coordinates.column(column);
            let (own, others) = (column[point], &column[run * RUN..][..RUN]);
            for (state, &other) in states.iter_mut().zip(others) {
                *state = energy.extend(*state, own, other);
            }
        }
        row.iter_mut().zip(states).for_each(|(kept, state)| *kept = energy.finish(state));
    }
}

impl<E: PairEnergy> Model for Pairs<E> {
    fn load(&mut self, board: &Board, block: &Block, work: &Work) -> Result<()> {
        let (n, d) = (board.levels.rows, board.levels.columns);
        let mut is_member: Vec<bool> = memory::zeroed(n)?;
        block.members.iter().for_each(|&row| is_member[row as usize] = true);
        let mut order = memory::with_capacity(n)?;
        order.extend(block.members.iter().map(|&row| row as usize));
        order.extend((0..n).filter(|&row| !is_member[row]));

        for column in 0..d {
            let places =
                self.exact.column_mut(column).iter_mut().zip(self.coordinates.row_mut(column));
            for ((exact, rounded), &row) in places.zip(&order) {
                *exact = self.energy.coordinate(column, board.coordinate(row, column));
                *rounded = *exact as f32;
            }
        }
        self.size = block.size();
        self.fill_states(work)
    }

    #[inline(always)]
    fn review(&mut self, progress: f64, blame: &mut [f32], work: &Work) -> Result<f64> {
        const MOST_REFILLS: usize = 100;
        if self.commits > E::LIFETIME * self.size {
            self.fill_states(work)?;
        }
        for _ in 0..MOST_REFILLS {
            match self.energy.review(&mut self.states, progress, blame) {
                Some(loss) => return Ok(loss),
                None => self.fill_states(work)?,
            }
        }
        Ok(f64::INFINITY)
    }

    #[inline(always)]
    fn change(&mut self, swap: &Swap, _: &Work) -> Result<f64> {
        let [from, to] = self.ends(swap);
        let rows = self.states.lines(swap.a).iter().zip(self.states.lines(swap.b));
        let mut sums = Line::default();
        for ((a, b), x) in rows.zip(self.coordinates.lines(swap.column)) {
            for (lane, sum) in sums.0.iter_mut().enumerate() {
                let (a, b, x) = (a.0[lane], b.0[lane], x.0[lane]);
                *sum += E::gain(Self::moved(a, x, from, to), a)
                    + E::gain(Self::moved(b, x, to, from), b);
            }
        }
        let singles = self.energy.single_change(swap.a, from, to)
            + self.energy.single_change(swap.b, to, from);
        Ok((f64::from(sum_of(sums)) + singles) * self.energy.unit())
    }

    #[inline(always)]
    fn commit(&mut self, swap: &Swap, _: &Work) -> Result<()> {
        let (&Swap { a, b, column, .. }, [from, to]) = (swap, self.ends(swap));
        for ((a, b), x) in self.states.two_rows(a, b).zip(self.coordinates.lines(column)) {
            let (mut new_a, mut new_b, x) = (*a, *b, *x);
            for (lane, (a, b)) in new_a.0.iter_mut().zip(&mut new_b.0).enumerate() {
                *a = Self::moved(*a, x.0[lane], from, to);
                *b = Self::moved(*b, x.0[lane], to, from);
            }
            (*a, *b) = (new_a, new_b);
        }
        for (point, old, new) in [(a, from, to), (b, to, from)] {
            if point < self.size {
                self.states.mirror(point, self.size);
                self.coordinates.row_mut(column)[point] = new as f32;
                self.exact.set(point, column, new);
                self.energy.move_single(point, old, new);
            }
        }
        self.commits += 1;
        Ok(())
    }
}
