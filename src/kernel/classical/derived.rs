//! Kernels that the library works out: fitted, converted, marginalised or conditioned.

use std::ffi::CStr;
use std::sync::Arc;

use crate::error::Result;
use crate::kernel::user::{Features, Table};
use crate::kernel::{Cost, Form, Kernel, Properties};
use crate::labels::Labels;
use crate::linalg::dot;
use crate::linalg::square::Square;
use crate::memory;

/// The sources and labels of some items of another kernel.
pub(crate) struct Names {
    sources: Vec<usize>,
    labels: Labels,
}

impl Names {
    pub fn of(kernel: &dyn Kernel, items: impl ExactSizeIterator<Item = usize>) -> Result<Self> {
        let mut sources = memory::with_capacity(items.len())?;
        let mut labels = Labels::with_capacity(items.len(), 0)?;
        for item in items {
            sources.push(kernel.source(item));
            labels.push(&kernel.label(item).unwrap_or_default().to_string_lossy())?;
        }
        Ok(Self { sources, labels })
    }
}

/// Some items of another L, less a product of low rank, each scaled:
/// scale(i) · (L(items(i), items(j)) - left(i) · right(j)) · scale(j).
pub(crate) struct Residual {
    pub parent: Arc<dyn Kernel>,
    pub items: Vec<usize>,
    pub scale: Vec<f64>,
    pub left: Vec<f64>,
    pub right: Vec<f64>,
    pub width: usize,
}

impl Residual {
    /// Turns the parent's entry into this one's.
    pub fn correct(&self, i: usize, j: usize, entry: f64) -> f64 {
        let (left, right) = (&self.left[i * self.width..], &self.right[j * self.width..]);
        (entry - dot(&left[..self.width], &right[..self.width])) * self.scale[i] * self.scale[j]
    }

    fn in_parent(&self, items: &[usize]) -> Result<Vec<usize>> {
        memory::collected(items.iter().map(|&item| self.items[item]))
    }
}

enum Storage {
    Matrix(Square),
    Features(Features),
    Residual(Residual),
}

pub(crate) struct Derived {
    name: &'static str,
    properties: Properties,
    storage: Storage,
    names: Option<Names>,
    fact_names: Vec<&'static str>,
    facts: Vec<(&'static str, f64)>,
    /// Whether it comes from a kernel that is known to be admissible.
    pub(super) proven: bool,
}

impl Derived {
    fn new(name: &'static str, properties: Properties, storage: Storage) -> Self {
        let (fact_names, facts) = (Vec::new(), Vec::new());
        Self { name, properties, storage, names: None, fact_names, facts, proven: false }
    }

    pub fn from_matrix(name: &'static str, form: Form, symmetric: bool, matrix: Square) -> Self {
        Self::new(
            name,
            Properties { form, symmetric, ..Properties::default() },
            Storage::Matrix(matrix),
        )
    }

    /// The dot products of rows of `columns` values, at least one.
    pub fn from_features(
        name: &'static str,
        form: Form,
        rows: Vec<f64>,
        columns: usize,
    ) -> Result<Self> {
        let items = rows.len() / columns;
        let storage = Storage::Features(Features::new(Table::new(rows, items, columns)?)?);
        let kernel = Self::new(name, Properties { form, ..Properties::default() }, storage);
        Ok(Self { fact_names: vec!["features"], ..kernel })
    }

    pub fn from_residual(name: &'static str, residual: Residual) -> Self {
        Self::new(
            name,
            Properties { form: Form::Likelihood, ..residual.parent.properties() },
            Storage::Residual(residual),
        )
    }

    pub fn with_fact(mut self, name: &'static str, value: f64) -> Self {
        self.fact_names.push(name);
        self.facts.push((name, value));
        self
    }

    pub fn with_proof(self, proven: bool) -> Self {
        Self { proven, ..self }
    }

    pub fn with_names(self, names: Names) -> Self {
        Self { names: Some(names), ..self }
    }
}

impl Kernel for Derived {
    fn name(&self) -> &str {
        self.name
    }

    fn size(&self) -> usize {
        match &self.storage {
            Storage::Matrix(matrix) => matrix.size,
            Storage::Features(features) => features.size(),
            Storage::Residual(residual) => residual.items.len(),
        }
    }

    fn properties(&self) -> Properties {
        self.properties
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let places = rows.iter().copied().zip(columns.iter().copied());
        match &self.storage {
            Storage::Matrix(matrix) => {
                out.iter_mut().zip(places).for_each(|(out, at)| *out = matrix[at])
            }
            Storage::Features(features) => features.entries(rows, columns, out)?,
            Storage::Residual(residual) => {
                residual.parent.entries(
                    &residual.in_parent(rows)?,
                    &residual.in_parent(columns)?,
                    out,
                )?;
                out.iter_mut()
                    .zip(places)
                    .for_each(|(out, (i, j))| *out = residual.correct(i, j, *out));
            }
        }
        Ok(())
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let places = rows.iter().flat_map(|&i| columns.iter().map(move |&j| (i, j)));
        match &self.storage {
            Storage::Matrix(matrix) => {
                places.enumerate().for_each(|(place, at)| out[place] = matrix[at])
            }
            Storage::Features(features) => features.block(rows, columns, out)?,
            Storage::Residual(residual) => {
                residual.parent.block(
                    &residual.in_parent(rows)?,
                    &residual.in_parent(columns)?,
                    out,
                )?;
                out.iter_mut()
                    .zip(places)
                    .for_each(|(out, (i, j))| *out = residual.correct(i, j, *out));
            }
        }
        Ok(())
    }

    fn diagonal(&self, first: usize, out: &mut [f64]) -> Result<()> {
        if let Storage::Features(features) = &self.storage {
            return features.diagonal(first, out);
        }
        let items = memory::collected(first..first + out.len())?;
        self.entries(&items, &items, out)
    }

    fn features(&self) -> Option<&Table> {
        if let Storage::Features(features) = &self.storage { features.features() } else { None }
    }

    fn cost(&self) -> Cost {
        match &self.storage {
            Storage::Matrix(_) => Cost { entry: 3e-9, row: 0.0 },
            Storage::Features(features) => features.cost(),
            Storage::Residual(residual) => {
                let Cost { entry, row } = residual.parent.cost();
                Cost { entry: entry + 5e-9 + 2e-10 * residual.width as f64, row }
            }
        }
    }

    fn source(&self, item: usize) -> usize {
        self.names.as_ref().map_or(item, |names| names.sources[item])
    }

    fn label(&self, item: usize) -> Option<&CStr> {
        self.names.as_ref()?.labels.get(item)
    }

    fn fact_names(&self) -> &[&str] {
        &self.fact_names
    }

    fn fact(&self, name: &str) -> Result<Vec<f64>> {
        match (&self.storage, name) {
            (Storage::Features(features), "features") => features.fact(name),
            _ => Ok(self.facts.iter().filter(|fact| fact.0 == name).map(|fact| fact.1).collect()),
        }
    }
}
