//! New kernels from old: marginalising to some items, and conditioning on others.

use std::sync::Arc;

use faer::{Accum, MatMut, MatRef};

use super::{start, to_marginal};
use crate::error::{Result, ensure};
use crate::infer::marginal::dense::Loaded;
use crate::kernel::classical::{Derived, Names, Residual, is_trusted, matrix_of};
use crate::kernel::{Form, Kernel};
use crate::law::{Conditions, Law, Size};
use crate::linalg::square::{Square, multiply};
use crate::linalg::{SUSPECT, dot, rounding_floor};
use crate::memory;
use crate::options::{OptionInfo, Options, THREADS, join};
use crate::work::{Control, Work};

const STAGE: &str = "conditioning";
const NAME: &str = "conditioned";

/// The process that is left when only `items` are looked at, as a marginal kernel whose item i is
/// `items[i]`. Labels and sources carry over. It costs as [`to_marginal`] does.
pub fn restrict(
    kernel: &Arc<dyn Kernel>,
    items: &[usize],
    control: &Control,
) -> Result<Arc<dyn Kernel>> {
    kernel.checked_set("items", items)?;
    let (marginal, name) = (to_marginal(kernel, control)?, "restricted");
    let restricted = match marginal.features() {
        Some(table) => {
            Derived::from_features(name, Form::Marginal, table.gather(items)?, table.columns())?
        }
        None => {
            let matrix = matrix_of(&*marginal, items, &start(kernel, control)?)?;
            Derived::from_matrix(name, Form::Marginal, marginal.properties().symmetric, matrix)?
        }
    };
    let names = Names::of(&**kernel, items.iter().copied())?;
    Ok(Arc::new(restricted.with_proof(is_trusted(&*marginal)).with_names(names)))
}

/// The options of [`condition`] and [`next_item`](super::next_item).
#[derive(Clone, Debug, Default)]
pub struct ConditionOptions {
    /// Weights and conditions on the items.
    pub conditions: Conditions,
    /// Threads and progress.
    pub control: Control,
}

impl ConditionOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] = join!(Conditions::OPTIONS, &[THREADS]);

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("conditioning", Self::OPTIONS)?;
        Ok(Self { conditions: Conditions::from_options(options)?, control: options.control()? })
    }
}

/// The process on the items that are neither included nor excluded, in their order, given those
/// that are. Labels and sources carry over. An L gives an L if the included items are a possible
/// set, in O(n · included²); otherwise the result is a K, in O(n³).
pub fn condition(kernel: &Arc<dyn Kernel>, options: &ConditionOptions) -> Result<Arc<dyn Kernel>> {
    kernel.require_items()?;
    let law = Law::new(kernel.clone(), Size::Any { expected: None }, &options.conditions, 1.0)?;
    let work = law.start(&options.control);
    let mut settled: Vec<bool> = memory::zeroed(kernel.size())?;
    law.include.iter().chain(&options.conditions.exclude).for_each(|&item| settled[item] = true);
    let rest = memory::collected((0..settled.len()).filter(|&item| !settled[item]))?;

    let names = Names::of(&**kernel, rest.iter().copied())?;
    let conditioned = match (explain(&law, &rest, &work)?, kernel.features()) {
        (Some((residual, _)), Some(table)) => {
            let (given, width) = (table.gather(&law.include)?, table.columns());
            let mut rows = table.gather(&rest)?;
            let out = MatMut::from_row_major_slice_mut(&mut rows, rest.len(), width);
            let left = MatRef::from_row_major_slice(&residual.left, rest.len(), residual.width);
            let given = MatRef::from_row_major_slice(&given, residual.width, width);
            multiply(out, Accum::Add, left, given, -1.0, &work)?;
            for (row, scale) in rows.chunks_exact_mut(width).zip(&residual.scale) {
                row.iter_mut().for_each(|entry| *entry *= scale);
            }
            Derived::from_features(NAME, Form::Likelihood, rows, width)?
        }
        (Some((residual, _)), None) => Derived::new(NAME, Form::Likelihood, Arc::new(residual))
            .with_proof(is_trusted(&**kernel)),
        (None, _) => as_marginal(&law, &rest, &work)?,
    };
    Ok(Arc::new(conditioned.with_names(names)))
}

fn as_marginal(law: &Law, rest: &[usize], work: &Work) -> Result<Derived> {
    let loaded = Loaded::new(law, work)?;
    let (proven, process) = (loaded.proven, loaded.into_process(law, work)?);
    let places = memory::collected(rest.iter().map(|item| process.items.binary_search(item).ok()))?;
    // An item that the conditions rule out must get 0, and not the rounding of it.
    let rounding = if law.include.is_empty() { 0.0 } else { 1e-14 };
    let entry = |i: usize, j: usize| places[i].zip(places[j]).map(|at| process.matrix[at]);
    let matrix = Square::from_fn(rest.len(), |i, j| {
        entry(i, j).filter(|x| x.abs() > rounding).unwrap_or(0.0)
    })?;
    Ok(Derived::from_matrix(NAME, Form::Marginal, process.symmetric, matrix)?.with_proof(proven))
}

/// What is left of L on some `items` once the included ones have explained their part, which is
/// the Schur complement, with its diagonal. It is `None` for a K, and if the included items alone
/// are not a possible set.
pub(super) fn explain(
    law: &Law,
    items: &[usize],
    work: &Work,
) -> Result<Option<(Residual, Vec<f64>)>> {
    const BATCH: usize = 2048;
    let (kernel, given, symmetric) =
        (&law.kernel, &law.include[..], law.kernel.properties().symmetric);
    if kernel.properties().form == Form::Marginal {
        return Ok(None);
    }
    if kernel.log_minor(given)? == f64::NEG_INFINITY {
        ensure!(
            !symmetric,
            Infeasible,
            "the included items are never drawn together: their minor is 0"
        );
        return Ok(None);
    }
    let (width, lu) = (given.len(), matrix_of(&**kernel, given, work)?.factorise(work)?);
    let (mut left, mut right) =
        (memory::zeroed(memory::area(items.len(), width)?)?, memory::zeroed(items.len() * width)?);
    let (mut diagonal, mut block) =
        (memory::zeroed(items.len())?, memory::zeroed(BATCH.min(items.len()) * width)?);
    for (first, batch) in (0..).step_by(BATCH).zip(items.chunks(BATCH)) {
        work.tick(STAGE, first as u64, items.len() as u64)?;
        let (block, span) =
            (&mut block[..batch.len() * width], first * width..(first + batch.len()) * width);
        kernel.entries(batch, batch, &mut diagonal[first..first + batch.len()])?;
        kernel.block(given, batch, block)?;
        MatMut::from_row_major_slice_mut(&mut right[span.clone()], batch.len(), width)
            .copy_from(MatRef::from_column_major_slice(block, batch.len(), width));
        match symmetric {
            true => left[span.clone()].copy_from_slice(&right[span]),
            false => kernel.block(batch, given, &mut left[span])?,
        }
    }
    lu.divide(&mut left, work)?;

    let mut scale = memory::collected(items.iter().map(|&item| law.quality_of(item)))?;
    for (place, entry) in diagonal.iter_mut().enumerate() {
        let (left, right) = (&left[place * width..][..width], &right[place * width..][..width]);
        let terms = entry.abs() + left.iter().zip(right).map(|(a, b)| (a * b).abs()).sum::<f64>();
        *entry -= dot(left, right);
        ensure!(
            *entry >= SUSPECT * terms,
            InvalidKernel,
            "the kernel is not admissible: the included items and {} have a negative minor",
            kernel.describe(items[place])
        );
        if *entry <= rounding_floor(width) * terms {
            // With symmetry, the rest of the item's row is rounding too.
            (*entry, scale[place]) = (0.0, if symmetric { 0.0 } else { scale[place] });
        }
    }
    let (parent, items) = (kernel.clone(), memory::copied(items)?);
    Ok(Some((Residual { parent, items, scale, left, right, width }, diagonal)))
}
