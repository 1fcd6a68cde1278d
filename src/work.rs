//! Progress, cancellation and threads for one call.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak, mpsc};
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::error::{Result, failure};

/// The name of every thread that the library starts.
pub(crate) const THREAD_NAME: &str = "kdpp";

const FIRST_REPORT: Duration = Duration::from_millis(50);
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);
/// More threads than this only get in each other's way.
const MOST_THREADS: usize = 256;

/// Hears the stage, the work done and the total (0 when unknown), on the calling thread, about
/// ten times a second. `Break` cancels the call.
pub type Progress = Arc<dyn Fn(&str, u64, u64) -> ControlFlow<()> + Send + Sync>;

/// How a call may use the machine, and whom it tells.
#[derive(Clone)]
pub struct Control {
    /// How many threads to use; 0 uses every core. The default, 1, starts none.
    pub threads: usize,
    /// The progress callback.
    pub progress: Option<Progress>,
}

impl Default for Control {
    fn default() -> Self {
        Self { threads: 1, progress: None }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("threads", &self.threads).finish_non_exhaustive()
    }
}

impl Control {
    /// [`start`](Self::start), for a kernel's own work. The call that asked for the entries hears of
    /// it too, and can cancel it. On one of the library's threads it starts no more.
    pub(crate) fn start_anywhere(&self) -> Work {
        let asker = OUTERMOST.try_with(|outermost| outermost.borrow().upgrade()).ok().flatten();
        let work = match thread::current().name() {
            Some(THREAD_NAME) => Self::default().start(),
            _ => self.start(),
        };
        Work { asker, ..work }
    }

    /// Runs a call whose long work has only [`checkpoint`]s.
    pub(crate) fn run<T>(&self, call: impl FnOnce() -> T) -> T {
        let _listening = self.start();
        call()
    }

    /// Starts the clock for one call, on the calling thread.
    pub(crate) fn start(&self) -> Work {
        let threads = match self.threads {
            0 => thread::available_parallelism().map_or(1, usize::from),
            asked => asked.min(MOST_THREADS),
        };
        let reporter = self.progress.clone().map(|callback| {
            Arc::new(Reporter {
                callback,
                caller: thread::current().id(),
                due: AtomicU64::new(clock() + FIRST_REPORT.as_nanos() as u64),
                cancelled: AtomicBool::new(false),
            })
        });
        let work = Work { threads, reporter, asker: None, abandoned: None, overall: None };
        work.claim_thread();
        work
    }
}

/// [`Work::tick`] on the call that this thread is working for, from a plain pass over memory. It
/// acts only at every `period`-th `step`, so a short pass pays nothing.
#[inline]
pub(crate) fn checkpoint(stage: &str, step: usize, period: usize) -> Result<()> {
    match step % period == period - 1 {
        true => Control::default().start_anywhere().tick(stage, 0, 0),
        false => Ok(()),
    }
}

/// Nanoseconds since some moment, to within a few milliseconds. This clock is read five times
/// faster than the exact one, which would slow the tiniest draws by a sixth.
#[cfg(target_os = "linux")]
fn clock() -> u64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is writable.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC_COARSE, &mut now) };
    now.tv_sec as u64 * 1_000_000_000 + now.tv_nsec as u64
}

#[cfg(not(target_os = "linux"))]
fn clock() -> u64 {
    static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    START.get_or_init(std::time::Instant::now).elapsed().as_nanos() as u64
}

thread_local! {
    /// The reporter of the call that this thread is working for, while that lasts.
    static OUTERMOST: RefCell<Weak<Reporter>> = const { RefCell::new(Weak::new()) };
}

struct Reporter {
    callback: Progress,
    caller: ThreadId,
    /// By the [`clock`].
    due: AtomicU64,
    cancelled: AtomicBool,
}

impl Reporter {
    fn report_if_due(&self, stage: &str, done: u64, total: u64) {
        let is_due = clock() >= self.due.load(Relaxed);
        if is_due && thread::current().id() == self.caller && !self.cancelled.load(Relaxed) {
            // The callback may call the library, and must not be run again from there.
            self.due.store(u64::MAX, Relaxed);
            self.cancelled.store((self.callback)(stage, done, total).is_break(), Relaxed);
            self.due.store(clock() + BETWEEN_REPORTS.as_nanos() as u64, Relaxed);
        }
    }
}

/// One call in progress. Everything that can take long borrows it.
#[derive(Clone)]
pub(crate) struct Work {
    threads: usize,
    reporter: Option<Arc<Reporter>>,
    /// In a kernel's own work: the reporter of the call that asked for it.
    asker: Option<Arc<Reporter>>,
    /// Set when a job beside this one has failed.
    abandoned: Option<Arc<AtomicBool>>,
    /// What to report in place of a step's own progress.
    overall: Option<(&'static str, u64, u64)>,
}

impl Work {
    fn claim_thread(&self) {
        let Some(reporter) = self.asker.as_ref().or(self.reporter.as_ref()) else { return };
        // The storage is gone if the host calls in while the thread exits.
        let _ = OUTERMOST.try_with(|outermost| {
            if outermost.borrow().strong_count() == 0 {
                outermost.replace(Arc::downgrade(reporter));
            }
        });
    }

    /// How many threads this call may use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The same call, held to the calling thread.
    pub fn serial(&self) -> Self {
        Self { threads: 1, ..self.clone() }
    }

    /// The same call, reporting this progress whatever its steps say of themselves.
    pub fn showing(&self, stage: &'static str, done: usize, total: usize) -> Self {
        Self { overall: Some((stage, done as u64, total as u64)), ..self.clone() }
    }

    /// Reports progress if that is due, and fails if the call should stop. It costs under 10 ns,
    /// on any thread: call it at least every few milliseconds.
    pub fn tick(&self, stage: &str, done: u64, total: u64) -> Result<()> {
        let (stage, done, total) = self.overall.unwrap_or((stage, done, total));
        let mut stop = self.abandoned.as_ref().is_some_and(|flag| flag.load(Relaxed));
        for reporter in self.reporter.iter().chain(&self.asker) {
            reporter.report_if_due(stage, done, total);
            stop |= reporter.cancelled.load(Relaxed);
        }
        if stop {
            return Err(failure!(Cancelled, "the progress callback cancelled the call ({stage})"));
        }
        Ok(())
    }

    /// [`tick`](Self::tick) at every 64th step, for steps that cost hardly more than a tick.
    #[inline]
    pub fn step(&self, stage: &str, done: usize, total: usize) -> Result<()> {
        if done.is_multiple_of(64) { self.tick(stage, done as u64, total as u64) } else { Ok(()) }
    }

    /// An unstable sort, by halves if it is long, so that it can be cancelled.
    pub fn sort<T>(&self, values: &mut [T], order: &impl Fn(&T, &T) -> Ordering) -> Result<()> {
        if values.len() <= 1 << 20 {
            values.sort_unstable_by(order);
            return Ok(());
        }
        self.tick("sorting", 0, 0)?;
        let (low, _, high) = values.select_nth_unstable_by(values.len() / 2, order);
        self.sort(low, order).and_then(|()| self.sort(high, order))
    }

    /// Runs `job` on everything in `jobs`, on the calling thread and as many more as allowed.
    /// Each thread takes one element of `states`, so their number caps the threads too. The first
    /// failure stops the rest.
    pub fn for_each<S: Send, J>(
        &self,
        stage: &str,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        states: &mut [S],
        job: impl Fn(&mut S, J, &Work) -> Result<()> + Sync,
    ) -> Result<()> {
        let total = jobs.len();
        let threads = self.threads.min(states.len()).min(total);
        if threads <= 1 {
            return jobs.enumerate().try_for_each(|(done, next)| {
                self.tick(stage, done as u64, total as u64)?;
                job(&mut states[0], next, self)
            });
        }

        let abandoned = Arc::new(AtomicBool::new(false));
        let inner = Self { abandoned: Some(abandoned.clone()), ..self.serial() };
        let queue = Mutex::new(jobs.enumerate());
        let first_failure = Mutex::new(Ok(()));
        let record = |outcome: Result<()>| {
            if outcome.is_err() && !abandoned.swap(true, Relaxed) {
                *first_failure.lock().unwrap_or_else(PoisonError::into_inner) = outcome;
            }
        };
        let drain = |state: &mut S| {
            inner.claim_thread();
            let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            record(std::iter::from_fn(take).try_for_each(|(done, next)| {
                inner.tick(stage, done as u64, total as u64)?;
                job(state, next, &inner)
            }));
        };
        let (own, others) = states[..threads].split_at_mut(1);
        thread::scope(|scope| {
            let (alive, all_gone) = mpsc::channel::<()>();
            for state in others {
                let (alive, drain) = (alive.clone(), &drain);
                // If the system refuses a thread, the remaining ones do its share.
                let _ = thread::Builder::new().name(THREAD_NAME.into()).spawn_scoped(
                    scope,
                    move || {
                        drain(state);
                        drop(alive);
                    },
                );
            }
            drop(alive);
            drain(&mut own[0]);
            while all_gone.recv_timeout(FIRST_REPORT) == Err(mpsc::RecvTimeoutError::Timeout) {
                record(inner.tick(stage, total as u64 - 1, total as u64));
            }
        });
        first_failure.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a factorisation on a pool that lives for this call only: a global pool would hang in
    /// a forked child. `factorise` may run on another thread, so it must not call back to the user.
    pub fn with_pool<T: Send>(&self, factorise: impl FnOnce(faer::Par) -> T + Send) -> T {
        let builder = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .thread_name(|_| THREAD_NAME.into());
        match (self.threads > 1).then(|| builder.build()) {
            Some(Ok(pool)) => pool.install(|| factorise(faer::Par::rayon(self.threads))),
            _ => factorise(faer::Par::Seq),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_sort_is_in_order() {
        let count = 3 << 20;
        let mut values: Vec<u64> = (0..count).map(|value| value * 1_000_003 % count).collect();
        Control::default().start().sort(&mut values, &u64::cmp).unwrap();
        assert!(values.into_iter().eq(0..count));
    }

    #[test]
    fn a_call_can_cancel_its_kernels_own_work_on_any_thread() {
        let kernels_work = || {
            let work = Control::default().start_anywhere();
            (0..5000).try_for_each(|_| {
                thread::sleep(Duration::from_millis(1));
                work.tick("entries", 0, 0)
            })
        };
        let progress: Progress = Arc::new(|_, _, _| ControlFlow::Break(()));
        let call = Control { threads: 2, progress: Some(progress) }.start();
        let mut finished = [false; 2];
        let outcome = call.for_each("drawing", 0..2, &mut finished, |finished, _, _| {
            kernels_work().map(|()| *finished = true)
        });
        assert!(outcome.is_err() && finished == [false; 2]);
        drop(call);
        assert!(Control::default().start_anywhere().tick("entries", 0, 0).is_ok());
    }
}
