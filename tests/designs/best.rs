//! The best design.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use kdpp::design::{self, BestDesignOptions};
use kdpp::{ErrorKind, Options};
use proptest::prelude::*;

use crate::common::{assert_close, assert_fails, on_small_stack, seeded};
use crate::reference::*;

fn smallest_in_levels(n: usize, d: usize, options: Options) -> f64 {
    let design = best(&plain(d), n, 1, options).unwrap();
    (score(&plain(d), &design.points, "maximin") * n as f64).powi(2).round()
}

#[test]
fn small_searches_find_the_optimum() {
    for (n, d) in [(7, 2), (8, 2), (5, 3)] {
        let designs = all_designs(n, d);
        let cases = CRITERIA.map(|criterion| (plain(d), criterion));
        for (kernel, criterion) in
            cases.into_iter().chain([(shaped(d, "gaussian", 0.3), "entropy")])
        {
            let losses = designs.iter().map(|levels| loss(&kernel, &centres(levels, d), criterion));
            let found = best(&kernel, n, 1, on(criterion).with("effort", 10)).unwrap();
            assert_close(
                loss(&kernel, &found.points, criterion),
                losses.fold(f64::INFINITY, f64::min),
                1e-9,
            );
        }
    }
}

#[test]
fn the_default_effort_beats_known_designs() {
    let known = [
        (20, 2, 18.0, 29.7, 0.77e-3),
        (50, 5, 800.0, 32.0, 2.42e-3),
        (100, 10, 9800.0, 32.4, 15.2e-3),
    ];
    for (n, d, distance, max_pro, discrepancy) in known {
        assert!(smallest_in_levels(n, d, Options::new()) >= distance, "{n} × {d}");
        for (criterion, to_beat) in [("maxpro", max_pro), ("discrepancy", discrepancy)] {
            let found =
                score(&plain(d), &best(&plain(d), n, 1, on(criterion)).unwrap().points, criterion);
            assert!(found < to_beat, "{criterion} at {n} × {d} is {found}");
        }
    }
}

#[test]
fn more_effort_does_better() {
    let found = [0.01, 0.2, 10.0]
        .map(|effort| smallest_in_levels(50, 5, Options::new().with("effort", effort)));
    assert!(found[0] < found[1] && found[1] < found[2] && found[2] >= 834.0, "{found:?}");
}

#[test]
fn each_criterion_wins_on_its_own_score() {
    for kernel in [
        plain(4),
        kernel(
            4,
            Options::new().with("shape", "gaussian").with("bandwidth", vec![0.1, 0.1, 1.0, 1.0]),
        ),
    ] {
        let designs = CRITERIA.map(|criterion| best(&kernel, 30, 1, on(criterion)).unwrap());
        for (own, criterion) in CRITERIA.into_iter().enumerate() {
            let losses = designs.each_ref().map(|design| loss(&kernel, &design.points, criterion));
            assert!(
                (0..4).all(|other| other == own || losses[own] < losses[other]),
                "{criterion}: {losses:?}"
            );
        }
    }
}

#[test]
fn long_and_wide_designs_improve_clearly() {
    // How many times better than random the distance, MaxPro, discrepancy and entropy must be.
    for (n, d, gains) in [(1100, 12, [1.8, 2.5, 2.0, 3.0]), (60, 300, [1.1, 1.4, 1.5, 1.05])] {
        on_small_stack(move || {
            let (kernel, random) = (plain(d), centres(&random_levels(n, d, 1), d));
            for (criterion, gain) in CRITERIA.into_iter().zip(gains) {
                let found = best(&kernel, n, 1, on(criterion).with("effort", 0.2)).unwrap();
                assert_latin(&found.levels, n, d);
                let ratio =
                    score(&kernel, &random, criterion) / score(&kernel, &found.points, criterion);
                let ratio = if criterion == "maximin" { ratio.recip() } else { ratio.abs() };
                assert!(ratio > gain, "{criterion} at {n} × {d} gains {ratio}");
            }
        });
    }
}

#[test]
fn maxpro_keeps_its_way_in_hundreds_of_dimensions() {
    let design = best(&plain(400), 400, 1, on("maxpro")).unwrap();
    let found = score(&plain(400), &design.points, "maxpro");
    assert!(found < 21.0, "{found}, where a random design has about 31");
}

/// A lattice would pass the test above alone; beside an existing point the blocks must do the work.
#[test]
fn blocks_improve_a_random_start() {
    let (kernel, random) = (plain(4), centres(&random_levels(1100, 4, 1), 4));
    for (criterion, gain) in [("maximin", 3.0), ("maxpro", 3.0), ("discrepancy", 10.0)] {
        let options = crate::existing::extending(&[0.5; 4], 4, criterion).with("effort", 0.2);
        let found = best(&kernel, 1100, 1, options).unwrap();
        let ratio = score(&kernel, &random, criterion) / score(&kernel, &found.points, criterion);
        assert!(
            if criterion == "maximin" { ratio.recip() } else { ratio } > gain,
            "{criterion}: {ratio}"
        );
    }
}

#[test]
fn threads_change_nothing() {
    for (n, d, effort) in [(24, 3, 10.0), (1100, 12, 0.1)] {
        for criterion in CRITERIA {
            let with = |seed, threads| {
                best(
                    &plain(d),
                    n,
                    seed,
                    on(criterion).with("effort", effort).with("threads", threads),
                )
                .unwrap()
            };
            let alone = with(1, 1);
            assert_eq!(alone, with(1, 3), "{criterion} at {n} × {d}");
            assert!(n > 24 || alone != with(2, 1));
        }
    }
}

#[test]
fn a_symmetric_design_can_still_fit_a_quadratic() {
    // With 12 points in 3 dimensions, 6 mirrored pairs could not determine the 7 even terms.
    for seed in 0..5 {
        let levels = best(&plain(3), 12, seed, on("maxpro")).unwrap().levels;
        let has_mirror =
            |a: &[usize]| levels.chunks(3).any(|b| a.iter().zip(b).all(|(a, b)| a + b == 11));
        assert!(!levels.chunks(3).all(has_mirror));
    }
}

#[test]
fn cancelling_leaves_the_best_design_so_far() {
    for (n, d, effort, threads) in [(60, 8, 1e4, 1), (60, 8, 1e4, 2), (1100, 3, 50.0, 1)] {
        let heard = Arc::new(Mutex::new(Vec::new()));
        let hearing = heard.clone();
        let mut options = BestDesignOptions { effort, ..Default::default() };
        options.control.threads = threads;
        options.control.progress = Some(Arc::new(move |_: &str, done, total| {
            let mut heard = hearing.lock().unwrap();
            heard.push((done, total));
            if heard.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }));
        let (mut levels, mut points) = (vec![0; n * d], vec![0.0; n * d]);
        let outcome =
            design::best_into(&plain(d), n, 1, &options, Some(&mut levels), Some(&mut points));
        assert_fails(outcome, ErrorKind::Cancelled, &[]);
        let heard = heard.lock().unwrap();
        assert!(heard.len() == 3 && heard.is_sorted(), "{heard:?}");
        assert!(heard.iter().all(|&(done, total)| done < total), "{heard:?}");
        assert_latin(&levels, n, d);
        let random = centres(&random_levels(n, d, 1), d);
        assert!(score(&plain(d), &points, "maximin") > 1.4 * score(&plain(d), &random, "maximin"));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_search_gives_the_centres_of_a_latin_hypercube(
        n in 1..45usize,
        d in 1..6usize,
        criterion in 0..4usize,
        shape in prop::sample::select(&["product", "gaussian"][..]),
        effort in -6..0i32,
        seed: u64,
    ) {
        let kernel = kernel(d, Options::new().with("shape", shape));
        let design = best(&kernel, n, seed, on(CRITERIA[criterion]).with("effort", 10f64.powi(effort))).unwrap();
        assert_latin(&design.levels, n, d);
        design.points.iter().zip(centres(&design.levels, d)).for_each(|(&a, b)| assert_close(a, b, 1e-15));
    }
}
