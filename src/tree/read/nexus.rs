//! NEXUS: the trees of its TREES blocks, with the names that TRANSLATE or TAXLABELS give.

use std::borrow::Cow;

use super::newick::Parsed;
use super::scanner::Scanner;
use super::too_few_trees;
use crate::error::{Result, quoted};
use crate::labels::{Interner, Labels};
use crate::tree::Tree;
use crate::work::Work;

/// What the words at a tree's leaves stand for.
#[derive(Default)]
struct Taxa {
    /// TRANSLATE's keys, numbered as `translations`.
    keys: Interner,
    translations: Labels,
    /// TAXLABELS, to which a tree may refer by number, from 1.
    listed: Interner,
}

impl Taxa {
    fn name<'a>(&'a self, word: &'a str) -> &'a str {
        if let Some(key) = self.keys.get(word.as_bytes()) {
            return self.translations.text(key as usize);
        }
        let listed = self.listed.labels();
        let number = word.parse().ok().filter(|number| (1..=listed.len()).contains(number));
        match number {
            Some(number) if self.listed.get(word.as_bytes()).is_none() => listed.text(number - 1),
            _ => word,
        }
    }
}

/// Reads tree number `index` of a NEXUS file.
pub(super) fn read(mut scanner: Scanner, index: usize, work: &Work) -> Result<Tree> {
    scanner.peek()?;
    let start = scanner.offset;
    if !word(&mut scanner)?.eq_ignore_ascii_case(b"#nexus") {
        return Err(scanner.text.error_at(start, "a NEXUS file starts with #NEXUS"));
    }
    let (mut taxa, mut in_trees, mut found) = (Taxa::default(), false, 0);
    while scanner.peek()?.is_some() {
        work.tick("parsing", scanner.offset as u64, scanner.text.bytes.len() as u64)?;
        match &word(&mut scanner)?.to_ascii_lowercase()[..] {
            b"begin" => {
                in_trees = word(&mut scanner)?.eq_ignore_ascii_case(b"trees");
                taxa = Taxa { listed: taxa.listed, ..Taxa::default() };
            }
            b"taxlabels" => taxa.listed = read_taxon_labels(&mut scanner)?,
            b"translate" if in_trees => read_translations(&mut scanner, &mut taxa)?,
            b"tree" | b"utree" if in_trees && found == index => {
                skip_until(&mut scanner, b"=;")?;
                if !scanner.accept(b'=')? {
                    return Err(scanner.expected("'=' after the tree's name"));
                }
                if scanner.peek()?.is_none() {
                    return Err(scanner.expected("a tree"));
                }
                return Parsed::scan(&mut scanner, work)?.to_tree(|word| taxa.name(word));
            }
            b"tree" | b"utree" if in_trees => found += 1,
            _ => {}
        }
        skip_until(&mut scanner, b";")?;
        scanner.accept(b';')?;
    }
    Err(too_few_trees(scanner.text, found, index))
}

fn word<'a>(scanner: &mut Scanner<'a>) -> Result<Cow<'a, [u8]>> {
    scanner.keyword(|byte| ends_name(byte) || matches!(byte, b'=' | b'('))
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b';' | b',' | b'[')
}

/// Passes whole words, so that punctuation in quotes and comments does not count.
fn skip_until(scanner: &mut Scanner, stops: &[u8]) -> Result<()> {
    while scanner.peek()?.is_some_and(|next| !stops.contains(&next)) {
        let start = scanner.offset;
        word(scanner)?;
        scanner.offset += usize::from(scanner.offset == start);
    }
    Ok(())
}

/// Takes a word that must be there, and hands it to `store` as text.
fn take_name<T>(
    scanner: &mut Scanner,
    (wanted, is_key): (&str, bool),
    store: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    scanner.peek()?;
    let start = scanner.offset;
    let name = if is_key { scanner.keyword(ends_name)? } else { scanner.word(ends_name)? };
    if name.is_empty() {
        return Err(scanner.expected(wanted));
    }
    store(scanner.text.label(start, &name)?)
}

fn read_taxon_labels(scanner: &mut Scanner) -> Result<Interner> {
    let mut listed = Interner::default();
    while scanner.peek()? != Some(b';') {
        take_name(scanner, ("a taxon or ';'", false), |name| listed.number(name))?;
        scanner.accept(b',')?;
    }
    Ok(listed)
}

fn read_translations(scanner: &mut Scanner, taxa: &mut Taxa) -> Result<()> {
    while scanner.peek()? != Some(b';') {
        let start = scanner.offset;
        let key =
            take_name(scanner, ("a key of TRANSLATE or ';'", true), |key| taxa.keys.number(key))?
                as usize;
        if key < taxa.translations.len() {
            let key = quoted(taxa.keys.labels().bytes(key));
            return Err(scanner.text.error_at(start, format!("TRANSLATE has the key {key} twice")));
        }
        take_name(scanner, ("a taxon's name", false), |name| taxa.translations.push(name))?;
        if !scanner.accept(b',')? && scanner.peek()? != Some(b';') {
            return Err(scanner.expected("',' or ';' (a name with spaces needs quotes)"));
        }
    }
    Ok(())
}
