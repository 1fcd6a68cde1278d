//! Millions of short strings, packed, with look-up by text.

use std::ffi::CStr;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use once_cell::sync::OnceCell;

use crate::error::{Error, Index, Result, ensure, failure, quoted};
use crate::memory::{self, Grow};

/// A list of optional strings. An empty string counts as none.
#[derive(Debug, Default)]
pub(crate) struct Labels {
    /// Each string ends with a NUL, so that C can borrow it.
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

/// Where the packed strings end once one more is added.
#[inline]
fn end_after(end: usize, length: usize) -> Result<u32> {
    u32::try_from(end + length + usize::from(length > 0))
        .map_err(|_| failure!(TooLarge, "the labels pass the limit of 4 GiB of text"))
}

impl Labels {
    /// An empty list with room for `count` strings of `bytes` bytes in all.
    pub fn with_capacity(count: usize, bytes: usize) -> Result<Self> {
        Ok(Self {
            bytes: memory::with_capacity(bytes.saturating_add(count))?,
            ends: memory::with_capacity(count)?,
        })
    }

    /// Appends a string, which must hold no NUL.
    #[inline]
    pub fn push(&mut self, label: &str) -> Result<()> {
        let end = end_after(self.bytes.len(), label.len())?;
        if !label.is_empty() {
            self.bytes.make_room(label.len() + 1)?;
            self.bytes.extend_from_slice(label.as_bytes());
            self.bytes.push(0);
        }

        self.ends.try_push(end)
    }

    /// Copies a user's strings.
    pub fn from_strings(labels: &[impl AsRef<str>]) -> Result<Self> {
        let bytes = labels
            .iter()
            .try_fold(0, |end, label| end_after(end as usize, label.as_ref().len()))?;
        let mut packed = Self::with_capacity(labels.len(), bytes as usize)?;
        for (row, label) in labels.iter().enumerate() {
            let label = label.as_ref();
            ensure!(!label.contains('\0'), InvalidArgument, "label {} holds a NUL", Index(row));
            packed.push(label)?;
        }
        Ok(packed)
    }

    /// How many strings were pushed.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn with_terminator(&self, index: usize) -> Option<&[u8]> {
        let end = *self.ends.get(index)? as usize;
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize);
        (start < end).then(|| &self.bytes[start..end])
    }

    /// The bytes of a string: empty if there is none.
    #[inline]
    pub fn bytes(&self, index: usize) -> &[u8] {
        self.with_terminator(index).map_or(&[], |bytes| &bytes[..bytes.len() - 1])
    }

    /// A string: empty if there is none.
    pub fn text(&self, index: usize) -> &str {
        str::from_utf8(self.bytes(index)).unwrap_or_default()
    }

    /// A string as C takes it.
    pub fn get(&self, index: usize) -> Option<&CStr> {
        CStr::from_bytes_with_nul(self.with_terminator(index)?).ok()
    }
}

/// Gives each distinct string a number, in order of first appearance.
#[derive(Default)]
pub(crate) struct Interner {
    labels: Labels,
    numbers: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
}

impl Interner {
    /// With room for `count` strings, as making more means hashing them all again.
    pub fn with_capacity(count: usize) -> Result<Self> {
        let mut empty = Self::default();
        memory::attempt(10 * count, || empty.numbers.try_reserve(count, |_| 0).ok())?;
        Ok(empty)
    }

    /// The number of a string, which is the next one if it is new.
    pub fn number(&mut self, label: &str) -> Result<u32> {
        let Self { labels, numbers, hasher } = self;
        let rehash = |&number: &u32| hasher.hash_one(labels.bytes(number as usize));
        if numbers.len() == numbers.capacity() {
            memory::attempt(10 * numbers.len(), || numbers.try_reserve(1, rehash).ok())?;
        }
        let same = |&number: &u32| labels.bytes(number as usize) == label.as_bytes();
        match numbers.entry(hasher.hash_one(label.as_bytes()), same, rehash) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(slot) => {
                let number = labels.len() as u32;
                labels.push(label)?;
                slot.insert(number);
                Ok(number)
            }
        }
    }

    /// The number of a string that has one.
    pub fn get(&self, label: &[u8]) -> Option<u32> {
        let same = |&number: &u32| self.labels.bytes(number as usize) == label;
        self.numbers.find(self.hasher.hash_one(label), same).copied()
    }

    /// The strings so far, by number.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The strings, by number.
    pub fn into_labels(self) -> Labels {
        self.labels
    }
}

/// Finds things by their labels. The index is built at the first search.
#[derive(Debug, Default)]
pub(crate) struct Finder {
    /// The first bearer of each label, and the second if there is one.
    bearers: OnceCell<HashTable<(u32, Option<u32>)>>,
    hasher: foldhash::fast::RandomState,
}

impl Finder {
    /// Which one of `count` things (each a `noun`) has the label `wanted`, if any does.
    /// `label_of` must be the same at every call.
    pub fn find<'a>(
        &self,
        noun: &str,
        wanted: &str,
        count: usize,
        label_of: impl Fn(usize) -> &'a [u8],
    ) -> Result<Option<usize>> {
        let label = |bearers: &(u32, Option<u32>)| label_of(bearers.0 as usize);
        let table = self.bearers.get_or_try_init(|| -> Result<_> {
            let rehash = |bearers: &(u32, Option<u32>)| self.hasher.hash_one(label(bearers));
            let mut table = HashTable::new();
            memory::attempt(16 * count, || table.try_reserve(count, rehash).ok())?;
            for index in (0..count).filter(|&index| !label_of(index).is_empty()) {
                let own = label_of(index);
                table
                    .entry(self.hasher.hash_one(own), |other| label(other) == own, rehash)
                    .and_modify(|bearers| bearers.1 = bearers.1.or(Some(index as u32)))
                    .or_insert((index as u32, None));
            }
            Ok(table)
        })?;
        let bytes = wanted.as_bytes();
        match table.find(self.hasher.hash_one(bytes), |other| label(other) == bytes) {
            None => Ok(None),
            Some(&(only, None)) => Ok(Some(only as usize)),
            Some(&(first, Some(second))) => {
                Err(ambiguous(noun, wanted, first as usize, second as usize))
            }
        }
    }
}

/// [`Finder::find`] in one pass and without an index, for a single search.
pub(crate) fn scan<'a>(
    noun: &str,
    wanted: &str,
    count: usize,
    label_of: impl Fn(usize) -> &'a [u8],
) -> Result<Option<usize>> {
    let mut bearers =
        (0..count).filter(|&index| !wanted.is_empty() && label_of(index) == wanted.as_bytes());
    match (bearers.next(), bearers.next()) {
        (Some(first), Some(second)) => Err(ambiguous(noun, wanted, first, second)),
        (only, _) => Ok(only),
    }
}

fn ambiguous(noun: &str, label: &str, first: usize, second: usize) -> Error {
    let (label, first, second) = (quoted(label), Index(first), Index(second));
    failure!(
        InvalidArgument,
        "{label} is ambiguous: it fits both {noun} {first} and {noun} {second}"
    )
}
