//! Kernels that the library works out: fitted, converted, marginalised or conditioned.

use std::ffi::CStr;
use std::sync::Arc;

use crate::error::Result;
use crate::kernel::user::{Dense, Features};
use crate::kernel::{Cost, Form, Kernel, Properties, Table};
use crate::labels::Labels;
use crate::linalg::square::Square;
use crate::memory;
use crate::work::Control;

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

/// The entries of another kernel, with a form, names and facts of their own.
pub(crate) struct Derived {
    name: &'static str,
    form: Form,
    inner: Arc<dyn Kernel>,
    names: Option<Names>,
    fact_names: Vec<&'static str>,
    facts: Vec<(&'static str, f64)>,
    /// Whether it comes from a kernel that is known to be admissible.
    pub(super) proven: bool,
}

impl Derived {
    pub fn new(name: &'static str, form: Form, inner: Arc<dyn Kernel>) -> Self {
        let fact_names = Vec::from_iter(inner.features().map(|_| "features"));
        Self { name, form, inner, names: None, fact_names, facts: Vec::new(), proven: false }
    }

    pub fn from_matrix(
        name: &'static str,
        form: Form,
        symmetric: bool,
        matrix: Square,
    ) -> Result<Self> {
        let table = Table::new(matrix.values, matrix.size, matrix.size)?;
        let properties = Properties { form, symmetric, ..Properties::default() };
        Ok(Self::new(name, form, Arc::new(Dense::trusted(table, properties))))
    }

    /// The dot products of rows of `columns` values, at least one.
    pub fn from_features(
        name: &'static str,
        form: Form,
        rows: Vec<f64>,
        columns: usize,
    ) -> Result<Self> {
        let items = rows.len() / columns;
        Ok(Self::new(name, form, Arc::new(Features::new(Table::new(rows, items, columns)?)?)))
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
        self.inner.size()
    }

    fn properties(&self) -> Properties {
        Properties { form: self.form, ..self.inner.properties() }
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.inner.entries(rows, columns, out)
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.inner.block(rows, columns, out)
    }

    fn diagonal(&self, first: usize, out: &mut [f64]) -> Result<()> {
        self.inner.diagonal(first, out)
    }

    fn features(&self) -> Option<&Table> {
        self.inner.features()
    }

    fn control(&self) -> Control {
        self.inner.control()
    }

    fn cost(&self) -> Cost {
        self.inner.cost()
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
        let own = self.facts.iter().find(|fact| fact.0 == name);
        own.map_or_else(|| self.inner.fact(name), |fact| Ok(vec![fact.1]))
    }
}
