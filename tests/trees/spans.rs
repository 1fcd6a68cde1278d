//! What people do next with a sample.

use std::collections::BTreeSet;
use std::sync::Arc;

use kdpp::ErrorKind::InvalidArgument;
use kdpp::Kernel;
use kdpp::kernel::intersection::Intersection;
use kdpp::tree::Naming;
use proptest::prelude::*;

use crate::common::{assert_fails, seeded};
use crate::make::{Small, kernel, labels, options, typed};
use crate::reading::taxonomy;

#[test]
fn pruning_keeps_the_distance_from_the_root() {
    let kernel = typed("(((a:1):1,b:1):1,c:1);");
    let pruned = |items: &[usize]| kernel.pruned_newick(items, Naming::Labels);
    assert_eq!(pruned(&[2, 0]).unwrap(), "(a:3,c:1);");
    assert_eq!(pruned(&[0, 1]).unwrap(), "((a:2,b:1):1);");
    assert_fails(pruned(&[]), InvalidArgument, &["nothing"]);
    assert_fails(pruned(&[3]), InvalidArgument, &["out of range"]);
    assert_eq!(
        taxonomy().pruned_newick(&[1, 2], Naming::Names).unwrap(),
        "(('Canis lupus',31)Canis)root;"
    );
}

#[test]
fn awkward_labels_stay_text() {
    let original =
        typed("('a;b':1e-300,'it''s':0.1,c_d:1e21,' [x]: (y), ':1,'\"q\"':1,'two\nlines':1);");
    let written = original.pruned_newick(&[0, 1, 2, 3, 4, 5], Naming::Labels).unwrap();
    let again = typed(&written);
    assert_eq!(labels(&again), labels(&original));
    assert!((0..7).all(|node| again.tree().length(node) == original.tree().length(node)));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn diversity_representatives_and_pruning_follow_their_definitions(small in Small::any(14), every_node: bool, mask: u16) {
        let whole: Arc<dyn Kernel> = small.kernel(every_node);
        let typed: &Intersection = whole.downcast_ref().unwrap();
        let chosen: Vec<usize> = (0..whole.size()).filter(|&item| item == 0 || mask >> item & 1 == 1).collect();

        let spanned: BTreeSet<usize> = chosen.iter().flat_map(|&item| small.lineage(whole.source(item))).collect();
        let branches = spanned.iter().filter(|&&node| small.parents[node] >= 0);
        prop_assert_eq!(typed.diversity(&chosen).unwrap(), branches.map(|&node| small.lengths[node]).sum::<f64>());

        let distance = |a: usize, b: usize| {
            let (a, b) = (whole.source(a), whole.source(b));
            small.shared(a, a) + small.shared(b, b) - 2.0 * small.shared(a, b)
        };
        for (item, nearest) in typed.nearest(&chosen).unwrap().enumerate() {
            let least = chosen.iter().map(|&other| distance(item, other)).fold(f64::INFINITY, f64::min);
            let expected = chosen.iter().find(|&&other| other == item).or(chosen.iter().find(|&&other| distance(item, other) == least));
            prop_assert_eq!((nearest.distance, Some(&nearest.item)), (least, expected));
        }

        let pruned = kernel(&typed.pruned_newick(&chosen, Naming::Labels).unwrap(), options!(items = "nodes")).unwrap();
        let same: Vec<usize> = chosen.iter().map(|&item| pruned.find(labels(&*whole)[item]).unwrap()).collect();
        prop_assert_eq!(pruned.submatrix(&same).unwrap(), whole.submatrix(&chosen).unwrap());
        prop_assert!(pruned.size() <= 2 * chosen.len());
    }
}
