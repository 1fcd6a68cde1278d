//! What the test suites share.
#![allow(dead_code)]

pub mod c;
pub mod law;
pub mod make;
pub mod sketch;

use std::path::{Path, PathBuf};

use kdpp::{ErrorKind, Result};

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A file of the real data, if that is beside the checkout. In CI it must be.
pub fn data(name: &str) -> Option<PathBuf> {
    let path = root().join("../shared/data").join(name);
    if !path.exists() {
        assert!(std::env::var_os("CI").is_none(), "CI needs {}", path.display());
        eprintln!("skipped: there is no {}", path.display());
        return None;
    }
    Some(path)
}

/// Asserts that a call failed in this way, with each of `phrases` in its message.
#[track_caller]
pub fn assert_fails<T>(result: Result<T>, kind: ErrorKind, phrases: &[&str]) {
    let Err(error) = result else { panic!("expected {kind:?}, but the call succeeded") };
    assert_eq!(error.kind(), kind, "{error}");
    for phrase in phrases {
        assert!(error.to_string().contains(phrase), "no {phrase:?} in: {error}");
    }
}

/// Asserts that two numbers differ by at most `tolerance` times the larger of 1 and their size.
#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    let allowed = tolerance * expected.abs().max(1.0);
    let close = found == expected || (expected.is_finite() && (found - expected).abs() <= allowed);
    assert!(close, "found {found}, expected {expected}");
}

/// Settings that make a property test quick and repeatable.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Runs `test` on the small stack that some hosts give their threads.
pub fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(512 << 10).spawn(test).unwrap().join().unwrap();
}
