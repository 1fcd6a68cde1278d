//! The model's questions and derived kernels, against enumeration.

use std::sync::Arc;

use kdpp::infer::marginal::*;
use kdpp::kernel::Form::{Likelihood, Marginal};
use kdpp::kernel::classical::Ascents;
use kdpp::{Conditions, Control, ErrorKind, Kernel, SamplerOptions};

use crate::common::law::{Law, assert_sharp_fit, draws, subsets};
use crate::common::{assert_close, assert_fails};
use crate::fixtures::*;

const SERIAL: &Control = &Control { threads: 1, progress: None };

fn kernels() -> Vec<Arc<dyn Kernel>> {
    let mut kernels = menagerie();
    kernels.push(to_marginal(&features(&uniform(24, 8), 6), SERIAL).unwrap());
    kernels.push(Arc::new(Ascents::new(6).unwrap()));
    kernels
}

fn on(conditions: Conditions) -> ConditionOptions {
    ConditionOptions { conditions, ..Default::default() }
}

/// The law of the places in `items` that are drawn.
fn seen_on(law: &Law, items: &[usize]) -> Law {
    let mut seen = Law::new();
    for (set, p) in law {
        *seen
            .entry((0..items.len()).filter(|&place| set.contains(&items[place])).collect())
            .or_default() += p;
    }
    seen
}

#[test]
fn the_two_forms_convert_into_each_other() {
    let graded =
        matrix(6, |i, j| gram(&uniform(36, 1), 6)[i * 6 + j] * 1e-3f64.powi((i + j) as i32));
    let mut kernels = kernels();
    kernels.push(dense(&graded, Likelihood, true).unwrap());
    for kernel in kernels.iter().filter(|kernel| kernel.properties().form == Likelihood) {
        let marginal = to_marginal(kernel, SERIAL).unwrap();
        assert_eq!(marginal.properties().form, Marginal);
        assert_all_close(&whole(&marginal), &marginal_of(&whole(kernel)), 1e-12);
        for (back, entry) in
            whole(&to_likelihood(&marginal, SERIAL).unwrap()).iter().zip(whole(kernel))
        {
            assert_close(back / entry, 1.0, 1e-9);
        }
    }
}

#[test]
fn an_eigenvalue_of_one_leaves_no_likelihood_form() {
    assert_fails(
        to_likelihood(&menagerie()[4], SERIAL),
        ErrorKind::Unsupported,
        &["eigenvalue equal to 1"],
    );
}

#[test]
fn inclusion_covariances_and_sizes_match_enumeration() {
    for kernel in kernels() {
        let law = law_of(&kernel);
        let holding =
            |items: &[usize]| chance(&law, |set| items.iter().all(|item| set.contains(item)));
        for set in subsets(6, None) {
            assert_close(log_inclusion(&kernel, &set, SERIAL).unwrap().exp(), holding(&set), 1e-10);
        }
        let items = [4, 0, 5, 4];
        let expected = matrix(4, |i, j| {
            holding(&[items[i], items[j]]) - holding(&[items[i]]) * holding(&[items[j]])
        });
        assert_all_close(&covariance(&kernel, &items, SERIAL).unwrap(), &expected, 1e-10);

        let sizes = Vec::from_iter((0..=6).map(|size| chance(&law, |set| set.len() == size)));
        assert_all_close(&size_distribution(&kernel, SERIAL).unwrap(), &sizes, 1e-10);
        let moment =
            |power| (0..).zip(&sizes).map(|(size, p)| f64::from(size).powi(power) * p).sum::<f64>();
        let SizeMoments { mean, variance } = size_moments(&kernel, SERIAL).unwrap();
        assert_all_close(&[mean, variance], &[moment(1), moment(2) - moment(1).powi(2)], 1e-10);
    }
}

#[test]
fn symmetric_kernels_are_negatively_associated() {
    for kernel in kernels().iter().filter(|kernel| kernel.properties().symmetric) {
        let law = law_of(kernel);
        for (group, least, others) in subsets(6, Some(3))
            .flat_map(|group| (0..9).map(move |c| (group.clone(), c / 3 + 1, c % 3 + 1)))
        {
            let count = |set: &[usize], side| {
                set.iter().filter(|item| group.contains(item) == side).count()
            };
            let (first, second) = (
                |set: &[usize]| count(set, true) >= least,
                |set: &[usize]| count(set, false) >= others,
            );
            assert!(
                chance(&law, |set| first(set) && second(set))
                    <= chance(&law, first) * chance(&law, second) + 1e-12
            );
        }
        let covariances = covariance(kernel, &[0, 1], SERIAL).unwrap();
        assert!(covariances[1] < 0.0);
    }
}

#[test]
fn a_non_symmetric_kernel_can_attract() {
    let kernel = dense(&[0.5, 1.0, -1.0, 0.5], Likelihood, false).unwrap();
    let sets = draws(&mut sampler(&kernel, None, &SamplerOptions::default()).unwrap(), 20_000);
    let share = |items: &[usize]| {
        sets.iter().filter(|set| items.iter().all(|i| set.contains(i))).count() as f64 / 2e4
    };
    let expected = covariance(&kernel, &[0, 1], SERIAL).unwrap()[1];
    assert_close(expected, 1.0 / 3.25f64.powi(2), 1e-12);
    assert_close(share(&[0, 1]) - share(&[0]) * share(&[1]), expected, 0.01);
}

#[test]
fn marginalising_gives_a_kernel_like_any_other() {
    let items = [5, 1, 2];
    for kernel in kernels() {
        let (restricted, law) =
            (restrict(&kernel, &items, SERIAL).unwrap(), seen_on(&law_of(&kernel), &items));
        assert_same_law(&law_of(&restricted), &law);
        assert_eq!(restricted.source(0), 5);
        assert_sharp_fit(
            &law,
            &draws(&mut sampler(&restricted, None, &SamplerOptions::default()).unwrap(), 40_000),
        );
    }
    assert_fails(restrict(&kernels()[0], &[1, 1], SERIAL), ErrorKind::InvalidArgument, &["twice"]);
}

#[test]
fn conditioning_gives_a_kernel_like_any_other() {
    for kernel in kernels() {
        let options = &variations("lu", 6)[2];
        let conditioned = condition(&kernel, &on(options.conditions.clone())).unwrap();
        let law = seen_on(&under(&law_of(&kernel), 6, None, options), &[0, 2, 4, 5]);
        assert_same_law(&law_of(&conditioned), &law);
        assert_eq!(
            (conditioned.properties().form, conditioned.source(1)),
            (kernel.properties().form, 2)
        );
        assert_sharp_fit(
            &law,
            &draws(&mut sampler(&conditioned, None, &SamplerOptions::default()).unwrap(), 40_000),
        );
    }
}

#[test]
fn conditioning_on_the_rank_leaves_nothing_and_past_it_is_infeasible() {
    let rows = uniform(12, 3);
    for kernel in [features(&rows, 6), dense(&gram(&rows, 6), Likelihood, true).unwrap()] {
        assert_eq!(whole(&condition(&kernel, &on(given(&[0, 4], &[]))).unwrap()), [0.0; 16]);
        assert_fails(
            next_item(&kernel, &on(given(&[0, 4], &[]))),
            ErrorKind::Infeasible,
            &["no item"],
        );
        assert_fails(
            condition(&kernel, &on(given(&[0, 2, 4], &[]))),
            ErrorKind::Infeasible,
            &["never"],
        );
    }
    let inseparable = dense(&[0.0, 1.0, -1.0, 0.0], Likelihood, false).unwrap();
    let partner = condition(&inseparable, &on(given(&[0], &[]))).unwrap();
    assert_eq!((partner.properties().form, whole(&partner)), (Marginal, vec![1.0]));
}

#[test]
fn the_next_item_matches_enumeration() {
    for kernel in kernels() {
        for include in [vec![1], vec![1, 4]] {
            let conditions = Conditions {
                include: include.clone(),
                ..variations("lu", 6)[2].conditions.clone()
            };
            let options = SamplerOptions { conditions: conditions.clone(), ..Default::default() };
            let law = under(&law_of(&kernel), 6, Some(include.len() + 1), &options);
            let expected =
                Vec::from_iter((0..6).map(|item| {
                    chance(&law, |set| set.contains(&item) && !include.contains(&item))
                }));
            let next = next_item(&kernel, &on(conditions)).unwrap();
            assert_all_close(&next.probabilities, &expected, 1e-9);
            assert!(expected.iter().all(|&other| other <= expected[next.item] + 1e-12));
        }
    }
}

#[test]
fn a_large_catalogue_needs_no_matrix() {
    let kernel = features(&uniform(100_000 * 4, 1), 100_000);
    assert_close(size_moments(&kernel, SERIAL).unwrap().mean, 4.0, 1e-3);
    let one = log_inclusion(&kernel, &[7], SERIAL).unwrap().exp();
    assert_close(whole(&restrict(&kernel, &[7], SERIAL).unwrap())[0] / one, 1.0, 1e-8);
    let options = on(given(&[7, 99_999], &[]));
    assert_close(
        size_moments(&condition(&kernel, &options).unwrap(), SERIAL).unwrap().mean,
        2.0,
        1e-3,
    );
    let next = next_item(&kernel, &options).unwrap();
    let gain = |item| kernel.log_det(&[7, 99_999, item]).unwrap();
    assert_close(
        (next.probabilities[next.item] / next.probabilities[0]).ln(),
        gain(next.item) - gain(0),
        1e-9,
    );
}

#[test]
fn a_large_tree_is_conditioned_and_asked_without_its_matrix() {
    let text = format!("({}(a:1,b:3):2);", "x:1,".repeat(20_000));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let tree = Arc::new(kdpp::tree::Tree::read(file.path(), &Default::default()).unwrap());
    let kernel =
        kdpp::registry::create("intersection", &kdpp::Options::new().with("tree", tree)).unwrap();
    // The pair's L is [[3, 2], [2, 5]], and the root's branch has no length to join it to the rest.
    assert_close(
        log_inclusion(&kernel, &[20_000, 20_001], SERIAL).unwrap().exp(),
        11.0 / 20.0,
        1e-9,
    );
    let conditioned = condition(&kernel, &on(given(&[20_000], &[0]))).unwrap();
    let b = conditioned.find("b").unwrap();
    assert_eq!((b, conditioned.source(b)), (19_999, kernel.source(20_001)));
    assert_close(conditioned.submatrix(&[b]).unwrap()[0], 11.0 / 3.0, 1e-12);
}

#[test]
fn a_matrix_past_the_limit_is_refused() {
    let (kernel, too_large): (Arc<dyn Kernel>, _) =
        (Arc::new(Ascents::new(16_385).unwrap()), ErrorKind::TooLarge);
    let all = Vec::from_iter(0..16_385);
    assert_fails(to_likelihood(&kernel, SERIAL), too_large, &["16384"]);
    assert_fails(restrict(&kernel, &all, SERIAL), too_large, &["16384"]);
    assert_fails(covariance(&kernel, &all, SERIAL), too_large, &["16384"]);
    assert_fails(condition(&kernel, &on(given(&[0], &[]))), too_large, &["16384"]);
    assert_fails(
        kdpp::learn::distance(&kernel, &kernel, &Default::default()),
        too_large,
        &["16384"],
    );
}

#[test]
fn a_kernel_of_no_items_is_a_kernel_too() {
    for kernel in kernels() {
        let empty = restrict(&kernel, &[], SERIAL).unwrap();
        assert_eq!(size_distribution(&empty, SERIAL).unwrap(), [1.0]);
        assert_eq!(to_likelihood(&empty, SERIAL).unwrap().size(), 0);
        assert!(
            sampler(&empty, None, &SamplerOptions::default()).unwrap().draw().unwrap().is_empty()
        );
    }
}
