//! Reading a tree, in whichever format it comes.

mod newick;
mod nexus;
mod scanner;
mod table;
mod taxonomy;

use std::path::{Path, PathBuf};

use super::Tree;
use crate::error::{Error, Index, Result, ensure, failure};
use crate::input::Text;
use crate::options::{OptionInfo, OptionType, Options};
use crate::work::{Control, Progress, Work};
use scanner::Scanner;

/// A format of tree files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Newick: one tree or several.
    Newick,
    /// NEXUS, with a TREES block.
    Nexus,
    /// NCBI's `nodes.dmp`.
    Ncbi,
    /// Rows of child, parent and perhaps length.
    Table,
}

/// How to read a tree.
#[derive(Clone, Default)]
pub struct ReadOptions {
    /// The format; `None` tells it from the contents.
    pub format: Option<Format>,
    /// Which tree of several, from 0.
    pub index: usize,
    /// The path of `names.dmp`, which gives names to nodes that are labelled with tax ids.
    pub names: Option<PathBuf>,
    /// The progress callback.
    pub progress: Option<Progress>,
}

impl ReadOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] = &[
        OptionInfo::optional(
            "format",
            OptionType::Text,
            "auto",
            "newick, nexus, ncbi (nodes.dmp) or table (child, parent, length); auto tells it from the contents",
        ),
        OptionInfo::optional("index", OptionType::Int, "0", "which tree of several, from 0"),
        OptionInfo::optional(
            "names",
            OptionType::Text,
            "none",
            "the path of names.dmp, which gives scientific names to tax ids",
        ),
    ];

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("a tree reader", Self::OPTIONS)?;
        let formats = [
            ("auto", None),
            ("newick", Some(Format::Newick)),
            ("nexus", Some(Format::Nexus)),
            ("ncbi", Some(Format::Ncbi)),
            ("table", Some(Format::Table)),
            ("csv", Some(Format::Table)),
            ("tsv", Some(Format::Table)),
        ];
        Ok(Self {
            format: options.choice("format", &formats)?.flatten(),
            index: options.count("index")?.unwrap_or(0),
            names: options.text("names")?.map(PathBuf::from),
            progress: options.progress.clone(),
        })
    }
}

impl Tree {
    /// Reads a file, plain or gzipped.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        read(|work| Text::from_path(path.as_ref(), work), options)
    }

    /// Reads the contents of a file, plain or gzipped.
    pub fn parse(contents: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Self> {
        read(|work| Text::from_memory(contents.as_ref(), work), options)
    }
}

fn read(load: impl FnOnce(&Work) -> Result<Text>, options: &ReadOptions) -> Result<Tree> {
    let work = Control { threads: 1, progress: options.progress.clone() }.start();
    let mut tree = parse(&load(&work)?, options, &work)?;
    if let Some(path) = &options.names {
        tree.names = taxonomy::read_names(&Text::from_path(path, &work)?, &tree, &work)?;
    }
    Ok(tree)
}

fn parse(text: &Text, options: &ReadOptions, work: &Work) -> Result<Tree> {
    if text.bytes.trim_ascii().is_empty() {
        return Err(text.error_at(0, "it is empty, so it holds no tree"));
    }
    let (detected, start) = detect(text);
    let format = options.format.unwrap_or(detected);
    let start = if format == detected { start } else { 0 };
    let only_tree = || {
        ensure!(
            options.index == 0,
            InvalidArgument,
            "option \"index\" must be {}, as {} holds one tree",
            Index(0),
            text.origin
        );
        Ok(())
    };
    match format {
        Format::Newick => newick::read(Scanner::new(text, start), options.index, work),
        Format::Nexus => nexus::read(Scanner::new(text, start), options.index, work),
        Format::Ncbi => only_tree().and_then(|()| taxonomy::read_nodes(text, start, work)),
        Format::Table => only_tree().and_then(|()| table::read(text, work)),
    }
}

/// The format, and where its text starts: a few lines of title may come first.
fn detect(text: &Text) -> (Format, usize) {
    const MOST_TITLE_LINES: usize = 20;
    let mut scanner = Scanner::new(text, 0);
    for _ in 0..MOST_TITLE_LINES {
        if scanner.peek().is_ok_and(|next| next.is_none()) {
            break;
        }
        let (start, line) = (scanner.offset, scanner.take_line());
        if line.len() >= 6 && line[..6].eq_ignore_ascii_case(b"#nexus") {
            return (Format::Nexus, start);
        }
        if taxonomy::is_row(line) {
            return (Format::Ncbi, start);
        }
        if line.starts_with(b"(") {
            return (Format::Newick, start);
        }
    }
    // Newick without a bracket in front is a lone leaf, or is damaged.
    let whole = text.bytes.trim_ascii();
    let one_statement = whole.ends_with(b";") && memchr::memchr2(b'\n', b'\r', whole).is_none();
    (if one_statement || whole.starts_with(b"[") { Format::Newick } else { Format::Table }, 0)
}

/// The error for a file that ends before the tree that was asked for.
fn too_few_trees(text: &Text, found: usize, index: usize) -> Error {
    match found {
        0 => text.error_at(text.bytes.len(), "it ends without a tree"),
        _ => failure!(
            InvalidArgument,
            "option \"index\" is {}, but {} holds {found} trees, numbered from {}",
            Index(index),
            text.origin,
            Index(0)
        ),
    }
}

/// A branch length: a finite number, or NaN for the words that R and Python write for none.
fn length(word: &[u8]) -> Option<f64> {
    match str::from_utf8(word).ok()? {
        "NA" | "None" => Some(f64::NAN),
        number => number.parse().ok().filter(|length: &f64| !length.is_infinite()),
    }
}
