//! The error bounds of the chains, and the options `steps` and `start`.

use kdpp::ErrorKind::{InvalidArgument, Unsupported};
use kdpp::SamplerOptions;

use crate::common::law::{assert_sharp_fit, draws, minor, normalised};
use crate::common::{assert_close, assert_fails};
use crate::inputs::*;

fn from(method: &str, start: &[usize], steps: Option<u64>) -> SamplerOptions {
    SamplerOptions { start: Some(start.to_vec()), steps, tolerance: None, ..by(method) }
}

#[test]
fn one_step_has_the_transition_law() {
    let matrix = gram(&centred(4 * 6, 1), 6);
    let weight = |set: &[usize]| minor(&matrix, set);
    let neighbours = [(0, [0, 2]), (0, [0, 3]), (1, [1, 2]), (1, [1, 3])];
    for method in ["down-up", "swap"] {
        let chance = |kept: usize, set: &[usize]| match method {
            "swap" => (weight(set) / weight(&[0, 1])).min(1.0) / 8.0,
            _ => weight(set) / (0..4).map(|item| weight(&[kept, item])).sum::<f64>() / 2.0,
        };
        let mut law: Vec<_> =
            neighbours.iter().map(|(kept, set)| (set.to_vec(), chance(*kept, set))).collect();
        law.push((vec![0, 1], 1.0 - law.iter().map(|outcome| outcome.1).sum::<f64>()));
        let mut sampler = sampler(&dense(&matrix), 2, &from(method, &[1, 0], Some(1)));
        assert_sharp_fit(&normalised(law), &draws(&mut sampler, 40_000));
    }
}

#[test]
fn the_bound_follows_the_steps() {
    let kernel = dense(&diagonal(&[1.0; 10]));
    let bound = |options: &SamplerOptions| sampler(&kernel, 3, options).error_bound();
    let own = SamplerOptions { steps: Some(30), tolerance: None, ..by("down-up") };
    assert_close(bound(&own), (6f64.ln() / 2.0 * (-10f64).exp()).sqrt(), 1e-12);
    // Hadamard's inequality bounds the 120 sets' weight by 10³ / 3!.
    assert_close(bound(&from("swap", &[0, 1, 2], Some(600))), 1000.0 / 6.0 * (-10f64).exp(), 1e-12);
    for method in ["down-up", "swap"] {
        let mut still = sampler(&kernel, 3, &from(method, &[8, 2, 5], Some(0)));
        assert_eq!((still.error_bound(), still.draw().unwrap()), (1.0, vec![2, 5, 8]));
        assert!((1e-7..=1e-6).contains(&bound(&from(method, &[0, 1, 2], None))));
        assert!(bound(&from(method, &[0, 1, 2], Some(1 << 40))) > 0.0);
    }
    assert_eq!(bound(&by("spectral")), 0.0);
}

#[test]
fn what_cannot_be_proven_says_so() {
    let kernel = gaussian(30, 2, 0.3);
    let powered = |power, tolerance| SamplerOptions { power, tolerance, ..Default::default() };
    assert_eq!(sampler(&kernel, 3, &powered(2.0, None)).error_bound(), 1.0);
    assert!(sampler(&kernel, 3, &powered(0.5, None)).error_bound() <= 1e-6);
    assert_fails(
        try_sampler(&kernel, Some(3), &powered(2.0, Some(1e-3))),
        Unsupported,
        &["tolerance"],
    );
    for method in ["down-up", "swap"] {
        let exact = SamplerOptions { tolerance: Some(0.0), ..by(method) };
        assert_fails(try_sampler(&kernel, Some(3), &exact), Unsupported, &["tolerance"]);
        assert_fails(try_sampler(&kernel, None, &by(method)), Unsupported, &["fixed k"]);
    }
}

#[test]
fn a_start_that_cannot_be_drawn_is_refused() {
    let kernel = features(&[1.0, 0.0, 2.0, 0.0, 0.0, 1.0, 1.0, 1.0], 2);
    for method in ["down-up", "swap"] {
        let refuse = |start: &[usize], phrase| {
            let options = SamplerOptions {
                conditions: conditions(None, &[0], &[3]),
                ..from(method, start, None)
            };
            assert_fails(
                try_sampler(&kernel, Some(2), &options),
                InvalidArgument,
                &["start", phrase],
            );
        };
        refuse(&[0], "k = 2");
        refuse(&[0, 0], "twice");
        refuse(&[0, 9], "out of range");
        refuse(&[1, 2], "lacks item 0");
        refuse(&[0, 3], "item 3");
        refuse(&[0, 1], "singular");
    }
}
