//! Single entries of the inverse. What one node passes on reaches only the columns on its path to
//! the end of the elimination, and an entry is a sum over the columns that two such paths share.

use super::{Factor, Pattern, Scalar};
use crate::error::Result;
use crate::linalg::axpy;
use crate::memory::{self, Grow};

/// The columns on a node's path, and what reaches each over the root of its pivot.
pub(crate) struct Path(Vec<(u32, f64)>);

impl Path {
    /// How many numbers it holds.
    pub fn numbers(&self) -> usize {
        2 * self.0.len()
    }

    /// The inverse's entry at the nodes of two paths.
    pub fn entry(&self, other: &Self) -> f64 {
        let pairs = self.0.iter().rev().zip(other.0.iter().rev());
        pairs.take_while(|(own, other)| own.0 == other.0).map(|(own, other)| own.1 * other.1).sum()
    }
}

impl Factor {
    pub fn path(&self, node: usize) -> Result<Path> {
        let (pattern, mut path) = (&*self.pattern, Vec::new());
        // The rows that have been reached, and what they hold.
        let (mut rows, mut held) = (&pattern.column_of[node..=node], memory::filled(1, 1.0)?);
        while let Some(&first) = rows.first() {
            let panel = &pattern.panels[pattern.panel_of[first as usize] as usize];
            let mut arriving = rows.iter().zip(&held[held.len() - rows.len()..]).peekable();
            let at =
                |row: &u32| arriving.next_if(|(own, _)| *own == row).map_or(0.0, |(_, &held)| held);
            held = memory::collected(pattern.rows[panel.rows()].iter().map(at))?;
            for column in first as usize..panel.columns().end {
                let own = column - panel.first as usize;
                path.try_push((column as u32, held[own] * self.pivots[column].inverse().sqrt()))?;
                axpy(held[own], self.column(panel, column).1, &mut held[own + 1..]);
            }
            rows = pattern.below(panel);
        }
        Ok(Path(path))
    }
}

impl Pattern {
    /// The most columns on a path, and the most values in them.
    pub(super) fn find_longest_path(&self) -> Result<[usize; 2]> {
        let mut lengths = memory::zeroed::<[usize; 2]>(self.panels.len())?;
        for (number, panel) in self.panels.iter().enumerate().rev() {
            let parent = self.below(panel).first().map(|&row| self.panel_of[row as usize]);
            let [columns, values] = parent.map_or([0; 2], |parent| lengths[parent as usize]);
            lengths[number] = [columns + panel.columns().len(), values + panel.values().len()];
        }
        Ok([0, 1].map(|of| lengths.iter().map(|length| length[of]).max().unwrap_or(0)))
    }

    /// Whether the entries between some nodes and one more come sooner from paths than from a solve.
    pub fn suits_paths(&self, nodes: usize) -> bool {
        let [columns, values] = self.longest_path;
        3 * values < self.entries() && nodes * columns < 4 * self.order.len()
    }

    /// Roughly the seconds that the entries among some nodes take.
    pub fn square_seconds(&self, nodes: usize) -> f64 {
        let [columns, values] = self.longest_path;
        // The rows of a small factor stay in the cache.
        let solves = if self.entries() < 500_000 { 0.7 } else { 1.3 };
        match self.suits_paths(nodes) {
            true => 2e-10 * (nodes * (values / 3 + columns * (50 + 3 * nodes))) as f64,
            false => solves * self.solve_seconds() * nodes.div_ceil(8) as f64,
        }
    }
}
