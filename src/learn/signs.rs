//! The signs of a symmetric K, from its magnitudes and the minors of a shortest cycle basis.
//!
//! The non-zero entries form a graph. Signs on a spanning forest are free, as K and DKD are the
//! same process. The minor of a cycle without chords depends on the signs only through their
//! product, so each such cycle gives one linear equation, modulo 2, in the remaining signs.

use std::collections::VecDeque;

use crate::error::Result;
use crate::infer::marginal::parity::Parities;
use crate::linalg::square::Square;
use crate::memory::{self, Grow};
use crate::work::Work;

const STAGE: &str = "recovering signs";

type Edge = (usize, usize);

/// Gives signs to `matrix`, which holds |K|. `minor` estimates the minor of any items.
pub(super) fn recover_signs(
    matrix: &mut Square,
    minor: impl Fn(&[usize]) -> f64,
    work: &Work,
) -> Result<()> {
    let items = matrix.size;
    let (mut open, mut neighbours) = (Vec::new(), memory::filled(items, Vec::new())?);
    for (i, j) in (0..items).flat_map(|i| (0..i).map(move |j| (i, j))) {
        if matrix[(i, j)] > 0.0 {
            open.try_push((i, j))?;
            neighbours[i].try_push(j)?;
            neighbours[j].try_push(i)?;
        }
    }
    // The strongest entries first: their cycles have the clearest signs.
    open.sort_unstable_by(|&a, &b| matrix[b].total_cmp(&matrix[a]).then(a.cmp(&b)));
    let mut signs = Signs { matrix, settled: memory::zeroed(items * items)?, neighbours, minor };
    let mut forest = Parities::new(items)?;
    for &(i, j) in open.iter().filter(|&&(i, j)| forest.tie(i, j, false)) {
        signs.settle((i, j), false);
    }
    loop {
        let before = open.len();
        open.retain(|&edge| !signs.is_settled(edge));
        if open.len() == before {
            return signs.solve_cycles(&open, work);
        }
        for (done, &edge) in open.iter().enumerate() {
            work.tick(STAGE, done as u64, open.len() as u64)?;
            signs.close_triangle(edge, work)?;
        }
    }
}

struct Signs<'a, M> {
    matrix: &'a mut Square,
    settled: Vec<bool>,
    neighbours: Vec<Vec<usize>>,
    minor: M,
}

impl<M: Fn(&[usize]) -> f64> Signs<'_, M> {
    fn is_settled(&self, (i, j): Edge) -> bool {
        self.settled[i * self.matrix.size + j]
    }

    fn settle(&mut self, (i, j): Edge, negative: bool) {
        for (i, j) in [(i, j), (j, i)] {
            self.settled[i * self.matrix.size + j] = true;
            self.matrix[(i, j)] *= if negative { -1.0 } else { 1.0 };
        }
    }

    /// Whether the data agree better with this chordless cycle if one of its signs changes.
    fn needs_change(&self, cycle: &[usize], work: &Work) -> Result<bool> {
        let estimate = (self.minor)(cycle);
        let gap = |sign: f64| -> Result<f64> {
            let mut part = self.matrix.part(cycle)?;
            part[(0, 1)] *= sign;
            part[(1, 0)] *= sign;
            let determinant = part.factorise(&work.serial())?.determinant();
            Ok((determinant.sign * determinant.log.exp() - estimate).abs())
        };
        Ok(gap(-1.0)? < gap(1.0)?)
    }

    /// Settles an edge by the strongest triangle whose other two are settled, if there is one.
    fn close_triangle(&mut self, (i, j): Edge, work: &Work) -> Result<()> {
        let strength = |&k: &usize| (self.matrix[(i, k)] * self.matrix[(j, k)]).abs();
        let closes = |&k: &usize| self.is_settled((i, k)) && self.is_settled((j, k));
        let thirds = self.neighbours[i].iter().copied().filter(closes);
        if let Some(k) = thirds.max_by(|a, b| strength(a).total_cmp(&strength(b))) {
            let negative = self.needs_change(&[i, j, k], work)?;
            self.settle((i, j), negative);
        }
        Ok(())
    }

    /// Settles the edges that triangles did not, by Horton's candidates, shortest first: an edge
    /// with the shortest paths from its ends to some item.
    fn solve_cycles(&mut self, open: &[Edge], work: &Work) -> Result<()> {
        if open.is_empty() {
            return Ok(());
        }
        let items = self.matrix.size;
        let mut unknown = memory::filled(items * items, None)?;
        for (number, &(i, j)) in open.iter().enumerate() {
            unknown[i * items + j] = Some(number as u32);
            unknown[j * items + i] = Some(number as u32);
        }
        let mut equations = Equations { rows: memory::filled(open.len(), None)?, rank: 0 };
        let (mut tree, mut cycle) = (memory::filled(items, None)?, Vec::new());
        for (length, root) in (3..=items).flat_map(|length| (0..items).map(move |r| (length, r))) {
            if equations.rank == open.len() {
                break;
            }
            work.tick(STAGE, equations.rank as u64, open.len() as u64)?;
            self.shortest_paths(root, length / 2, &mut tree)?;
            let depth = |item: usize| tree[item].map_or(items, |(_, depth)| depth);
            let path = |end| std::iter::successors(Some(end), |&i: &usize| Some(tree[i]?.0));
            for i in (0..items).filter(|&i| depth(i) == length / 2) {
                for &j in self.neighbours[i].iter().filter(|&&j| depth(i) + depth(j) + 1 == length)
                {
                    cycle.clear();
                    cycle.make_room(length)?;
                    cycle.extend(path(i).take(depth(i) + 1));
                    cycle.reverse();
                    cycle.extend(path(j).take(depth(j)));
                    let edges = cycle.iter().zip(cycle.iter().cycle().skip(1));
                    let unknowns = edges.filter_map(|(&a, &b)| unknown[a * items + b]);
                    equations.add(unknowns, || self.needs_change(&cycle, work))?;
                }
            }
        }
        for (&edge, negative) in open.iter().zip(equations.solve()?) {
            self.settle(edge, negative);
        }
        Ok(())
    }

    /// Fills `tree` with the parent and depth of the items within `radius` of the root.
    fn shortest_paths(&self, root: usize, radius: usize, tree: &mut [Option<Edge>]) -> Result<()> {
        tree.fill(None);
        tree[root] = Some((root, 0));
        let mut queue = VecDeque::from(memory::with_capacity(tree.len())?);
        queue.push_back((root, 0));
        while let Some((item, depth)) = queue.pop_front().filter(|&(_, depth)| depth < radius) {
            for &next in &self.neighbours[item] {
                if tree[next].is_none() {
                    tree[next] = Some((item, depth + 1));
                    queue.push_back((next, depth + 1));
                }
            }
        }
        Ok(())
    }
}

/// Linear equations modulo 2, in echelon form.
struct Equations {
    /// By its last unknown, each equation's unknowns in ascending order, and their sum.
    rows: Vec<Option<(Vec<u32>, bool)>>,
    rank: usize,
}

impl Equations {
    /// Keeps an equation unless it follows from the others; only then is its `sum` asked for.
    fn add(
        &mut self,
        unknowns: impl Iterator<Item = u32>,
        sum: impl FnOnce() -> Result<bool>,
    ) -> Result<()> {
        let (mut row, mut offset) = (Vec::new(), false);
        unknowns.into_iter().try_for_each(|unknown| toggle(&mut row, unknown))?;
        while let Some(&last) = row.last() {
            let Some((known, known_sum)) = &self.rows[last as usize] else {
                self.rows[last as usize] = Some((row, sum()? ^ offset));
                self.rank += 1;
                break;
            };
            known.iter().rev().try_for_each(|&unknown| toggle(&mut row, unknown))?;
            offset ^= known_sum;
        }
        Ok(())
    }

    fn solve(&self) -> Result<Vec<bool>> {
        let mut values: Vec<bool> = memory::zeroed(self.rows.len())?;
        for (last, row) in self.rows.iter().enumerate() {
            if let Some((unknowns, sum)) = row {
                values[last] = unknowns.iter().fold(*sum, |sum, &u| sum ^ values[u as usize]);
            }
        }
        Ok(values)
    }
}

fn toggle(row: &mut Vec<u32>, unknown: u32) -> Result<()> {
    row.make_room(1)?;
    match row.binary_search(&unknown) {
        Ok(place) => drop(row.remove(place)),
        Err(place) => row.insert(place, unknown),
    }
    Ok(())
}
