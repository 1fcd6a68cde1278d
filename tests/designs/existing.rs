//! Extending a design that has been run.

use kdpp::Options;
use kdpp::options::Matrix;
use proptest::prelude::*;

use crate::common::{assert_close, seeded};
use crate::reference::*;

pub fn extending(points: &[f64], d: usize, criterion: &str) -> Options {
    on(criterion).with(
        "existing",
        Matrix { values: points.to_vec().into(), rows: points.len() / d, columns: d },
    )
}

/// The old points come first and unchanged, and each new one has strata to itself.
#[track_caller]
fn assert_extends(old: &[f64], n: usize, d: usize, design: &kdpp::design::Design) {
    assert_eq!(&design.points[..old.len()], old);
    for (cell, (&level, point)) in design.levels.iter().zip(&design.points).enumerate() {
        assert_eq!(level, ((point * n as f64) as usize).min(n - 1));
        let sharing =
            design.levels.iter().skip(cell % d).step_by(d).filter(|&&other| other == level);
        assert!(cell < old.len() || sharing.count() == 1);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn old_points_stay_and_new_ones_take_empty_strata(
        d in 1..5usize,
        values in prop::collection::vec(prop_oneof![0.0..1.0f64, Just(0.0), Just(1.0), Just(0.5)], 0..40),
        more in 0..12usize,
        criterion in 0..4usize,
        shape in prop::sample::select(&["product", "matern52"][..]),
    ) {
        let (old, n) = (&values[..values.len() / d * d], values.len() / d + more);
        let options = extending(old, d, CRITERIA[criterion]).with("effort", 0.2);
        assert_extends(old, n, d, &best(&kernel(d, Options::new().with("shape", shape)), n, 1, options).unwrap());
    }
}

#[test]
fn new_points_are_as_well_placed_as_they_can_be() {
    // In both, old points share a stratum, so there are more empty strata than new points.
    let cases: [(usize, &[f64]); 2] = [
        (2, &[0.02, 0.31, 0.11, 0.93, 0.55, 0.62]),
        (3, &[0.02, 0.31, 0.7, 0.11, 0.93, 0.4, 0.55, 0.62, 0.1]),
    ];
    for (d, old) in cases {
        let n = 6;
        let mut ways = vec![old.iter().copied().chain(vec![0.0; 3 * d]).collect::<Vec<f64>>()];
        for column in 0..d {
            let is_empty = |level: &usize| {
                old.iter().skip(column).step_by(d).all(|x| (x * 6.0) as usize != *level)
            };
            let empty: Vec<usize> = (0..n).filter(is_empty).collect();
            let placed = |points: &Vec<f64>, order: &Vec<usize>| {
                let mut points = points.clone();
                (0..3).for_each(|new| {
                    points[(3 + new) * d + column] = (empty[order[new]] as f64 + 0.5) / 6.0
                });
                points
            };
            let orders = permutations(empty.len());
            ways =
                ways.iter().flat_map(|way| orders.iter().map(|order| placed(way, order))).collect();
        }
        let cases = CRITERIA.map(|criterion| (plain(d), criterion));
        for (kernel, criterion) in
            cases.into_iter().chain([(shaped(d, "gaussian", 0.3), "entropy")])
        {
            let least =
                ways.iter().map(|way| loss(&kernel, way, criterion)).fold(f64::INFINITY, f64::min);
            let found =
                best(&kernel, n, 1, extending(old, d, criterion).with("effort", 10)).unwrap();
            assert_close(loss(&kernel, &found.points, criterion), least, 1e-9);
        }
    }
}

#[test]
fn repeated_old_points_do_not_blind_the_search() {
    let once = centres(&random_levels(5, 3, 1), 3);
    for (n, effort) in [(40, 1.0), (1100, 0.2)] {
        for shape in ["product", "gaussian"] {
            let kernel = kernel(3, Options::new().with("shape", shape));
            for criterion in CRITERIA.into_iter().skip(if shape == "product" { 0 } else { 3 }) {
                let old = once.repeat(2);
                let found =
                    best(&kernel, n, 1, extending(&old, 3, criterion).with("effort", effort))
                        .unwrap();
                assert_extends(&old, n, 3, &found);
                let measure = if criterion == "entropy" { "maxpro" } else { criterion };
                let random = (0..5).map(|seed| {
                    loss(&kernel, &centres(&random_levels(n - 5, 3, seed), 3), measure)
                });
                let found = loss(&kernel, &found.points[once.len()..], measure);
                assert!(
                    found < random.fold(f64::INFINITY, f64::min),
                    "{shape} {criterion} at {n}: {found}"
                );
            }
        }
    }
}

#[test]
fn old_points_are_in_the_units_of_the_bounds() {
    let kernel = kernel(1, Options::new().with("lower", 10).with("upper", 20));
    let found = best(&kernel, 4, 1, extending(&[10.1, 10.3, 12.6], 1, "maximin")).unwrap();
    assert_eq!((found.levels, found.points), (vec![0, 0, 1, 3], vec![10.1, 10.3, 12.6, 18.75]));
}
