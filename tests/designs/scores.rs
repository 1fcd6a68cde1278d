//! Scores against their definitions.

use kdpp::Options;
use kdpp::design::{self, ScoreOptions};
use proptest::prelude::*;

use crate::common::{assert_close, seeded};
use crate::reference::*;

fn by_definition(points: &[f64], d: usize) -> [f64; 3] {
    let rows: Vec<&[f64]> = points.chunks(d).collect();
    let n = rows.len() as f64;
    let pairs = || (0..rows.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    let squares =
        |(i, j): (usize, usize)| rows[i].iter().zip(rows[j]).map(|(a, b)| (a - b).powi(2));
    let nearest = pairs().map(|pair| squares(pair).sum::<f64>()).fold(f64::INFINITY, f64::min);
    let terms: f64 = pairs().map(|pair| 1.0 / squares(pair).product::<f64>()).sum();
    let off = |x: &f64| (x - 0.5).abs() / 2.0;
    let single =
        |row: &&[f64]| row.iter().map(|x| 1.0 + off(x) - 2.0 * off(x).powi(2)).product::<f64>();
    let double = |a: &[f64], b: &[f64]| {
        a.iter().zip(b).map(|(a, b)| 1.0 + off(a) + off(b) - (a - b).abs() / 2.0).product::<f64>()
    };
    let doubles: f64 = rows.iter().flat_map(|a| rows.iter().map(|b| double(a, b))).sum();
    let singles: f64 = rows.iter().map(single).sum();
    [
        nearest.sqrt(),
        (terms / pairs().count() as f64).powf(1.0 / d as f64),
        (13.0f64 / 12.0).powi(d as i32) - 2.0 * singles / n + doubles / (n * n),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_points_score_as_defined(d in 1..7usize, values in prop::collection::vec(0.0..1.0f64, 12..400)) {
        let unit = &values[..values.len() / d * d];
        let kernel = kernel(d, Options::new().with("lower", -3).with("upper", 5));
        let points: Vec<f64> = unit.iter().map(|x| 8.0 * x - 3.0).collect();
        for (criterion, expected) in CRITERIA.into_iter().zip(by_definition(unit, d)) {
            assert_close(score(&kernel, &points, criterion), expected, 1e-8);
        }
    }
}

#[test]
fn a_large_design_scores_alike_on_threads() {
    let points = centres(&random_levels(1300, 8, 1), 8);
    for (criterion, expected) in CRITERIA.into_iter().zip(by_definition(&points, 8)) {
        let options = ScoreOptions::from_options(&on(criterion).with("threads", 3)).unwrap();
        let found = design::score(&plain(8), &points, &options).unwrap();
        assert_eq!(found, score(&plain(8), &points, criterion));
        assert_close(found, expected, 1e-9);
    }
}

#[test]
fn entropy_is_the_log_determinant() {
    let levels = random_levels(90, 3, 2);
    for kernel in [plain(3), shaped(3, "matern32", 0.2)] {
        let found = score(&kernel, &centres(&levels, 3), "entropy");
        assert_close(found, design::log_det(&kernel, &levels).unwrap(), 1e-10);
    }
    let off_centre = score(&shaped(1, "gaussian", 0.5), &[0.1, 0.6], "entropy");
    assert_close(off_centre, (1.0 - (-1.0f64).exp()).ln(), 1e-12);
    let sharing = [0, 0, 0, 0, 2, 1, 2, 1, 2];
    assert_close(
        score(&plain(3), &centres(&sharing, 3), "entropy"),
        log_det(&sharing, 3, product),
        1e-12,
    );
}

#[test]
fn extremes_neither_overflow_nor_give_nan() {
    // Each of the 39 neighbouring pairs has the term 40^1000, and the others are negligible.
    let diagonal = centres(&Vec::from_iter((0..40 * 500).map(|cell| cell / 500)), 500);
    assert_close(score(&plain(500), &diagonal, "maxpro"), 1600.0 * 0.05f64.powf(1.0 / 500.0), 1e-9);
    let twins = [0.2, 0.7, 0.2, 0.7, 0.9, 0.1];
    let scores =
        ["maximin", "maxpro", "entropy"].map(|criterion| score(&plain(2), &twins, criterion));
    assert_eq!(scores, [0.0, f64::INFINITY, f64::NEG_INFINITY]);
    let alone = CRITERIA.map(|criterion| score(&plain(1), &[0.5], criterion));
    assert_eq!([alone[0], alone[1], alone[3]], [f64::INFINITY, 0.0, 0.0]);
    assert_close(alone[2], 1.0 / 12.0, 1e-15);
}
