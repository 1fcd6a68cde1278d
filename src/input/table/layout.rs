//! Working out a table's separator, header and margin from its first rows.

use super::split::{Separator, Splitter, ends_line, starts_comment};
use super::{Field, HeaderHints, Table, real, with_decimal_comma};
use crate::error::Result;
use crate::input::Text;

const SAMPLE_ROWS: usize = 100;
/// The header is looked for among this many rows.
const MOST_TITLES: usize = 12;

/// A row of the sample, and the offset from which the splitter reads it.
struct Row<'a> {
    offset: usize,
    fields: Vec<Field<'a>>,
}

pub(super) fn discover<'a>(text: &'a Text, hints: &HeaderHints) -> Result<Table<'a>> {
    let separator = separator(text);
    let mut rows = sample(text, separator);
    let mut margin = rows.iter().map(|row| empty_lead(&row.fields)).min().unwrap_or(0);
    for row in &mut rows {
        row.fields.drain(..margin);
    }
    let titles = rows.iter().take(MOST_TITLES).take_while(|row| is_title(text, row)).count();
    let candidates = 0..rows.len().min(MOST_TITLES);
    let found = match hints.present {
        Some(false) => None,
        present => (candidates.clone())
            .find(|&row| is_header(&rows[row].fields, &rows[row + 1..], hints, Evidence::Names))
            .or_else(|| rows.get(titles).filter(|row| is_numbered_pair(text, row)).map(|_| titles))
            .or_else(|| header_by_contrast(&rows, titles, hints))
            .or((present.is_some() && titles < rows.len()).then_some(titles)),
    };
    let data = &rows[found.map_or(titles, |row| row + 1)..];
    let offset = match (data.first(), found) {
        (Some(row), _) => row.offset,
        // A row that cannot be split ended the sample, and the reader must meet it.
        (None, _) => end_of_sample(text, separator, rows.len()),
    };
    let mut header = match found {
        Some(row) => Some(rows[row].fields.clone()),
        None if hints.present == Some(false) => None,
        None => commented_header(text, separator, data, hints),
    };
    if let Some(names) = &mut header {
        if names.len() > 2 && names[0].bytes.is_empty() {
            names.remove(0);
            margin += 1;
        } else if has_unnamed_row_names(text, names, data) {
            margin += 1;
        }
    }
    Ok(Table { splitter: Splitter { text, separator, offset }, header, margin, row: Vec::new() })
}

/// The first rows, up to any that cannot be split.
fn sample(text: &Text, separator: Separator) -> Vec<Row<'_>> {
    let mut splitter = Splitter { text, separator, offset: 0 };
    let next = || {
        let (offset, mut fields) = (splitter.offset, Vec::new());
        splitter.next_row(&mut fields).ok()?.then_some(Row { offset, fields })
    };
    std::iter::from_fn(next).take(SAMPLE_ROWS).collect()
}

fn end_of_sample(text: &Text, separator: Separator, rows: usize) -> usize {
    let mut splitter = Splitter { text, separator, offset: 0 };
    for _ in 0..rows {
        let _ = splitter.next_row(&mut Vec::new());
    }
    splitter.offset
}

/// The first of tab, semicolon and comma that splits the most rows, if that is half of them.
fn separator(text: &Text) -> Separator {
    let by_blanks = sample(text, Separator::Blanks);
    if by_blanks.first().is_some_and(|row| has_dictionary(&row.fields)) {
        return Separator::Blanks;
    }
    // Titles and a header are in the first half.
    let body = &by_blanks[by_blanks.len() / 2..];
    let all_numbers = |row: &Row| row.fields.len() >= 2 && row.fields.iter().all(is_number);
    let commas_are_decimal = |row: &Row| {
        let is_innocent = |(column, field): (usize, &Field)| {
            !field.bytes.contains(&b',') || (column >= 2 && is_number(field))
        };
        row.fields.len() > 2 && row.fields.iter().enumerate().all(is_innocent)
    };
    let mut best = (0, Separator::Blanks);
    for byte in [b'\t', b';', b','] {
        let rows = sample(text, Separator::Byte(byte));
        let is_split = |row: &Row| {
            row.fields.get(1).is_some_and(|second| {
                text.bytes[row.fields[0].offset..second.offset].contains(&byte)
            })
        };
        let (split, splits_last) =
            (rows.iter().filter(|row| is_split(row)).count(), rows.last().is_some_and(is_split));
        let has_space = |row: &Row| row.fields.iter().any(|field| field.bytes.contains(&b' '));
        // Such rows are split by blanks, whatever else they hold.
        let misleads = !body.is_empty()
            && (body.iter().all(all_numbers)
                || (byte == b',' && body.iter().all(commas_are_decimal)))
            && rows[rows.len() / 2..].iter().any(has_space);
        if split > best.0 && 2 * split + usize::from(splits_last) > rows.len() && !misleads {
            best = (split, Separator::Byte(byte));
        }
    }
    best.1
}

/// Python writes a dictionary after the keys, with commas that separate no fields.
fn has_dictionary(fields: &[Field]) -> bool {
    fields.get(2).is_some_and(|field| field.bytes.starts_with(b"{"))
}

fn is_number(field: &Field) -> bool {
    real(&field.bytes).or_else(|| with_decimal_comma(&field.bytes)).is_some()
}

fn is_word(field: &Field) -> bool {
    !is_number(field) && !field.is_missing()
}

fn empty_lead(fields: &[Field]) -> usize {
    fields.iter().take_while(|field| field.bytes.is_empty()).count()
}

/// A lone cell whose text never comes again, so that it is no key.
fn is_title(text: &Text, row: &Row) -> bool {
    let [only] = &row.fields[..] else { return false };
    let rest = text.bytes.get(only.offset + only.bytes.len()..).unwrap_or_default();
    memchr::memmem::find(rest, &only.bytes).is_none()
}

#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    /// The row has the names that the reader expects.
    Names,
    /// The row has words where the rows below have numbers.
    Contrast,
}

fn is_header(names: &[Field], below: &[Row], hints: &HeaderHints, evidence: Evidence) -> bool {
    let lead = empty_lead(names);
    let [first, second, ..] = &names[lead..] else { return false };
    let keys_below = || below.iter().flat_map(|row| row.fields.iter().skip(lead).take(2));
    if has_dictionary(names)
        || !is_word(first)
        || !is_word(second)
        || keys_below().any(|key| key.bytes == first.bytes || key.bytes == second.bytes)
    {
        return false;
    }
    if evidence == Evidence::Contrast {
        let numeric = |column: usize| {
            let cells = || below.iter().filter_map(|row| row.fields.get(column));
            cells().any(is_number) && !cells().any(is_word)
        };
        return (lead..names.len()).any(|column| is_word(&names[column]) && numeric(column));
    }
    let has = |wanted: &[&str]| names.iter().any(|name| name.is_named(wanted));
    // A sentence may hold the names too, but not in as many cells as the table has.
    let fits = below.is_empty() || below.iter().any(|row| row.fields.len() + 1 >= names.len());
    let paired = (first.is_named(hints.keys[0]) && second.is_named(hints.keys[1]))
        || stems(first, hints.keys[0])
            .any(|stem| stems(second, hints.keys[1]).any(|other| other == stem));
    // "node1 node2" above "node3 node4" is data.
    let stem = |field: &Field| field.bytes.iter().take_while(|byte| !byte.is_ascii_digit()).count();
    let like_keys = stem(first) < first.bytes.len()
        && keys_below().any(|key| key.bytes[..stem(key)] == first.bytes[..stem(first)]);
    let named = paired
        || (fits && has(hints.keys[0]) && has(hints.keys[1]))
        || (fits && names[2..].iter().any(|name| name.is_named(hints.values)));
    named && !like_keys && !names.iter().any(is_number)
}

/// What is left of a name, such as "from_city", without one of `words` at its start or end.
fn stems<'f>(name: &'f Field, words: &'f [&str]) -> impl Iterator<Item = &'f [u8]> {
    let bytes = &*name.bytes;
    let words = words.iter().map(|word| word.as_bytes());
    words
        .filter(|word| word.len() < bytes.len() && word.iter().all(u8::is_ascii_alphabetic))
        .filter_map(|word| {
            let ((start, after), (before, end)) =
                (bytes.split_at(word.len()), bytes.split_at(bytes.len() - word.len()));
            start
                .eq_ignore_ascii_case(word)
                .then_some(after)
                .or(end.eq_ignore_ascii_case(word).then_some(before))
        })
}

/// Such as "drug1, drug2" or "Species_A, Species_B", with a stem that never comes again. Without
/// a mark after it the stem must be in lower case, as "BRCA1, BRCA2" is an edge.
fn is_numbered_pair(text: &Text, row: &Row) -> bool {
    let [first, second, ..] = &row.fields[..] else { return false };
    let (Some((&a, stem)), Some((&b, same))) =
        (first.bytes.split_last(), second.bytes.split_last())
    else {
        return false;
    };
    let is_marked = matches!(stem.last(), Some(b'_' | b'.' | b' '));
    let is_pair = match &[a, b] {
        b"12" => is_marked || stem.iter().all(u8::is_ascii_lowercase),
        b"AB" | b"ab" => is_marked,
        _ => false,
    };
    let rest = text.bytes.get(second.offset + second.bytes.len()..).unwrap_or_default();
    is_pair
        && stem.len() > 2
        && stem == same
        && !row.fields.iter().any(is_number)
        && !rest.trim_ascii().is_empty()
        && memchr::memmem::find(rest, stem).is_none()
}

/// A header of unknown names. Only rows of another width may stand above it.
fn header_by_contrast(rows: &[Row], titles: usize, hints: &HeaderHints) -> Option<usize> {
    let width = rows.last()?.fields.len();
    let first_full = rows.iter().position(|row| row.fields.len() == width)?;
    (titles..=first_full.min(MOST_TITLES))
        .rev()
        .find(|&row| is_header(&rows[row].fields, &rows[row + 1..], hints, Evidence::Contrast))
}

/// The comment just above the data, if it names their columns.
fn commented_header<'a>(
    text: &'a Text,
    separator: Separator,
    data: &[Row],
    hints: &HeaderHints,
) -> Option<Vec<Field<'a>>> {
    let above = &text.bytes[..data.first()?.fields[0].offset];
    let mut lines = above.rsplit(|&byte| ends_line(byte)).map(<[u8]>::trim_ascii);
    let line = lines.find(|line| line.iter().any(u8::is_ascii_alphanumeric))?;
    let marks = line.iter().take_while(|&&byte| starts_comment(byte)).count();
    let offset = text.offset_of(line[marks..].trim_ascii_start());
    let width = data.iter().map(|row| row.fields.len()).max()?;
    [separator, Separator::Blanks].into_iter().find_map(|separator| {
        let mut names = Vec::new();
        Splitter { text, separator, offset }.split_line(&mut names).ok()?;
        // Any sentence splits at blanks, but few split at another separator into single words.
        let single_words = separator != Separator::Blanks
            && names.iter().all(|name| is_word(name) && !name.bytes.contains(&b' '));
        let named = single_words || is_header(&names, data, hints, Evidence::Names);
        (marks > 0 && names.len() == width && named).then_some(names)
    })
}

/// R's `write.table` starts each row with its quoted name, and gives that column no heading.
fn has_unnamed_row_names(text: &Text, names: &[Field], data: &[Row]) -> bool {
    let is_quoted = |field: &Field| text.bytes.get(field.offset) == Some(&b'"');
    let is_row_name = |(index, row): (usize, &Row)| {
        let field = &row.fields[0];
        is_quoted(field)
            && is_number(field)
            && !data[..index].iter().any(|earlier| earlier.fields[0].bytes == field.bytes)
    };
    data.iter().all(|row| row.fields.len() == names.len() + 1)
        && data.iter().enumerate().all(is_row_name)
}
