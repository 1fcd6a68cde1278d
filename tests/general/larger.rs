//! Kernels too large to list: samplers against exact inclusion probabilities, and `auto`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use kdpp::ErrorKind::TooLarge;
use kdpp::infer::best;
use kdpp::kernel::user::{Callback, CallbackParams};
use kdpp::{Control, Kernel, SamplerOptions};

use crate::common::law::{
    SIGNIFICANCE, assert_sharp_fit, draws, inclusion_p_value, minor, normalised,
};
use crate::common::{assert_close, assert_fails, on_small_stack};
use crate::inputs::*;

/// The draws fit the inclusion probabilities, and the same test refuses ones moved towards uniform.
pub fn assert_inclusion(
    kernel: &Arc<dyn Kernel>,
    k: usize,
    options: &SamplerOptions,
    count: usize,
) {
    let mut sampler = sampler(kernel, k, options);
    let (items, inclusion) = (sampler.draw_many(count).unwrap(), sampler.inclusion().unwrap());
    assert_close(inclusion.iter().sum(), k as f64, 1e-9);
    let p = inclusion_p_value(&inclusion, &items, count);
    assert!(p > SIGNIFICANCE, "{}: p = {p:e}", sampler.method());
    let mean = k as f64 / inclusion.len() as f64;
    let flatter: Vec<f64> = inclusion.iter().map(|p| 0.5 * p + 0.5 * mean).collect();
    assert!(inclusion_p_value(&flatter, &items, count) < SIGNIFICANCE);
}

/// The same kernel through a callback, with counts of its calls and entries.
fn counted(inner: Arc<dyn Kernel>) -> (Arc<dyn Kernel>, Arc<[AtomicUsize; 2]>) {
    let (n, counts) = (inner.size(), Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]));
    let seen = counts.clone();
    let batch = move |rows: &[usize], columns: &[usize], out: &mut [f64]| {
        seen[0].fetch_add(1, Relaxed);
        seen[1].fetch_add(out.len(), Relaxed);
        inner.entries(rows, columns, out)
    };
    (Arc::new(Callback::batched(n, batch, &CallbackParams::default()).unwrap()), counts)
}

#[test]
fn draws_match_the_exact_inclusion_probabilities() {
    let kernel = gaussian(300, 3, 0.4);
    assert_inclusion(&kernel, 30, &by("down-up"), 1200);
    assert_inclusion(&kernel, 30, &SamplerOptions { draws: 3000, ..by("spectral") }, 3000);
    assert_inclusion(&kernel, 30, &by("spectral"), 1200);
}

#[test]
fn a_smooth_kernel_is_sampled_under_an_envelope() {
    // By the diagonal alone, fewer than one proposal in a thousand would pass.
    let quality: Vec<f64> = (0..400).map(|item| 1.0 + (item % 2) as f64).collect();
    let options =
        SamplerOptions { conditions: conditions(Some(&quality), &[], &[]), ..by("down-up") };
    assert_inclusion(&gaussian(400, 1, 0.5), 6, &options, 1500);
}

/// Dropping a cluster's only item blunts the envelope, so rounds are cut short around such steps.
#[test]
fn tight_clusters_are_sampled_in_broken_rounds() {
    let (centres, noise) = (uniform(12 * 3, 1), uniform(240 * 3, 2));
    let rows = Vec::from_iter((0..240 * 3).map(|at| centres[at % 36] + 0.01 * noise[at]));
    let kernel = points(&rows, 3, &Default::default());
    let quality = Vec::from_iter((0..240).map(|item| 1.0 + f64::from(item % 5 == 0)));
    let conditions = conditions(Some(&quality), &[], &[]);
    assert_inclusion(&kernel, 20, &SamplerOptions { conditions, ..by("down-up") }, 800);
}

#[test]
fn heavy_copies_do_not_stall_or_bend_the_chain() {
    let mut rows = centred(400 * 8, 1);
    (1..30).for_each(|copy| rows.copy_within(0..8, 8 * copy));
    let quality: Vec<f64> =
        (0..400).map(|item| if item < 30 { 1e6 } else { 1.0 + (item % 5) as f64 }).collect();
    let options =
        SamplerOptions { conditions: conditions(Some(&quality), &[399], &[]), ..by("down-up") };
    assert_inclusion(&features(&rows, 8), 5, &options, 1000);
}

#[test]
fn spectral_is_exact_when_its_factor_leaves_much_out() {
    // 36 columns do for k = 2, and the small items, which only the remainder holds, carry the rest.
    let n = 90;
    let mut matrix = gram(&centred(n * 200, 2), 200);
    let size = |item: usize| if item < 3 { 1.0 } else { 0.12 };
    matrix.iter_mut().enumerate().for_each(|(at, entry)| *entry *= size(at / n) * size(at % n));
    let groups = |set: &[usize]| {
        set.iter().map(|&item| if item < 3 { item } else { 3 + item / 15 }).collect::<Vec<_>>()
    };
    for include in [&[][..], &[1]] {
        let mut weights = std::collections::BTreeMap::new();
        for pair in (0..n).flat_map(|j| (0..j).map(move |i| [i, j])) {
            let mut set = [include, &pair].concat();
            set.sort_unstable();
            *weights.entry(groups(&set)).or_default() += minor(&matrix, &set);
        }
        let options =
            SamplerOptions { conditions: conditions(None, include, &[]), ..by("spectral") };
        let mut sampler = sampler(&dense(&matrix), 2 + include.len(), &options);
        let drawn: Vec<_> = draws(&mut sampler, 40_000).iter().map(|set| groups(set)).collect();
        assert_sharp_fit(&normalised(weights), &drawn);
    }
}

#[test]
fn auto_weighs_set_up_against_draws() {
    let method = |kernel, k, draws, tolerance| {
        sampler(kernel, k, &SamplerOptions { draws, tolerance, ..Default::default() }).method()
    };
    let jagged = gaussian(300, 5, 0.1);
    let (rough, smooth, tall) =
        (gaussian(1500, 5, 0.5), gaussian(20_000, 1, 0.3), features(&centred(20_000 * 20, 3), 20));
    assert_eq!(method(&rough, 20, 1, None), "down-up");
    assert_eq!(method(&rough, 20, 5000, None), "spectral");
    assert_eq!(method(&rough, 20, 1, Some(0.0)), "spectral");
    assert_eq!(method(&jagged, 20, 1, Some(0.0)), "banded");
    assert_eq!(method(&tall, 10, 1, None), "down-up");
    assert_eq!(method(&tall, 10, 1000, None), "spectral");
    assert_eq!(method(&smooth, 10, 20, None), "spectral");
    // Only the fall of the first columns tells these two apart.
    let (fading, lasting) = (gaussian(1500, 3, 0.3), gaussian(1500, 8, 0.3));
    assert_eq!(method(&fading, 200, 1, Some(0.0)), "spectral");
    assert_eq!(method(&lasting, 200, 1, Some(0.0)), "banded");
}

#[test]
fn a_large_callback_is_read_sparingly_and_in_batches() {
    on_small_stack(|| {
        let n = 200_000;
        let (kernel, counts) = counted(gaussian(n, 5, 0.5));
        let mut sampler = sampler(&kernel, 50, &SamplerOptions::default());
        sampler.draw().unwrap();
        assert!(sampler.error_bound() <= 1e-6);
        let [calls, entries] = [0, 1].map(|at| counts[at].load(Relaxed));
        assert!(entries < 5 * n && entries > 300 * calls, "{entries} entries in {calls} calls");
    });
}

#[test]
fn what_needs_too_large_a_spectrum_states_the_limit() {
    let kernel = gaussian(400_000, 5, 0.1);
    assert_fails(sampler(&kernel, 5, &SamplerOptions::default()).inclusion(), TooLarge, &["10000"]);
    let exact = SamplerOptions { tolerance: Some(0.0), ..Default::default() };
    assert_fails(try_sampler(&kernel, Some(5), &exact), TooLarge, &["10000"]);
    assert_fails(try_sampler(&kernel, None, &SamplerOptions::default()), TooLarge, &["10000"]);
    let powered = SamplerOptions { power: 0.5, ..Default::default() };
    assert_fails(sampler(&kernel, 5, &powered).inclusion(), TooLarge, &["power", "limit"]);
}

#[test]
fn a_draw_depends_only_on_its_number() {
    let kernel = gaussian(200, 3, 0.5);
    for (method, steps) in
        [("spectral", None), ("banded", None), ("down-up", None), ("swap", Some(999))]
    {
        let options = SamplerOptions { steps, tolerance: None, ..by(method) };
        let all = sampler(&kernel, 20, &options).draw_many(12).unwrap();
        let control = Control { threads: 2, progress: None };
        let mut threaded = sampler(&kernel, 20, &SamplerOptions { control, ..options });
        assert_eq!(threaded.draw_many(12).unwrap(), all);
        threaded.seek(7);
        assert_eq!(threaded.draw().unwrap(), all[7 * 20..8 * 20]);
        assert_ne!(all[..20], all[20..40]);
    }
}

#[test]
fn sets_too_large_to_factorise_are_refused_before_any_work() {
    let (n, k) = (40_000, 16_385);
    let (kernel, items) = (gaussian(n, 5, 0.01), Vec::from_iter(0..k));
    for method in ["spectral", "down-up", "swap"] {
        assert_fails(try_sampler(&kernel, Some(k), &by(method)), TooLarge, &["16384"]);
    }
    let included = SamplerOptions { conditions: conditions(None, &items, &[]), ..by("spectral") };
    assert_fails(try_sampler(&kernel, Some(k), &included), TooLarge, &["16384"]);
    assert_fails(try_sampler(&kernel, None, &included), TooLarge, &["16384"]);
    assert_fails(best(&kernel, k, &Default::default()), TooLarge, &["16384"]);
    assert_fails(best(&kernel, k - 1, &Default::default()), TooLarge, &["536870912"]);
    assert_fails(kernel.log_det(&items), TooLarge, &["16384"]);
    assert_eq!(features(&uniform(k, 1), 1).log_det(&items).unwrap(), f64::NEG_INFINITY);
    assert_fails(kernel.info("rank"), TooLarge, &["100000000"]);
}

#[test]
fn a_projection_of_many_vectors_has_the_right_law() {
    // With many vectors, reflections wait for the end of a pool. One item of each 72 is left out.
    let (n, k) = (72, 71);
    let rows = centred(n * k, 3);
    let (matrix, all_but) =
        (gram(&rows, k), |out| Vec::from_iter((0..n).filter(|&item| item != out)));
    let mut weights = std::collections::BTreeMap::new();
    (0..n).for_each(|out| {
        *weights.entry(vec![out % 4]).or_default() += minor(&matrix, &all_but(out))
    });
    let mut sampler = sampler(&features(&rows, k), k, &by("spectral"));
    let left_out = |set: &Vec<usize>| vec![(n * k / 2 - set.iter().sum::<usize>()) % 4];
    assert_sharp_fit(
        &normalised(weights),
        &Vec::from_iter(draws(&mut sampler, 20_000).iter().map(left_out)),
    );
}
