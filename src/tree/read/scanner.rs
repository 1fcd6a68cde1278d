//! The words, quotes and comments of Newick and NEXUS.

use std::borrow::Cow;
use std::fmt::Display;

use crate::error::{Error, Result, quoted};
use crate::input::Text;
use crate::memory::Grow;

/// Text from a web page or a word processor has these among its spaces.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// A place in a text.
pub(super) struct Scanner<'a> {
    pub text: &'a Text,
    pub offset: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a Text, offset: usize) -> Self {
        Self { text, offset }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.bytes[self.offset..]
    }

    /// Skips white space and comments, and shows the byte after them.
    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match self.text.bytes.get(self.offset) {
                Some(b'[') => self.skip_comment()?,
                Some(byte) if byte.is_ascii_whitespace() => self.offset += 1,
                Some(0xc2) if self.rest().starts_with(NO_BREAK_SPACE) => self.offset += 2,
                next => return Ok(next.copied()),
            }
        }
    }

    /// Takes the next byte if it is this one.
    #[inline]
    pub fn accept(&mut self, byte: u8) -> Result<bool> {
        let found = self.peek()? == Some(byte);
        self.offset += usize::from(found);
        Ok(found)
    }

    fn skip_comment(&mut self) -> Result<()> {
        let mut depth = 0usize;
        for bracket in memchr::memchr2_iter(b'[', b']', self.rest()) {
            depth = if self.rest()[bracket] == b'[' { depth + 1 } else { depth - 1 };
            if depth == 0 {
                self.offset += bracket + 1;
                return Ok(());
            }
        }
        Err(self.error("this comment is never closed with ']'"))
    }

    /// Takes everything up to the end of the line.
    pub fn take_line(&mut self) -> &'a [u8] {
        let rest = self.rest();
        self.take(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
    }

    fn take(&mut self, count: usize) -> &'a [u8] {
        let taken = &self.rest()[..count];
        self.offset += count;
        taken
    }

    /// Takes bytes up to one that `ends` them.
    #[inline]
    pub fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        self.take(rest.iter().position(|&byte| ends(byte)).unwrap_or(rest.len()))
    }

    /// Takes a word: a quoted one without its quotes, or else a bare one up to a byte that `ends` it.
    #[inline]
    pub fn word(&mut self, ends: impl Fn(u8) -> bool) -> Result<Cow<'a, [u8]>> {
        match self.peek()? {
            Some(quote @ (b'\'' | b'"')) => self.quoted_word(quote).map(Cow::Owned),
            _ => Ok(Cow::Borrowed(self.take_until(ends).trim_ascii_end())),
        }
    }

    /// The same, for a word that is no name, and so also ends at a no-break space.
    pub fn keyword(&mut self, ends: impl Fn(u8) -> bool) -> Result<Cow<'a, [u8]>> {
        if let Some(b'\'' | b'"') = self.peek()? {
            return self.word(ends);
        }
        let rest = self.rest();
        let is_end = |&at: &usize| ends(rest[at]) || rest[at..].starts_with(NO_BREAK_SPACE);
        Ok(Cow::Borrowed(self.take((0..rest.len()).find(is_end).unwrap_or(rest.len()))))
    }

    fn quoted_word(&mut self, quote: u8) -> Result<Vec<u8>> {
        let (opening, mut word) = (self.offset, Vec::new());
        loop {
            self.offset += 1;
            let length = memchr::memchr(quote, self.rest())
                .ok_or_else(|| self.text.error_at(opening, "this quote is never closed"))?;
            word.make_room(length + 1)?;
            word.extend_from_slice(self.take(length));
            self.offset += 1;
            // A doubled quote stands for one.
            if self.rest().first() != Some(&quote) {
                return Ok(word);
            }
            word.push(quote);
        }
    }

    /// A parse error at this place.
    pub fn error(&self, problem: impl Display) -> Error {
        self.text.error_at(self.offset, problem)
    }

    /// A parse error that says what should have come here, and what came instead.
    pub fn expected(&self, wanted: &str) -> Error {
        match self.rest() {
            [] => self.error(format!("the text ends where {wanted} should come; is it truncated?")),
            rest => self.error(format!(
                "expected {wanted}, but found {}",
                quoted(&rest[..rest.len().min(20)])
            )),
        }
    }
}
