//! From levels to points.

use kdpp::{Options, design};
use proptest::prelude::*;

use crate::common::law::{assert_sharp_fit, normalised};
use crate::common::seeded;
use crate::reference::*;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_stratum_holds_one_point_after_rounding(
        n in 1..200usize,
        lower in -1e6..1e6f64,
        digits in 0..13i32,
        scale in -200..200i32,
        jitter: bool,
    ) {
        let lower = lower * 10f64.powi(scale);
        let upper = lower + lower.abs() * 10f64.powi(-digits);
        let kernel = kernel(2, Options::new().with("lower", lower).with("upper", upper));
        let mut sampler = sampler(&kernel, n, Options::new().with("jitter", jitter)).unwrap();
        let design = sampler.draw_design().unwrap();
        assert_latin(&design.levels, n, 2);
        for (&level, point) in design.levels.iter().zip(design.points) {
            prop_assert_eq!(((point - lower) / (upper - lower) * n as f64).floor(), level as f64);
        }
    }
}

#[test]
fn jitter_is_uniform_and_centres_are_central() {
    let kernel =
        kernel(2, Options::new().with("lower", vec![-4.0, 10.0]).with("upper", vec![4.0, 50.0]));
    let centred =
        sampler(&kernel, 4, Options::new().with("jitter", 0)).unwrap().draw_design().unwrap();
    for (levels, point) in centred.levels.chunks(2).zip(centred.points.chunks(2)) {
        assert_eq!(point, [[-3.0, -1.0, 1.0, 3.0][levels[0]], [15.0, 25.0, 35.0, 45.0][levels[1]]]);
    }
    let n = 50_000;
    let jittered = sampler(&plain(2), n, Options::new()).unwrap().draw_design().unwrap();
    let quarter = |point: &f64| ((point * n as f64).fract() * 4.0) as usize;
    let quarters: Vec<Vec<usize>> =
        jittered.points.chunks(2).map(|row| row.iter().map(quarter).collect()).collect();
    assert_sharp_fit(&normalised((0..16).map(|cell| (vec![cell / 4, cell % 4], 1.0))), &quarters);
}

fn transposed<T: Copy>(table: &[T], d: usize) -> Vec<T> {
    (0..d).flat_map(|column| table.iter().skip(column).step_by(d).copied()).collect()
}

#[test]
fn the_column_layout_transposes_every_table() {
    let options = Options::new().with("upper", vec![1.0, 2.0, 3.0]);
    let (rows, columns) = (kernel(3, options.clone()), kernel(3, options.with("layout", "column")));
    let [a, b] = [&rows, &columns]
        .map(|kernel| sampler(kernel, 7, Options::new()).unwrap().draw_design().unwrap());
    assert_eq!(
        (transposed(&a.levels, 3), transposed(&a.points, 3)),
        (b.levels.clone(), b.points.clone())
    );
    assert_eq!(
        design::log_det(&rows, &a.levels).unwrap(),
        design::log_det(&columns, &b.levels).unwrap()
    );
    assert_eq!(score(&rows, &a.points, "maxpro"), score(&columns, &b.points, "maxpro"));
    let [a, b] = [(&rows, a), (&columns, b)].map(|(kernel, old)| {
        best(kernel, 12, 1, crate::existing::extending(&old.points, 3, "maximin")).unwrap()
    });
    assert_eq!((transposed(&a.levels, 3), transposed(&a.points, 3)), (b.levels, b.points));
}

#[test]
fn the_smallest_designs_are_valid() {
    for shape in ["product", "matern32"] {
        for (n, d) in [(0, 2), (1, 1), (1, 4), (2, 1), (2, 3), (3, 2), (3, 40), (30, 1)] {
            let kernel = kernel(d, Options::new().with("shape", shape));
            for method in ["auto", "rejection", "shuffle", "column-swap"] {
                let mut sampler =
                    sampler(&kernel, n, Options::new().with("method", method)).unwrap();
                assert_latin(&sampler.draw_design().unwrap().levels, n, d);
            }
            for criterion in CRITERIA {
                assert_latin(&best(&kernel, n, 1, on(criterion)).unwrap().levels, n, d);
            }
        }
    }
}
