//! Reading a graph whose vertices have ids, from a file or from memory.

mod edge_list;
mod id_lists;
mod ids;
mod lines;
mod matrix_market;
mod metis;

use std::path::Path;

use super::edges::{Edges, check_lists};
use super::{EdgeOptions, Format, Graph, ReadOptions, WeightColumn};
use crate::error::{Error, Result, ensure};
use crate::input::Text;
use crate::labels::Labels;
use crate::work::Work;

/// What a file holds. Every vertex has a label.
struct Listing {
    edges: Edges,
    labels: Labels,
}

impl Graph {
    /// Reads an edge list, Matrix Market or METIS file, plain or gzipped.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let work = options.edges.control.start();
        from_text(Text::from_path(path.as_ref(), &work)?, options, &work)
    }

    /// Reads the same from memory. METIS needs the option `format`, as only a name shows it.
    pub fn parse(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Self> {
        let work = options.edges.control.start();
        from_text(Text::from_memory(bytes.as_ref(), &work)?, options, &work)
    }

    /// A graph whose edge i joins the ids `from[i]` and `to[i]`, which must not be negative. As in
    /// a file, the ids that occur become the vertices, in ascending order, and their labels.
    pub fn from_ids(
        from: &[i32],
        to: &[i32],
        weights: Option<&[f64]>,
        options: &EdgeOptions,
    ) -> Result<Self> {
        check_lists(from, to, weights)?;
        let work = options.control.start();
        let Listing { edges, labels } = id_lists::read([from, to], weights, options, &work)?;
        Self::assemble(labels.len(), edges, labels, options.repeats, &work)
    }
}

fn from_text(text: Text, options: &ReadOptions, work: &Work) -> Result<Graph> {
    let format = options.format.unwrap_or_else(|| format_of(&text));
    if format != Format::EdgeList {
        let origin = &text.origin;
        ensure!(
            options.header.is_none(),
            InvalidArgument,
            "option \"header\" applies to edge lists, and {origin} is not one"
        );
        ensure!(
            matches!(options.weight_column, WeightColumn::Auto | WeightColumn::None)
                || (format == Format::MatrixMarket
                    && options.weight_column == WeightColumn::Numbered(3)),
            InvalidArgument,
            "option \"weight_column\" can only be \"none\" here, as {origin} is not an edge list"
        );
    }
    let Listing { edges, labels } = match format {
        Format::EdgeList => edge_list::read(&text, options, work),
        Format::MatrixMarket => matrix_market::read(&text, options, work),
        Format::Metis => metis::read(&text, options, work),
    }?;
    drop(text);
    Graph::assemble(labels.len(), edges, labels, options.edges.repeats, work)
}

fn format_of(text: &Text) -> Format {
    let name = text.origin.to_ascii_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    if matrix_market::has_banner(text) || name.ends_with(".mtx") {
        Format::MatrixMarket
    } else if name.ends_with(".graph") || name.ends_with(".metis") {
        Format::Metis
    } else {
        Format::EdgeList
    }
}

/// The weight of an edge whose `value` stands at `offset`.
#[inline]
fn weight_at(
    text: &Text,
    offset: usize,
    value: f64,
    is_loop: bool,
    options: &ReadOptions,
) -> Result<f64> {
    options.edges.weight_is.weight(value, is_loop).map_err(|problem| {
        about_weights(text.error_at(offset, format!("the weight {value} {problem}")))
    })
}

fn about_weights(error: Error) -> Error {
    error.advise("option \"weight_column\" says where the weights are, and \"none\" ignores them")
}
