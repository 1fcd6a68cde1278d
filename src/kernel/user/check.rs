//! What a user says about a matrix or a function, and the checks that it is so.

use super::spread;

use crate::error::{Error, ErrorKind, Index, Result, ensure, failure};
use crate::kernel::admissible;
use crate::kernel::{Form, Kernel, Properties, read_square};
use crate::linalg::square::Square;
use crate::linalg::{self, SINGLE_ROUNDING, vectorized};
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options};
use crate::work::{Control, Work};

const PROBE: usize = 256;
const MOST_IN_FULL: usize = 20_000;
const STAGE: &str = "checking the kernel";

/// How much of a kernel is checked when it is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Check {
    /// Everything up to 256 items, and a fixed choice of 256 beyond.
    #[default]
    Probe,
    /// Everything, in O(n³) time and O(n²) memory, up to 20,000 items.
    Full,
}

/// What a matrix, or a function that gives its entries, stands for.
#[derive(Clone, Debug)]
pub struct MatrixParams {
    /// Whether the entries are those of L or of K.
    pub form: Form,
    /// Whether the matrix is symmetric.
    pub symmetric: bool,
    /// How much to check.
    pub check: Check,
    /// Progress of the check, of a large minor and of the rank.
    pub control: Control,
}

impl Default for MatrixParams {
    fn default() -> Self {
        Self {
            form: Form::Likelihood,
            symmetric: true,
            check: Check::Probe,
            control: Control::default(),
        }
    }
}

impl MatrixParams {
    /// The same parameters by name.
    pub const OPTIONS: &[OptionInfo] = &[
        OptionInfo::optional(
            "form",
            OptionType::Text,
            "likelihood",
            "which matrix the entries belong to: likelihood (L) or marginal (K)",
        ),
        OptionInfo::optional(
            "symmetric",
            OptionType::Int,
            "1",
            "0 allows a matrix that is not symmetric",
        ),
        OptionInfo::optional(
            "check",
            OptionType::Text,
            "probe",
            "how much to check at creation: probe (256 items) or full",
        ),
    ];

    /// Reads these parameters from options, which may hold others too.
    pub fn from_options(options: &Options) -> Result<Self> {
        let forms = [("likelihood", Form::Likelihood), ("marginal", Form::Marginal)];
        let checks = [("probe", Check::Probe), ("full", Check::Full)];
        Ok(Self {
            form: options.choice("form", &forms)?.unwrap_or_default(),
            symmetric: options.flag("symmetric")?.unwrap_or(true),
            check: options.choice("check", &checks)?.unwrap_or_default(),
            control: Control { threads: 1, progress: options.progress.clone() },
        })
    }

    pub(super) fn properties(&self, thread_safe: bool) -> Properties {
        Properties { form: self.form, symmetric: self.symmetric, thread_safe, designs: false }
    }

    /// Reads the entries among the items to check, and holds them to what was said.
    pub(super) fn verify(&self, kernel: &dyn Kernel, work: &Work) -> Result<()> {
        let items = self.items_to_check(kernel.size())?;
        let (n, mut matrix) = (items.len(), read_square(kernel, &items, work)?);
        if !self.symmetric {
            let matrix = Square { size: n, values: matrix };
            return admissible::prove(&matrix, self.form, &items, work).map(drop);
        }

        if let Some((row, column)) = find_asymmetry(&matrix, n, self.form, work)? {
            let entries = [matrix[row * n + column], matrix[column * n + row]];
            return Err(asymmetry(items[row], items[column], entries));
        }
        if self.form == Form::Marginal {
            return require_marginal(matrix, &items, work);
        }
        let mut scales = memory::collected(matrix.iter().step_by(n + 1).copied())?;
        linalg::inverse_roots(&mut scales, |place| items[place])?;
        // An item with nothing on the diagonal is held to the rounding of the largest.
        let least = scales.iter().copied().filter(|&scale| scale > 0.0).reduce(f64::min);
        scales
            .iter_mut()
            .filter(|scale| **scale == 0.0)
            .for_each(|scale| *scale = least.unwrap_or(1.0));
        linalg::scale_both_sides(&mut matrix, &scales);
        linalg::require_semidefinite(&mut matrix, &items, work)
    }

    fn items_to_check(&self, n: usize) -> Result<Vec<usize>> {
        if n <= PROBE || self.check == Check::Full {
            ensure!(
                n <= MOST_IN_FULL,
                TooLarge,
                "a full check takes at most {MOST_IN_FULL} items, not {n}; use the default, \"probe\""
            );
            return memory::collected(0..n);
        }
        // Neighbours in the input are often the most alike, so half of the probe is one run of them.
        let run = PROBE / 2;
        memory::collected((0..run).chain(spread(n - run, run).map(|place| run + place)))
    }
}

fn require_marginal(mut matrix: Vec<f64>, items: &[usize], work: &Work) -> Result<()> {
    let mut complement = memory::collected(matrix.iter().map(|entry| -entry))?;
    complement.iter_mut().step_by(items.len() + 1).for_each(|entry| *entry += 1.0);
    let require = |matrix: &mut [f64], place| {
        linalg::require_semidefinite(matrix, items, work).map_err(|error| match error.kind() {
            ErrorKind::InvalidKernel => error.within(place),
            _ => error,
        })
    };
    require(&mut matrix, "a marginal kernel K has its eigenvalues in [0, 1], but one is below 0")?;
    require(
        &mut complement,
        "a marginal kernel K has its eigenvalues in [0, 1], but one is above 1; in I - K",
    )
}

pub(super) fn asymmetry(row: usize, column: usize, entries: [f64; 2]) -> Error {
    failure!(
        InvalidKernel,
        "the kernel is not symmetric: entry ({0}, {1}) is {2:?}, but entry ({1}, {0}) is {3:?}; \
         set the option \"symmetric\" to 0 if that is meant",
        Index(row),
        Index(column),
        entries[0],
        entries[1]
    )
}

/// A place where a square matrix is not finite, or differs from its transpose beyond rounding.
pub(super) fn find_asymmetry(
    matrix: &[f64],
    n: usize,
    form: Form,
    work: &Work,
) -> Result<Option<(usize, usize)>> {
    const TILE: usize = 64;
    let size = |entry: &f64| if form == Form::Marginal { 1.0 } else { entry.abs() };
    let slack = matrix.iter().step_by(n + 1).map(|entry| (SINGLE_ROUNDING * size(entry)).sqrt());
    let slack = memory::collected(slack)?;
    let mut mirror = memory::zeroed(TILE * TILE.min(n))?;
    for top in (0..n).step_by(TILE) {
        work.tick(STAGE, top as u64, n as u64)?;
        let height = TILE.min(n - top);
        for left in (top..n).step_by(TILE) {
            let width = TILE.min(n - left);
            for column in 0..width {
                let source = &matrix[(left + column) * n + top..][..height];
                for (out, &entry) in mirror.chunks_exact_mut(TILE).zip(source) {
                    out[column] = entry;
                }
            }
            for (row, mirror) in (top..top + height).zip(mirror.chunks_exact(TILE)) {
                let pairs =
                    matrix[row * n + left..][..width].iter().zip(mirror).zip(&slack[left..]);
                let own = slack[row];
                let mut close = pairs.map(|((a, b), other)| (a - b).abs() <= own * other);
                if !vectorized(
                    #[inline(always)]
                    |_| close.clone().fold(true, |all, close| all & close),
                ) {
                    return Ok(close.position(|close| !close).map(|column| (row, left + column)));
                }
            }
        }
    }
    Ok(None)
}
