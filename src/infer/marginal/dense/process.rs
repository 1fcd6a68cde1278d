//! Any law of moderate size, as a dense marginal kernel.

use std::f64::consts::LN_2;

use super::SizeMoments;
use super::pencil::{Pencil, certain, shares, unbalance};
use super::tune::tune;
use crate::error::{ErrorKind, Result, ensure, failure};
use crate::infer::general::{self, Spectrum};
use crate::kernel::Form;
use crate::kernel::classical::{Ascents, Derived, check_dense, matrix_of};
use crate::law::{Law, Size};
use crate::linalg::log_add;
use crate::linalg::square::{Square, largest_size};
use crate::memory;
use crate::work::Work;

/// A law's kernel as a matrix, with the odds that its conditions put on each row.
pub(crate) struct Loaded {
    pub pencil: Pencil,
    /// The item of each row, ascending.
    pub items: Vec<usize>,
    pub log_odds: Vec<f64>,
    /// Whether the kernel is known to be admissible.
    pub proven: bool,
}

/// The items that a law leaves to chance, as a process of any size. If the law's size is fixed,
/// this one has about the right mean, and conditioning on its size gives the law.
pub(crate) struct Process {
    /// Ascending.
    pub items: Vec<usize>,
    /// Their marginal kernel.
    pub matrix: Square,
    pub symmetric: bool,
    pub(super) log_z: f64,
    /// The total weight of the sets, with each item's shares.
    pub(super) log_total: f64,
    least_pivot: f64,
}

/// The logarithm of the odds that a law's conditions put on an item.
pub(crate) fn log_odds(law: &Law, item: usize) -> f64 {
    match law.include.binary_search(&item) {
        Ok(_) => certain(true),
        Err(_) => 2.0 * law.quality_of(item).ln(),
    }
}

impl Process {
    /// A marginal kernel as it is: every share is a half.
    fn plain(items: Vec<usize>, matrix: Square, symmetric: bool) -> Self {
        Self {
            least_pivot: 1.0,
            log_z: 0.0,
            log_total: -LN_2 * items.len() as f64,
            items,
            matrix,
            symmetric,
        }
    }
}

impl Loaded {
    /// The items whose rows are needed: L can forget an excluded item, but K cannot.
    pub fn items(law: &Law) -> Result<Vec<usize>> {
        let marginal = law.kernel.properties().form == Form::Marginal;
        let needed = || (0..law.kernel.size()).filter(|&i| marginal || law.quality_of(i) > 0.0);
        let count =
            if marginal || law.quality.is_none() { law.kernel.size() } else { needed().count() };
        check_dense(count)?;
        let mut items = memory::with_capacity(count)?;
        items.extend(needed());
        Ok(items)
    }

    pub fn new(law: &Law, work: &Work) -> Result<Self> {
        let items = Self::items(law)?;
        let pencil = Pencil::new(&*law.kernel, &items, work)?;
        let proven = pencil.prove(&*law.kernel, &items, work)?;
        let log_odds = memory::collected(items.iter().map(|&item| log_odds(law, item)))?;
        Ok(Self { pencil, items, log_odds, proven })
    }

    /// A process as a K without conditions.
    pub fn from_process(Process { items, matrix, symmetric, .. }: Process) -> Result<Self> {
        let pencil = Pencil { matrix, form: Form::Marginal, symmetric };
        Ok(Self { pencil, log_odds: memory::zeroed(items.len())?, items, proven: false })
    }

    /// The process of a K without conditions, with no copy.
    pub fn into_plain_process(self) -> Process {
        Process::plain(self.items, self.pencil.matrix, self.pencil.symmetric)
    }

    /// Whether this is a K without conditions.
    pub fn is_plain(&self) -> bool {
        self.pencil.form == Form::Marginal && self.log_odds.iter().all(|&odds| odds == 0.0)
    }

    /// [`process`](Self::process), for those who need only the matrix. There is no copy if the
    /// kernel is already the answer.
    pub fn into_process(self, law: &Law, work: &Work) -> Result<Process> {
        if self.is_plain() && law.size == (Size::Any { expected: None }) {
            return Ok(self.into_plain_process());
        }
        let outcome = self.process(law, work);
        // Huge eigenvalues of L cost elimination its digits, but not the eigenvectors theirs.
        let doubtful = match &outcome {
            Ok(process) => process.least_pivot < 1e-6,
            Err(error) => matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Infeasible),
        };
        if !doubtful || !general::applies(law) || matches!(law.size, Size::Fixed(_)) {
            return outcome;
        }
        let features = marginal_features(law, work)?;
        let free = self.items.iter().zip(&self.log_odds).filter(|(_, odds)| odds.is_finite());
        let items = memory::collected(free.map(|(&item, _)| item))?;
        let matrix = matrix_of(&features, &items, work)?;
        Ok(Process::plain(items, matrix, true))
    }

    /// Applies the conditions, and scales the kernel to the law's size.
    pub fn process(&self, law: &Law, work: &Work) -> Result<Process> {
        let at = |log_z: f64| {
            let Some(process) = self.scaled(log_z, work)? else { return Ok(None) };
            let mut moments = SizeMoments::of(&process.matrix, process.symmetric, work)?;
            moments.mean += law.include.len() as f64;
            Ok(Some((moments, process)))
        };
        let start = self.start(law);
        let Some(first) = at(start)? else {
            let mixture = self.pencil.mix(|row| self.log_odds[row] + start, work)?;
            ensure!(
                !mixture.is_singular() || self.log_odds.iter().all(|odds| odds.is_finite()),
                Infeasible,
                "no set of positive probability holds all the included items and no excluded one"
            );
            return Err(failure!(
                Unsupported,
                "the kernel is too ill-conditioned for its marginal form to be computed"
            ));
        };
        tune(law.size, start, first, at).map_err(|error| match error.kind() {
            // Every number of ascents is possible.
            ErrorKind::Infeasible if law.kernel.downcast_ref::<Ascents>().is_some() => {
                failure!(Unsupported, "the matrix of ascents is too ill-conditioned at that size")
            }
            _ => error,
        })
    }

    /// A first guess at log z.
    fn start(&self, law: &Law) -> f64 {
        let wanted = match law.size {
            Size::Fixed(k) => k as f64,
            Size::Any { expected: Some(mean) } => mean,
            Size::Any { expected: None } => return 0.0,
        };
        let free = || (0..self.items.len()).filter(|&row| self.log_odds[row].is_finite());
        if self.pencil.form == Form::Marginal {
            return -free().map(|row| self.log_odds[row]).sum::<f64>()
                / free().count().max(1) as f64;
        }
        let largest = |row| largest_size(self.pencil.matrix.row(row));
        let heaviest =
            free().map(|row| largest(row).ln() + self.log_odds[row]).fold(f64::MIN, f64::max);
        let share = (wanted - law.include.len() as f64).max(0.1) / self.items.len() as f64;
        if heaviest > f64::MIN { share.ln() - heaviest } else { 0.0 }
    }

    /// The process of z · L, unless rounding swamps it.
    fn scaled(&self, log_z: f64, work: &Work) -> Result<Option<Process>> {
        let symmetric = self.pencil.symmetric;
        if self.is_plain() && log_z == 0.0 {
            let (items, matrix) = (memory::copied(&self.items)?, self.pencil.matrix.try_clone()?);
            return Ok(Some(Process::plain(items, matrix, symmetric)));
        }
        let odds = |row: usize| self.log_odds[row] + log_z;
        let mixture = self.pencil.mix(odds, work)?;
        let log_total = mixture.log_weight()?;
        if !mixture.is_sound() || log_total == f64::NEG_INFINITY {
            return Ok(None);
        }
        let free = memory::collected((0..self.items.len()).filter(|&row| odds(row).is_finite()))?;
        let mut matrix = self.pencil.ratio(|row| (shares(odds(row)).0, 0.0), &mixture, work)?;
        if free.len() < matrix.size {
            matrix = matrix.part(&free)?;
        }
        // Half of each item's odds goes to its row and half to its column, which keeps symmetry.
        let log_mean_share = |odds: f64| odds / 2.0 - log_add(0.0, odds);
        let scales = memory::collected(
            free.iter().map(|&row| mixture.rows[row].ln() + log_mean_share(odds(row))),
        )?;
        unbalance(&mut matrix, &scales, symmetric, work)?;
        let items = memory::collected(free.iter().map(|&row| self.items[row]))?;
        let least_pivot = mixture.determinant.least_pivot;
        Ok(Some(Process { items, matrix, symmetric, log_z, log_total, least_pivot }))
    }
}

/// K as features: the eigenvectors of L, each scaled by the root of its chance of being used.
pub(crate) fn marginal_features(law: &Law, work: &Work) -> Result<Derived> {
    let spectrum = Spectrum::of(law, work)?;
    let (roots, width) =
        (memory::collected(spectrum.chances()?.into_iter().map(f64::sqrt))?, spectrum.rank.max(1));
    let mut rows = memory::zeroed(memory::area(law.kernel.size(), width)?)?;
    for (row, &item) in spectrum.items.iter().enumerate() {
        let parts = spectrum.row(row).iter().zip(&roots);
        rows[item * width..]
            .iter_mut()
            .zip(parts)
            .for_each(|(out, (part, root))| *out = part * root);
    }
    Derived::from_features("marginal", Form::Marginal, rows, width)
}
