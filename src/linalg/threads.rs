//! Making threads ready for faer. A thread's first product takes a buffer of twice the machine's
//! last-level cache, keeps it, and aborts if it is refused. So whatever multiplies, solves or
//! factorises reserves it here first, where a refusal is an error.

use std::cell::Cell;
use std::fs;
use std::hint::black_box;
use std::sync::Mutex;

use faer::{MatMut, MatRef, Par};
use once_cell::race::OnceBox;

use crate::error::Result;
use crate::memory;
use crate::work::Work;

/// The side of the least square that faer multiplies with the buffer.
const SIDE: usize = 17;
/// It covers faer's own floors, and machines that do not describe their caches.
const LEAST_CACHE: usize = 16 << 20;

/// Fewer multiplications than this do not pay for starting threads.
const LEAST_FOR_THREADS: f64 = 1e8;

/// Makes sure that this thread has its buffer.
pub(crate) fn reserve() -> Result<()> {
    thread_local!(static RESERVED: Cell<bool> = const { Cell::new(false) });
    static CACHE: OnceBox<usize> = OnceBox::new();
    if !RESERVED.get() {
        let cache = *CACHE.get_or_init(|| Box::new(cache_bytes().unwrap_or(0).max(LEAST_CACHE)));
        // The extra megabyte allows for alignment.
        drop(black_box(memory::with_capacity::<u8>(2 * cache + (1 << 20))?));
        let mut out = [0.0; SIDE * SIDE];
        let zeros = MatRef::from_column_major_slice(&[0.0; SIDE * SIDE], SIDE, SIDE);
        let out = MatMut::from_column_major_slice_mut(&mut out, SIDE, SIDE);
        super::product(out, zeros, zeros, Par::Seq);
        RESERVED.set(true);
    }
    Ok(())
}

/// The size of all the third-level caches together.
fn cache_bytes() -> Option<usize> {
    let read = |name| fs::read_to_string(format!("/sys/devices/system/cpu/{name}")).ok();
    let kilobytes: usize =
        read("cpu0/cache/index3/size")?.trim().strip_suffix('K')?.parse().ok()?;
    let mask = read("cpu0/cache/index3/shared_cpu_map")?;
    let sharers: u32 =
        mask.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones).sum();
    let last: usize = read("online")?.trim().rsplit(['-', ',']).next()?.parse().ok()?;
    Some((kilobytes << 10) * (last + 1).div_ceil(sharers.max(1) as usize))
}

/// Runs a step of about `multiplications`: on the call's threads if it is worth that and each can
/// have its buffer, and otherwise on this one.
pub(crate) fn on_threads<T: Send>(
    multiplications: f64,
    work: &Work,
    step: impl FnOnce(Par) -> Result<T> + Send,
) -> Result<T> {
    reserve()?;
    if multiplications < LEAST_FOR_THREADS {
        return step(Par::Seq);
    }
    // In turn, so that no two threads count on the same free memory.
    let turn = Mutex::new(());
    let is_ready = |_: rayon::BroadcastContext| {
        let _held = turn.lock();
        reserve().is_ok()
    };
    let outcome = work.with_pool(|par| {
        let ready = par == Par::Seq || rayon::broadcast(is_ready).iter().all(|&ready| ready);
        if ready { Ok(step(par)) } else { Err(step) }
    });
    outcome.unwrap_or_else(|step| step(Par::Seq))
}
