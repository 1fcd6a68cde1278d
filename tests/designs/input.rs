//! Bad input.

use kdpp::ErrorKind::{Infeasible, InvalidArgument, TooLarge, Unsupported};
use kdpp::design::{self, ScoreOptions};
use kdpp::options::Matrix;
use kdpp::{Options, Sampler, SamplerOptions, registry};

use crate::common::assert_fails;
use crate::existing::extending;
use crate::reference::*;

#[test]
fn a_bad_kernel_names_its_fault() {
    let with = |name, values: &[f64]| make(3, Options::new().with(name, values.to_vec()));
    assert_fails(
        with("lower", &[0.0, 0.0, 2.0]),
        InvalidArgument,
        &["column 2", "lower bound 2.0"],
    );
    assert_fails(with("upper", &[1.0, 0.0, 1.0]), InvalidArgument, &["column 1", "below"]);
    assert_fails(with("upper", &[1.0, f64::NAN, 1.0]), InvalidArgument, &["column 1", "finite"]);
    assert_fails(with("upper", &[1.0, 2.0]), InvalidArgument, &["upper", "2 values", "3 columns"]);
    assert_fails(with("bandwidth", &[0.1]), InvalidArgument, &["bandwidth", "shape"]);
    let gaussian = Options::new().with("shape", "gaussian");
    assert_fails(
        make(2, gaussian.with("bandwidth", vec![0.1, 0.0])),
        InvalidArgument,
        &["column 1"],
    );
    assert_fails(
        make(2, Options::new().with("shape", "gausian")),
        InvalidArgument,
        &["\"gaussian\"?"],
    );
    assert_fails(make(0, Options::new()), InvalidArgument, &["dimensions"]);
    assert_fails(make(1 << 40, Options::new()), TooLarge, &["dimensions"]);
    assert_fails(registry::create("lhs", &Options::new()), InvalidArgument, &["dimensions"]);
}

#[test]
fn a_kernel_tells_its_settings() {
    let kernel =
        make(2, Options::new().with("upper", 4).with("shape", "gaussian").with("bandwidth", 0.5))
            .unwrap();
    let facts =
        ["dimensions", "lower", "upper", "bandwidth"].map(|name| kernel.info(name).unwrap());
    assert_eq!(facts, [vec![2.0], vec![0.0; 2], vec![4.0; 2], vec![0.5; 2]]);
}

#[test]
fn sizes_past_the_limits_are_refused_at_once() {
    assert_fails(sampler(&plain(4), usize::MAX / 2, Options::new()), TooLarge, &["addressed"]);
    assert_fails(sampler(&plain(2), 1 << 40, Options::new()), TooLarge, &["points"]);
    assert_fails(
        sampler(&shaped(2, "gaussian", 0.001), 20_000, Options::new()),
        TooLarge,
        &["10000 points"],
    );
    assert_fails(
        sampler(&plain(5), 1_000_000, Options::new().with("method", "shuffle")),
        TooLarge,
        &["steps"],
    );
    for (n, d) in [(usize::MAX, 3), (100_001, 2), (10, 2001), (100_000, 21)] {
        assert_fails(best(&plain(d), n, 1, Options::new()), TooLarge, &["at most"]);
    }
    let narrow = kernel(
        2,
        Options::new().with("lower", vec![0.0, 1e15]).with("upper", vec![1.0, 1e15 + 4.0]),
    );
    assert_fails(
        sampler(&narrow, 100, Options::new()),
        InvalidArgument,
        &["column 1", "too close"],
    );
    assert_fails(
        best(&narrow, 100, 1, Options::new()),
        InvalidArgument,
        &["column 1", "too close"],
    );
}

#[test]
fn the_wrong_kind_of_call_says_which_to_use() {
    let designs = make(2, Options::new()).unwrap();
    assert_fails(designs.log_det(&[0]), Unsupported, &["design_log_det"]);
    assert_fails(
        kdpp::infer::best(&designs, 2, &Default::default()),
        Unsupported,
        &["best_design"],
    );
    assert_fails(
        Sampler::any_size(designs, 1, &SamplerOptions::default()),
        Unsupported,
        &["fixed k"],
    );
    let mut of_designs = sampler(&plain(2), 3, Options::new()).unwrap();
    assert_fails(of_designs.draw(), Unsupported, &["draw_design"]);
    assert_fails(of_designs.inclusion(), Unsupported, &["draw_design"]);
    assert_fails(
        sampler(&plain(2), 3, Options::new().with("method", "spectral")),
        Unsupported,
        &["rejection"],
    );

    let matrix = Matrix { values: vec![1.0].into(), rows: 1, columns: 1 };
    let items = registry::create("dense", &Options::new().with("matrix", matrix)).unwrap();
    let mut of_items = Sampler::new(items, 1, 1, &SamplerOptions::default()).unwrap();
    assert_fails(of_items.draw_design(), Unsupported, &["use draw,"]);
}

#[test]
fn a_bad_table_names_its_cell() {
    let kernel = plain(2);
    assert_fails(
        design::log_det(&kernel, &[0, 1, 1, 1]),
        InvalidArgument,
        &["row 1, column 1", "twice"],
    );
    assert_fails(
        design::log_det(&kernel, &[0, 1, 2, 0]),
        InvalidArgument,
        &["row 1, column 0", "range"],
    );
    assert_fails(design::log_det(&kernel, &[0, 1, 1]), InvalidArgument, &["3 values"]);
    let score = |points| design::score(&kernel, points, &ScoreOptions::default());
    assert_fails(
        score(&[0.5, 0.5, 0.1, f64::NAN]),
        InvalidArgument,
        &["row 1, column 1", "bounds"],
    );
    assert_fails(score(&[]), InvalidArgument, &["without points"]);
    let extend = |points, d, n| best(&kernel, n, 1, extending(points, d, "maximin"));
    assert_fails(extend(&[0.5, 1.5], 2, 4), InvalidArgument, &["existing", "row 0, column 1"]);
    assert_fails(extend(&[0.5; 3], 3, 4), InvalidArgument, &["3 columns"]);
    assert_fails(extend(&[0.5; 6], 2, 2), InvalidArgument, &["3 points", "k = 2"]);
    let start = |levels: Vec<usize>| sampler(&kernel, 2, Options::new().with("start", levels));
    assert_fails(start(vec![0, 1]), InvalidArgument, &["start", "4 levels"]);
    assert_fails(start(vec![0, 1, 0, 0]), InvalidArgument, &["start", "twice"]);
}

#[test]
fn bad_options_are_refused() {
    for effort in [0.0, -1.0, 1e300] {
        assert_fails(
            best(&plain(2), 5, 1, Options::new().with("effort", effort)),
            InvalidArgument,
            &["effort"],
        );
    }
    assert_fails(best(&plain(2), 5, 1, on("maxmin")), InvalidArgument, &["\"maximin\"?"]);
    assert_fails(
        sampler(&shaped(2, "gaussian", 9.0), 60, Options::new()),
        Infeasible,
        &["bandwidth"],
    );
}
