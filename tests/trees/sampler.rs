//! The rules that every sampler keeps, shown on a tree.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use kdpp::ErrorKind::{self, Cancelled, Infeasible, InvalidArgument, TooLarge, Unsupported};
use kdpp::{Options, Sampler, SamplerOptions};

use crate::common::assert_fails;
use crate::common::law::{SIGNIFICANCE, draws, enumerate, normalised, p_value};
use crate::make::{bushy, kernel, kernel_of, matrix, options, sampler};

#[test]
fn a_draw_depends_only_on_its_number() {
    let kernel = kernel_of(bushy(5000, true), options!()).unwrap();
    let with_threads = |threads: i32| {
        sampler(&kernel, Some(60), &options!(draws = 1000, threads = threads)).unwrap()
    };
    let singly = draws(&mut with_threads(1), 300);
    for threads in [1, 2, 0, 7] {
        let mut sampler = with_threads(threads);
        let batches = [sampler.draw_many(1), sampler.draw_many(0), sampler.draw_many(299)]
            .map(Result::unwrap);
        assert_eq!(batches.concat(), singly.concat());
        sampler.seek(123);
        assert_eq!((sampler.draw().unwrap(), sampler.position()), (singly[123].clone(), 124));
        sampler.seek(u64::MAX);
        assert_eq!(sampler.draw_many(2).unwrap()[60..], singly[0]);
    }
}

#[test]
fn neighbouring_draws_and_seeds_are_independent() {
    let kernel = kernel("((a:1,b:2):1,c:1,d:3);", options!()).unwrap();
    let law = enumerate(&matrix(&kernel), Some(2), &SamplerOptions::default());
    let pairs = normalised(
        law.iter().flat_map(|(a, p)| law.iter().map(move |(b, q)| ([&a[..], b].concat(), p * q))),
    );
    let seeded = |seed| Sampler::new(kernel.clone(), 2, seed, &SamplerOptions::default()).unwrap();
    let by_number = seeded(0).draw_many(40_000).unwrap();
    let by_seed: Vec<usize> = (0..40_000).flat_map(|seed| seeded(seed).draw().unwrap()).collect();
    for items in [by_number, by_seed] {
        assert!(
            p_value(&pairs, &items.chunks(4).map(<[usize]>::to_vec).collect::<Vec<_>>())
                > SIGNIFICANCE
        );
    }
}

#[test]
fn the_extreme_sizes() {
    let kernel = kernel("((a,b),c);", options!()).unwrap();
    let draw = |k| sampler(&kernel, Some(k), &options!())?.draw();
    assert_eq!([draw(0).unwrap(), draw(3).unwrap()], [vec![], vec![0, 1, 2]]);
    assert_fails(draw(4), Infeasible, &["only 3 items"]);
    assert_fails(draw(usize::MAX), Infeasible, &["only 3 items"]);
    assert_fails(
        sampler(&kernel, Some(2), &options!()).unwrap().draw_many(usize::MAX),
        TooLarge,
        &[],
    );
    assert_fails(
        sampler(&kernel, None, &options!()).unwrap().draw_many(2),
        Unsupported,
        &["one at a time"],
    );
}

#[test]
fn options_that_cannot_apply_are_refused_with_the_cause() {
    let kernel = kernel("((a,b),c);", options!()).unwrap();
    let cases: [(Option<usize>, Options, ErrorKind, &str); 19] = [
        (Some(2), options!(tolerence = 0), InvalidArgument, "did you mean \"tolerance\""),
        (Some(2), options!(tolerance = "low"), InvalidArgument, "must be a real"),
        (Some(2), options!(tolerance = f64::NAN), InvalidArgument, "tolerance"),
        (Some(2), options!(tolerance = -1), InvalidArgument, "between 0 and 1"),
        (Some(2), options!(threads = 1.5), InvalidArgument, "must be an integer"),
        (Some(2), options!(threads = -1), InvalidArgument, "0 or more"),
        (Some(2), options!(method = "tre"), InvalidArgument, "did you mean \"tree\""),
        (Some(2), options!(method = "tree", power = 2), Unsupported, "power"),
        (Some(2), options!(method = "tree", steps = 5), InvalidArgument, "not a chain"),
        (Some(2), options!(jitter = 0), InvalidArgument, "designs"),
        (Some(2), options!(expected_size = 2), InvalidArgument, "any size"),
        (None, options!(power = 2), InvalidArgument, "fixed k"),
        (None, options!(expected_size = 3), Infeasible, "rank"),
        (Some(2), options!(quality = vec![1.0, 1.0]), InvalidArgument, "3 items"),
        (Some(2), options!(quality = vec![1.0, -1.0, 1.0]), InvalidArgument, "item 1"),
        (Some(2), options!(include = vec![3usize]), InvalidArgument, "out of range"),
        (
            Some(2),
            options!(include = vec![1usize], exclude = vec![1usize]),
            InvalidArgument,
            "\"b\"",
        ),
        (Some(1), options!(include = vec![0usize, 1]), Infeasible, "included"),
        (Some(2), options!(exclude = vec![0usize, 1]), Infeasible, "excluded"),
    ];
    for (k, options, kind, phrase) in cases {
        assert_fails(sampler(&kernel, k, &options), kind, &[phrase]);
    }
    let mut whole_reals =
        sampler(&kernel, Some(2), &options!(draws = 5.0, tolerance = 0, threads = 2.0)).unwrap();
    assert_fails(whole_reals.log_probability(&[1, 1]), InvalidArgument, &["twice"]);
}

#[test]
fn cancelling_leaves_the_position_and_progress_is_heard_on_the_calling_thread() {
    let kernel = kernel_of(bushy(20_000, true), options!()).unwrap();
    for threads in [1, 3] {
        let (stop, listeners) =
            (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
        let mut options = options!(threads = threads);
        options.progress = Some(Arc::new({
            let (stop, listeners) = (stop.clone(), listeners.clone());
            move |_, _, _| {
                listeners.lock().unwrap().push(std::thread::current().id());
                if stop.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            }
        }));
        let mut sampler = sampler(&kernel, Some(500), &options).unwrap();
        let first = sampler.draw().unwrap();
        sampler.seek(0);
        stop.store(true, Ordering::Relaxed);
        assert_fails(sampler.draw_many(200_000), Cancelled, &["progress callback"]);
        stop.store(false, Ordering::Relaxed);
        assert_eq!(sampler.draw().unwrap(), first);
        let listeners = listeners.lock().unwrap();
        assert!(
            !listeners.is_empty() && listeners.iter().all(|&id| id == std::thread::current().id())
        );
    }
}
