//! Where the entries of a network's Cholesky factor lie, whatever their values.

use std::ops::Range;

use super::ordering;
use crate::error::Result;
use crate::graph::Network;

use crate::memory::{self, Grow};
use crate::work::Work;

/// One value in this many may be a zero that is stored to make a panel wider.
const SLACK: usize = 8;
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
    pub(super) longest_path: [usize; 2],
}

impl Pattern {
    /// `None` if the factor would have more than `most_entries` below its diagonal.
    pub(in crate::graph) fn new(
        network: &Network,
        most_entries: f64,
        work: &Work,
    ) -> Result<Option<Self>> {
        work.tick("ordering", 0, 0)?;
        let Some([order, column_of]) = ordering::order(network, most_entries)? else {
            return Ok(None);
        };
        let mut pattern = Self {
            order,
            column_of,
            panels: Vec::new(),
            panel_of: memory::with_capacity(network.nodes())?,
            rows: Vec::new(),
            row_nodes: Vec::new(),
            multiplications: 0.0,
            longest_path: [0; 2],
        };
        pattern.find_panels(network, work)?;
        pattern.row_nodes =
            memory::collected(pattern.rows.iter().map(|&row| pattern.order[row as usize]))?;
        let multiplications = |panel: &Panel| {
            f64::from(panel.width) * f64::from(panel.height - panel.width / 2).powi(2) / 2.0
        };
        pattern.multiplications = pattern.panels.iter().map(multiplications).sum();
        pattern.longest_path = pattern.find_longest_path()?;
        Ok(Some(pattern))
    }

    /// A column's rows are its node's later neighbours, and the rows of the columns whose first
    /// row it is: its children.
    fn find_panels(&mut self, network: &Network, work: &Work) -> Result<()> {
        let count = self.order.len();
        // The last panel that has each row, and the panels that are each column's children.
        let mut holder = memory::filled(count, NONE)?;
        let (mut first_child, mut next_sibling) = (memory::filled(count, NONE)?, Vec::new());
        let (mut found, mut zeros) = (Vec::new(), 0);
        for column in 0..count {
            work.tick("analysing", column as u64, count as u64)?;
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
                let parent = below.first().copied();
                if parent == Some(column as u32) {
                    found.retain(|&row| {
                        std::mem::replace(&mut holder[row as usize], number) != number
                    });
                    zeros += found.len() * open.width as usize;
                    if (open.width as usize) < WIDEST_PANEL && zeros <= open.values().len() / SLACK
                    {
                        self.widen_panel(&found)?;
                        continue;
                    }
                    found.make_room(below.len())?;
                    found.extend_from_slice(&below[1..]);
                }
                let older = parent
                    .map(|parent| std::mem::replace(&mut first_child[parent as usize], number));
                next_sibling.try_push(older.unwrap_or(NONE))?;
            }
            let number = self.panels.len() as u32;
            found.retain(|&row| std::mem::replace(&mut holder[row as usize], number) != number);
            found.sort_unstable();
            self.open_panel(column as u32, &found)?;
            zeros = 0;
        }
        Ok(())
    }

    /// Gives the last panel the next column, and some more rows.
    fn widen_panel(&mut self, rows: &[u32]) -> Result<()> {
        let number = self.panels.len() - 1;
        let panel = &mut self.panels[number];
        (panel.width, panel.height) = (panel.width + 1, panel.height + rows.len() as u32);
        self.panel_of.push(number as u32);
        if !rows.is_empty() {
            self.rows.make_room(rows.len())?;
            self.rows.extend_from_slice(rows);
            self.rows[panel.rows()].sort_unstable();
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
        2e-8 * self.order.len() as f64 + 1e-8 * self.entries() as f64 + 5e-11 * self.multiplications
    }

    /// Roughly the seconds that a solve takes, for anything up to eight columns.
    pub fn solve_seconds(&self) -> f64 {
        1e-8 * self.order.len() as f64 + 2e-9 * self.entries() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Graph;
    use crate::work::Control;

    fn pattern(graph: &Graph, most_entries: f64) -> Option<Pattern> {
        Pattern::new(graph.network(), most_entries, &Control::default().start()).unwrap()
    }

    #[test]
    fn a_factor_may_reach_its_limit_but_not_pass_it() {
        let ring = Graph::joining(40, (0..40).map(|a| (a, (a + 1) % 40, 1.0)));
        let complete = Graph::joining(30, (0..30).flat_map(|a| (0..a).map(move |b| (a, b, 1.0))));
        let star = Graph::joining(500, (1..500).map(|leaf| (0, leaf, 1.0)));
        for (graph, entries) in [(ring, 77.0), (complete, 435.0), (star, 499.0)] {
            assert!(pattern(&graph, entries).is_some() && pattern(&graph, entries - 1.0).is_none());
        }
    }

    /// Row by row it would have 1e6 entries.
    #[test]
    fn the_factor_of_a_grid_stays_sparse() {
        let across = (0..10_000).filter(|a| a % 100 > 0).map(|a| (a - 1, a, 1.0));
        let grid = Graph::joining(10_000, across.chain((100..10_000).map(|a| (a - 100, a, 1.0))));
        assert!(pattern(&grid, 2.2e5).unwrap().entries() < 280_000);
    }
}
