//! Newick. Nodes are numbered in the order in which they begin.

use super::scanner::Scanner;
use super::{length, too_few_trees};
use crate::error::{Result, failure, quoted};
use crate::labels::Labels;
use crate::memory::{self, Grow};
use crate::tree::{NONE, Tree};
use crate::work::Work;

/// Reads tree number `index` of a list of trees.
pub(super) fn read(mut scanner: Scanner, index: usize, work: &Work) -> Result<Tree> {
    let mut found = 0;
    while scanner.peek()?.is_some() {
        let parsed = Parsed::scan(&mut scanner, work)?;
        if found == index {
            return parsed.to_tree(|label| label);
        }
        found += 1;
    }
    Err(too_few_trees(scanner.text, found, index))
}

/// One tree, as written.
#[derive(Default)]
pub(super) struct Parsed {
    parents: Vec<u32>,
    lengths: Vec<f64>,
    /// In the order in which nodes end, since an inner node's label follows its children.
    labels: Labels,
    /// Each node's place in `labels`.
    label_places: Vec<u32>,
}

/// A bare label may hold spaces, as many programs write them, but it ends with its line.
fn ends_label(byte: u8) -> bool {
    matches!(byte, b'(' | b')' | b',' | b':' | b';' | b'[' | b']' | b'\n' | b'\r')
}

impl Parsed {
    /// Takes one tree and its semicolon, which the end of the text may stand for.
    pub fn scan(scanner: &mut Scanner, work: &Work) -> Result<Self> {
        if scanner.peek()? == Some(b';') {
            return Err(scanner.expected("a tree"));
        }
        let mut parsed = Self::default();
        // The innermost node whose bracket is open.
        let mut open = NONE;
        loop {
            if parsed.parents.len() % 4096 == 0 {
                work.tick("parsing", scanner.offset as u64, scanner.text.bytes.len() as u64)?;
            }
            let node = parsed.begin_node(open)?;
            if scanner.accept(b'(')? {
                open = node;
                continue;
            }
            parsed.end_node(node, scanner)?;
            while open != NONE && scanner.accept(b')')? {
                parsed.end_node(open, scanner)?;
                open = parsed.parents[open as usize];
            }
            if open == NONE {
                let ended = scanner.accept(b';')? || scanner.peek()?.is_none();
                return if ended {
                    Ok(parsed)
                } else {
                    Err(scanner.expected("';' after the root"))
                };
            }
            if !scanner.accept(b',')? {
                return Err(scanner.expected("',' or ')'"));
            }
        }
    }

    fn begin_node(&mut self, parent: u32) -> Result<u32> {
        let node = self.parents.len();
        Tree::check_size(node + 1)?;
        self.parents.try_push(parent)?;
        self.lengths.try_push(f64::NAN)?;
        self.label_places.try_push(0)?;
        Ok(node as u32)
    }

    fn end_node(&mut self, node: u32, scanner: &mut Scanner) -> Result<()> {
        let start = scanner.offset;
        let label = scanner.word(ends_label)?;
        self.label_places[node as usize] = self.labels.len() as u32;
        self.labels.push(scanner.text.label(start, &label)?)?;
        if scanner.accept(b':')? {
            scanner.peek()?;
            let start = scanner.offset;
            let number = scanner.take_until(|byte| ends_label(byte) || byte.is_ascii_whitespace());
            if number.is_empty() {
                return Err(scanner.expected("a branch length"));
            }
            self.lengths[node as usize] = length(number).ok_or_else(|| {
                scanner.text.error_at(
                    start,
                    format!("the branch length {} is not a finite number", quoted(number)),
                )
            })?;
        }
        Ok(())
    }

    /// The tree, with each leaf's label passed through `translate`.
    pub fn to_tree<'a>(&'a self, translate: impl Fn(&'a str) -> &'a str) -> Result<Tree> {
        let mut labels = Labels::with_capacity(self.parents.len(), 0)?;
        for (node, &place) in self.label_places.iter().enumerate() {
            let label = self.labels.text(place as usize);
            let is_leaf = self.parents.get(node + 1) != Some(&(node as u32));
            labels.push(if is_leaf { translate(label) } else { label })?;
        }
        let (parents, lengths) = (memory::copied(&self.parents)?, memory::copied(&self.lengths)?);
        Tree::assemble(parents, lengths, labels, |_, problem| failure!(Internal, "{problem}"))
    }
}
