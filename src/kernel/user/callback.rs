//! A kernel given as a function.

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

use super::{MatrixParams, unit};
use crate::error::{Index, Result, ensure, failure};
use crate::kernel::{Kernel, Properties};
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options, join};
use crate::work::Control;

/// The parameters of a [`Callback`].
#[derive(Clone, Debug, Default)]
pub struct CallbackParams {
    /// What the entries stand for.
    pub matrix: MatrixParams,
    /// Whether the function may run on the library's threads, and on several at once.
    pub thread_safe: bool,
}

impl CallbackParams {
    /// The same parameters by name.
    pub const OPTIONS: &[OptionInfo] = join!(
        MatrixParams::OPTIONS,
        &[OptionInfo::optional(
            "thread_safe",
            OptionType::Int,
            "0",
            "1 lets the callback run on the library's threads, and on several at once",
        )]
    );

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("a callback kernel", Self::OPTIONS)?;
        Ok(Self {
            matrix: MatrixParams::from_options(options)?,
            thread_safe: options.flag("thread_safe")?.unwrap_or(false),
        })
    }
}

type Batch = dyn Fn(&[usize], &[usize], &mut [f64]) -> Result<()> + Send + Sync;

/// Entries from a function, which must give the same value for a pair throughout.
pub struct Callback {
    size: usize,
    function: Box<Batch>,
    properties: Properties,
    /// Held while a function that is not thread-safe runs.
    turn: Mutex<()>,
    control: Control,
}

thread_local! {
    /// The addresses of the kernels whose turn this thread holds.
    static TURNS: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

impl Callback {
    /// The most pairs in one call of the function.
    const BATCH: usize = 1 << 16;

    /// A kernel of `size` items with the entries `entry(i, j)`. NaN reports a failure.
    pub fn new(
        size: usize,
        entry: impl Fn(usize, usize) -> f64 + Send + Sync + 'static,
        params: &CallbackParams,
    ) -> Result<Self> {
        let batch = move |rows: &[usize], columns: &[usize], out: &mut [f64]| {
            for ((out, &row), &column) in out.iter_mut().zip(rows).zip(columns) {
                *out = entry(row, column);
                if out.is_nan() {
                    break;
                }
            }
            Ok(())
        };
        Self::batched(size, batch, params)
    }

    /// A kernel whose function sets `out[t]` to the entry at `rows[t]`, `columns[t]`.
    pub fn batched(
        size: usize,
        function: impl Fn(&[usize], &[usize], &mut [f64]) -> Result<()> + Send + Sync + 'static,
        params: &CallbackParams,
    ) -> Result<Self> {
        let properties = params.matrix.properties(params.thread_safe);
        let kernel = Self {
            size,
            function: Box::new(function),
            properties,
            turn: Mutex::new(()),
            control: params.matrix.control.clone(),
        };
        params.matrix.verify(&kernel, &params.matrix.control.start())?;
        Ok(kernel)
    }

    /// Runs `call` while no other thread does, unless the function is thread-safe. The function
    /// may itself use this kernel, so a thread that has the turn keeps it.
    pub(crate) fn in_turn<T>(&self, call: impl FnOnce() -> T) -> T {
        struct Leave;
        impl Drop for Leave {
            fn drop(&mut self) {
                TURNS.with_borrow_mut(Vec::pop);
            }
        }
        let address = std::ptr::from_ref(self).addr();
        if self.properties.thread_safe || TURNS.with_borrow(|turns| turns.contains(&address)) {
            return call();
        }
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        TURNS.with_borrow_mut(|turns| turns.push(address));
        let _leave = Leave;
        call()
    }
}

impl Kernel for Callback {
    fn name(&self) -> &str {
        "callback"
    }

    fn size(&self) -> usize {
        self.size
    }

    fn properties(&self) -> Properties {
        self.properties
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        if out.is_empty() {
            return Ok(());
        }
        // An entry that the function leaves unset then shows as a failure.
        out.fill(f64::NAN);
        self.in_turn(|| (self.function)(rows, columns, out))?;
        let Some(at) = out.iter().position(|entry| !entry.is_finite()) else { return Ok(()) };
        let (row, column) = (Index(rows[at]), Index(columns[at]));
        ensure!(
            !out[at].is_nan(),
            Callback,
            "the callback failed: it gave NaN for entry ({row}, {column})"
        );
        Err(failure!(
            InvalidArgument,
            "entries must be finite, but the callback gave {} for entry ({row}, {column})",
            out[at]
        ))
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let most = out.len().min(Self::BATCH);
        let (mut left, mut right) = (memory::with_capacity(most)?, memory::with_capacity(most)?);
        for (first, out) in (0..).step_by(Self::BATCH).zip(out.chunks_mut(Self::BATCH)) {
            left.clear();
            right.clear();
            while right.len() < out.len() {
                let next = first + right.len();
                let rest = &columns[next % columns.len()..];
                right.extend_from_slice(&rest[..rest.len().min(out.len() - right.len())]);
                left.resize(right.len(), rows[next / columns.len()]);
            }
            self.entries(&left, &right, out)?;
        }
        Ok(())
    }

    fn control(&self) -> Control {
        self.control.clone()
    }

    fn fact_names(&self) -> &[&str] {
        if self.properties.symmetric { &["rank"] } else { &[] }
    }

    fn fact(&self, _: &str) -> Result<Vec<f64>> {
        unit::rank(self)
    }
}
