//! Large and awkward graphs, threads, and cancellation.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use kdpp::graph::LaplacianKind::{Combinatorial, Normalized};

use kdpp::{Control, ErrorKind, SamplerOptions};

use crate::common::law::{SIGNIFICANCE, inclusion_p_value};
use crate::common::{assert_close, assert_fails, on_small_stack};
use crate::reference::*;

#[test]
fn no_shape_or_size_of_sample_hangs() {
    on_small_stack(|| {
        let pairs = Sketch::unweighted(2000, (0..1000).map(|pair| (2 * pair, 2 * pair + 1)));
        let sketches = [
            Sketch::path(5000),
            Sketch::star(5000),
            Sketch::barbell(40, 1000),
            Sketch::grid(30).spanning(12.0),
            pairs,
        ];
        for (sketch, kind) in sketches.iter().flat_map(|sketch| KINDS.map(|kind| (sketch, kind))) {
            let kernel = sketch.kernel(kind);
            let rank = kernel.info("rank").unwrap()[0] as usize;
            assert_eq!(rank, if sketch.vertices == 2000 { 1000 } else { sketch.vertices - 1 });
            for k in [0, 1, 2, 50, rank / 2, rank - 1, rank] {
                let mut sampler = sampler(&kernel, Some(k), &SamplerOptions::default()).unwrap();
                let set = sampler.draw().unwrap();
                assert!(set.len() == k && kernel.log_det(&set).unwrap().is_finite(), "k = {k}");
                assert_eq!(sampler.error_bound(), 0.0);
            }
        }
    });
}

/// The mean size stalls at 39 over a wide range of scales, which misleads a quick tuning.
#[test]
fn sizes_beside_a_gap_in_the_spectrum_are_drawn() {
    let mut sketch = Sketch::path(400);
    sketch.edges.iter_mut().skip(9).step_by(10).for_each(|edge| edge.2 = 1e-3);
    let kernel = sketch.kernel(Combinatorial);
    for k in [37, 39, 41] {
        let mut sampler =
            sampler(&kernel, Some(k), &by("forest", &SamplerOptions::default())).unwrap();
        let (items, inclusion) = (sampler.draw_many(200).unwrap(), sampler.inclusion().unwrap());
        assert!(inclusion_p_value(&inclusion, &items, 200) > SIGNIFICANCE);
    }
}

#[test]
fn probabilities_work_on_tens_of_thousands_of_vertices() {
    [(20_000, 30), (5_000, 400)].into_iter().for_each(|(n, k)| check_a_ring(n, k));
}

fn check_a_ring(n: usize, k: usize) {
    let ring = Sketch::unweighted(n, (0..n).map(|vertex| (vertex, (vertex + 1) % n)))
        .kernel(Combinatorial);
    let mut sampler = sampler(&ring, Some(k), &SamplerOptions::default()).unwrap();
    sampler
        .inclusion()
        .unwrap()
        .into_iter()
        .for_each(|found| assert_close(found * n as f64, k as f64, 1e-9));
    // A ring's eigenvalues are known, and their elementary symmetric polynomial is the normaliser.
    let (mut sums, scale) = (vec![0.0; k + 1], (k as f64 / n as f64).powi(2));
    sums[0] = 1.0;
    for mode in 1..n {
        let value = scale * (2.0 * (std::f64::consts::PI * mode as f64 / n as f64).sin()).powi(-2);
        (1..=k).rev().for_each(|size| sums[size] += value * sums[size - 1]);
    }
    let set = sampler.draw().unwrap();
    assert_close(
        sampler.log_probability(&set).unwrap(),
        ring.log_det(&set).unwrap() - sums[k].ln() + k as f64 * scale.ln(),
        1e-12,
    );
}

/// A hypercube is too well knit to factor, and its kernel is known.
#[test]
fn gradients_give_entries_where_a_factor_would_not_fit() {
    let (dimensions, n) = (15, 1usize << 15);
    let corners =
        (0..n).flat_map(|corner| (0..dimensions).map(move |axis| (corner, corner ^ 1 << axis)));
    let graph = Sketch::unweighted(n, corners.filter(|(a, b)| a < b)).graph();
    let entry = |apart: usize| {
        let term = |mode: usize| {
            (-1f64).powi((mode & apart).count_ones() as i32) / f64::from(2 * mode.count_ones())
        };
        (1..n).map(term).sum::<f64>() / n as f64
    };
    let (kernel, items) = (pinv(graph.clone(), Combinatorial), [0, 1, 6, n - 1]);
    let expected: Vec<f64> = items.iter().flat_map(|a| items.map(|b| entry(a ^ b))).collect();
    kernel
        .submatrix(&items)
        .unwrap()
        .iter()
        .zip(&expected)
        .for_each(|(&found, &entry)| assert_close(found, entry, 1e-12));
    assert_close(
        kernel.log_det(&items).unwrap(),
        crate::common::law::minor(&expected, &[0, 1, 2, 3]).ln(),
        1e-10,
    );
    assert_close(
        graph.commute_time(0, 1, &Control::default()).unwrap(),
        2.0 * (n - 1) as f64,
        1e-10,
    );
    let odd: Vec<usize> = (1..n).step_by(2).collect();
    let set = sampler(&kernel, Some(20), &conditioned(&[], &[4], &odd)).unwrap().draw().unwrap();
    assert!(set.contains(&4) && set.iter().all(|item| item % 2 == 0));
}

#[test]
fn what_needs_a_factor_says_so_when_there_is_none() {
    let kernel = Sketch::tangle(300_000, 5).kernel(Normalized);
    let powered = SamplerOptions { power: 2.0, ..Default::default() };
    assert_fails(sampler(&kernel, Some(5), &powered), ErrorKind::TooLarge, &["factor", "limit"]);
    let options = SamplerOptions { expected_size: Some(3000.0), ..Default::default() };
    let mut sampler = sampler(&kernel, None, &options).unwrap();
    assert_eq!(sampler.error_bound(), 1.0);
    assert_close(sampler.draw().unwrap().len() as f64, 3000.0, 0.08);
    assert_fails(sampler.inclusion(), ErrorKind::TooLarge, &["limit"]);
}

#[test]
fn extreme_weights_are_refused() {
    let graph = Sketch::new(3, &[(0, 1, 1e-200), (1, 2, 1.0)]).graph();
    let kernel = kdpp::kernel::graph::LaplacianPinv::new(graph, &Default::default());
    assert_fails(kernel, ErrorKind::TooLarge, &["1e150"]);
    let graph = Sketch::new(3, &[(0, 1, 1e-290), (1, 2, 2e-290)]).graph();
    let kernel = kdpp::kernel::graph::LaplacianPinv::new(graph, &Default::default());
    assert_fails(kernel, ErrorKind::TooLarge, &["1e±280"]);
    let huge = by("forest", &conditioned(&[1e200; 7], &[], &[]));
    assert_fails(
        sampler(&knot().kernel(Normalized), None, &huge),
        ErrorKind::TooLarge,
        &["qualities"],
    );
}

#[test]
fn threads_batches_and_seeking_change_no_draw() {
    for (sketch, k) in [(Sketch::grid(101), 60), (Sketch::path(10_000), 5)] {
        let (kernel, control) = (sketch.kernel(Normalized), Control { threads: 3, progress: None });
        let serial =
            sampler(&kernel, Some(k), &SamplerOptions::default()).unwrap().draw_many(6).unwrap();
        let mut threaded =
            sampler(&kernel, Some(k), &SamplerOptions { control, ..Default::default() }).unwrap();
        assert_eq!(threaded.draw_many(6).unwrap(), serial);
        for draw in (0..6).rev() {
            threaded.seek(draw as u64);
            assert_eq!(threaded.draw().unwrap(), serial[draw * k..][..k]);
        }
    }
}

#[test]
fn a_cancelled_draw_loses_nothing() {
    let cancels = Arc::new(AtomicBool::new(false));
    let flag = cancels.clone();
    let progress = move |_: &str, _, _| {
        if flag.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let control = Control { threads: 1, progress: Some(Arc::new(progress)) };
    for method in METHODS {
        let options =
            by(method, &SamplerOptions { control: control.clone(), ..Default::default() });
        let mut sampler =
            sampler(&Sketch::grid(40).kernel(Normalized), Some(20), &options).unwrap();
        let first = sampler.draw().unwrap();
        sampler.seek(0);
        cancels.store(true, Relaxed);
        assert_fails(sampler.draw_many(100_000), ErrorKind::Cancelled, &[]);
        cancels.store(false, Relaxed);
        assert_eq!(sampler.draw().unwrap(), first);
    }
}
