//! The intersection kernel's entries, under each of its options.

use kdpp::ErrorKind::InvalidArgument;
use kdpp::tree::Tree;
use kdpp::{Options, registry};
use proptest::prelude::*;

use crate::common::law::{minor, subsets};
use crate::common::{assert_close, assert_fails, seeded};
use crate::make::{Small, kernel, kernel_of, labels, matrix, options, sampler};
use crate::reading::taxonomy;

#[test]
fn figure_2_2_of_the_thesis() {
    let kernel = kernel("((((A,B)5,C)3,D,E)2,(F,G)4)1;", options!()).unwrap();
    let items = ["A", "C", "D", "G"].map(|label| kernel.find(label).unwrap());
    let expected = [[5., 3., 2., 1.], [3., 4., 2., 1.], [2., 2., 3., 1.], [1., 1., 1., 3.]];
    assert_eq!(kernel.submatrix(&items).unwrap(), expected.as_flattened());
    assert_close(kernel.log_det(&items).unwrap().exp(), 55.0, 1e-13);
}

/// The thesis gives 18, which is a lower bound.
#[test]
fn the_ratio_of_proposition_2_3_1() {
    let parents: Vec<i64> = (0..121i64).map(|node| (node - 1).div_euclid(3)).collect();
    let kernel = kernel_of(Tree::from_parents(&parents, None, None).unwrap(), options!()).unwrap();
    let mut sampler = sampler(&kernel, Some(3), &options!()).unwrap();
    let mut chance = |set: [usize; 3]| sampler.log_probability(&set).unwrap().exp();
    let siblings: f64 =
        (0..27).map(|parent| chance([0, 1, 2].map(|child| 3 * parent + child))).sum();
    let cousins = |choice: usize| {
        [(0, 1), (1, 3), (2, 9)]
            .map(|(aunt, digit)| choice / 27 * 9 + 3 * aunt + choice / digit % 3)
    };
    let cousins: f64 = (0..9 * 27).map(|choice| chance(cousins(choice))).sum();
    assert_close(cousins / siblings, 396.0 / 13.0, 1e-12);
}

#[test]
fn each_option_gives_its_matrix() {
    const TREE: &str = "((a:1,b:2)x:3,c:4)r:5;";
    let cases: [(&str, Options, &[f64]); 10] = [
        (TREE, options!(), &[9., 8., 5., 8., 10., 5., 5., 5., 9.]),
        (TREE, options!(branch_weights = "nodes"), &[3., 2., 1., 2., 3., 1., 1., 1., 2.]),
        (TREE, options!(root_length = 0), &[4., 3., 0., 3., 5., 0., 0., 0., 4.]),
        (TREE, options!(clade = "x", items = "nodes"), &[8., 8., 8., 8., 9., 8., 8., 8., 10.]),
        (TREE, options!(clade = "b"), &[10.]),
        ("(a:3,b:15):1;", options!(normalize = 1), &[1., 0.125, 0.125, 1.]),
        ("(a:-2,b:0.1,c:3);", options!(min_length = 0.5), &[0.5, 0., 0., 0., 0.5, 0., 0., 0., 3.]),
        ("(a,b:3);", options!(missing_length = 2), &[2., 0., 0., 3.]),
        ("(a,b):0.0;", options!(), &[2., 1., 1., 2.]),
        ("((a:1,b:1)x:1,(c,d:-1));", options!(clade = "x"), &[2., 1., 1., 2.]),
    ];
    for (text, options, expected) in cases {
        assert_eq!(matrix(&kernel(text, options).unwrap()), expected, "{text}");
    }
    assert_eq!(matrix(&kernel("((a:1,b:-1e-13):1,c:1);", options!()).unwrap())[4], 1.0);
}

#[test]
fn a_rank_makes_inner_nodes_items() {
    let species = kernel_of(taxonomy(), options!(taxon_rank = "Species")).unwrap();
    assert_eq!(labels(&*species), ["30", "31", "40"]);
    assert_eq!(matrix(&species), [3., 2., 1., 2., 3., 1., 1., 1., 3.]);
    assert_eq!(
        [species.find("Canis lupus").unwrap(), species.find("40").unwrap(), species.source(2)],
        [0, 2, 4]
    );
    let wolves = kernel_of(taxonomy(), options!(taxon_rank = "species", clade = "Canis")).unwrap();
    assert_eq!(labels(&*wolves), ["30", "31"]);
    assert_fails(
        kernel_of(taxonomy(), options!(taxon_rank = "specie")),
        InvalidArgument,
        &["did you mean \"species\""],
    );
    assert_fails(
        kernel_of(taxonomy(), options!(taxon_rank = "genus", clade = "30")),
        InvalidArgument,
        &["holds no node"],
    );
}

#[test]
fn bad_options_are_refused_by_name() {
    let cases: [(&str, Options, &[&str]); 10] = [
        ("(a:1,b:-0.5);", options!(), &["\"b\"", "min_length"]),
        ("(a:1,b);", options!(), &["\"b\"", "missing_length"]),
        ("(a,b);", options!(branch_weights = "lengths"), &["missing_length"]),
        ("(a,b);", options!(min_length = 1), &["min_length", "counts nodes"]),
        ("(a:1,b:1);", options!(root_length = -1), &["root_length"]),
        ("(a:1e300,b:1);", options!(), &["1e290"]),
        ("(a,b);", options!(normalise = 1), &["did you mean \"normalize\""]),
        ("(a,b);", options!(normalize = 2), &["0 or 1"]),
        ("(a,b);", options!(clade = "z"), &["clade", "\"z\""]),
        ("(a,b);", options!(taxon_rank = "species"), &["ranks"]),
    ];
    for (text, options, phrases) in cases {
        assert_fails(kernel(text, options), InvalidArgument, phrases);
    }
    assert_fails(
        registry::create("intersection", &options!()),
        InvalidArgument,
        &["needs the option \"tree\""],
    );
    assert_fails(
        registry::create("intersection", &options!(tree = 3)),
        InvalidArgument,
        &["must be a tree"],
    );
}

#[test]
fn a_shared_label_is_ambiguous_but_both_are_items() {
    let kernel = kernel("(a,b,a);", options!()).unwrap();
    assert_eq!((kernel.size(), kernel.find("b").unwrap()), (3, 1));
    assert_fails(kernel.find("a"), InvalidArgument, &["ambiguous", "item 0", "item 2"]);
    assert_fails(kernel.find(""), InvalidArgument, &["no item"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn entries_minors_and_rank_follow_the_definition(small in Small::any(8), every_node: bool) {
        let kernel = small.kernel(every_node);
        let (n, matrix) = (kernel.size(), matrix(&kernel));
        for (place, &entry) in matrix.iter().enumerate() {
            prop_assert_eq!(entry, small.shared(kernel.source(place / n), kernel.source(place % n)));
        }
        let mut rank = 0;
        for set in subsets(n, None) {
            assert_close(kernel.log_det(&set).unwrap(), minor(&matrix, &set).ln(), 1e-10);
            rank = rank.max(if minor(&matrix, &set) > 0.0 { set.len() } else { 0 });
        }
        prop_assert_eq!(kernel.info("rank").unwrap(), [rank as f64]);
    }
}
