//! Rows of the pseudo-inverse, each from one sparse solve.

use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;

use crate::error::Result;
use crate::graph::Laplacian;
use crate::memory::{self, Grow};
use crate::work::Work;

/// How many rows one pass over the factor solves for.
pub(super) const LANES: usize = 8;
/// The most values that the recent rows hold.
const MOST_KEPT: usize = 1 << 26;

/// A row's entries within its component, by node.
#[derive(Default)]
pub(super) struct Row {
    first: usize,
    values: Vec<f64>,
}

impl Row {
    #[inline]
    pub fn at(&self, node: usize) -> f64 {
        self.values.get(node.wrapping_sub(self.first)).copied().unwrap_or(0.0)
    }
}

/// Hands `visit` the row of each item, with its place among them.
pub(super) fn solve(
    laplacian: &Laplacian,
    items: &[usize],
    work: &Work,
    visit: impl FnMut(usize, &Row),
) -> Result<()> {
    match items.len() {
        0 => Ok(()),
        1 | 2 => solve_in_lanes::<1>(laplacian, items, work, visit),
        _ => solve_in_lanes::<LANES>(laplacian, items, work, visit),
    }
}

fn solve_in_lanes<const W: usize>(
    laplacian: &Laplacian,
    items: &[usize],
    work: &Work,
    mut visit: impl FnMut(usize, &Row),
) -> Result<()> {
    let (network, mass, portions) = (&*laplacian.network, &laplacian.mass, laplacian.portions()?);
    let solver = network.anchored(work)?;
    let (mut potentials, mut row) = (memory::filled(network.nodes(), [0.0; W])?, Row::default());
    for (batch, chunk) in items.chunks(W).enumerate() {
        work.tick("solving", (batch * W) as u64, items.len() as u64)?;
        let sources = chunk.iter().map(|&item| network.node(item)).enumerate();
        potentials.fill([0.0; W]);
        for (lane, source) in sources.clone() {
            let mut others = 0.0;
            for node in network.component_of(source).1.filter(|&node| node != source) {
                potentials[node][lane] = -portions[node];
                others += portions[node];
            }
            potentials[source][lane] = others;
        }
        solver.solve(network, &mut potentials, work)?;
        for (lane, source) in sources {
            let (nodes, scale) = (network.component_of(source).1, mass[source].sqrt());
            let mean: f64 = nodes.clone().map(|node| portions[node] * potentials[node][lane]).sum();
            row.first = nodes.start;
            row.values.clear();
            row.values.make_room(nodes.len())?;
            row.values.extend(
                nodes.map(|node| scale * mass[node].sqrt() * (potentials[node][lane] - mean)),
            );
            visit(batch * W + lane, &row);
        }
    }
    Ok(())
}

/// The rows last asked for. A chain asks again and again for those of its current set.
#[derive(Default)]
pub(super) struct RecentRows(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    /// Each row, with the number of the last request for it.
    rows: HashMap<usize, (u64, Arc<Row>)>,
    requests: u64,
    widest_request: usize,
}

impl RecentRows {
    /// [`solve`], but only for the rows that are not kept.
    pub fn visit(
        &self,
        laplacian: &Laplacian,
        items: &[usize],
        work: &Work,
        mut visit: impl FnMut(usize, &Row),
    ) -> Result<()> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut missing, mut places) = (Vec::new(), Vec::new());
        let mut found = memory::with_capacity(items.len())?;
        let room = {
            let Kept { rows, requests, widest_request } = &mut *lock();
            (*requests, *widest_request) = (*requests + 1, items.len().max(*widest_request));
            for (place, item) in items.iter().enumerate() {
                if let Some((last_request, row)) = rows.get_mut(item) {
                    *last_request = *requests;
                    found.push((place, row.clone()));
                } else {
                    missing.try_push(*item)?;
                    places.try_push(place)?;
                }
            }
            // Small graphs keep every row; large ones enough for a few chains.
            (MOST_KEPT / laplacian.size().max(1)).min(1024 + 8 * *widest_request)
        };
        found.iter().for_each(|(place, row)| visit(*place, row));
        solve(laplacian, &missing, work, |at, row| {
            visit(places[at], row);
            // Keeping a row only saves time, so a lack of memory is no failure.
            if let Ok(values) = memory::copied(&row.values) {
                lock().keep(missing[at], Row { first: row.first, values }, room);
            }
        })
    }
}

impl Kept {
    fn keep(&mut self, item: usize, row: Row, room: usize) {
        if self.rows.len() >= room {
            let oldest = self.rows.iter().min_by_key(|(_, (request, _))| *request);
            let Some((&oldest, _)) = oldest else { return };
            self.rows.remove(&oldest);
        }
        self.rows.insert(item, (self.requests, Arc::new(row)));
    }
}
