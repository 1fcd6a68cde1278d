//! The [`Kernel`] trait, and the checked calls that every kernel gets.

use std::any::Any;
use std::ffi::CStr;

use super::{Table, log_minor_of_entries};
use crate::error::{Index, Result, ensure, failure, quoted, suggestion};
use crate::work::Control;
use crate::{linalg, memory};

/// Which matrix a kernel's entries belong to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// L: a set's probability is in proportion to its minor.
    #[default]
    Likelihood,
    /// K: a set's minor is the probability that a draw contains it.
    Marginal,
}

/// What methods may assume about a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Properties {
    /// Which matrix the entries belong to.
    pub form: Form,
    /// Whether entry (i, j) equals entry (j, i).
    pub symmetric: bool,
    /// Whether entries may be asked for off the calling thread, and by several threads at once.
    pub thread_safe: bool,
    /// Whether draws are Latin hypercubes rather than sets of items.
    pub designs: bool,
}

impl Default for Properties {
    fn default() -> Self {
        Self { form: Form::Likelihood, symmetric: true, thread_safe: true, designs: false }
    }
}

/// Roughly what entries cost, in seconds on one core. It guides the choice of a method.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// One entry of a [`block`](Kernel::block).
    pub entry: f64,
    /// A row that has not been asked for lately, besides its entries: a sparse solve, say.
    pub row: f64,
}

impl Cost {
    /// For so many rows at once, which kernels work out side by side.
    pub(crate) fn of_rows(self, rows: f64) -> f64 {
        self.row * rows.min(2.0 + rows / 6.0)
    }
}

impl Default for Cost {
    fn default() -> Self {
        Self { entry: 2e-8, row: 0.0 }
    }
}

/// An immutable matrix over items numbered from 0. Only [`name`](Self::name),
/// [`size`](Self::size) and [`entries`](Self::entries) are needed. Items passed to these methods
/// are in range; users call the checked ones on `dyn Kernel`.
pub trait Kernel: Any + Send + Sync {
    /// The name of its kind, as in the registry.
    fn name(&self) -> &str;

    /// The number of items.
    fn size(&self) -> usize;

    /// Sets `out[t]` to the entry at `rows[t]`, `columns[t]`.
    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()>;

    /// What methods may assume.
    fn properties(&self) -> Properties {
        Properties::default()
    }

    /// Fills `out`, row by row, with the entries where `rows` and `columns` cross. Methods put
    /// the few items that they keep asking about in `rows`, and the many others in `columns`.
    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let mut repeated = memory::zeroed(columns.len())?;
        for (&row, out) in rows.iter().zip(out.chunks_mut(columns.len().max(1))) {
            repeated.fill(row);
            self.entries(&repeated, columns, out)?;
        }
        Ok(())
    }

    /// Fills `out` with the diagonal entries of the items from `first` on.
    fn diagonal(&self, first: usize, out: &mut [f64]) -> Result<()> {
        let items = memory::collected(first..first + out.len())?;
        self.entries(&items, &items, out)
    }

    /// One row an item, if the entries are the dot products of rows that the kernel holds.
    fn features(&self) -> Option<&Table> {
        None
    }

    /// What entries cost.
    fn cost(&self) -> Cost {
        Cost::default()
    }

    /// Roughly the seconds for the whole [`diagonal`](Self::diagonal), besides its entries.
    fn diagonal_seconds(&self) -> f64 {
        0.0
    }

    /// How many of the latest rows it keeps, so that they do not [`cost`](Self::cost) again.
    fn rows_kept(&self) -> usize {
        0
    }

    /// A number that the rank cannot exceed.
    fn rank_bound(&self) -> usize {
        self.features().map_or(usize::MAX, Table::columns).min(self.size())
    }

    /// What to tell a user whose k is above the rank.
    fn rank_advice(&self) -> Option<&str> {
        None
    }

    /// Who hears of the kernel's own long work, such as a large minor.
    fn control(&self) -> Control {
        Control::default()
    }

    /// The logarithm of the minor of distinct items: minus infinity if it is singular.
    fn log_minor(&self, items: &[usize]) -> Result<f64> {
        let work = self.control().start_anywhere();
        let log_det = log_minor_of_entries(self, items, &work)?;
        match self.features() {
            Some(table) if log_det == f64::NEG_INFINITY && items.len() <= table.columns() => {
                linalg::log_squared_volume(&mut table.gather(items)?, table.columns(), &work)
            }
            _ => Ok(log_det),
        }
    }

    /// An item's node, vertex, edge or row in the input.
    fn source(&self, item: usize) -> usize {
        item
    }

    /// An item's label.
    fn label(&self, _item: usize) -> Option<&CStr> {
        None
    }

    /// The item with a label, if any. It is an error if several have it.
    fn lookup(&self, label: &str) -> Result<Option<usize>> {
        let label_of = |item| self.label(item).map_or(&[][..], CStr::to_bytes);
        crate::labels::scan("item", label, self.size(), label_of)
    }

    /// The names of what the kernel has worked out for itself.
    fn fact_names(&self) -> &[&str] {
        &[]
    }

    /// The value of one of [`fact_names`](Self::fact_names).
    fn fact(&self, _name: &str) -> Result<Vec<f64>> {
        Ok(Vec::new())
    }
}

impl dyn Kernel {
    /// The kernel as its own type, for a method that knows that type's structure.
    pub fn downcast_ref<K: Kernel>(&self) -> Option<&K> {
        (self as &dyn Any).downcast_ref()
    }

    /// About how many of so many random rows have to be worked out.
    pub(crate) fn fresh_rows(&self, asked: f64) -> f64 {
        let (size, kept) = (self.size().max(1) as f64, self.rows_kept().min(self.size()) as f64);
        let distinct = -size * (-asked / size).exp_m1();
        distinct.max(asked * (1.0 - kept / size))
    }

    /// Refuses a kernel whose draws are designs.
    pub(crate) fn require_items(&self) -> Result<()> {
        ensure!(
            !self.properties().designs,
            Unsupported,
            "the {} kernel has designs, not items; use draw_design, best_design or design_log_det",
            self.name()
        );
        Ok(())
    }

    /// Refuses an item that is out of range. `list` names the argument or option.
    pub(crate) fn check_items(&self, list: &str, items: &[usize]) -> Result<()> {
        self.require_items()?;
        let size = self.size();
        match items.iter().find(|&&item| item >= size) {
            None => Ok(()),
            Some(&item) => Err(failure!(
                InvalidArgument,
                "{list}: item {} is out of range, as the kernel has {size} items",
                Index(item)
            )),
        }
    }

    /// A list of items in ascending order, refusing one that is out of range or repeated.
    pub(crate) fn checked_set(&self, list: &str, items: &[usize]) -> Result<Vec<usize>> {
        self.check_items(list, items)?;
        let set = sorted(items)?;
        match repeated(&set) {
            None => Ok(set),
            Some(item) => {
                Err(failure!(InvalidArgument, "{list}: {} is there twice", self.describe(item)))
            }
        }
    }

    /// An item as messages name it: its number, and its label if it has one.
    pub(crate) fn describe(&self, item: usize) -> String {
        match self.label(item) {
            Some(label) => format!("item {} ({})", Index(item), quoted(label.to_bytes())),
            None => format!("item {}", Index(item)),
        }
    }

    /// The item with this label.
    pub fn find(&self, label: &str) -> Result<usize> {
        self.require_items()?;
        self.lookup(label)?
            .ok_or_else(|| failure!(InvalidArgument, "no item has the label {}", quoted(label)))
    }

    /// What the kernel has worked out for itself, by name, such as `"rank"`.
    pub fn info(&self, name: &str) -> Result<Vec<f64>> {
        ensure!(
            self.fact_names().contains(&name),
            InvalidArgument,
            "the {} kernel has no information called {}; {}",
            self.name(),
            quoted(name),
            suggestion(name, self.fact_names().iter().copied())
        );
        self.fact(name)
    }

    /// Fills `out`, row by row, with the square matrix of some items in the order given.
    pub fn submatrix_into(&self, items: &[usize], out: &mut [f64]) -> Result<()> {
        self.check_items("items", items)?;
        let needed = memory::area(items.len(), items.len())?;
        ensure!(out.len() == needed, InvalidArgument, "the output must hold {needed} entries");
        self.block(items, items, out)
    }

    /// The same, column by column.
    pub(crate) fn submatrix_by_columns(&self, items: &[usize], out: &mut [f64]) -> Result<()> {
        if self.properties().symmetric || items.is_empty() {
            return self.submatrix_into(items, out);
        }
        self.check_items("items", items)?;
        let mut repeated = memory::zeroed(items.len())?;
        items.iter().zip(out.chunks_mut(items.len())).try_for_each(|(&column, out)| {
            repeated.fill(column);
            self.entries(items, &repeated, out)
        })
    }

    /// The square matrix of some items in the order given, row by row.
    pub fn submatrix(&self, items: &[usize]) -> Result<Vec<f64>> {
        let mut matrix = memory::zeroed(memory::area(items.len(), items.len())?)?;
        self.submatrix_into(items, &mut matrix)?;
        Ok(matrix)
    }

    /// The log determinant of [`submatrix`](Self::submatrix): minus infinity if it is singular.
    pub fn log_det(&self, items: &[usize]) -> Result<f64> {
        self.check_items("items", items)?;
        let set = sorted(items)?;
        if repeated(&set).is_some() { Ok(f64::NEG_INFINITY) } else { self.log_minor(&set) }
    }
}

fn sorted(items: &[usize]) -> Result<Vec<usize>> {
    let mut items = memory::copied(items)?;
    items.sort_unstable();
    Ok(items)
}

fn repeated(sorted: &[usize]) -> Option<usize> {
    sorted.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
