//! Edge lists: two ids a row, and perhaps a weight among further columns.

use super::ids::Ids;
use super::{Listing, about_weights, weight_at};
use crate::error::{Result, ensure, failure, quoted, suggestion};
use crate::graph::edges::Edges;
use crate::graph::{ReadOptions, WeightColumn};
use crate::input::Text;
use crate::input::table::{Field, HeaderHints, Table};
use crate::work::Work;

/// What headers call an edge's two ends.
#[rustfmt::skip]
const ENDS: [&[&str]; 2] = [
    &["source", "from", "src", "start", "origin", "tail", "parent", "sender", "source id", "from id",
      "source node", "from node", "from node id", "start id", "start node", "node 1", "node a",
      "vertex 1", "id 1", "v1", "protein 1", "protein a", "gene 1", "gene a",
      "user 1", "author 1", "person 1", "city 1", "name 1", "item 1", "ego", "citing"],
    &["target", "to", "dst", "dest", "end", "destination", "head", "child", "receiver", "target id",
      "to id", "target node", "to node", "to node id", "end id", "end node", "node 2", "node b",
      "vertex 2", "id 2", "v2", "protein 2", "protein b", "gene 2", "gene b",
      "user 2", "author 2", "person 2", "city 2", "name 2", "item 2", "alter", "cited"],
];

pub(super) fn read(text: &Text, options: &ReadOptions, work: &Work) -> Result<Listing> {
    let mut ids = Ids::small(text.bytes.len());
    loop {
        if let Some(edges) = read_edges(text, &mut ids, options, work)? {
            return ids.settle(edges);
        }
        ids = ids.wider();
    }
}

/// The edges by provisional numbers, or `None` at an id that `ids` cannot take.
fn read_edges(
    text: &Text,
    ids: &mut Ids,
    options: &ReadOptions,
    work: &Work,
) -> Result<Option<Edges>> {
    let weight_name = match &options.weight_column {
        WeightColumn::Named(name) => name,
        _ => "weight",
    };
    let hints =
        HeaderHints { keys: ENDS, values: &["weight", weight_name], present: options.header };
    let mut table = Table::new(text, &hints)?;
    let mut weight_column = weight_column(text, &table, &options.weight_column)?;
    let end_columns = end_columns(&table, weight_column);
    // Without a header, the first row shows whether there are weights.
    let infers_weights = table.header().is_none() && options.weight_column == WeightColumn::Auto;
    let (numbers, mut edges, mut rows) = (table.numbers(), Edges::default(), 0usize);
    while let Some(row) = table.next_row()? {
        let may_have_weight = infers_weights && row.len() > 2 && weight_column.is_none();
        let has_attributes = may_have_weight && row[2].bytes.starts_with(b"{");
        if may_have_weight && !has_attributes {
            if rows > 0 {
                let problem = "this row has a third field, but the first row has no weight";
                return Err(about_weights(text.error_at(row[2].offset, problem)));
            }
            weight_column = Some(2);
        }
        let field = |column: usize, problem: &str| {
            let field = row.get(column).filter(|field| !field.bytes.is_empty());
            field.ok_or_else(|| text.error_at(row[column.min(row.len() - 1)].offset, problem))
        };
        let mut ends = [0; 2];
        for (end, column) in ends.iter_mut().zip(end_columns) {
            let id = field(column, "an edge needs two ids, but this row lacks one")?;
            let Some(number) = ids.number(&id.bytes, || text.label(id.offset, &id.bytes))? else {
                return Ok(None);
            };
            *end = number;
        }
        let weigh = |cell: &Field| {
            let value = numbers.read(cell, "the weight").map_err(about_weights)?;
            weight_at(text, cell.offset, value, ends[0] == ends[1], options)
        };
        let weight = match weight_column {
            Some(column) => weigh(field(column, "this row has no weight").map_err(about_weights)?)?,
            None if has_attributes => weight_attribute(row).map_or(Ok(1.0), |cell| weigh(&cell))?,
            None => 1.0,
        };
        edges.push(ends, weight)?;
        rows += 1;
        work.tick("parsing", table.offset() as u64, text.bytes.len() as u64)?;
    }
    ensure!(rows > 0, Parse, "{} holds no edges", text.origin);
    Ok(Some(edges))
}

/// The weight, if any, in the dictionary that NetworkX writes after an edge: `{'weight': 2.5}`.
fn weight_attribute<'a>(row: &'a [Field]) -> Option<Field<'a>> {
    let is_key = |field: &Field| field.bytes.ends_with(b":") && field.is_named(&["weight"]);
    let value = &row[2..].windows(2).find(|pair| is_key(&pair[0]))?[1];
    let bytes = value.bytes.strip_suffix(b"}").or(value.bytes.strip_suffix(b","))?;
    Some(Field { offset: value.offset, bytes: bytes.into() })
}

fn weight_column(text: &Text, table: &Table, wanted: &WeightColumn) -> Result<Option<usize>> {
    let name = match wanted {
        WeightColumn::None => return Ok(None),
        WeightColumn::Auto => return Ok(table.column(&["weight"])),
        WeightColumn::Numbered(number) => {
            ensure!(
                *number > if table.header().is_some() { 0 } else { 2 },
                InvalidArgument,
                "option \"weight_column\" cannot be {number}, as the ids are in columns 1 and 2"
            );
            return Ok(Some(number - 1));
        }
        WeightColumn::Named(name) => name,
    };
    let header = table.header().unwrap_or_default();
    let exact = header.iter().position(|field| *field.bytes == *name.as_bytes());
    exact.or_else(|| table.column(&[name])).map(Some).ok_or_else(|| {
        let names = header.iter().filter_map(|field| str::from_utf8(&field.bytes).ok());
        let advice = match header {
            [] => "no header was found, so give the column's number".to_owned(),
            _ => suggestion(name, names),
        };
        let (origin, name) = (&text.origin, quoted(name));
        failure!(
            InvalidArgument,
            "option \"weight_column\": {origin} has no column {name}; {advice}"
        )
    })
}

/// The columns that the header names as the ends, or else the first two that are not the weight.
fn end_columns(table: &Table, weight_column: Option<usize>) -> [usize; 2] {
    // Far to the right, "start" and "end" are more likely to be times.
    let plainly_named = table.column(&["source"]).is_some() && table.column(&["target"]).is_some();
    match (ENDS.map(|names| table.column(names)), weight_column) {
        ([Some(from), Some(to)], _) if from.min(to) < 2 || plainly_named => [from, to],
        (_, Some(0)) => [1, 2],
        (_, Some(1)) => [0, 2],
        _ => [0, 1],
    }
}
