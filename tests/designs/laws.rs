//! Each method against enumeration.

use kdpp::design;
use kdpp::kernel::lhs::Lhs;
use kdpp::{ErrorKind, Options, Sampler};

use crate::common::assert_fails;
use crate::common::law::{Law, SIGNIFICANCE, assert_sharp_fit, normalised, p_value};
use crate::reference::*;

fn method(name: &str, steps: i32) -> Options {
    let options = Options::new().with("method", name);
    if name == "rejection" { options } else { options.with("steps", steps) }
}

fn law(n: usize, d: usize, power: f64, similarity: impl Fn(&[f64]) -> f64) -> Law {
    let weight = |levels: &[usize]| (power * log_det(levels, d, &similarity)).exp();
    normalised(all_designs(n, d).into_iter().map(|levels| (levels.clone(), weight(&levels))))
}

fn sorted_draws(sampler: &mut Sampler, d: usize, count: usize) -> Vec<Vec<usize>> {
    let mut draw = || {
        let levels = sampler.draw_design().unwrap().levels;
        let mut rows: Vec<&[usize]> = levels.chunks(d).collect();
        rows.sort_unstable();
        rows.concat()
    };
    (0..count).map(|_| draw()).collect()
}

/// The draws fit the law, and fit neither a slightly tilted one nor the uniform one.
#[track_caller]
fn check(kernel: &Lhs, n: usize, options: Options, law: &Law, count: usize) {
    let draws = sorted_draws(&mut sampler(kernel, n, options).unwrap(), kernel.dimensions(), count);
    assert_sharp_fit(law, &draws);
    let uniform = normalised(law.keys().map(|levels| (levels.clone(), 1.0)));
    assert!(p_value(&uniform, &draws) < SIGNIFICANCE, "the test cannot tell the law from uniform");
}

#[test]
fn rejection_follows_the_law() {
    for (n, d, count) in [(4, 2, 50_000), (5, 2, 100_000), (3, 3, 60_000), (4, 3, 200_000)] {
        check(&plain(d), n, method("rejection", 0), &law(n, d, 1.0, product), count);
    }
}

#[test]
fn the_chains_follow_the_law() {
    for (name, steps) in [("shuffle", 40), ("column-swap", 16)] {
        for (n, d) in [(4, 2), (3, 3)] {
            check(&plain(d), n, method(name, steps), &law(n, d, 1.0, product), 50_000);
        }
    }
}

#[test]
fn powers_and_shapes_follow_their_laws() {
    let options = |name, power: f64| method(name, 30).with("power", power);
    check(&plain(2), 5, options("rejection", 6.0), &law(5, 2, 6.0, product), 100_000);
    check(&plain(2), 4, options("rejection", 0.5), &law(4, 2, 0.5, product), 100_000);
    let (kernel, law) = (shaped(2, "gaussian", 0.4), law(4, 2, 1.5, gaussian(1.6)));
    for name in ["rejection", "column-swap"] {
        check(&kernel, 4, options(name, 1.5), &law, 40_000);
    }
}

#[test]
fn chains_of_the_default_length_forget_their_start() {
    let start: Vec<usize> = vec![0, 0, 1, 1, 2, 2, 3, 3];
    for name in ["shuffle", "column-swap"] {
        let options =
            Options::new().with("method", name).with("start", start.clone()).with("power", 3);
        let mut still = sampler(&plain(2), 4, options.clone().with("steps", 0)).unwrap();
        assert_eq!(sorted_draws(&mut still, 2, 1)[0], start);
        let mut sampler = sampler(&plain(2), 4, options).unwrap();
        assert_eq!(sampler.error_bound(), 1.0);
        assert!(
            p_value(&law(4, 2, 3.0, product), &sorted_draws(&mut sampler, 2, 1500)) > SIGNIFICANCE
        );
    }
}

/// The mean log determinant of some draws, and its variance.
fn mean_of(log_dets: &[f64], weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let pairs = || log_dets.iter().zip(weights).map(|(x, weight)| (x, weight / total));
    let mean: f64 = pairs().map(|(x, weight)| x * weight).sum();
    (mean, pairs().map(|(x, weight)| (weight * (x - mean)).powi(2)).sum())
}

/// Too many designs to list, so uniform ones are weighted instead.
#[test]
fn larger_designs_match_weighted_uniform_ones() {
    let cases = [
        (plain(2), 80, 3.0, "rejection", 8000),
        (plain(3), 60, 12.0, "rejection", 3000),
        (plain(2), 12, 3.0, "column-swap", 1500),
        (shaped(3, "matern52", 0.25), 10, 2.0, "column-swap", 1500),
    ];
    for (kernel, n, power, name, count) in cases {
        let log_det = |levels: Vec<usize>| design::log_det(&kernel, &levels).unwrap();
        let uniform = (0..8000).map(|seed| random_levels(n, kernel.dimensions(), seed));
        let uniform: Vec<f64> = uniform.map(log_det).collect();
        let mut sampler = sampler(&kernel, n, method(name, 150).with("power", power)).unwrap();
        let drawn: Vec<f64> =
            (0..count).map(|_| log_det(sampler.draw_design().unwrap().levels)).collect();
        let (found, variance) = mean_of(&drawn, &vec![1.0; count]);
        let deviations = |power: f64| {
            let weights: Vec<f64> = uniform.iter().map(|x| (power * x).exp()).collect();
            let (expected, other_variance) = mean_of(&uniform, &weights);
            (found - expected).abs() / (variance + other_variance).sqrt()
        };
        assert!(deviations(power) < 4.0, "{name} at {n}: {}", deviations(power));
        assert!(deviations(power / 2.0) > 4.0, "{name} at {n} passes for half the power");
    }
}

#[test]
fn rows_come_in_random_order() {
    let mut sampler = sampler(&plain(2), 4, Options::new()).unwrap();
    let mut first_column =
        || sampler.draw_design().unwrap().levels.into_iter().step_by(2).collect();
    let draws: Vec<Vec<usize>> = (0..50_000).map(|_| first_column()).collect();
    assert_sharp_fit(&normalised(permutations(4).into_iter().map(|order| (order, 1.0))), &draws);
}

#[test]
fn auto_is_exact_where_it_can_be_and_says_when_it_is_not() {
    let chosen = |kernel: &Lhs, n, options| {
        let sampler = sampler(kernel, n, options).unwrap();
        (sampler.method(), sampler.error_bound())
    };
    let power = |power: f64| Options::new().with("power", power);
    assert_eq!(chosen(&plain(10), 100_000, Options::new()), ("rejection", 0.0));
    assert_eq!(chosen(&plain(2), 50, power(20.0)), ("rejection", 0.0));
    assert_eq!(chosen(&plain(2), 2, power(1e9)), ("rejection", 0.0));
    assert_eq!(chosen(&plain(2), 10, power(1e6)), ("column-swap", 1.0));
    assert_eq!(chosen(&shaped(3, "gaussian", 0.3), 40, Options::new()), ("column-swap", 1.0));
    let refused = |options| sampler(&plain(2), 10, options);
    assert_fails(
        refused(power(1e6).with("tolerance", 1e-3)),
        ErrorKind::Unsupported,
        &["tolerance"],
    );
    assert_fails(
        refused(power(1e6).with("method", "rejection")),
        ErrorKind::Unsupported,
        &["column-swap"],
    );
}

#[test]
fn a_higher_power_repels_more() {
    for (kernel, n) in
        [(plain(2), 40), (shaped(3, "gaussian", 0.2), 20), (shaped(2, "gaussian", 0.4), 20)]
    {
        let mean = |power: f64| {
            let mut sampler = sampler(&kernel, n, Options::new().with("power", power)).unwrap();
            (0..10)
                .map(|_| design::log_det(&kernel, &sampler.draw_design().unwrap().levels).unwrap())
                .sum::<f64>()
        };
        let means = [1e-3, 10.0, 1e4].map(mean);
        assert!(means[0] < means[1] && means[1] < means[2], "{means:?}");
    }
}

#[test]
fn a_draw_depends_only_on_its_number() {
    for name in ["rejection", "shuffle", "column-swap"] {
        let make = || sampler(&plain(3), 9, method(name, 50)).unwrap();
        let (mut in_turn, mut seeking) = (make(), make());
        let designs: Vec<_> = (0..4).map(|_| in_turn.draw_design().unwrap()).collect();
        assert_ne!(designs[0], designs[1]);
        for number in [3, 0, 2] {
            seeking.seek(number);
            assert_eq!(seeking.draw_design().unwrap(), designs[number as usize]);
        }
    }
}
