//! A symmetric K as eigenpairs, and from those as an L, so that the methods for L can serve it.

use std::sync::Arc;

use faer::{Accum, MatMut};

use super::dense::{Loaded, Pencil};
use crate::error::{Result, ensure, failure};
use crate::kernel::classical::{Derived, projection_rank, whole_matrix};
use crate::kernel::{Form, Kernel};
use crate::law::{Conditions, Law, Size};
use crate::linalg::square::{Square, multiply};
use crate::linalg::{Eigen, as_square, cholesky_in_steps};
use crate::memory;
use crate::work::Work;

/// How far single-precision rounding may take an eigenvalue out of [0, 1].
const SLACK: f64 = 1e-4;
/// An eigenvalue of K this near 1 would drown the others in L.
pub(crate) const NEARLY_CERTAIN: f64 = 1e-9;

/// The eigenpairs of K whose values are not 0.
pub(crate) struct Modes {
    /// In descending order, and exactly 1 where they are so within rounding.
    pub values: Vec<f64>,
    /// One unit vector after another.
    pub vectors: Vec<f64>,
    pub items: usize,
}

impl Modes {
    pub fn of(kernel: &dyn Kernel, work: &Work) -> Result<Self> {
        let items = kernel.size();
        let Some(table) = kernel.features().filter(|table| table.columns() <= items) else {
            return Self::from_eigen(whole_matrix(kernel, work)?.symmetric_eigen(work)?, items);
        };
        let (features, width) = (table.view(), table.columns());
        let mut dual = Square::zeros(width)?;
        multiply(dual.view_mut(), Accum::Replace, features.transpose(), features, 1.0, work)?;
        let Self { values, mut vectors, .. } =
            Self::from_eigen(dual.symmetric_eigen(work)?, width)?;
        for (vector, value) in vectors.chunks_exact_mut(width).zip(&values) {
            vector.iter_mut().for_each(|entry| *entry /= value.sqrt());
        }
        let turn = MatMut::from_column_major_slice_mut(&mut vectors, width, values.len());
        let mut vectors = memory::zeroed(items * values.len())?;
        let out = MatMut::from_column_major_slice_mut(&mut vectors, items, values.len());
        multiply(out, Accum::Replace, features, turn.as_ref(), 1.0, work)?;
        Ok(Self { values, vectors, items })
    }

    fn from_eigen(Eigen { mut values, mut vectors }: Eigen, items: usize) -> Result<Self> {
        if let Some(value) = values.iter().find(|value| !(-SLACK..=1.0 + SLACK).contains(*value)) {
            return Err(failure!(
                InvalidKernel,
                "a marginal kernel K has its eigenvalues in [0, 1], but one is {value}"
            ));
        }
        let rounding = 1e-14 * (items as f64).sqrt();
        let floor = rounding * values.first().map_or(0.0, |largest| largest.abs());
        values.retain(|&value| value > floor);
        values.iter_mut().filter(|value| **value > 1.0 - rounding).for_each(|value| *value = 1.0);
        vectors.truncate(values.len() * items);
        Ok(Self { values, vectors, items })
    }

    /// The modes of a law with its conditions and scale worked in. An included item is a mode.
    pub fn conditioned(self, law: &Law, work: &Work) -> Result<Self> {
        let scaled = matches!(law.size, Size::Any { expected: Some(_) });
        if law.is_plain() && !scaled {
            return Ok(self);
        }
        let process = Loaded::new(law, work)?.into_process(law, work)?;
        let mut matrix = Square::zeros(self.items)?;
        law.include.iter().for_each(|&item| matrix[(item, item)] = 1.0);
        for (place, &i) in process.items.iter().enumerate() {
            process
                .items
                .iter()
                .zip(process.matrix.row(place))
                .for_each(|(&j, &x)| matrix[(i, j)] = x);
        }
        let mut modes = Self::from_eigen(matrix.symmetric_eigen(work)?, self.items)?;
        for vector in modes.vectors.chunks_exact_mut(self.items) {
            (0..self.items)
                .filter(|&item| law.quality_of(item) == 0.0)
                .for_each(|item| vector[item] = 0.0);
        }
        Ok(modes)
    }

    /// How many eigenvalues are 1. Every draw uses their vectors.
    pub fn certain(&self) -> usize {
        self.values.partition_point(|&value| value == 1.0)
    }

    /// The eigenvalues of L, with `huge` for the infinite ones.
    pub fn odds(&self, huge: f64) -> Result<Vec<f64>> {
        let odds = |&value: &f64| if value < 1.0 { value / (1.0 - value) } else { huge };
        memory::collected(self.values.iter().map(odds))
    }

    /// A row for each item, with the first of the vectors as columns, each of squared length
    /// `values`. There is at least one column.
    pub fn rows(&self, values: &[f64]) -> Result<Vec<f64>> {
        let width = values.len().max(1);
        let mut rows = memory::zeroed(memory::area(self.items, width)?)?;
        let roots = memory::collected(values.iter().map(|value| value.sqrt()))?;
        for (item, row) in rows.chunks_exact_mut(width).enumerate() {
            let parts = self.vectors.iter().skip(item).step_by(self.items).zip(&roots);
            row.iter_mut().zip(parts).for_each(|(out, (part, root))| *out = part * root);
        }
        Ok(rows)
    }

    /// The kernel with the first of these vectors, and new eigenvalues for them.
    pub fn kernel(&self, name: &'static str, form: Form, values: &[f64]) -> Result<Derived> {
        Derived::from_features(name, form, self.rows(values)?, values.len().max(1))
    }
}

/// A law on a symmetric K, in the terms that methods for L need.
pub(crate) enum Reduced {
    /// The same law on an L.
    Likelihood(Law),
    /// Some eigenvalues are 1, or nearly, and the draws need others too, so no L gives this law.
    Mixed(Modes),
}

pub(crate) fn is_symmetric_marginal(law: &Law) -> bool {
    let properties = law.kernel.properties();
    properties.symmetric && properties.form == Form::Marginal
}

/// The same conditions on another kernel and size.
fn moved(law: &Law, kernel: Derived, size: Size) -> Result<Law> {
    let include = memory::copied(&law.include)?;
    let conditions = Conditions { quality: law.quality.clone(), include, exclude: Vec::new() };
    Law::new(Arc::new(kernel), size, &conditions, law.power)
}

/// Refuses a size that a projection of this rank does not have.
pub(crate) fn check_projection(size: Size, rank: usize) -> Result<()> {
    let wanted = match size {
        Size::Fixed(k) => k as f64,
        Size::Any { expected } => expected.unwrap_or(rank as f64),
    };
    ensure!(
        wanted == rank as f64,
        Infeasible,
        "a size of {wanted} is asked for, but every draw holds {rank} items, the rank of this projection"
    );
    Ok(())
}

/// The same law on an L, if that needs no eigenvectors: K is a matrix with no eigenvalue near 1.
pub(crate) fn reduce_directly(law: &Law, work: &Work) -> Result<Option<Law>> {
    if law.kernel.features().is_some() {
        return Ok(None);
    }
    let pencil = Pencil::whole(&*law.kernel, work)?;
    if !is_far_from_certain(&pencil.matrix, work)? {
        return Ok(None);
    }
    let matrix = pencil.likelihood(false, f64::INFINITY, work)?;
    matrix.map(|matrix| moved(law, as_likelihood(matrix)?, law.size)).transpose()
}

fn as_likelihood(matrix: Square) -> Result<Derived> {
    Derived::from_matrix("likelihood", Form::Likelihood, true, matrix)
}

pub(crate) fn reduce(law: &Law, work: &Work) -> Result<Reduced> {
    let kernel = &*law.kernel;
    // A projection is its own L.
    if let Some(rank) = projection_rank(kernel) {
        check_projection(law.size, rank)?;
        let same = match kernel.features() {
            Some(_) => Derived::new("likelihood", Form::Likelihood, law.kernel.clone()),
            None => as_likelihood(whole_matrix(kernel, work)?)?,
        };
        return moved(law, same, Size::Fixed(rank)).map(Reduced::Likelihood);
    }
    if let Some(law) = reduce_directly(law, work)? {
        return Ok(Reduced::Likelihood(law));
    }
    let modes = Modes::of(kernel, work)?;
    let certain = modes.certain();
    let with = |odds: &[f64], size| {
        moved(law, modes.kernel("likelihood", Form::Likelihood, odds)?, size)
            .map(Reduced::Likelihood)
    };
    let tame = modes.values.first().is_none_or(|&largest| largest < 1.0 - NEARLY_CERTAIN);
    if tame || (certain == 0 && law.power != 1.0) {
        return with(&modes.odds(1.0)?, law.size);
    }
    if certain == modes.values.len() || (certain > 0 && law.size == Size::Fixed(certain)) {
        check_projection(law.size, certain)?;
        return with(&modes.values[..certain], Size::Fixed(certain));
    }
    if let Size::Fixed(k) = law.size {
        let rank = modes.values.len();
        ensure!(k <= rank, Infeasible, "k = {k}, but the kernel has rank {rank}");
        ensure!(
            k >= certain,
            Infeasible,
            "k = {k}, but K has {certain} eigenvalues equal to 1, so no draw holds fewer items than that"
        );
    }
    Ok(Reduced::Mixed(modes))
}

/// Whether every eigenvalue is clearly below 1.
fn is_far_from_certain(matrix: &Square, work: &Work) -> Result<bool> {
    let mut rest = Square::from_fn(matrix.size, |i, j| -matrix[(i, j)])?;
    rest.add_to_diagonal(1.0 - SLACK);
    Ok(cholesky_in_steps(as_square(&mut rest.values), 0.0, work)?.is_none())
}
