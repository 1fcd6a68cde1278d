//! The kernel's own determinant as a criterion: exactly, and to second order for the product kernel.

use super::anneal::Model;
use super::board::{Block, Board, Swap};
use crate::design::dense::Dense;
use crate::design::inverse::{Inverse, Move};
use crate::design::table::Table;
use crate::error::Result;
use crate::kernel::lhs::{Lhs, REACH, product_term};
use crate::memory;
use crate::work::Work;

/// Minus the log determinant, at O(n²) a swap. The block is every new point, in order.
pub(super) struct Entropy {
    inverse: Inverse,
    is_product: bool,
    n: usize,
    fixed: usize,
    /// The first point's coordinates, in levels.
    bystander: Vec<f64>,
}

impl Entropy {
    pub fn new(kernel: &Lhs, n: usize) -> Result<Self> {
        let inverse = Inverse::new(Dense::new(kernel, n)?)?;
        Ok(Self { inverse, is_product: kernel.is_product(), n, fixed: 0, bystander: Vec::new() })
    }

    /// Only existing points leave a stratum spare, so the first can stand in for nobody, unmoved.
    fn as_move(&self, &Swap { column, a, b, from, to, .. }: &Swap) -> Move {
        let (other, level) = match self.fixed + b {
            nobody if nobody == self.n => (0, self.bystander[column]),
            row => (row, from.into()),
        };
        Move { column, points: [self.fixed + a, other], levels: [to.into(), level] }
    }
}

impl Model for Entropy {
    fn load(&mut self, board: &Board, _: &Block, work: &Work) -> Result<()> {
        let level = |row, column| board.as_kernel_sees(self.is_product, row, column);
        self.fixed = board.existing.rows;
        self.bystander =
            memory::collected((0..board.levels.columns).map(|column| level(0, column)))?;
        self.inverse.load(level, work)
    }

    fn review(&mut self, _: f64, blame: &mut [f32], _: &Work) -> Result<f64> {
        for (row, blame) in (self.fixed..).zip(blame) {
            *blame = self.inverse.crowding(row) as f32;
        }
        Ok(-self.inverse.log_det)
    }

    fn change(&mut self, swap: &Swap, work: &Work) -> Result<f64> {
        Ok(-self.inverse.change(&self.as_move(swap), work)?)
    }

    fn commit(&mut self, swap: &Swap, work: &Work) -> Result<()> {
        self.inverse.commit(&self.as_move(swap), work)
    }
}

/// The sum of the product kernel's squared terms, which leads the series of minus its log
/// determinant. Only points within a few levels in some column have a term, so a swap costs O(d),
/// whatever n is. The block is every new point, in order.
pub(super) struct Crowding {
    fixed: usize,
    /// A column for each point.
    points: Table<u32>,
    /// Who is in each stratum, with a margin of nobody at each end.
    owners: Table<u32>,
    squares: [f64; REACH + 2],
}

const NEAR: usize = REACH.isqrt();
const NOBODY: u32 = u32::MAX;

impl Crowding {
    pub fn new(n: usize, d: usize) -> Result<Self> {
        Ok(Self {
            fixed: 0,
            points: Table::zeroed(d, n)?,
            owners: Table::zeroed(n + 2 * NEAR, d)?,
            squares: std::array::from_fn(|product| product_term(product).powi(2)),
        })
    }

    /// The loss of a whole board.
    pub fn of(board: &Board, work: &Work) -> Result<f64> {
        let mut model = Self::new(board.levels.rows, board.levels.columns)?;
        model.take(board);
        model.review(1.0, &mut memory::zeroed(board.levels.rows - model.fixed)?, work)
    }

    fn take(&mut self, board: &Board) {
        self.fixed = board.existing.rows;
        for column in 0..board.levels.columns {
            self.owners.column_mut(column).fill(NOBODY);
            for (row, &level) in board.levels.column(column).iter().enumerate() {
                self.points.set(column, row, level);
                self.owners.set(level as usize + NEAR, column, row as u32);
            }
        }
    }

    #[inline(always)]
    fn square(&self, first_gap: u32, second_gap: u32) -> f64 {
        self.squares[(first_gap as usize * second_gap as usize).min(REACH + 1)]
    }

    /// The owners of the strata within [`NEAR`] of a level.
    #[inline(always)]
    fn around(&self, column: usize, level: u32) -> &[u32] {
        &self.owners.column(column)[level as usize..][..=2 * NEAR]
    }

    /// The terms, with `column` in them, between a point at `level` there and those near that level.
    #[inline(always)]
    fn beside(&self, point: usize, column: usize, level: u32, partner: usize) -> f64 {
        let (own, mut sum) = (self.points.column(point), 0.0);
        for (place, &other) in self.around(column, level).iter().enumerate() {
            if other != NOBODY && other as usize != point && other as usize != partner {
                let (gap, other) =
                    (place.abs_diff(NEAR) as u32, self.points.column(other as usize));
                let term = |(a, b): (&u32, &u32)| self.square(gap, a.abs_diff(*b));
                let before = own[..column].iter().zip(other).map(term).sum::<f64>();
                sum += before + own.iter().zip(other).skip(column + 1).map(term).sum::<f64>();
            }
        }
        sum
    }

    /// What a point's terms gain when it moves.
    #[inline(always)]
    fn gain(&self, point: usize, column: usize, [from, to]: [u32; 2], partner: usize) -> f64 {
        let mut gain =
            self.beside(point, column, to, partner) - self.beside(point, column, from, partner);
        for (second, &level) in self.points.column(point).iter().enumerate() {
            for (place, &other) in self.around(second, level).iter().enumerate() {
                if second != column && other != NOBODY && place != NEAR && other as usize != partner
                {
                    let there = self.points.at(column, other as usize);
                    let term = |level: u32| match level.abs_diff(there) {
                        gap if gap as usize > NEAR => self.square(gap, place.abs_diff(NEAR) as u32),
                        _ => 0.0,
                    };
                    gain += term(to) - term(from);
                }
            }
        }
        gain
    }
}

impl Model for Crowding {
    fn load(&mut self, board: &Board, _: &Block, _: &Work) -> Result<()> {
        self.take(board);
        Ok(())
    }

    #[inline(always)]
    fn review(&mut self, _: f64, blame: &mut [f32], work: &Work) -> Result<f64> {
        let mut loss = 0.0;
        for (point, blame) in (self.fixed..).zip(blame) {
            work.tick(super::STAGE, 0, 0)?;
            let levels = self.points.column(point).iter().enumerate();
            let terms: f64 =
                levels.map(|(column, &level)| self.beside(point, column, level, point)).sum();
            (*blame, loss) = (terms as f32, loss + terms);
        }
        // Below this the determinant is 1 in double precision, and the search is over.
        Ok(if loss < 1e-15 { f64::NEG_INFINITY } else { loss })
    }

    #[inline(always)]
    fn change(&mut self, swap: &Swap, _: &Work) -> Result<f64> {
        let (a, b) = (self.fixed + swap.a, self.fixed + swap.b);
        let others = match b < self.points.columns {
            true => self.gain(b, swap.column, [swap.to, swap.from], a),
            false => 0.0,
        };
        Ok(self.gain(a, swap.column, [swap.from, swap.to], b) + others)
    }

    #[inline(always)]
    fn commit(&mut self, swap: &Swap, _: &Work) -> Result<()> {
        for (point, level) in [(self.fixed + swap.a, swap.to), (self.fixed + swap.b, swap.from)] {
            let is_somebody = point < self.points.columns;
            self.owners.set(
                level as usize + NEAR,
                swap.column,
                if is_somebody { point as u32 } else { NOBODY },
            );
            if is_somebody {
                self.points.set(swap.column, point, level);
            }
        }
        Ok(())
    }
}
