//! METIS: a header, and then each vertex's neighbours on a line of its own.

use super::lines::{Lines, Words};
use super::{Listing, ids, weight_at};
use crate::error::{Error, Result};
use crate::graph::edges::{Edges, LIMIT};
use crate::graph::{ReadOptions, WeightColumn};
use crate::input::Text;
use crate::memory;
use crate::work::Work;

struct Header {
    vertices: u64,
    edges: u64,
    /// How many numbers about the vertex itself start each line.
    skipped: u64,
    weighted: bool,
}

fn header(mut words: Words) -> Result<Header> {
    let (vertices, edges) =
        (words.count("the number of vertices")?, words.count("the number of edges")?);
    let at_code = words;
    let mut optional =
        |what, default| if words.is_empty() { Ok(default) } else { words.count(what) };
    let (code, constraints) = (optional("a format code", 0)?, optional("a number of weights", 1)?);
    words.finish()?;
    if ![0, 1, 10, 11, 100, 101, 110, 111].contains(&code) {
        return Err(at_code.error(format!("the format code is three binary digits, not {code}")));
    }
    let skipped = code / 100 + code / 10 % 10 * constraints.max(1);
    Ok(Header { vertices, edges, skipped, weighted: code % 10 == 1 })
}

pub(super) fn read(text: &Text, options: &ReadOptions, work: &Work) -> Result<Listing> {
    let advise = |error: Error| error.advise("if this is not METIS, set \"format\"");
    let mut lines = Lines::new(text, work);
    let first = lines.next_filled()?.ok_or_else(|| lines.ended("there is no METIS header"))?;
    let Header { vertices, edges: declared, skipped, weighted } = header(first).map_err(advise)?;
    if vertices.max(declared) > text.bytes.len().min(LIMIT) as u64 {
        let problem =
            format!("{vertices} vertices and {declared} edges are more than the file can hold");
        return Err(advise(first.error(problem)));
    }

    let mut edges = Edges::default();
    // What each vertex's own line owes to earlier lines: a sum of hashes, which it must cancel.
    let mut owed: Vec<u64> = memory::zeroed(vertices as usize)?;
    let (mut arcs, mut loops) = (0, 0);
    for vertex in 0..vertices as u32 {
        let Some(mut words) = lines.next()? else {
            // The last line may be empty, and have no line end.
            if u64::from(vertex) + 1 == vertices && owed[vertex as usize] == 0 {
                break;
            }
            let problem = format!("the file ends after {vertex} of its {vertices} vertices");
            return Err(advise(lines.ended(problem)));
        };
        let line = words;
        for _ in 0..skipped {
            words.real("a vertex's size or weight")?;
        }
        while !words.is_empty() {
            let other = words.vertex(vertices).map_err(advise)?;
            let offset = words.offset();
            let value = if weighted { words.real("an edge's weight")? } else { 1.0 };
            let weight = match options.weight_column {
                WeightColumn::None => 1.0,
                _ => weight_at(text, offset, value, other == vertex, options)?,
            };
            let (lower, upper) = (vertex.min(other), vertex.max(other));
            let (owed, hash) = (&mut owed[upper as usize], hash(lower, weight));
            arcs += 1;
            if other > vertex {
                *owed = owed.wrapping_add(hash);
                edges.push([vertex, other], weight)?;
            } else if other < vertex {
                *owed = owed.wrapping_sub(hash);
            } else {
                loops += 1;
            }
        }
        if owed[vertex as usize] != 0 {
            return Err(advise(line.error(format!(
                "the edges of vertex {} differ from those that earlier lines give it",
                vertex + 1
            ))));
        }
    }
    if let Some(extra) = lines.next_filled()? {
        return Err(advise(
            extra.error(format!("there are more than the {vertices} vertices declared")),
        ));
    }
    // Programs differ in how they count self-loops.
    let listed = (arcs - loops) / 2;
    if !(listed..=listed + loops).contains(&declared) {
        return Err(first.error(format!("{declared} edges are declared, but {listed} are listed")));
    }
    Ok(Listing { edges, labels: ids::decimal(1..vertices as u32 + 1)? })
}

fn hash(vertex: u32, weight: f64) -> u64 {
    let mixed = (u64::from(vertex) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ weight.to_bits();
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(29)
}
