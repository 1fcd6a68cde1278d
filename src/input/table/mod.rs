//! Rows of delimited text, as programs, spreadsheets and people write them. The first two columns
//! are taken to be keys, such as the ends of an edge.

mod layout;
mod split;

use std::borrow::Cow;

use split::{Separator, Splitter};

use super::Text;
use crate::error::{Result, quoted};

/// One cell, without its quotes or the blanks around it.
#[derive(Clone, Debug)]
pub(crate) struct Field<'a> {
    /// Where it starts in the text, for [`Text::error_at`].
    pub offset: usize,
    pub bytes: Cow<'a, [u8]>,
}

impl Field<'_> {
    /// Whether it is one of `names`, whatever the letter case, spaces and punctuation.
    pub fn is_named(&self, names: &[&str]) -> bool {
        fn letters(text: &[u8]) -> impl Iterator<Item = u8> {
            let counts = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
            text.iter().filter(counts).map(u8::to_ascii_lowercase)
        }
        names.iter().any(|name| letters(name.as_bytes()).eq(letters(&self.bytes)))
    }

    /// Whether it is empty, or a word that stands for no value.
    pub fn is_missing(&self) -> bool {
        let words = ["", "NA", "N/A", "#N/A", "NaN", "null", "None"];
        words.iter().any(|word| self.bytes.eq_ignore_ascii_case(word.as_bytes()))
    }
}

/// What a reader knows about the header that its tables may have.
#[derive(Clone, Copy, Default)]
pub(crate) struct HeaderHints<'n> {
    /// The usual names of the first key and of the second.
    pub keys: [&'n [&'n str]; 2],
    /// The usual names of other columns.
    pub values: &'n [&'n str],
    /// Whether there is a header, if the user has said.
    pub present: Option<bool>,
}

/// A table, from its first row of data. Comment lines (`#`, `%`), empty rows, titles, trailing
/// empty cells and a column of row names are passed over.
pub(crate) struct Table<'a> {
    splitter: Splitter<'a>,
    header: Option<Vec<Field<'a>>>,
    /// How many leading columns hold row names, or nothing.
    margin: usize,
    row: Vec<Field<'a>>,
}

impl<'a> Table<'a> {
    /// Works out the separator and the header from the first rows. A row is the header if it has
    /// the hinted names, or has words where the rows below have numbers.
    pub fn new(text: &'a Text, hints: &HeaderHints) -> Result<Self> {
        layout::discover(text, hints)
    }

    /// The names of the columns, if there is a header.
    pub fn header(&self) -> Option<&[Field<'a>]> {
        self.header.as_deref()
    }

    /// The first column that [has](Field::is_named) one of `names`.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        self.header()?.iter().position(|name| name.is_named(names))
    }

    /// How far into the text the reading is, in bytes.
    pub fn offset(&self) -> usize {
        self.splitter.offset
    }

    /// The next row, whose last field is not empty.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<&[Field<'a>]>> {
        while self.splitter.next_row(&mut self.row)? {
            if self.row.len() > self.margin {
                return Ok(Some(&self.row[self.margin..]));
            }
        }
        Ok(None)
    }

    /// The reader of this table's numbers.
    pub fn numbers(&self) -> Numbers<'a> {
        Numbers { text: self.splitter.text, separator: self.splitter.separator }
    }
}

/// Reads numbers written with a decimal point or a decimal comma.
#[derive(Clone, Copy)]
pub(crate) struct Numbers<'a> {
    text: &'a Text,
    separator: Separator,
}

impl Numbers<'_> {
    /// The value of a field, which may be infinite or NaN. The error calls the field `what`.
    #[inline]
    pub fn read(&self, field: &Field, what: &str) -> Result<f64> {
        if let Some(value) = real(&field.bytes) {
            return Ok(value);
        }
        let problem = match with_decimal_comma(&field.bytes) {
            // Semicolons separate fields just where the comma is the decimal mark.
            Some(value) if self.separator == Separator::Byte(b';') => return Ok(value),
            Some(value) if !may_group_thousands(&field.bytes) => return Ok(value),
            Some(_) => "is ambiguous, as its comma may mark decimals or thousands",
            None => "is not a number",
        };
        Err(self.text.error_at(field.offset, format!("{what} {} {problem}", quoted(&field.bytes))))
    }
}

/// A number as programs write it.
#[inline]
pub(crate) fn real(bytes: &[u8]) -> Option<f64> {
    str::from_utf8(bytes).ok()?.parse().ok()
}

fn with_decimal_comma(bytes: &[u8]) -> Option<f64> {
    let comma = memchr::memchr(b',', bytes)?;
    bytes.get(comma + 1).filter(|next| next.is_ascii_digit())?;
    let mut copy = [0; 64];
    let copy = copy.get_mut(..bytes.len())?;
    copy.copy_from_slice(bytes);
    copy[comma] = b'.';
    real(copy)
}

fn may_group_thousands(bytes: &[u8]) -> bool {
    let digits = bytes.strip_prefix(b"-").unwrap_or(bytes);
    (5..=7).contains(&digits.len())
        && digits[0] != b'0'
        && digits[digits.len() - 4] == b','
        && digits[digits.len() - 3..].iter().all(u8::is_ascii_digit)
}
