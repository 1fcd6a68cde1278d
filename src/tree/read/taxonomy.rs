//! NCBI's taxonomy dump: `nodes.dmp` and `names.dmp`, whose fields end with a bar.

use crate::error::{Result, ensure, quoted};
use crate::input::Text;
use crate::labels::{Interner, Labels};
use crate::memory::{self, Grow};
use crate::tree::{NONE, Tree};
use crate::work::Work;

/// Whether a line starts as a row of `nodes.dmp` does: a tax id and a bar.
pub(super) fn is_row(mut line: &[u8]) -> bool {
    line.contains(&b'|') && number(field(&mut line)).is_some()
}

/// The lines that are not blank, from `start` on.
fn lines(text: &Text, start: usize) -> impl Iterator<Item = &[u8]> {
    let (bytes, mut from) = (&text.bytes[start..], 0);
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]);
    ends.map(move |end| &bytes[std::mem::replace(&mut from, end + 1)..end])
        .filter(|line| !line.trim_ascii().is_empty())
}

/// Takes the first field off a line. An empty field still points into the line.
#[inline]
fn field<'a>(line: &mut &'a [u8]) -> &'a [u8] {
    let end = line.iter().position(|&byte| byte == b'|').unwrap_or(line.len());
    let field = line[..end].trim_ascii();
    *line = &line[(end + 1).min(line.len())..];
    field
}

#[inline]
fn number(field: &[u8]) -> Option<u64> {
    let digits = (1..=19).contains(&field.len()) && field.iter().all(u8::is_ascii_digit);
    digits.then(|| field.iter().fold(0, |number, digit| 10 * number + u64::from(digit - b'0')))
}

#[inline]
fn tax_id(text: &Text, field: &[u8]) -> Result<u64> {
    number(field).ok_or_else(|| {
        text.error_at(
            text.offset_of(field),
            format!("expected a tax id, but found {}", quoted(field)),
        )
    })
}

/// Finds a row by its tax id.
enum Rows {
    /// Indexed by id: NCBI's are nearly consecutive.
    Dense(Vec<u32>),
    Sorted(Vec<(u64, u32)>),
}

impl Rows {
    /// A repeated id finds just one of its rows.
    fn new(ids: &[u64]) -> Result<Self> {
        let largest = ids.iter().copied().max().unwrap_or(0);
        if largest > 4 * ids.len() as u64 {
            let mut sorted =
                memory::collected(ids.iter().enumerate().map(|(row, &id)| (id, row as u32)))?;
            sorted.sort_unstable();
            return Ok(Self::Sorted(sorted));
        }
        let mut rows = memory::filled(largest as usize + 1, NONE)?;
        for (row, &id) in ids.iter().enumerate().rev() {
            rows[id as usize] = row as u32;
        }
        Ok(Self::Dense(rows))
    }

    /// The first row with this id.
    #[inline]
    fn find(&self, id: u64) -> Option<u32> {
        match self {
            Self::Dense(rows) => {
                rows.get(usize::try_from(id).ok()?).copied().filter(|&row| row != NONE)
            }
            Self::Sorted(pairs) => {
                let first = pairs.partition_point(|pair| pair.0 < id);
                pairs.get(first).filter(|pair| pair.0 == id).map(|pair| pair.1)
            }
        }
    }
}

/// Reads `nodes.dmp`: tax id, parent's tax id, rank, and columns that we do not need.
pub(super) fn read_nodes(text: &Text, start: usize, work: &Work) -> Result<Tree> {
    let likely_rows = text.likely_rows();
    let (mut ids, mut parent_ids) =
        (memory::with_capacity(likely_rows)?, memory::with_capacity(likely_rows)?);
    let mut labels = Labels::with_capacity(likely_rows, 8 * likely_rows)?;
    let (mut ranks, mut rank_names) = (memory::with_capacity(likely_rows)?, Interner::default());
    let mut last_rank = None;
    let mut last_line: &[u8] = &[];
    for line in lines(text, start) {
        if ids.len() % 4096 == 0 {
            work.tick("parsing", text.offset_of(line) as u64, text.bytes.len() as u64)?;
            Tree::check_size(ids.len() + 4096)?;
        }
        let mut rest = line;
        let (id, parent, rank) = (field(&mut rest), field(&mut rest), field(&mut rest));
        ids.try_push(tax_id(text, id)?)?;
        parent_ids.try_push(tax_id(text, parent)?)?;
        labels.push(text.label(text.offset_of(id), id)?)?;
        let number = match last_rank {
            Some((word, number)) if word == rank => number,
            _ => rank_names.number(text.label(text.offset_of(rank), rank)?)?,
        };
        ranks.try_push(number)?;
        (last_rank, last_line) = (Some((rank, number)), line);
    }
    check_last_row(text, lines(text, start).next(), last_line)?;

    let at_row = |row: usize, problem: &str| {
        text.error_at(lines(text, start).nth(row).map_or(0, |line| text.offset_of(line)), problem)
    };
    let rows = Rows::new(&ids)?;
    let mut parents = memory::with_capacity(ids.len())?;
    for (row, (&id, &parent)) in ids.iter().zip(&parent_ids).enumerate() {
        if rows.find(id) != Some(row as u32) {
            return Err(at_row(row, &format!("the tax id {id} has a row already")));
        }
        parents.push(match rows.find(parent) {
            Some(_) if parent == id => NONE,
            Some(parent) => parent,
            None => {
                return Err(at_row(
                    row,
                    &format!(
                        "the parent {parent} is unknown: it has no row; is the file truncated?"
                    ),
                ));
            }
        });
    }
    drop((ids, parent_ids, rows));
    let tree = Tree::assemble(parents, Vec::new(), labels, at_row)?;
    Ok(Tree { ranks, rank_names: rank_names.into_labels(), ..tree })
}

/// A file that was cut short mostly ends in the middle of a row.
fn check_last_row(text: &Text, first: Option<&[u8]>, last: &[u8]) -> Result<()> {
    let first = first.ok_or_else(|| text.error_at(0, "it holds no rows"))?;
    let bars = |line| memchr::memchr_iter(b'|', line).count();
    if bars(last) < bars(first) {
        let problem = "the last row has fewer fields than the first; is the file truncated?";
        return Err(text.error_at(text.offset_of(last) + last.len(), problem));
    }
    Ok(())
}

/// Reads `names.dmp` (tax id, name, unique name, class) for the nodes' scientific names.
pub(super) fn read_names(text: &Text, tree: &Tree, work: &Work) -> Result<Labels> {
    // No tax id in a file is this large, so a label that is no number gets no name.
    let id_of = |node| number(tree.labels.bytes(node)).unwrap_or(u64::MAX);
    let ids = memory::collected((0..tree.nodes()).map(id_of))?;
    let rows = Rows::new(&ids)?;
    let mut found: Vec<&[u8]> = memory::filled(tree.nodes(), &[][..])?;
    let mut last_line: &[u8] = &[];
    let data = || lines(text, 0).skip_while(|line| !is_row(line));
    for (count, line) in data().enumerate() {
        if count % 4096 == 0 {
            work.tick("parsing names", text.offset_of(line) as u64, text.bytes.len() as u64)?;
        }
        let mut rest = line;
        let [id, name, _, class] = [(); 4].map(|()| field(&mut rest));
        let row = rows.find(tax_id(text, id)?);
        if let Some(row) =
            row.filter(|_| class.is_empty() || class.eq_ignore_ascii_case(b"scientific name"))
        {
            found[row as usize] = name;
        }
        last_line = line;
    }
    check_last_row(text, data().next(), last_line)?;
    let bytes = found.iter().map(|name| name.len()).sum();
    ensure!(
        bytes > 0,
        InvalidArgument,
        "option \"names\": {} has no scientific name for any label of the tree",
        text.origin
    );
    let mut names = Labels::with_capacity(tree.nodes(), bytes)?;
    for &id in &ids {
        let name = rows.find(id).map_or(&[][..], |row| found[row as usize]);
        names.push(text.label(text.offset_of(name), name)?)?;
    }
    Ok(names)
}
