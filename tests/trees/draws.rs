//! The law of the draws and its probabilities, against enumeration.

use kdpp::ErrorKind::{Infeasible, TooLarge};
use kdpp::{Options, SamplerOptions};
use proptest::prelude::*;

use crate::common::law::{
    self, assert_draws_follow, assert_probabilities, assert_sharp_fit, enumerate,
};
use crate::common::{assert_close, assert_fails, seeded};
use crate::make::{Small, kernel, matrix, options, sampler};

const TREE: &str = "(((a:1,b:0.3)u:0.5,c:2,(d:0.1)v:0.2)w:1,(e:1,f:1,g:1)x:0.1,h:0.4)r:0.7;";

fn law_of(matrix: &[f64], k: Option<usize>, options: &Options) -> law::Law {
    enumerate(matrix, k, &SamplerOptions::from_options(options).unwrap())
}

#[test]
fn every_option_matches_enumeration_in_a_test_that_sees_a_slight_error() {
    let quality = vec![1.0, 2.0, 0.5, 0.0, 1.0, 1.0, 3.0, 0.7];
    let kernels = [
        (TREE, options!()),
        (TREE, options!(branch_weights = "nodes")),
        (TREE, options!(normalize = 1)),
        (TREE, options!(min_length = 0.8, root_length = 50)),
        ("(((a:1,b:0)u:0.5,c:2)w:0,(e:1)x:1)r:1;", options!(items = "nodes")),
        ("(((((((a,b),c),d),e),f),g),h);", options!()),
    ];
    let laws = [
        (Some(1), options!()),
        (Some(1), options!(quality = quality.clone())),
        (Some(3), options!()),
        (Some(4), options!(quality = quality.clone(), exclude = vec![4usize])),
        (Some(4), options!(include = vec![1usize, 6])),
        (None, options!()),
        (None, options!(quality = quality, include = vec![2usize])),
        (None, options!(expected_size = 2.5, include = vec![7usize])),
    ];
    for (text, kernel_options) in kernels {
        let kernel = kernel(text, kernel_options).unwrap();
        for (k, options) in &laws {
            let (law, mut sampler) =
                (law_of(&matrix(&kernel), *k, options), sampler(&kernel, *k, options).unwrap());
            assert_eq!((sampler.method(), sampler.error_bound()), ("tree", 0.0));
            assert_sharp_fit(&law, &law::draws(&mut sampler, 100_000));
            assert_probabilities(&mut sampler, &law, 1e-9);
        }
    }
}

/// With many draws expected and enough variance, part of the tree is held out. Here that part is
/// in turn inner children, items, the foot of a ladder, and a subtree with included items.
#[test]
fn holding_part_of_the_tree_out_keeps_the_law() {
    let cases = [
        ("(((a,b),(c,d)),((e,f),(g,h)),((i,j),(k,l)));", vec![]),
        ("(a:1,b:2,c:3,d:1.5,e:1.1,f:2.2,g:0.9,h:1.3,i:1,j:2,k:3,l:1):4;", vec![]),
        ("(((((((((((a,b),c),d),e),f),g),h),i),j),k),l);", vec![]),
        (
            "(((a:1,b:1,(c:0,d:1):1):1,(e:1,f:1):3):1,((g:1,h:1,i:2):1,(j:1,k:1):2):2,(l:1,m:2,n:1):1):1;",
            vec![2usize, 6],
        ),
    ];
    for (text, include) in cases {
        let (kernel, k) = (kernel(text, options!()).unwrap(), Some(5 + include.len()));
        let options = options!(include = include);
        let mut held_out = sampler(&kernel, k, &options.clone().with("draws", 1_000_000)).unwrap();
        let draws = law::draws(&mut held_out, 300_000);
        assert_sharp_fit(&law_of(&matrix(&kernel), k, &options), &draws);
        assert_ne!(
            draws[..20],
            law::draws(&mut sampler(&kernel, k, &options).unwrap(), 20),
            "nothing was held out"
        );
    }
}

#[test]
fn the_scale_of_lengths_and_qualities_never_matters_at_a_fixed_k() {
    let scaled = |unit: &str| {
        kernel(
            &format!("((a:1{unit},b:2{unit}):1{unit},(c:3{unit},d:1{unit}):2{unit},e:1{unit});"),
            options!(),
        )
        .unwrap()
    };
    let law = law_of(&matrix(&scaled("")), Some(3), &options!(include = vec![0usize]));
    for (unit, quality) in
        [("e200", 1.0), ("e-200", 1.0), ("", 1e200), ("e200", 1e-200), ("e-200", 1e-200)]
    {
        let options = options!(quality = vec![quality; 5], include = vec![0usize]);
        let mut sampler = sampler(&scaled(unit), Some(3), &options).unwrap();
        assert_draws_follow(&mut sampler, &law, 20_000);
        assert_probabilities(&mut sampler, &law, 1e-9);
    }
}

#[test]
fn qualities_may_span_a_hundred_orders_of_magnitude() {
    let kernel = kernel("((a:1,b:0):1,(c:1,d:2):1,e:1);", options!()).unwrap();
    let options = options!(quality = vec![1e-50, 1e50, 1e-50, 2e-50, 1e-50]);
    let (law, mut sampler) =
        (law_of(&matrix(&kernel), Some(3), &options), sampler(&kernel, Some(3), &options).unwrap());
    assert_draws_follow(&mut sampler, &law, 20_000);
    assert_probabilities(&mut sampler, &law, 1e-9);
}

#[test]
fn what_double_precision_cannot_hold_is_refused() {
    let refused = |text: &str, k, options: Options, phrase| {
        let kernel = kernel(text, options!()).unwrap();
        assert_fails(sampler(&kernel, k, &options), TooLarge, &[phrase]);
    };
    refused("(a:1,b:1,c:1);", Some(2), options!(quality = vec![1.0, 1e-160, 1e-160]), "narrow");
    refused("(a:1e280,b:1);", None, options!(quality = vec![1e10, 1.0]), "1e295");
    refused("(a:1e280,b:1e-20);", Some(2), options!(include = vec![1usize]), "min_length");
}

#[test]
fn a_long_root_makes_the_law_independent_of_the_rooting() {
    let inclusion = |text| {
        let kernel = kernel(text, options!(root_length = 1e12)).unwrap();
        sampler(&kernel, Some(2), &options!()).unwrap().inclusion().unwrap()
    };
    for (one, other) in
        inclusion("(a:1,b:2,(c:3,d:4):5);").into_iter().zip(inclusion("((a:1,b:2):5,c:3,d:4);"))
    {
        assert_close(one, other, 1e-10);
    }
}

#[test]
fn zero_lengths_make_some_sets_impossible_and_the_message_says_why() {
    let twins = kernel("((a:0,b:0):1,c:1);", options!()).unwrap();
    let draws = law::draws(&mut sampler(&twins, Some(2), &options!()).unwrap(), 1000);
    assert!(draws.iter().all(|set| set[1] == 2));
    assert_fails(
        sampler(&twins, Some(3), &options!()),
        Infeasible,
        &["rank, 2", "length zero", "min_length"],
    );
    let both = options!(include = vec![0usize, 1]);
    assert_fails(sampler(&twins, Some(2), &both), Infeasible, &["\"a\"", "\"b\"", "min_length"]);

    let (text, reference) = ("(ref:0,(a:1,b:1):1);", options!(include = vec![0usize]));
    assert_fails(
        sampler(&kernel(text, options!()).unwrap(), Some(2), &reference),
        Infeasible,
        &["\"ref\"", "root_length"],
    );
    let rooted = kernel(text, options!(root_length = 1)).unwrap();
    assert_eq!(sampler(&rooted, Some(2), &reference).unwrap().draw().unwrap()[0], 0);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_small_tree_matches_enumeration_or_is_infeasible(
        small in Small::any(8),
        every_node: bool,
        k in prop::option::weighted(0.8, 0..6usize),
        roles in prop::collection::vec(0..10u8, 8),
    ) {
        let kernel = small.kernel(every_node);
        let roles = &roles[..kernel.size()];
        let with_role = |role| (0..roles.len()).filter(|&item| roles[item] == role).collect::<Vec<usize>>();
        let quality: Vec<f64> = roles.iter().map(|&role| if role == 2 { 3.0 } else { 1.0 }).collect();
        let options = options!(include = with_role(0), exclude = with_role(1), quality = quality, draws = 100_000);
        let law = law_of(&matrix(&kernel), k, &options);
        if law.is_empty() {
            assert_fails(sampler(&kernel, k, &options), Infeasible, &[]);
        } else {
            let mut sampler = sampler(&kernel, k, &options).unwrap();
            assert_draws_follow(&mut sampler, &law, 3000);
            assert_probabilities(&mut sampler, &law, 1e-9);
        }
    }
}
