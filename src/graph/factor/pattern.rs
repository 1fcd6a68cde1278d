//! Where the entries of a network's Cholesky factor lie, whatever their values.

use std::ops::Range;

use faer::dyn_stack::MemStack;
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;

use crate::error::{Error, ErrorKind, Result, failure};
use crate::graph::Network;
use crate::linalg;
use crate::memory::{self, Grow};
use crate::work::Work;

/// The most entries that a factor may have: 2 GB of them.
const MOST_ENTRIES: f64 = 2.5e8;
/// Wide enough for matrix products to run at full speed.
pub(super) const WIDEST_PANEL: usize = 48;
const NONE: u32 = u32::MAX;

/// Neighbouring columns with the same rows below them, stored as one column-major matrix whose
/// first rows are the panel's own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Panel {
    pub first: u32,
    pub width: u32,
    pub height: u32,
    first_row: u32,
    first_value: usize,
}

impl Panel {
    pub fn columns(&self) -> Range<usize> {
        self.first as usize..(self.first + self.width) as usize
    }

    pub fn rows(&self) -> Range<usize> {
        self.first_row as usize..(self.first_row + self.height) as usize
    }

    pub fn values(&self) -> Range<usize> {
        self.first_value..self.first_value + self.width as usize * self.height as usize
    }
}

/// An order of elimination, and the edges that it makes. Column j eliminates node `order[j]`.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub(super) order: Vec<u32>,
    pub(super) column_of: Vec<u32>,
    pub(super) panels: Vec<Panel>,
    pub(super) panel_of: Vec<u32>,
    /// Each panel's rows, as columns, in ascending order.
    pub(super) rows: Vec<u32>,
    /// The same rows, as nodes.
    pub(super) row_nodes: Vec<u32>,
    multiplications: f64,
}

fn too_large(entries: impl std::fmt::Display) -> Error {
    failure!(
        TooLarge,
        "this graph's Cholesky factor would have {entries} entries, past the limit of {MOST_ENTRIES:e}"
    )
}

impl Pattern {
    /// The outer error is this call's alone. The inner one, that the factor would pass the limit,
    /// holds for good.
    pub(in crate::graph) fn within_limits(network: &Network, work: &Work) -> Result<Result<Self>> {
        if super::tangle::is_hopeless(network, work)? {
            return Ok(Err(too_large("too many")));
        }
        let (count, arcs) = (network.nodes(), network.heads.len());
        let (mut order, mut column_of) = (memory::zeroed(count)?, memory::zeroed(count)?);
        let matrix = SymbolicSparseColMatRef::new_unsorted_checked(
            count,
            count,
            &network.starts,
            None,
            &network.heads,
        );
        let mut scratch = linalg::scratch(amd::order_maybe_unsorted_scratch::<u32>(count, arcs))?;
        let stack = MemStack::new(&mut scratch);
        let cost = amd::order_maybe_unsorted(
            &mut order,
            &mut column_of,
            matrix,
            Default::default(),
            stack,
        )
        .map_err(|cause| {
            Error::new(ErrorKind::TooLarge, format!("cannot order the graph: {cause}"))
        })?;
        drop(scratch);
        if cost.n_div > MOST_ENTRIES {
            return Ok(Err(too_large(format!("{:.1e}", cost.n_div))));
        }
        let mut pattern = Self {
            order,
            column_of,
            panels: Vec::new(),
            panel_of: memory::with_capacity(count)?,
            rows: Vec::new(),
            row_nodes: Vec::new(),
            multiplications: cost.n_mult_subs_ldl,
        };
        pattern.find_panels(network, work)?;
        pattern.row_nodes =
            memory::collected(pattern.rows.iter().map(|&row| pattern.order[row as usize]))?;
        Ok(Ok(pattern))
    }

    /// A column's rows are its node's later neighbours, and the rows of the columns whose first
    /// row it is: its children.
    fn find_panels(&mut self, network: &Network, work: &Work) -> Result<()> {
        let count = self.order.len();
        // The last panel that has each row, and the panels that are each column's children.
        let mut holder = memory::filled(count, NONE)?;
        let (mut first_child, mut next_sibling) = (memory::filled(count, NONE)?, Vec::new());
        let mut found = Vec::new();
        for column in 0..count {
            if column % (1 << 12) == 0 {
                work.tick("analysing", column as u64, count as u64)?;
            }
            found.clear();
            let neighbours = network.neighbours(self.order[column] as usize);
            found.make_room(neighbours.len())?;
            found.extend(
                neighbours
                    .map(|(node, _)| self.column_of[node])
                    .filter(|&row| row as usize > column),
            );
            let mut child = first_child[column];
            while child != NONE {
                let below = self.below(&self.panels[child as usize]);
                found.make_room(below.len())?;
                found.extend_from_slice(&below[1..]);
                child = next_sibling[child as usize];
            }

            if let Some(&open) = self.panels.last() {
                let (number, below) = (self.panels.len() as u32 - 1, self.below(&open));
                let is_parent = below.first() == Some(&(column as u32));
                if is_parent
                    && (open.width as usize) < WIDEST_PANEL
                    && found.iter().all(|&row| holder[row as usize] == number)
                {
                    self.panels[number as usize].width += 1;
                    self.panel_of.push(number);
                    continue;
                }
                if is_parent {
                    found.make_room(below.len())?;
                    found.extend_from_slice(&below[1..]);
                }
                let older = below
                    .first()
                    .map(|&parent| std::mem::replace(&mut first_child[parent as usize], number));
                next_sibling.try_push(older.unwrap_or(NONE))?;
            }
            let number = self.panels.len() as u32;
            found.retain(|&row| std::mem::replace(&mut holder[row as usize], number) != number);
            found.sort_unstable();
            self.open_panel(column as u32, &found)?;
        }
        Ok(())
    }

    fn open_panel(&mut self, first: u32, below: &[u32]) -> Result<()> {
        let (first_row, first_value) = (self.rows.len() as u32, self.entries());
        self.panel_of.push(self.panels.len() as u32);
        self.rows.make_room(below.len() + 1)?;
        self.rows.push(first);
        self.rows.extend_from_slice(below);
        self.panels.try_push(Panel {
            first,
            width: 1,
            height: below.len() as u32 + 1,
            first_row,
            first_value,
        })
    }

    /// The rows of a panel that are not its own.
    #[inline]
    pub(super) fn below(&self, panel: &Panel) -> &[u32] {
        &self.rows[panel.rows()][panel.width as usize..]
    }

    /// Cuts the rows below a panel into runs that are columns of one later panel. `visit` gets the
    /// run (counting from the first row below), that panel, and where it keeps each of the rows
    /// from the run's first on.
    #[inline]
    pub(super) fn for_each_run(
        &self,
        panel: &Panel,
        places: &mut Vec<usize>,
        mut visit: impl FnMut(Range<usize>, &Panel, &[usize]),
    ) {
        let (below, mut start) = (self.below(panel), 0);
        while let Some(&first) = below.get(start) {
            let target = &self.panels[self.panel_of[first as usize] as usize];
            let rows = &self.rows[target.rows()];
            let mut next = (first - target.first) as usize;
            places.clear();
            places.extend(below[start..].iter().map(|&row| {
                if rows[next] != row {
                    next += rows[next..].partition_point(|&other| other < row);
                }
                next += 1;
                next - 1
            }));
            let end =
                start + places.iter().take_while(|&&place| place < target.width as usize).count();
            visit(start..end, target, places);
            start = end;
        }
    }

    pub(super) fn tallest(&self) -> usize {
        self.panels.iter().map(|panel| panel.height as usize).max().unwrap_or(0)
    }

    /// How many values a factor stores.
    pub fn entries(&self) -> usize {
        self.panels.last().map_or(0, |panel| panel.values().end)
    }

    /// Roughly the seconds that a real factorisation takes.
    pub fn factor_seconds(&self) -> f64 {
        2e-8 * self.order.len() as f64 + 1e-8 * self.entries() as f64 + 1e-10 * self.multiplications
    }

    /// Roughly the seconds that a solve takes, for anything up to eight columns.
    pub fn solve_seconds(&self) -> f64 {
        1e-8 * self.order.len() as f64 + 2e-9 * self.entries() as f64
    }
}
