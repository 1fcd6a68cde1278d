//! Options by name, for the registry and for C. Each call describes what it takes in a table of
//! [`OptionInfo`], and turns checked options into its own typed parameters.

mod get;
mod info;

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

pub use info::{OptionInfo, OptionType};
pub(crate) use info::{THREADS, join};

use crate::error::{Result, failure, quoted, suggestion};
use crate::work::Progress;

/// A tree or a graph, as the value of an option.
pub trait Handle: Any + Send + Sync {
    /// Which of the two it is.
    fn option_type(&self) -> OptionType;
}

/// The value of an option. Cloning one copies no array.
#[derive(Clone)]
#[non_exhaustive]
pub enum Value {
    /// An integer.
    Int(i64),
    /// A real.
    Real(f64),
    /// Text.
    Text(String),
    /// A list of reals.
    Reals(Arc<Vec<f64>>),
    /// A list of items.
    Items(Arc<Vec<usize>>),
    /// A matrix.
    Matrix(Matrix),
    /// A tree or a graph.
    Handle(Arc<dyn Handle>),
}

/// A matrix as the value of an option.
#[derive(Clone, Debug)]
pub struct Matrix {
    /// `rows` × `columns` values, row by row unless a `layout` option says otherwise.
    pub values: Arc<Vec<f64>>,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
}

impl Value {
    fn option_type(&self) -> OptionType {
        match self {
            Self::Int(_) => OptionType::Int,
            Self::Real(_) => OptionType::Real,
            Self::Text(_) => OptionType::Text,
            Self::Reals(_) => OptionType::Reals,
            Self::Items(_) => OptionType::Items,
            Self::Matrix(_) => OptionType::Matrix,
            Self::Handle(handle) => handle.option_type(),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),+) => {
        $(impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        })+
    };
}
value_from!(i64 => Int, i32 => Int, bool => Int, f64 => Real, &str => Text, String => Text,
            Vec<f64> => Reals, Vec<usize> => Items, Matrix => Matrix);

impl<H: Handle> From<Arc<H>> for Value {
    fn from(handle: Arc<H>) -> Self {
        Self::Handle(handle)
    }
}

/// Values by name, and a progress callback.
#[derive(Clone, Default)]
pub struct Options {
    values: BTreeMap<String, Value>,
    /// The progress callback.
    pub progress: Option<Progress>,
}

impl Options {
    /// No options: every default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option, replacing an earlier value.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.values.insert(name.to_owned(), value.into());
    }

    /// [`set`](Self::set), for chaining.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    /// The value of an option, as it was set.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name)
    }

    /// Refuses a name that is not in `known`, the options of `subject` (such as "a sampler").
    /// The typed getters check the rest.
    pub fn check_names(&self, subject: &str, known: &[OptionInfo]) -> Result<()> {
        let names = || known.iter().map(|info| info.name);
        match self.values.keys().find(|name| names().all(|known| known != *name)) {
            None => Ok(()),
            Some(unknown) => Err(failure!(
                InvalidArgument,
                "{subject} has no option {}; {}",
                quoted(unknown),
                suggestion(unknown, names())
            )),
        }
    }

    /// Refuses an unknown name, a wrong type and a missing required option.
    pub fn check(&self, subject: &str, known: &[OptionInfo]) -> Result<()> {
        self.check_names(subject, known)?;
        known.iter().try_for_each(|info| match self.get(info.name) {
            None if info.default_text.is_none() => Err(failure!(
                InvalidArgument,
                "{subject} needs the option \"{}\": {}",
                info.name,
                info.help
            )),
            None => Ok(()),
            Some(_) => self.check_type(info.name, info.option_type),
        })
    }
}
