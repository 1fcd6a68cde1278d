//! Orthogonal polynomial ensembles, against their formula and against the things they describe.

use std::sync::Arc;

use kdpp::kernel::classical::orthogonal_polynomial;
use kdpp::{Control, ErrorKind, Kernel, Result, SamplerOptions};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::common::law::*;
use crate::common::{assert_close, assert_fails};
use crate::fixtures::*;

fn ensemble(x: &[f64], weight: &[f64], rank: usize) -> Result<Arc<dyn Kernel>> {
    orthogonal_polynomial(x, Some(weight), rank, &Control::default())
}

fn log_weight(x: &[f64], weight: &[f64], set: &[usize]) -> f64 {
    let own = |place: usize| {
        weight[set[place]].ln()
            + set[..place].iter().map(|&j| 2.0 * (x[set[place]] - x[j]).abs().ln()).sum::<f64>()
    };
    (0..set.len()).map(own).sum()
}

#[test]
fn the_law_is_the_squared_vandermonde_determinant() {
    let (x, weight) = ([0.0, 1.0, 2.5, 3.0, 3.0, 5.0, 9.0], [1.0, 2.0, 0.5, 1.0, 3.0, 0.7, 0.0]);
    let expected = normalised(
        subsets(7, Some(3)).map(|set| (set.clone(), log_weight(&x, &weight, &set).exp())),
    );
    for shift in [0.0, 1e9] {
        let kernel =
            ensemble(&x.map(|x| (x + shift) * 4.0), &weight.map(|w| w * 1e-200), 3).unwrap();
        assert_same_law(&law_of(&kernel), &expected);
        assert_eq!(kernel.info("rank").unwrap(), [3.0]);
    }
    let kernel = ensemble(&x, &weight, 3).unwrap();
    for options in ["lu", "spectral"].iter().flat_map(|method| variations(method, 7)) {
        for k in [None, Some(3)] {
            let (mut sampler, law) =
                (sampler(&kernel, k, &options).unwrap(), under(&expected, 7, k, &options));
            assert_probabilities(&mut sampler, &law, 1e-8);
            assert_sharp_fit(&law, &draws(&mut sampler, 60_000));
        }
    }
    assert_fails(
        sampler(&kernel, Some(2), &SamplerOptions::default()),
        ErrorKind::Infeasible,
        &["3"],
    );
}

#[test]
fn a_high_degree_with_widely_varying_weights_stays_right() {
    let x = Vec::from_iter((0..400).map(|i| f64::from(i - 200) / 8.0));
    let weight = Vec::from_iter(x.iter().map(|x| (-x * x / 2.0).exp()));
    let mut sampler =
        sampler(&ensemble(&x, &weight, 100).unwrap(), None, &SamplerOptions::default()).unwrap();
    let [first, second] = [(); 2].map(|()| sampler.draw().unwrap());
    let found =
        sampler.log_probability(&first).unwrap() - sampler.log_probability(&second).unwrap();
    assert_close(found, log_weight(&x, &weight, &first) - log_weight(&x, &weight, &second), 1e-6);
}

/// Evenly spaced points lose orthogonality once the degree passes the root of their number.
#[test]
fn the_polynomials_stay_orthonormal_at_any_degree() {
    let x = Vec::from_iter((0..300).map(f64::from));
    let columns = ensemble(&x, &[1.0; 300], 200).unwrap().info("features").unwrap();
    let product = |a, b| columns.chunks(200).map(|row| row[a] * row[b]).sum();
    assert_all_close(&matrix(200, product), &matrix(200, |a, b| f64::from(a == b)), 1e-12);
}

/// Three walkers start side by side, and each goes up in 3 of 6 steps.
#[test]
fn non_intersecting_walks_are_an_ensemble() {
    let (walkers, steps, ups, time) = (3, 6, 3, 3);
    let walks = Vec::from_iter(subsets(steps, Some(ups)));
    let height = |walker: usize, walk: &[usize], t: usize| {
        walker + walk.iter().filter(|&&up| up < t).count()
    };
    let mut counts = Law::new();
    for code in 0..walks.len().pow(3) {
        let chosen = [0, 1, 2].map(|walker| &walks[code / walks.len().pow(walker) % walks.len()]);
        let at = |t| Vec::from_iter((0..walkers).map(|walker| height(walker, chosen[walker], t)));
        if (0..steps).all(|t| at(t).is_sorted_by(|a, b| a < b)) {
            *counts.entry(at(time)).or_default() += 1.0;
        }
    }
    let factorial = |m: usize| (1..=m).product::<usize>() as f64;
    let terms =
        |x: usize| [x, time + walkers - 1 - x, ups + walkers - 1 - x, steps - time - ups + x];
    let weight =
        Vec::from_iter((0..6).map(|x| 1.0 / terms(x).map(factorial).iter().product::<f64>()));
    let kernel = ensemble(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0], &weight, walkers).unwrap();
    let mut sampler = sampler(&kernel, None, &SamplerOptions::default()).unwrap();
    assert_sharp_fit(&normalised(counts), &draws(&mut sampler, 60_000));
}

/// The eigenvalues of a 2 × 2 Hermitian matrix of normal entries, against draws on a fine grid.
#[test]
fn a_gaussian_weight_gives_the_eigenvalues_of_a_random_matrix() {
    let x = Vec::from_iter((0..1400).map(|i| (f64::from(i) - 699.5) / 100.0));
    let weight = Vec::from_iter(x.iter().map(|x| (-x * x / 2.0).exp()));
    let bin = |value: f64| (value + 3.0).clamp(0.0, 5.0) as usize;
    let (mut random, mut counts) = (generator(1), Law::new());
    for _ in 0..2_000_000 {
        let [a, b, re, im]: [f64; 4] = [(); 4].map(|()| random.sample(StandardNormal));
        let gap = ((a - b).powi(2) / 4.0 + (re * re + im * im) / 2.0).sqrt();
        *counts.entry(vec![bin((a + b) / 2.0 - gap), bin((a + b) / 2.0 + gap)]).or_default() += 1.0;
    }
    let options = SamplerOptions { draws: 60_000, ..Default::default() };
    let sets =
        draws(&mut sampler(&ensemble(&x, &weight, 2).unwrap(), None, &options).unwrap(), 60_000);
    let binned =
        Vec::from_iter(sets.iter().map(|set| set.iter().map(|&item| bin(x[item])).collect()));
    assert_sharp_fit(&normalised(counts), &binned);
}

#[test]
fn bad_arguments_are_named() {
    assert_fails(
        ensemble(&[0.0, f64::NAN], &[1.0, 1.0], 1),
        ErrorKind::InvalidArgument,
        &["item 1"],
    );
    assert_fails(ensemble(&[0.0, 1.0], &[-1.0, 1.0], 1), ErrorKind::InvalidArgument, &["item 0"]);
    assert_fails(ensemble(&[0.0, 1.0], &[1.0], 1), ErrorKind::InvalidArgument, &["1 weights"]);
    assert_fails(ensemble(&[0.0, 1.0], &[1.0, 1.0], 0), ErrorKind::InvalidArgument, &["rank"]);
    assert_fails(
        ensemble(&[2.0, 2.0, 1.0], &[1.0, 1.0, 0.0], 2),
        ErrorKind::Infeasible,
        &["1 distinct"],
    );
}
