//! Turning ids into vertices: in ascending order if all are whole numbers, and otherwise by first
//! appearance. pandas may write whole numbers with ".0", even in one column alone.

use super::Listing;
use super::lines::whole_number;
use crate::error::Result;
use crate::graph::edges::Edges;
use crate::graph::network::inverse;
use crate::labels::{Interner, Labels};
use crate::memory::{self, Grow};

/// Gives each id a provisional number, and at the end its vertex.
pub(super) enum Ids {
    /// Ids are plain numbers below a limit, and stand for themselves. No hashing is needed.
    Small {
        seen: Vec<bool>,
        limit: u64,
    },
    /// Ids are runs of digits.
    Whole(Interner),
    Any(Interner),
}

impl Ids {
    /// For ids that are likely to be small numbers, in a text of `bytes` bytes.
    pub fn small(bytes: usize) -> Self {
        Self::Small { seen: Vec::new(), limit: (bytes as u64).min(u32::MAX.into()) }
    }

    /// The next kind, which takes more ids.
    pub fn wider(&self) -> Self {
        match self {
            Self::Small { .. } => Self::Whole(Interner::default()),
            _ => Self::Any(Interner::default()),
        }
    }

    /// The provisional number of an id, or `None` if it needs a [wider](Self::wider) kind.
    #[inline]
    pub fn number<'a>(
        &mut self,
        id: &[u8],
        as_text: impl FnOnce() -> Result<&'a str>,
    ) -> Result<Option<u32>> {
        let id = id.strip_suffix(b".0").unwrap_or(id);
        match self {
            Self::Any(interner) => interner.number(as_text()?).map(Some),
            Self::Whole(_) if id.is_empty() || !id.iter().all(u8::is_ascii_digit) => Ok(None),
            Self::Whole(interner) => interner.number(&as_text()?[..id.len()]).map(Some),
            Self::Small { seen, limit } => {
                let is_plain = |&number: &u64| number < *limit && (id[0] != b'0' || id.len() == 1);
                let Some(number) = whole_number(id).filter(is_plain) else { return Ok(None) };
                let number = number as usize;
                if number >= seen.len() {
                    seen.make_room(number + 1 - seen.len())?;
                    seen.resize(number + 1, false);
                }
                seen[number] = true;
                Ok(Some(number as u32))
            }
        }
    }

    /// The ids in two lists of numbers from 0 to `bound`, if they are dense enough to stand for
    /// themselves.
    pub fn of_numbers(lists: [&[i32]; 2], bound: i32) -> Result<Option<Self>> {
        let limit = bound as usize + 1;
        if limit > 16 * lists[0].len() {
            return Ok(None);
        }
        let mut seen = memory::zeroed(limit)?;
        lists.iter().for_each(|list| list.iter().for_each(|&id| seen[id as usize] = true));
        Ok(Some(Self::Small { seen, limit: limit as u64 }))
    }

    /// Renumbers `edges` from provisional numbers to vertices.
    pub fn settle(self, mut edges: Edges) -> Result<Listing> {
        let (vertex_of, labels) = match self {
            Self::Small { seen, .. } => {
                // Most lists use every id from 0 or from 1, which needs no table.
                let first = seen.iter().take_while(|&&seen| !seen).count();
                let end = first + seen[first..].iter().take_while(|&&seen| seen).count();
                if !seen[end..].contains(&true) {
                    edges.ends.as_flattened_mut().iter_mut().for_each(|end| *end -= first as u32);
                    return Ok(Listing { edges, labels: decimal(first as u32..end as u32)? });
                }
                let mut count = 0;
                let rank = |&seen: &bool| {
                    count += u32::from(seen);
                    count - u32::from(seen)
                };
                let ids = (0..).zip(&seen).filter_map(|(id, &seen)| seen.then_some(id));
                (memory::collected(seen.iter().map(rank))?, decimal(ids)?)
            }
            Self::Whole(interner) => ascending(interner.labels())?,
            Self::Any(interner) => return Ok(Listing { edges, labels: interner.into_labels() }),
        };
        for end in edges.ends.as_flattened_mut() {
            *end = vertex_of[*end as usize];
        }
        Ok(Listing { edges, labels })
    }
}

/// The rank of each run of digits by its value, and the runs in that order.
fn ascending(ids: &Labels) -> Result<(Vec<u32>, Labels)> {
    let digits = |id: u32| {
        let digits = ids.bytes(id as usize);
        let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
        (digits.len(), digits)
    };
    let value = |id: u32| match digits(id) {
        (0, _) => 0,
        (_, digits) => whole_number(digits).unwrap_or(u64::MAX),
    };
    let mut keyed = memory::collected((0..ids.len() as u32).map(|id| (value(id), id)))?;
    keyed.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0).then_with(|| (digits(a.1), a.1).cmp(&(digits(b.1), b.1)))
    });
    let order = memory::collected(keyed.iter().map(|&(_, id)| id))?;
    let mut labels = Labels::default();
    for &id in &order {
        labels.push(&String::from_utf8_lossy(ids.bytes(id as usize)))?;
    }
    Ok((inverse(&order)?, labels))
}

/// Numbers as labels.
pub(super) fn decimal(numbers: impl Iterator<Item = u32>) -> Result<Labels> {
    let (count, mut digits) = (numbers.size_hint().0, itoa::Buffer::new());
    let mut labels = Labels::with_capacity(count, count * digits.format(count).len())?;
    for number in numbers {
        labels.push(digits.format(number))?;
    }
    Ok(labels)
}
