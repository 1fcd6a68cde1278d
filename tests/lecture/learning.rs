//! Fitting a kernel to sets.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use kdpp::kernel::Form::{Likelihood, Marginal};
use kdpp::learn::{FitMethod, FitOptions, Norm, fit};
use kdpp::{Control, ErrorKind, Kernel, Result, SamplerOptions};
use rand::RngExt;
use rand_distr::{Binomial, Distribution};

use crate::common::law::{draws, minor};
use crate::common::{assert_close, assert_fails, data};
use crate::distance::between;
use crate::fixtures::*;

fn fitted(n: usize, sets: &[impl AsRef<[usize]>], options: &FitOptions) -> Result<Arc<dyn Kernel>> {
    let (mut offsets, mut items) = (vec![0], Vec::new());
    for set in sets {
        items.extend_from_slice(set.as_ref());
        offsets.push(items.len());
    }
    fit(n, &offsets, &items, options)
}

fn moments() -> FitOptions {
    FitOptions { method: FitMethod::Moments, ..Default::default() }
}

fn fact(kernel: &Arc<dyn Kernel>, name: &str) -> f64 {
    kernel.info(name).unwrap()[0]
}

/// The mean log-likelihood of sets, by the tests' own determinants.
fn log_likelihood(entries: &[f64], sets: &[Vec<usize>]) -> f64 {
    let n = entries.len().isqrt();
    let normaliser =
        minor(&matrix(n, |i, j| entries[i * n + j] + f64::from(i == j)), &Vec::from_iter(0..n));
    sets.iter().map(|set| minor(entries, set).ln()).sum::<f64>() / sets.len() as f64
        - normaliser.ln()
}

/// A fit to a multinomial sample of a small kernel's law.
fn fit_to_sample(
    truth: &Arc<dyn Kernel>,
    count: u64,
    seed: u64,
    options: &FitOptions,
) -> Arc<dyn Kernel> {
    let (law, mut random, mut sets, mut rest) = (law_of(truth), generator(seed), Vec::new(), 1.0);
    for (set, &p) in &law {
        let times = Binomial::new(count - sets.len() as u64, f64::min(p / rest, 1.0))
            .unwrap()
            .sample(&mut random);
        sets.extend(std::iter::repeat_n(&set[..], times as usize));
        rest -= p;
    }
    fitted(truth.size(), &sets, options).unwrap()
}

/// The power of the number of sets that the mean error follows.
fn rate(truth: &Arc<dyn Kernel>, options: &FitOptions) -> f64 {
    let error = |count| {
        (0..12)
            .map(|seed| {
                between(&fit_to_sample(truth, count, count + seed, options), truth, Norm::Frobenius)
            })
            .sum::<f64>()
    };
    (error(300_000) / error(3000)).ln() / 100f64.ln()
}

#[test]
fn both_errors_fall_as_the_square_root_on_an_irreducible_kernel() {
    let entries =
        [0.5, 0.2, -0.18, 0.0, 0.2, 0.5, 0.2, 0.17, -0.18, 0.2, 0.55, 0.2, 0.0, 0.17, 0.2, 0.45];
    let truth = dense(&entries, Marginal, true).unwrap();
    for options in [FitOptions::default(), moments()] {
        let rate = rate(&truth, &options);
        assert!((-0.6..-0.42).contains(&rate), "{:?} has the rate {rate}", options.method);
    }
}

#[test]
fn the_likelihood_error_falls_as_the_fourth_root_on_a_block_diagonal_kernel() {
    let entries = [1.0, 0.6, 0.0, 0.0, 0.6, 1.0, 0.0, 0.0, 0.0, 0.0, 1.2, 0.7, 0.0, 0.0, 0.7, 0.9];
    let rate = rate(&dense(&entries, Likelihood, true).unwrap(), &FitOptions::default());
    assert!((-0.33..-0.18).contains(&rate), "the rate is {rate}");
}

/// A dense kernel of this size has a local maximum for many choices of signs.
#[test]
fn the_fit_leaves_local_maxima() {
    for seed in 0..3 {
        let truth = features(&Vec::from_iter(uniform(144, seed).iter().map(|x| 0.6 * x)), 12);
        let law = law_of(&truth);
        let found = law_of(&fit_to_sample(&truth, 400_000, seed, &FitOptions::default()));
        let divergence: f64 = law.iter().map(|(set, p)| p * (p / found[set]).ln()).sum();
        // At the maximum this is about half the number of parameters, 78.
        assert!(divergence * 400_000.0 < 100.0, "{} nats are lost", divergence * 400_000.0);
    }
}

/// A set whose size is the rank has probability 0 on a wall that a plain climb cannot cross.
#[test]
fn a_fit_of_low_rank_is_at_least_as_likely_as_the_truth() {
    for seed in 0..3 {
        let truth = features(&Vec::from_iter(uniform(100 * 5, seed).iter().map(|x| 0.25 * x)), 100);
        let options = SamplerOptions { draws: 10_000, ..Default::default() };
        let sets = draws(&mut sampler(&truth, None, &options).unwrap(), 10_000);
        let kernel = fitted(100, &sets, &FitOptions { rank: Some(5), ..Default::default() });
        let gain = fact(&kernel.unwrap(), "log_likelihood") - log_likelihood(&whole(&truth), &sets);
        assert!(gain > 0.0, "{gain} nats a set");
    }
}

#[test]
fn sets_of_over_a_hundred_items_are_fitted() {
    let mut random = generator(1);
    let mut set = |share| Vec::from_iter((0..110).filter(|_| random.random_bool(share)));
    let sets = [0.5, 0.7, 0.9, 0.95, 0.95, 0.97].map(&mut set);
    let options = FitOptions { penalty: 0.01, ..Default::default() };
    let kernel = fitted(110, &sets, &options).unwrap();
    let trace = |entries: Vec<f64>| entries.iter().step_by(111).sum::<f64>();
    let mean = sets.iter().map(Vec::len).sum::<usize>() as f64 / 6.0;
    assert_close(trace(marginal_of(&whole(&kernel))) + 0.01 * trace(whole(&kernel)), mean, 1e-3);
    assert_close(fact(&kernel, "log_likelihood"), log_likelihood(&whole(&kernel), &sets), 1e-9);
}

#[test]
fn each_limit_is_refused() {
    let (too_large, ranked) = (ErrorKind::TooLarge, FitOptions { rank: Some(2), ..moments() });
    assert_fails(fitted(100_000_001, &[[0]], &ranked), too_large, &["100000000"]);
    let singles = Vec::from_iter((0..4097).map(|item| [item]));
    assert_fails(fitted(4097, &singles, &FitOptions::default()), too_large, &["rank", "4096"]);
    assert_fails(fitted(4097, &singles, &ranked), too_large, &["moments", "4096"]);
    let all_but = |left| Vec::from_iter((0..4096).filter(|&item| item != left));
    let huge = Vec::from_iter((0..520).map(all_but));
    assert_fails(fitted(4096, &huge, &FitOptions::default()), too_large, &["pairs"]);
}

#[test]
fn moments_recover_signs_from_cycles_without_triangles() {
    let ladder = [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)];
    let ring = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0), (4, 5)];
    for (edges, size) in [(&ladder[..], 0.2), (&ring, 0.22)] {
        for negative in 0..edges.len() {
            let mut entries = matrix(6, |i, j| 0.5 * f64::from(i == j));
            for (edge, &(i, j)) in edges.iter().enumerate() {
                entries[i * 6 + j] = if edge == negative { -size } else { size };
                entries[j * 6 + i] = entries[i * 6 + j];
            }
            let truth = dense(&entries, Marginal, true).unwrap();
            assert!(
                between(&fit_to_sample(&truth, 600_000, 1, &moments()), &truth, Norm::Max) < 0.02
            );
        }
    }
}

#[test]
fn the_fit_reports_its_likelihood_and_beats_the_truth() {
    let rows = uniform(60 * 4, 1);
    let sets = draws(
        &mut sampler(&features(&Vec::from_iter(rows.iter().map(|x| x * 0.2)), 60), None, &by("lu"))
            .unwrap(),
        3000,
    );
    let truth = Vec::from_iter(gram(&rows, 60).iter().map(|entry| entry * 0.04));
    for rank in [Some(4), None] {
        let kernel = fitted(60, &sets, &FitOptions { rank, ..Default::default() }).unwrap();
        assert_close(fact(&kernel, "log_likelihood"), log_likelihood(&whole(&kernel), &sets), 1e-9);
        assert_eq!(
            (fact(&kernel, "converged"), fact(&kernel, "rank")),
            (1.0, rank.unwrap_or(60) as f64)
        );
        assert_all_close(
            &whole(&features(&kernel.info("features").unwrap(), 60)),
            &whole(&kernel),
            1e-14,
        );
        assert!(rank.is_some() || fact(&kernel, "log_likelihood") > log_likelihood(&truth, &sets));
    }
    let kernel = fitted(60, &sets, &moments()).unwrap();
    assert_close(fact(&kernel, "log_likelihood"), log_likelihood(&whole(&kernel), &sets), 1e-7);
}

/// At the maximum, scaling L gains nothing: the data's mean size is tr K + penalty · tr L.
#[test]
fn the_penalty_is_on_the_trace() {
    let sets = draws(&mut sampler(&menagerie()[0], None, &by("lu")).unwrap(), 5000);
    let kernel = fitted(6, &sets, &FitOptions { penalty: 0.2, ..Default::default() }).unwrap();
    let trace = |entries: Vec<f64>| entries.iter().step_by(7).sum::<f64>();
    let mean = sets.iter().map(Vec::len).sum::<usize>() as f64 / 5000.0;
    assert_close(trace(marginal_of(&whole(&kernel))) + 0.2 * trace(whole(&kernel)), mean, 1e-3);
    assert_close(fact(&kernel, "log_likelihood"), log_likelihood(&whole(&kernel), &sets), 1e-9);
}

#[test]
fn empty_sets_are_data_and_unseen_items_are_never_drawn() {
    for options in [FitOptions::default(), moments()] {
        let kernel = fitted(3, &[&[][..], &[], &[], &[1]], &options).unwrap();
        assert_all_close(
            &whole(&kernel),
            &[0.0, 0.0, 0.0, 0.0, 1.0 / 3.0, 0.0, 0.0, 0.0, 0.0],
            1e-5,
        );
        assert_eq!(whole(&fitted(2, &[[], []], &options).unwrap()), [0.0; 4]);
        // An item that is always there has no finite maximum, but the fit still ends.
        assert!(fact(&fitted(2, &[[0], [0]], &options).unwrap(), "log_likelihood") > -0.2);
    }
}

#[test]
fn a_bad_set_is_named() {
    let (options, ranked) =
        (FitOptions::default(), FitOptions { rank: Some(1), ..Default::default() });
    let invalid = ErrorKind::InvalidArgument;
    assert_fails(
        fitted(3, &[[0, 1], [1, 3]], &options),
        invalid,
        &["set 1", "item 3 is out of range"],
    );
    assert_fails(
        fitted(3, &[[0, 1], [0, 1], [2, 2]], &options),
        invalid,
        &["set 2", "item 2 is there twice"],
    );
    assert_fails(fitted(3, &[&[0][..], &[0, 1]], &ranked), invalid, &["set 1", "rank"]);
    assert_fails(fit(3, &[0, 2, 1], &[0, 1], &options), invalid, &["set 1", "offsets"]);
    assert_fails(fit(3, &[0], &[], &options), invalid, &["no sets"]);
    assert_fails(
        fitted(3, &[[0]], &FitOptions { penalty: -1.0, ..options }),
        invalid,
        &["penalty"],
    );
    assert_fails(
        fitted(3, &[[0]], &FitOptions { penalty: 1.0, ..moments() }),
        invalid,
        &["moments"],
    );
}

#[test]
fn a_catalogue_of_100_000_items_fits_at_low_rank_and_reports_progress() {
    let mut random = generator(1);
    let sets =
        Vec::from_iter((0..50_000).map(|first| [first, 50_000 + random.random_range(0..50_000)]));
    let limited = |iterations| FitOptions { rank: Some(3), iterations, ..Default::default() };
    let [start, later] =
        [0, 5].map(|iterations| fitted(100_000, &sets, &limited(Some(iterations))).unwrap());
    assert!(fact(&later, "log_likelihood") > fact(&start, "log_likelihood") + 0.3);
    assert_eq!((fact(&later, "iterations"), fact(&later, "converged")), (5.0, 0.0));
    assert_eq!(
        sampler(&later, Some(3), &SamplerOptions::default()).unwrap().draw().unwrap().len(),
        3
    );
    assert_fails(
        fitted(100_000, &sets, &FitOptions::default()),
        ErrorKind::TooLarge,
        &["\"rank\""],
    );

    let heard = Arc::new(Mutex::new(0));
    let counter = heard.clone();
    let progress = Some(Arc::new(move |_: &str, _, _| {
        *counter.lock().unwrap() += 1;
        ControlFlow::Break(())
    }) as _);
    let cancelled = FitOptions { control: Control { threads: 1, progress }, ..limited(None) };
    assert_fails(fitted(100_000, &sets, &cancelled), ErrorKind::Cancelled, &[]);
    assert_eq!(*heard.lock().unwrap(), 1);
}

#[test]
fn real_baskets_are_predicted_better_than_by_independent_items() {
    let Some(path) = data("baskets/apparel_regs.csv.gz") else { return };
    let mut text = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    let (mut training, mut held_out) = (Vec::new(), Vec::new());
    for (number, line) in text.lines().enumerate() {
        let basket = Vec::from_iter(line.split(',').map(|id| id.parse::<usize>().unwrap() - 1));
        if number % 5 == 4 { held_out.push(basket) } else { training.push(basket) }
    }
    let count = |item| training.iter().filter(|basket| basket.contains(&item)).count() as f64;
    let independent =
        matrix(
            100,
            |i, j| if i == j { count(i) / (training.len() as f64 - count(i)) } else { 0.0 },
        );
    let kernel = fitted(100, &training, &FitOptions::default()).unwrap();
    let gain = log_likelihood(&whole(&kernel), &held_out) - log_likelihood(&independent, &held_out);
    assert!(gain > 0.09, "the gain is {gain} nats a basket");
    assert_eq!(fact(&kernel, "converged"), 1.0);
}
