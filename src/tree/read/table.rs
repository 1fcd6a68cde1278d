//! Tables with a row a node: child, parent and perhaps length.

use crate::error::{Result, quoted};
use crate::input::Text;
use crate::input::table::{Field, HeaderHints, Table};
use crate::labels::{Interner, Labels};
use crate::memory::{self, Grow};
use crate::tree::{NONE, Tree};
use crate::work::Work;

const CHILD: &[&str] = &[
    "child",
    "child id",
    "node",
    "node id",
    "id",
    "tax id",
    "taxon",
    "taxon id",
    "descendant",
    "to",
    "target",
];
const PARENT: &[&str] = &[
    "parent",
    "parent id",
    "parent node",
    "parent tax id",
    "parent taxon",
    "ancestor",
    "from",
    "source",
];
const LENGTH: &[&str] = &["length", "branch length", "edge length", "distance", "weight"];
const NAME: &[&str] = &["name", "label", "scientific name"];
const RANK: &[&str] = &["rank", "taxon rank"];
/// What people give as the root's parent, unless a node is called that.
const NO_PARENT: &[&str] = &["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "-1"];

/// Where things are in a row. A header may put them in any order.
struct Columns {
    child: usize,
    parent: usize,
    length: Option<usize>,
    name: Option<usize>,
    rank: Option<usize>,
}

impl Columns {
    fn of(table: &Table) -> Self {
        let parent = table.column(PARENT).unwrap_or(1);
        let child =
            CHILD.iter().find_map(|name| table.column(&[name])).filter(|&child| child != parent);
        let child = child.unwrap_or(usize::from(parent == 0));
        let [name, rank] =
            [NAME, RANK].map(|names| table.column(names).filter(|&column| column != child));
        let third = Some(2)
            .filter(|third| ![Some(child), Some(parent), name, rank].contains(&Some(*third)));
        Self { child, parent, length: table.column(LENGTH).or(third), name, rank }
    }
}

/// The rows as they were written.
#[derive(Default)]
struct Rows {
    offsets: Vec<usize>,
    children: Interner,
    parents: Labels,
    lengths: Vec<f64>,
    names: Labels,
    ranks: Vec<u32>,
    rank_names: Interner,
}

impl Rows {
    fn read(text: &Text, work: &Work) -> Result<Self> {
        let hints = HeaderHints { keys: [CHILD, PARENT], values: LENGTH, present: None };
        let mut table = Table::new(text, &hints)?;
        let (columns, numbers) = (Columns::of(&table), table.numbers());
        let children = Interner::with_capacity(text.likely_rows())?;
        let mut rows = Self { children, ..Self::default() };
        while let Some(row) = table.next_row()? {
            let offset = row[0].offset;
            if rows.offsets.len().is_multiple_of(4096) {
                work.tick("parsing", offset as u64, text.bytes.len() as u64)?;
                Tree::check_size(rows.offsets.len() + 4097)?;
            }
            let cell = |column: usize| {
                row.get(column).map_or(Ok(""), |field| text.label(field.offset, &field.bytes))
            };
            let child = cell(columns.child)?;
            if child.is_empty() {
                return Err(text.error_at(offset, "the row names no child"));
            }
            if rows.children.number(child)? as usize != rows.offsets.len() {
                let problem = format!(
                    "{} has a row already; the columns are child, then parent",
                    quoted(child)
                );
                return Err(text.error_at(offset, problem));
            }
            rows.offsets.try_push(offset)?;
            rows.parents.push(cell(columns.parent)?)?;
            let length = columns
                .length
                .and_then(|column| row.get(column))
                .filter(|field| !field.is_missing());
            let finite = |field: &Field| match numbers.read(field, "the length")? {
                length if length.is_finite() => Ok(length),
                _ => Err(text.error_at(field.offset, "the length is not finite")),
            };
            rows.lengths.try_push(length.map_or(Ok(f64::NAN), finite)?)?;
            if let Some(column) = columns.name {
                rows.names.push(if row.get(column).is_none_or(Field::is_missing) {
                    ""
                } else {
                    cell(column)?
                })?;
            }
            if let Some(column) = columns.rank {
                rows.ranks.try_push(rows.rank_names.number(cell(column)?)?)?;
            }
        }
        Ok(rows)
    }
}

pub(super) fn read(text: &Text, work: &Work) -> Result<Tree> {
    let Rows {
        offsets,
        mut children,
        parents: written,
        mut lengths,
        names,
        mut ranks,
        mut rank_names,
    } = Rows::read(text, work)?;
    let at_row =
        |row: usize, problem: &str| text.error_at(offsets.get(row).copied().unwrap_or(0), problem);
    if (0..offsets.len()).all(|row| written.bytes(row).is_empty()) {
        return Err(at_row(
            0,
            "this is neither Newick, NEXUS nor nodes.dmp, and it has no rows of child and parent",
        ));
    }
    let mut parents = memory::with_capacity(offsets.len() + 1)?;
    let mut unknown = Vec::new();
    for row in 0..offsets.len() {
        // pandas writes a column of whole numbers as reals if the root's cell is empty.
        let whole = || children.get(written.bytes(row).strip_suffix(b".0")?);
        let parent = children.get(written.bytes(row)).or_else(whole);
        if parent.is_none()
            && !NO_PARENT.iter().any(|word| word.eq_ignore_ascii_case(written.text(row)))
        {
            unknown.try_push(row)?;
        }
        parents.push(parent.filter(|&parent| parent as usize != row).unwrap_or(NONE));
    }

    // A list of edges has no row for its root, which is then the one unknown parent.
    let has_root = parents.iter().filter(|&&parent| parent == NONE).count() > unknown.len();
    if let Some(&first) = unknown.first() {
        let root = written.text(first);
        let stray = unknown.iter().copied().find(|&row| has_root || written.text(row) != root);
        if let Some(row) = stray {
            let advice = if first == 0 {
                "; if the first row is a header, call its columns child and parent"
            } else {
                ""
            };
            let beside = if has_root {
                String::new()
            } else {
                format!(", and {} is the root", quoted(root))
            };
            let problem = format!(
                "the parent {} is unknown: it has no row{beside}{advice}",
                quoted(written.bytes(row))
            );
            return Err(at_row(row, &problem));
        }
        // Numbered tables often give their root the parent 0.
        if unknown.len() > 1 || root != "0" {
            let node = children.number(root)?;
            unknown.iter().for_each(|&row| parents[row] = node);
            parents.push(NONE);
            lengths.try_push(f64::NAN)?;
            if !ranks.is_empty() {
                ranks.try_push(rank_names.number("")?)?;
            }
        }
    }
    let tree = Tree::assemble(parents, lengths, children.into_labels(), at_row)?;
    Ok(Tree { names, ranks, rank_names: rank_names.into_labels(), ..tree })
}
