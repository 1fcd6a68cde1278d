//! Lines of words, for the formats that have a specification.

use crate::error::{Error, Result, quoted};
use crate::input::{Text, table};
use crate::work::Work;

/// The lines of a text, without those that start with `%`.
pub(super) struct Lines<'a> {
    text: &'a Text,
    rest: &'a [u8],
    work: &'a Work,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a Text, work: &'a Work) -> Self {
        Self { text, rest: &text.bytes, work }
    }

    /// The next line, which may be blank.
    #[inline]
    pub fn next(&mut self) -> Result<Option<Words<'a>>> {
        while !self.rest.is_empty() {
            let (done, total) = (self.text.offset_of(self.rest), self.text.bytes.len());
            self.work.tick("parsing", done as u64, total as u64)?;
            let length = memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len());
            let (line, rest) = self.rest.split_at(length);
            self.rest = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or(rest);
            let line = line.trim_ascii_start();
            if !line.starts_with(b"%") {
                return Ok(Some(Words { text: self.text, rest: line }));
            }
        }
        Ok(None)
    }

    /// The next line that is not blank.
    #[inline]
    pub fn next_filled(&mut self) -> Result<Option<Words<'a>>> {
        loop {
            match self.next()? {
                Some(words) if words.is_empty() => {}
                other => return Ok(other),
            }
        }
    }

    /// An error at the end of the text.
    pub fn ended(&self, problem: impl std::fmt::Display) -> Error {
        self.text.error_at(self.text.bytes.trim_ascii_end().len(), problem)
    }
}

/// What is left of a line.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    text: &'a Text,
    rest: &'a [u8],
}

impl<'a> Words<'a> {
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// Where the next word starts.
    pub fn offset(&self) -> usize {
        self.text.offset_of(self.rest)
    }

    /// An error at the next word.
    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        self.text.error_at(self.offset(), problem)
    }

    /// The next word as `parse` reads it. The error says that `what` was expected.
    #[inline]
    fn parsed<T>(&mut self, what: &str, parse: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        let length = self.rest.iter().position(u8::is_ascii_whitespace).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        let value = parse(word).ok_or_else(|| match word {
            [] => self.error(format!("expected {what}, but the line ends")),
            _ => self.error(format!("expected {what}, not {}", quoted(word))),
        })?;
        self.rest = rest.trim_ascii_start();
        Ok(value)
    }

    #[inline]
    pub fn count(&mut self, what: &str) -> Result<u64> {
        self.parsed(what, whole_number)
    }

    #[inline]
    pub fn real(&mut self, what: &str) -> Result<f64> {
        self.parsed(what, table::real)
    }

    /// One of `vertices` vertices, which the text counts from 1.
    #[inline]
    pub fn vertex(&mut self, vertices: u64) -> Result<u32> {
        let before = *self;
        match self.count("a vertex's number")? {
            number if (1..=vertices).contains(&number) => Ok(number as u32 - 1),
            number => Err(before.error(format!("vertex {number} is not between 1 and {vertices}"))),
        }
    }

    /// Refuses further words.
    #[inline]
    pub fn finish(mut self) -> Result<()> {
        self.parsed("the end of the line", |word| word.is_empty().then_some(()))
    }
}

/// A run of digits that fits in 64 bits.
#[inline]
pub(super) fn whole_number(word: &[u8]) -> Option<u64> {
    if !(1..=19).contains(&word.len()) {
        return None;
    }
    word.iter().try_fold(0, |number, &byte| {
        byte.is_ascii_digit().then(|| 10 * number + u64::from(byte - b'0'))
    })
}
