//! Cutting text into rows and fields. The csv crate gives neither the offsets of fields nor runs
//! of blanks as one separator, and it grows its buffers without a way to fail.

use std::borrow::Cow;

use super::Field;
use crate::error::Result;
use crate::input::Text;
use crate::memory::Grow;

/// Rows with more fields than this are refused.
const MOST_FIELDS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    /// Any run of spaces and tabs.
    Blanks,
    Byte(u8),
}

#[derive(Clone)]
pub(super) struct Splitter<'a> {
    pub text: &'a Text,
    pub separator: Separator,
    pub offset: usize,
}

pub(super) fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub(super) fn starts_comment(byte: u8) -> bool {
    matches!(byte, b'#' | b'%')
}

impl<'a> Splitter<'a> {
    /// The byte at the offset. The text ends as if with a new line.
    #[inline]
    fn peek(&self) -> u8 {
        self.text.bytes.get(self.offset).copied().unwrap_or(b'\n')
    }

    #[inline]
    fn separates(&self, byte: u8) -> bool {
        match self.separator {
            Separator::Blanks => matches!(byte, b' ' | b'\t'),
            Separator::Byte(separator) => byte == separator,
        }
    }

    #[inline]
    fn skip_padding(&mut self) {
        while matches!(self.peek(), b' ' | b'\t') && self.separator != Separator::Byte(self.peek())
        {
            self.offset += 1;
        }
    }

    fn skip_line(&mut self) {
        let rest = &self.text.bytes[self.offset..];
        self.offset += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    /// Reads the next row that is neither empty nor a comment, if there is one.
    #[inline]
    pub fn next_row(&mut self, row: &mut Vec<Field<'a>>) -> Result<bool> {
        while self.offset < self.text.bytes.len() {
            self.skip_padding();
            match self.peek() {
                byte if ends_line(byte) => self.offset += 1,
                byte if starts_comment(byte) => self.skip_line(),
                _ => {
                    self.split_line(row)?;
                    if let [only] = &row[..]
                        && self.separator == Separator::Byte(b'\t')
                    {
                        self.split_numbers(only.offset, row)?;
                    }
                    if !row.is_empty() {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Among rows with tabs, an odd one may have only spaces between its numbers.
    #[cold]
    fn split_numbers(&self, offset: usize, row: &mut Vec<Field<'a>>) -> Result<()> {
        let is_number = |word: &[u8]| word.is_empty() || super::real(word).is_some();
        if row[0].bytes.split(|&byte| byte == b' ').all(is_number) {
            Self { text: self.text, separator: Separator::Blanks, offset }.split_line(row)?;
        }
        Ok(())
    }

    /// Reads up to the end of the line, and drops trailing empty fields.
    #[inline]
    pub fn split_line(&mut self, row: &mut Vec<Field<'a>>) -> Result<()> {
        row.clear();
        let mut filled = 0;
        loop {
            self.skip_padding();
            if self.separator == Separator::Blanks && row.len() >= 2 && self.peek() == b'#' {
                self.skip_line();
            }
            let offset = self.offset;
            if row.len() == MOST_FIELDS {
                return Err(self.text.error_at(offset, "the row has more than 16,384 fields"));
            }
            let bytes = if self.peek() == b'"' { self.quoted()? } else { self.bare().into() };
            if !bytes.is_empty() {
                filled = row.len() + 1;
            }
            row.try_push(Field { offset, bytes })?;
            if ends_line(self.peek()) {
                row.truncate(filled);
                return Ok(());
            }
            self.offset += 1;
        }
    }

    #[inline]
    fn bare(&mut self) -> &'a [u8] {
        let rest = &self.text.bytes[self.offset..];
        let ends = |&byte: &u8| byte <= b';' && (self.separates(byte) || ends_line(byte));
        let length = rest.iter().position(ends).unwrap_or(rest.len());
        self.offset += length;
        rest[..length].trim_ascii_end()
    }

    /// A quote inside quotes is doubled or, as R's `write.table` has it, follows a backslash.
    fn quoted(&mut self) -> Result<Cow<'a, [u8]>> {
        let (bytes, opening) = (&self.text.bytes, self.offset);
        let (mut start, mut unescaped) = (opening + 1, Vec::new());
        loop {
            let Some(length) = memchr::memchr(b'"', &bytes[start..]) else {
                return Err(self.text.error_at(opening, "this quote is never closed"));
            };
            let piece = &bytes[start..start + length];
            self.offset = start + length + 1;
            let next = self.peek();
            let escaped = piece.ends_with(b"\\")
                && !ends_line(next)
                && (self.separator == Separator::Blanks || !self.separates(next));
            let closes = next != b'"' && !escaped;
            if closes && unescaped.is_empty() {
                return self.after_quotes(piece.into());
            }
            unescaped.make_room(length + 1)?;
            let escaped = escaped && (next != b'"' || self.separator == Separator::Blanks);
            unescaped.extend_from_slice(&piece[..length - usize::from(escaped)]);
            if closes {
                return self.after_quotes(unescaped.into());
            }
            unescaped.push(b'"');
            start = self.offset + usize::from(!escaped);
        }
    }

    fn after_quotes(&mut self, field: Cow<'a, [u8]>) -> Result<Cow<'a, [u8]>> {
        if self.separator != Separator::Blanks {
            self.skip_padding();
        }
        if !self.separates(self.peek()) && !ends_line(self.peek()) {
            return Err(self.text.error_at(self.offset, "there is text after a closing quote"));
        }
        Ok(field)
    }
}
