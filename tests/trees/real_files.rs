//! The real trees, against the readings that their sources give.

use std::path::Path;

use kdpp::ErrorKind::InvalidArgument;
use kdpp::tree::{ReadOptions, Tree};

use crate::common::{assert_close, assert_fails, data};
use crate::make::{kernel_of, labels, options, sampler, text};

fn rows(path: &Path) -> Vec<Vec<String>> {
    let table = std::fs::read_to_string(path).unwrap();
    table.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

fn read(name: &str, index: usize) -> kdpp::Result<Tree> {
    Tree::read(data(name).unwrap(), &ReadOptions { index, ..Default::default() })
}

#[test]
fn every_form_of_newick_reads_as_expected() {
    let Some(expected) = data("newick-forms/EXPECTED.tsv") else { return };
    assert_eq!(rows(&expected).len(), 18);
    for row in rows(&expected) {
        let (name, trees) = (format!("newick-forms/{}", row[0]), row[2].parse().unwrap());
        assert!(read(&name, trees - 1).is_ok() && read(&name, trees).is_err(), "{name}");
        let tree = read(&name, 0).unwrap();
        assert_eq!(
            [tree.nodes(), tree.leaves()].map(|count| count.to_string()),
            row[3..5],
            "{name}"
        );
        let lengths = (1..tree.nodes()).filter_map(|node| tree.length(node));
        assert_close(lengths.sum(), row[5].parse().unwrap_or(0.0), 1e-10);
        let kernel = kernel_of(tree, options!(branch_weights = "nodes")).unwrap();
        let leaves = labels(&*kernel);
        assert_eq!([leaves[0], leaves[leaves.len() - 1]], row[6..8], "{name}");
    }
}

#[test]
fn every_real_tree_has_its_counts_and_can_be_sampled() {
    let Some(sources) = data("SOURCES-trees.tsv") else { return };
    let mut trees = rows(&sources);
    trees.retain(|row| row[0].starts_with("trees/") && !row[0].contains("names.dmp"));
    assert_eq!(trees.len(), 7);
    for row in trees {
        let tree = read(&row[0], 0).unwrap();
        assert_eq!(format!("{}/{}", tree.nodes(), tree.leaves()), row[7], "{}", row[0]);
        let mut sampler =
            sampler(&kernel_of(tree, options!()).unwrap(), Some(200), &options!()).unwrap();
        let set = sampler.draw().unwrap();
        assert!(
            set.len() == 200
                && set.is_sorted()
                && sampler.log_probability(&set).unwrap().is_finite()
        );
    }
}

#[test]
fn a_clade_is_chosen_by_name() {
    let Some(names) = data("trees/wol-ncbi-subset.names.dmp.gz") else { return };
    let options = ReadOptions { names: Some(names), ..Default::default() };
    let read =
        || Tree::read(data("trees/wol-ncbi-subset.nodes.dmp.gz").unwrap(), &options).unwrap();
    let (tree, kernel) =
        (read(), kernel_of(read(), options!(clade = "Archaea", taxon_rank = "species")).unwrap());
    let lineage = |node| std::iter::successors(Some(node), |&node| tree.parent(node));
    let wanted = |&node: &usize| {
        text(tree.rank(node)) == "species"
            && lineage(node).any(|node| text(tree.label(node)) == "2157")
    };
    let expected: Vec<usize> = (0..tree.nodes()).filter(wanted).collect();
    assert!(expected.len() > 100);
    assert_eq!((0..kernel.size()).map(|item| kernel.source(item)).collect::<Vec<_>>(), expected);
}

#[test]
fn real_negative_and_missing_lengths_need_an_option() {
    if data("newick-forms").is_none() {
        return;
    }
    for (name, option) in
        [("negative-lengths.nwk", "min_length"), ("partial-lengths.nwk", "missing_length")]
    {
        let tree = || read(&format!("newick-forms/{name}"), 0).unwrap();
        assert_fails(kernel_of(tree(), options!()), InvalidArgument, &[option]);
        assert!(kernel_of(tree(), options!().with(option, 0.01)).is_ok());
    }
}
