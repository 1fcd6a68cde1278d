//! Matrix Market: a square matrix as coordinates or as an array, whose entries are the weights.

use super::lines::{Lines, Words};
use super::{Listing, about_weights, ids, weight_at};
use crate::error::{Result, ensure, quoted};
use crate::graph::edges::{Edges, LIMIT};
use crate::graph::{ReadOptions, WeightColumn};
use crate::input::Text;
use crate::work::Work;

/// How many vertices a file may declare beyond those that its entries could touch.
const MOST_ISOLATED: u64 = 4_000_000;

struct Banner {
    is_array: bool,
    /// How many numbers an entry's value takes.
    parts: usize,
    /// How far below the diagonal an array's columns start, unless they are whole.
    triangle: Option<u32>,
}

fn banner_words(text: &Text) -> impl Iterator<Item = &[u8]> {
    let line = text.bytes.trim_ascii_start().split(|byte| matches!(byte, b'\n' | b'\r')).next();
    line.unwrap_or_default().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub(super) fn has_banner(text: &Text) -> bool {
    let banners = [&b"%%MatrixMarket"[..], b"%MatrixMarket"];
    let first = banner_words(text).next().unwrap_or_default();
    banners.iter().any(|banner| first.eq_ignore_ascii_case(banner))
}

fn banner(text: &Text) -> Result<Banner> {
    if !has_banner(text) {
        let problem = "a Matrix Market file starts with \"%%MatrixMarket\"";
        return Err(text
            .error_at(0, problem)
            .advise("for an edge list, set \"format\" to \"edges\""));
    }
    let mut words = banner_words(text).skip(1);
    let mut choose = |choices: &[&str]| {
        let word = words.next().unwrap_or(&text.bytes[..0]);
        let chosen = choices.iter().position(|choice| word.eq_ignore_ascii_case(choice.as_bytes()));
        chosen.ok_or_else(|| {
            let (wanted, found) = (choices.join(" or "), quoted(word));
            text.error_at(text.offset_of(word), format!("the banner needs {wanted}, not {found}"))
        })
    };
    choose(&["matrix"])?;
    let is_array = choose(&["coordinate", "array"])? == 1;
    let fields = ["real", "double", "integer", "complex", "pattern"];
    let parts = [1, 1, 1, 2, 0][choose(&fields[..if is_array { 4 } else { 5 }])?];
    let symmetry = choose(&["general", "symmetric", "hermitian", "skew-symmetric"])?;
    Ok(Banner { is_array, parts, triangle: [None, Some(0), Some(0), Some(1)][symmetry] })
}

pub(super) fn read(text: &Text, options: &ReadOptions, work: &Work) -> Result<Listing> {
    let banner = banner(text)?;
    if banner.parts == 2 && options.weight_column != WeightColumn::None {
        return Err(about_weights(text.error_at(0, "complex entries cannot be weights")));
    }
    let mut lines = Lines::new(text, work);
    let mut sizes = lines.next_filled()?.ok_or_else(|| lines.ended("the matrix has no size"))?;
    let size_line = sizes;
    let (vertices, columns) =
        (sizes.count("the number of rows")?, sizes.count("the number of columns")?);
    if vertices != columns {
        return Err(
            size_line.error(format!("a graph's matrix is square, not {vertices} × {columns}"))
        );
    }
    let side = u128::from(vertices);
    let declared = match banner.triangle {
        _ if !banner.is_array => sizes.count("the number of entries")?.into(),
        None => side * side,
        Some(below) => side * (side + 1) / 2 - side * u128::from(below),
    };
    sizes.finish()?;
    if declared > text.bytes.len() as u128 {
        return Err(size_line.error(format!("{declared} entries are more than the file can hold")));
    }
    ensure!(
        vertices <= (LIMIT as u64).min(MOST_ISOLATED + 2 * declared as u64),
        TooLarge,
        "{} declares {vertices} vertices for {declared} entries, past the limit of {MOST_ISOLATED} \
         without edges",
        text.origin
    );

    let mut edges = Edges::default();
    let mut cell = [banner.triangle.unwrap_or(0), 0];
    for entry in 0..declared {
        let mut words = lines.next_filled()?.ok_or_else(|| {
            lines.ended(format!("the file ends after {entry} of its {declared} entries"))
        })?;
        let ends =
            if banner.is_array { cell } else { [words.vertex(vertices)?, words.vertex(vertices)?] };
        edges.push(ends, weight(text, words, banner.parts, ends[0] == ends[1], options)?)?;
        cell[0] += 1;
        if u64::from(cell[0]) == vertices {
            cell = [banner.triangle.map_or(0, |below| cell[1] + 1 + below), cell[1] + 1];
        }
    }
    match lines.next_filled()? {
        Some(extra) => {
            Err(extra.error(format!("there are more than the {declared} entries declared")))
        }
        None => Ok(Listing { edges, labels: ids::decimal(1..vertices as u32 + 1)? }),
    }
}

/// The weight that the rest of a line gives. A zero is no edge, however weights are read.
#[inline]
fn weight(
    text: &Text,
    mut words: Words,
    parts: usize,
    is_loop: bool,
    options: &ReadOptions,
) -> Result<f64> {
    let offset = words.offset();
    let mut values = [1.0, 0.0];
    for value in &mut values[..parts] {
        *value = words.real("a number")?;
    }
    words.finish()?;
    match options.weight_column {
        _ if values == [0.0; 2] => Ok(0.0),
        WeightColumn::None => Ok(1.0),
        _ => weight_at(text, offset, values[0], is_loop, options),
    }
}
