//! Making users' kernels, and what happens when they misbehave later.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use kdpp::ErrorKind::{
    Callback as CallbackFailed, Cancelled, InvalidArgument, InvalidKernel, TooLarge,
};
use kdpp::infer::{BestOptions, best};
use kdpp::kernel::KernelFactory;
use kdpp::kernel::user::{Callback, CallbackParams, Check, MatrixParams};
use kdpp::options::{Matrix, OptionInfo, OptionType};
use kdpp::{Control, Kernel, Options, Result, SamplerOptions, registry};

use crate::common::law::minor;
use crate::common::{assert_close, assert_fails};
use crate::inputs::*;

fn matrix(values: &[f64], rows: usize) -> Options {
    let (values, columns) = (Arc::new(values.to_vec()), values.len() / rows);
    Options::new().with("matrix", Matrix { values, rows, columns })
}

fn short(method: &str) -> SamplerOptions {
    SamplerOptions {
        steps: ["down-up", "swap"].contains(&method).then_some(20_000),
        tolerance: None,
        ..by(method)
    }
}

#[test]
fn each_shape_has_its_formula() {
    // In bandwidths the two points are (0.3, 0.4) apart.
    let options = matrix(&[1.0, 10.0, 1.6, 14.0], 2).with("bandwidth", vec![2.0, 10.0]);
    let (s3, s5) = (0.5 * 3f64.sqrt(), 0.5 * 5f64.sqrt());
    for (shape, expected) in [
        ("matern32", (1.0 + s3) * (-s3).exp()),
        ("matern52", (1.0 + s5 + s5 * s5 / 3.0) * (-s5).exp()),
        ("exponential", (-0.5f64).exp()),
        ("gaussian", (-0.125f64).exp()),
    ] {
        let kernel = registry::create("points", &options.clone().with("shape", shape)).unwrap();
        let entries = whole(&kernel);
        assert_eq!([entries[0], entries[3], entries[2]], [1.0, 1.0, entries[1]]);
        assert_close(entries[1], expected, 1e-15);
        let far = options.clone().with("shape", shape).with("bandwidth", 1e-300);
        assert_eq!(whole(&registry::create("points", &far).unwrap()), [1.0, 0.0, 0.0, 1.0]);
    }
    for bandwidth in [vec![1.0, 0.0], vec![-1.0], vec![f64::NAN], vec![1.0; 3]] {
        let options = options.clone().with("bandwidth", bandwidth);
        assert_fails(registry::create("points", &options), InvalidArgument, &["bandwidth"]);
    }
}

#[test]
fn forms_are_checked_for_what_they_are() {
    let marginal =
        |values: &[f64]| registry::create("dense", &matrix(values, 2).with("form", "marginal"));
    assert!(marginal(&[0.5, 0.5, 0.5, 0.5]).is_ok());
    assert_fails(marginal(&[0.7, 0.5, 0.5, 0.7]), InvalidKernel, &["above 1"]);
    assert_fails(marginal(&[0.3, 0.5, 0.5, 0.3]), InvalidKernel, &["below 0"]);
    assert_fails(registry::create("dense", &matrix(&[1.0; 6], 2)), InvalidArgument, &["square"]);
    assert_fails(registry::create("features", &matrix(&[1e200], 1)), InvalidArgument, &["rescale"]);

    let skew = [2.0, 1.0, 0.5, -1.0, 1.0, 3.0, -0.5, -3.0, 0.0];
    let kernel = registry::create("dense", &matrix(&skew, 3).with("symmetric", 0)).unwrap();
    assert_close(kernel.log_det(&[0, 1, 2]).unwrap(), minor(&skew, &[0, 1, 2]).ln(), 1e-14);
    assert_eq!(kernel.log_det(&[2]).unwrap(), f64::NEG_INFINITY);
}

#[test]
fn faults_that_the_probe_misses_are_found_later() {
    for (value, kind) in
        [(3.0, InvalidKernel), (f64::NAN, CallbackFailed), (f64::INFINITY, InvalidArgument)]
    {
        let faulty = Arc::new(AtomicBool::new(false));
        let seen = faulty.clone();
        let entry = move |i, j| {
            if i == j {
                1.0
            } else if seen.load(SeqCst) {
                value
            } else {
                0.1
            }
        };
        let kernel = try_callback(300, entry).unwrap();
        let mut chains = ["down-up", "swap"].map(|method| {
            sampler(&kernel, 4, &SamplerOptions { steps: Some(99), ..short(method) })
        });
        let expected = sampler(&kernel, 4, &SamplerOptions { steps: Some(99), ..short("down-up") })
            .draw()
            .unwrap();
        faulty.store(true, SeqCst);
        for method in METHODS {
            assert_fails(try_sampler(&kernel, Some(4), &short(method)), kind, &[]);
        }
        assert_fails(best(&kernel, 4, &BestOptions::default()), kind, &[]);
        assert_fails(kernel.log_det(&[17, 280]), kind, &["17", "280"]);
        chains.iter_mut().for_each(|chain| assert_fails(chain.draw(), kind, &[]));
        faulty.store(false, SeqCst);
        assert_eq!(chains[0].draw().unwrap(), expected);
    }
}

#[test]
fn a_full_check_sees_every_item() {
    let entry =
        |i: usize, j: usize| if i + j == 1197 && i.min(j) == 598 { 2.0 } else { f64::from(i == j) };
    let full = CallbackParams {
        matrix: MatrixParams { check: Check::Full, ..Default::default() },
        thread_safe: false,
    };
    assert!(try_callback(600, entry).is_ok());
    assert_fails(Callback::new(600, entry, &full), InvalidKernel, &["598, 599"]);
    assert_fails(Callback::new(1 << 20, entry, &full), TooLarge, &["20000"]);
}

#[test]
fn a_callback_runs_alone_on_the_calling_thread() {
    let busy = AtomicBool::new(false);
    let entry = move |i, j| {
        let alone = !busy.swap(true, SeqCst) && std::thread::current().name() != Some("kdpp");
        std::thread::yield_now();
        busy.store(false, SeqCst);
        if alone { f64::from(i == j) } else { f64::NAN }
    };
    let kernel = try_callback(10, entry).unwrap();
    let options =
        SamplerOptions { control: Control { threads: 2, progress: None }, ..by("down-up") };
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| sampler(&kernel, 2, &options).draw_many(4).unwrap());
        }
    });
}

#[test]
fn long_work_can_be_cancelled() {
    let slow = |rows: &[usize], columns: &[usize], out: &mut [f64]| {
        std::thread::sleep(Duration::from_millis(60));
        out.iter_mut().enumerate().for_each(|(at, out)| *out = f64::from(rows[at] == columns[at]));
        Ok(())
    };
    let kernel: Arc<dyn Kernel> =
        Arc::new(Callback::batched(60, slow, &CallbackParams::default()).unwrap());
    let control =
        Control { threads: 1, progress: Some(Arc::new(|_, _, _| ControlFlow::Break(()))) };
    for method in METHODS {
        let options = SamplerOptions { control: control.clone(), ..short(method) };
        assert_fails(
            try_sampler(&kernel, Some(20), &options).and_then(|mut sampler| sampler.draw()),
            Cancelled,
            &[],
        );
    }
    assert_fails(best(&kernel, 20, &BestOptions { control, ..Default::default() }), Cancelled, &[]);
}

/// L(i, j) = 1 + min(i, j).
struct Brownian(usize);

impl Kernel for Brownian {
    fn name(&self) -> &str {
        "test.brownian"
    }

    fn size(&self) -> usize {
        self.0
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        out.iter_mut()
            .enumerate()
            .for_each(|(at, out)| *out = 1.0 + rows[at].min(columns[at]) as f64);
        Ok(())
    }
}

struct BrownianFactory;

impl KernelFactory for BrownianFactory {
    fn name(&self) -> &str {
        "test.brownian"
    }

    fn help(&self) -> &str {
        "The covariance of a random walk."
    }

    fn options(&self) -> &[OptionInfo] {
        const { &[OptionInfo::required("times", OptionType::Int, "how many items")] }
    }

    fn create(&self, options: &Options) -> Result<Arc<dyn Kernel>> {
        Ok(Arc::new(Brownian(options.count("times")?.unwrap_or(0))))
    }
}

#[test]
fn a_kernel_added_from_rust_gets_the_general_methods() {
    registry::add(Box::new(BrownianFactory)).unwrap();
    assert_fails(registry::add(Box::new(BrownianFactory)), InvalidArgument, &["taken"]);
    let kernel = registry::create("test.brownian", &Options::new().with("times", 12)).unwrap();
    // A set's minor is the product of its gaps, which is largest when they are equal.
    assert_eq!(best(&kernel, 2, &BestOptions::default()).unwrap(), [5, 11]);
    assert_eq!(sampler(&kernel, 4, &SamplerOptions::default()).draw().unwrap().len(), 4);
}

#[test]
fn features_are_the_same_in_either_layout() {
    // There are more rows than the kernel keeps of a column-major table.
    let (n, d) = (5000, 3);
    let rows = centred(n * d, 1);
    let columns = Vec::from_iter((0..n * d).map(|at| rows[at % n * d + at / n]));
    let by_columns =
        registry::create("features", &matrix(&columns, n).with("layout", "column")).unwrap();
    for items in [vec![7, 7 + 2048, 4999, 7], Vec::from_iter(2040..2070)] {
        let expected =
            gram(&Vec::from_iter(items.iter().flat_map(|item| &rows[item * d..][..d]).copied()), d);
        for kernel in [&by_columns, &features(&rows, d)] {
            let found = kernel.submatrix(&items).unwrap();
            found.iter().zip(&expected).for_each(|(a, b)| assert_close(*a, *b, 1e-14));
            let mut diagonal = [0.0];
            kernel.diagonal(items[2], &mut diagonal).unwrap();
            assert_close(diagonal[0], expected[2 * items.len() + 2], 1e-14);
        }
    }
}

#[test]
fn a_kernels_own_work_can_be_cancelled() {
    let armed = Arc::new(AtomicBool::new(false));
    let seen = armed.clone();
    let slow = move |rows: &[usize], columns: &[usize], out: &mut [f64]| {
        std::thread::sleep(Duration::from_millis(if seen.load(SeqCst) { 30 } else { 0 }));
        out.iter_mut().enumerate().for_each(|(at, out)| *out = f64::from(rows[at] == columns[at]));
        Ok(())
    };
    let seen = armed.clone();
    let stop = move |_: &str, _, _| {
        if seen.load(SeqCst) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let control = Control { threads: 1, progress: Some(Arc::new(stop)) };
    let params = CallbackParams {
        matrix: MatrixParams { control, ..Default::default() },
        thread_safe: false,
    };
    let kernel: Arc<dyn Kernel> = Arc::new(Callback::batched(600, slow, &params).unwrap());
    armed.store(true, SeqCst);
    assert_fails(kernel.info("rank"), Cancelled, &[]);
    assert_fails(kernel.log_det(&Vec::from_iter(0..600)), Cancelled, &[]);
}
