//! The log determinant of a design.

use kdpp::{Options, design};
use proptest::prelude::*;

use crate::common::{assert_close, on_small_stack, seeded};
use crate::reference::*;

/// Wehbe's Table 4.1, with the Gaussian's values for (A) and (C) put right.
#[test]
fn the_thesis_table_is_reproduced() {
    let table = [
        ([0, 1, 2, 3], 0.6215, 0.6215),
        ([1, 3, 0, 2], 0.9289, 0.9733),
        ([1, 2, 3, 0], 0.7301, 0.7337),
    ];
    for (column, by_product, by_gaussian) in table {
        let levels: Vec<usize> = (0..4).flat_map(|row| [row, column[row]]).collect();
        let determinant = |kernel| design::log_det(&kernel, &levels).unwrap().exp();
        assert_close(determinant(plain(2)), by_product, 1e-4);
        assert_close(determinant(shaped(2, "gaussian", 0.25)), by_gaussian, 1e-4);
    }
}

fn diagonal(n: usize, d: usize) -> Vec<usize> {
    (0..n * d).map(|cell| cell / d * 7 % n).collect()
}

#[test]
fn diagonal_designs_are_right_at_any_size() {
    let found = |n, d| design::log_det(&plain(d), &diagonal(n, d)).unwrap();
    assert_close(found(20, 2).exp(), 0.0431, 1e-4);
    // The matrix is Toeplitz in exp(-i²), and each pivot is a product of factors 1 - exp(-2j).
    let pivot = |i: usize| (1..=i.min(30)).map(|j| (-(-2.0 * j as f64).exp()).ln_1p()).sum::<f64>();
    for (n, d) in [(20, 2), (300, 5), (50_000, 2)] {
        on_small_stack(move || assert_close(found(n, d), (0..n).map(pivot).sum(), 1e-11));
    }
}

#[test]
fn one_column_has_the_identity_matrix() {
    for n in [0, 1, 5, 500] {
        assert_eq!(design::log_det(&plain(1), &Vec::from_iter(0..n)).unwrap(), 0.0);
    }
}

#[test]
fn shapes_and_bandwidths_are_those_of_points() {
    let levels = random_levels(15, 2, 1);
    let bandwidth = vec![0.1, 0.3];
    let matrix = kdpp::options::Matrix { values: centres(&levels, 2).into(), rows: 15, columns: 2 };
    for shape in ["gaussian", "exponential", "matern32", "matern52"] {
        let options = Options::new().with("shape", shape).with("bandwidth", bandwidth.clone());
        let points =
            kdpp::registry::create("points", &options.clone().with("matrix", matrix.clone()));
        let expected = points.unwrap().log_det(&Vec::from_iter(0..15)).unwrap();
        assert_close(design::log_det(&kernel(2, options), &levels).unwrap(), expected, 1e-9);
    }
}

#[test]
fn the_default_bandwidth_shrinks_with_the_gaps() {
    let (n, levels) = (400.0f64, random_levels(400, 2, 1));
    let found = design::log_det(&kernel(2, Options::new().with("shape", "gaussian")), &levels);
    assert_close(found.unwrap(), log_det(&levels, 2, gaussian(n * (2.0 / 12.0 / n).sqrt())), 1e-9);
    assert_eq!(design::log_det(&shaped(2, "gaussian", 5.0), &levels).unwrap(), f64::NEG_INFINITY);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn sparse_and_dense_agree_with_the_definition(n in 1..200usize, d in 2..9usize, seed: u64) {
        let levels = random_levels(n, d, seed);
        assert_close(design::log_det(&plain(d), &levels).unwrap(), log_det(&levels, d, product), 1e-12);
    }
}
