//! The tree pruned to some nodes, as Newick.

use super::Tree;
use super::skeleton::NONE;
use crate::error::{Index, Result, ensure, failure};
use crate::memory::{self, Grow};

/// What a written tree calls its nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Naming {
    /// Their labels.
    #[default]
    Labels,
    /// Their scientific names, or their labels where they have none.
    Names,
}

/// A node on a path from a chosen node to the root.
#[derive(Default)]
struct Spanned {
    children: u32,
    chosen: bool,
}

/// The nodes on the paths to the root, and their (parent, child) pairs in ascending order.
struct Span {
    spanned: foldhash::HashMap<u32, Spanned>,
    edges: Vec<(u32, u32)>,
}

enum Step {
    Enter { node: u32, after_sibling: bool },
    Leave { node: u32, length: Option<f64> },
}

impl Tree {
    /// The Newick text of the tree that some nodes span. It keeps those nodes, the root and the
    /// forks between them, and every distance from the root.
    pub fn pruned_newick(&self, nodes: &[usize], naming: Naming) -> Result<String> {
        ensure!(!nodes.is_empty(), InvalidArgument, "a tree cannot be pruned to nothing");
        let Span { spanned, edges } = self.span(nodes)?;
        let children = |node: u32| {
            let first = edges.partition_point(|&(parent, _)| parent < node);
            &edges[first..first + spanned[&node].children as usize]
        };

        let mut text = Vec::new();
        let mut steps = vec![Step::Enter { node: self.root() as u32, after_sibling: false }];
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter { mut node, after_sibling } => {
                    let mut length = self.length(node as usize);
                    let passed_through =
                        |node| matches!(spanned[&node], Spanned { children: 1, chosen: false });
                    while passed_through(node) && node as usize != self.root() {
                        node = children(node)[0].1;
                        length =
                            length.zip(self.length(node as usize)).map(|(above, own)| above + own);
                    }
                    let children = children(node);
                    append(&mut text, if after_sibling { "," } else { "" })?;
                    append(&mut text, if children.is_empty() { "" } else { "(" })?;
                    steps.make_room(children.len() + 1)?;
                    steps.push(Step::Leave { node, length });
                    steps.extend(
                        children.iter().enumerate().rev().map(|(place, &(_, node))| Step::Enter {
                            node,
                            after_sibling: place > 0,
                        }),
                    );
                }
                Step::Leave { node, length } => {
                    append(&mut text, if spanned[&node].children == 0 { "" } else { ")" })?;
                    let name = self.name(node as usize).filter(|_| naming == Naming::Names);
                    if let Some(label) = name.or(self.label(node as usize)) {
                        append_label(&mut text, &label.to_string_lossy())?;
                    }
                    if let Some(length) = length {
                        let number = format!(":{length:?}");
                        append(&mut text, number.strip_suffix(".0").unwrap_or(&number))?;
                    }
                }
            }
        }
        // A semicolon alone is no tree, so a lone node without a label gets an empty one.
        let end = if text.is_empty() { "'';" } else { ";" };
        append(&mut text, end)?;
        String::from_utf8(text).map_err(|_| failure!(Internal, "a label is not UTF-8"))
    }

    fn span(&self, nodes: &[usize]) -> Result<Span> {
        let mut spanned = foldhash::HashMap::<u32, Spanned>::default();
        let mut edges = memory::with_capacity(nodes.len())?;
        for &chosen in nodes {
            ensure!(
                chosen < self.nodes(),
                InvalidArgument,
                "node {} is out of range",
                Index(chosen)
            );
            let (mut node, mut is_chosen) = (chosen as u32, true);
            while node != NONE {
                if spanned.len() == spanned.capacity() {
                    memory::attempt(32 * spanned.len(), || spanned.try_reserve(1).ok())?;
                }
                let known = spanned.contains_key(&node);
                let entry = spanned.entry(node).or_default();
                entry.chosen |= is_chosen;
                entry.children += u32::from(!is_chosen);
                if known {
                    break;
                }
                edges.try_push((self.parents[node as usize], node))?;
                (node, is_chosen) = (self.parents[node as usize], false);
            }
        }
        edges.sort_unstable();
        Ok(Span { spanned, edges })
    }
}

fn append(text: &mut Vec<u8>, more: &str) -> Result<()> {
    text.make_room(more.len())?;
    text.extend_from_slice(more.as_bytes());
    Ok(())
}

/// Quotes a label that a reader would otherwise take for punctuation.
fn append_label(text: &mut Vec<u8>, label: &str) -> Result<()> {
    if label
        .contains(|c: char| c.is_whitespace() || c.is_control() || "()[]{}'\":;,=\\#".contains(c))
    {
        let doubled = |piece: &str| if piece.ends_with('\'') { "'" } else { "" };
        let pieces = label.split_inclusive('\'').flat_map(|piece| [piece, doubled(piece)]);
        ["'"].into_iter().chain(pieces).chain(["'"]).try_for_each(|piece| append(text, piece))
    } else {
        append(text, label)
    }
}
