//! A list of edges: checking weights, and merging repeats.

use super::{Repeats, WeightIs};
use crate::error::{Index, Result, ensure, failure};
use crate::memory::{self, Grow};
use crate::work::Work;

const MERGING: &str = "merging repeated edges";

/// The most vertices, and the most edges, that a graph may have. Arcs then fit in 32 bits.
pub(super) const LIMIT: usize = 2_000_000_000;

/// Refuses a graph past [`LIMIT`]. Edges count as often as they are listed.
#[inline]
pub(super) fn check_size(vertices: usize, edges: usize) -> Result<()> {
    ensure!(vertices <= LIMIT, TooLarge, "the graph is past the limit of {LIMIT} vertices");
    ensure!(edges <= LIMIT, TooLarge, "the graph is past the limit of {LIMIT} edges");
    Ok(())
}

/// Refuses a caller's lists of edges if their lengths differ, or are past [`LIMIT`].
pub(super) fn check_lists<T>(from: &[T], to: &[T], weights: Option<&[f64]>) -> Result<()> {
    ensure!(
        to.len() == from.len() && weights.is_none_or(|weights| weights.len() == from.len()),
        InvalidArgument,
        "from, to and the weights must have one length"
    );
    check_size(0, from.len())
}

/// Edges in order of appearance, without self-loops.
#[derive(Debug, Default)]
pub(super) struct Edges {
    pub ends: Vec<[u32; 2]>,
    /// Positive and finite. It is empty while every weight is 1.
    pub weights: Vec<f64>,
}

impl WeightIs {
    /// The weight of an edge that bears `value`, or what is wrong with that value.
    #[inline]
    pub(super) fn weight(
        self,
        value: f64,
        is_loop: bool,
    ) -> std::result::Result<f64, &'static str> {
        match self {
            _ if value < 0.0 => Err("is negative"),
            _ if value.is_nan() => Err("is not a number"),
            Self::Strength if value.is_infinite() => Err("is infinite"),
            Self::Strength => Ok(value),
            Self::Length if is_loop => Ok(0.0),
            Self::Length if value.recip().is_infinite() => {
                Err("is a length of 0, which would make the edge's ends one vertex")
            }
            Self::Length => Ok(value.recip()),
        }
    }
}

impl Edges {
    /// A caller's `count` edges, with their weights checked.
    #[inline]
    pub fn listed(
        count: usize,
        mut ends_of: impl FnMut(usize) -> Result<[u32; 2]>,
        weights: Option<&[f64]>,
        weight_is: WeightIs,
        work: &Work,
    ) -> Result<Self> {
        let mut edges = Self { ends: memory::with_capacity(count)?, weights: Vec::new() };
        for edge in 0..count {
            work.step("checking edges", edge, count)?;
            let ends @ [a, b] = ends_of(edge)?;
            match weights.map(|weights| weights[edge]) {
                None if a == b => {}
                None => edges.ends.push(ends),
                Some(value) => {
                    let refused = |problem| {
                        let edge = Index(edge);
                        failure!(InvalidArgument, "edge {edge}: the weight {value} {problem}")
                    };
                    edges.push(ends, weight_is.weight(value, a == b).map_err(refused)?)?;
                }
            }
        }
        Ok(edges)
    }

    /// Appends an edge, unless it is a self-loop or has weight 0.
    #[inline]
    pub fn push(&mut self, ends: [u32; 2], weight: f64) -> Result<()> {
        if ends[0] == ends[1] || weight == 0.0 {
            return Ok(());
        }
        check_size(0, self.ends.len() + 1)?;
        if weight != 1.0 || !self.weights.is_empty() {
            self.weights.make_room(self.ends.len() + 1 - self.weights.len())?;
            self.weights.resize(self.ends.len(), 1.0);
            self.weights.push(weight);
        }
        self.ends.try_push(ends)
    }

    #[inline]
    pub fn weight(&self, edge: usize) -> f64 {
        self.weights.get(edge).copied().unwrap_or(1.0)
    }

    /// The edges with each one's repeats merged into its first appearance.
    pub fn merged(self, vertices: usize, repeats: Repeats, work: &Work) -> Result<Self> {
        let firsts = self.first_appearances(vertices, work)?;
        let mut totals: Vec<(f64, u32)> = memory::filled(firsts.len(), (0.0, 0))?;
        for (edge, &first) in firsts.iter().enumerate() {
            work.step(MERGING, edge, firsts.len())?;
            let ((total, count), weight) = (&mut totals[first as usize], self.weight(edge));
            *count += 1;
            *total = match repeats {
                Repeats::Max => total.max(weight),
                Repeats::Sum => *total + weight,
                Repeats::Mean => *total + (weight - *total) / f64::from(*count),
            };
            ensure!(total.is_finite(), InvalidArgument, "the weights of a repeated edge overflow");
        }
        let mut merged = Self::default();
        for (edge, (&ends, (weight, _))) in self.ends.iter().zip(totals).enumerate() {
            work.step(MERGING, edge, firsts.len())?;
            merged.push(ends, weight)?;
        }
        Ok(merged)
    }

    /// For each edge, the first with the same ends.
    fn first_appearances(&self, vertices: usize, work: &Work) -> Result<Vec<u32>> {
        let lower = |&[a, b]: &[u32; 2]| a.min(b);
        let mut cursors = bucket_starts(vertices, self.ends.iter().map(lower))?;
        let mut by_lower: Vec<[u32; 2]> = memory::zeroed(self.ends.len())?;
        for (edge, ends) in self.ends.iter().enumerate() {
            work.step(MERGING, edge, self.ends.len())?;
            let cursor = &mut cursors[lower(ends) as usize];
            by_lower[*cursor as usize] = [ends[0].max(ends[1]), edge as u32];
            *cursor += 1;
        }
        let mut firsts = memory::zeroed(self.ends.len())?;
        // For each upper end: the last lower end that it was seen with, and in which edge.
        let mut seen = memory::filled(vertices, [u32::MAX; 2])?;
        let mut start = 0;
        for (lower, &end) in (0..).zip(&cursors[..vertices]) {
            work.step(MERGING, lower as usize, vertices)?;
            for &[upper, edge] in &by_lower[start..end as usize] {
                let seen = &mut seen[upper as usize];
                if seen[0] != lower {
                    *seen = [lower, edge];
                }
                firsts[edge as usize] = seen[1];
            }
            start = end as usize;
        }
        Ok(firsts)
    }
}

/// Where each of `buckets` buckets starts when `keys` are sorted, and where the last one ends.
pub(super) fn bucket_starts(buckets: usize, keys: impl Iterator<Item = u32>) -> Result<Vec<u32>> {
    let mut starts: Vec<u32> = memory::zeroed(buckets + 1)?;
    keys.for_each(|key| starts[key as usize] += 1);
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    Ok(starts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    #[test]
    fn sizes_are_limited_so_that_arcs_fit_in_32_bits() {
        assert!(check_size(LIMIT, LIMIT).is_ok() && u32::try_from(2 * LIMIT).is_ok());
        for (vertices, edges, word) in [(LIMIT + 1, 0, "vertices"), (2, LIMIT + 1, "edges")] {
            let error = check_size(vertices, edges).unwrap_err();
            assert!(error.kind() == ErrorKind::TooLarge && error.to_string().ends_with(word));
        }
    }
}
