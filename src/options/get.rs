//! Typed getters. Each gives `None` for an option that was not set.

use std::any::Any;
use std::sync::Arc;

use super::{Handle, Matrix, OptionType, Options, Value};
use crate::error::{Result, ensure, failure, quoted, suggestion};
use crate::work::Control;

impl Options {
    fn convert<'a, T>(
        &'a self,
        name: &str,
        wanted: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.get(name) else { return Ok(None) };
        convert(value).map(Some).ok_or_else(|| {
            let found = match value {
                Value::Int(number) => number.to_string(),
                Value::Real(number) => format!("{number:?}"),
                Value::Text(text) => format!("the text {}", quoted(text)),
                other => other.option_type().described().to_owned(),
            };
            failure!(InvalidArgument, "option \"{name}\" must be {wanted}, not {found}")
        })
    }

    pub(super) fn check_type(&self, name: &str, wanted: OptionType) -> Result<()> {
        let fits = |value: &Value| match wanted {
            OptionType::Int => integer(value).is_some(),
            OptionType::Real => real(value).is_some(),
            OptionType::Reals => matches!(value, Value::Reals(_)) || real(value).is_some(),
            _ => value.option_type() == wanted,
        };
        self.convert(name, wanted.described(), |value| fits(value).then_some(())).map(drop)
    }

    /// An integer, or a whole real.
    pub fn int(&self, name: &str) -> Result<Option<i64>> {
        self.convert(name, "an integer", integer)
    }

    /// An integer that is not negative.
    pub fn count(&self, name: &str) -> Result<Option<usize>> {
        self.convert(name, "an integer, 0 or more", |value| integer(value)?.try_into().ok())
    }

    /// 0 or 1.
    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.convert(name, "0 or 1", |value| {
            integer(value).filter(|flag| matches!(flag, 0 | 1)).map(|flag| flag == 1)
        })
    }

    /// A finite real, or an integer.
    pub fn real(&self, name: &str) -> Result<Option<f64>> {
        self.convert(name, "a finite real", real)
    }

    /// Text.
    pub fn text(&self, name: &str) -> Result<Option<&str>> {
        self.convert(name, "text", |value| match value {
            Value::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The meaning of one of several words.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(word) = self.text(name)? else { return Ok(None) };
        let chosen = choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1);
        ensure!(
            chosen.is_some(),
            InvalidArgument,
            "option \"{name}\" cannot be {}; {}",
            quoted(word),
            suggestion(word, choices.iter().map(|choice| choice.0))
        );
        Ok(chosen)
    }

    /// A list of reals. One real stands for a list of one.
    pub fn reals(&self, name: &str) -> Result<Option<Arc<Vec<f64>>>> {
        self.convert(name, "a list of reals", |value| match value {
            Value::Reals(values) => Some(values.clone()),
            other => real(other).map(|only| Arc::new(vec![only])),
        })
    }

    /// A list of items.
    pub fn items(&self, name: &str) -> Result<Option<&[usize]>> {
        self.convert(name, "a list of items", |value| match value {
            Value::Items(items) => Some(items.as_slice()),
            _ => None,
        })
    }

    /// A matrix.
    pub fn matrix(&self, name: &str) -> Result<Option<&Matrix>> {
        self.convert(name, "a matrix", |value| match value {
            Value::Matrix(matrix) => Some(matrix),
            _ => None,
        })
    }

    /// The tree or graph that the option `name` must hold.
    pub fn handle<H: Handle>(&self, name: &str) -> Result<Arc<H>> {
        let handle = self.convert(name, &format!("a {name}"), |value| match value {
            Value::Handle(handle) => (handle.clone() as Arc<dyn Any + Send + Sync>).downcast().ok(),
            _ => None,
        })?;
        handle.ok_or_else(|| failure!(InvalidArgument, "the option \"{name}\" is required"))
    }

    /// The option `threads`, with the progress callback.
    pub fn control(&self) -> Result<Control> {
        Ok(Control {
            threads: self.count("threads")?.unwrap_or(1),
            progress: self.progress.clone(),
        })
    }
}

fn integer(value: &Value) -> Option<i64> {
    match *value {
        Value::Int(number) => Some(number),
        _ => real(value)
            .filter(|number| number.fract() == 0.0 && number.abs() < i64::MAX as f64)
            .map(|number| number as i64),
    }
}

fn real(value: &Value) -> Option<f64> {
    let number = match value {
        Value::Int(number) => *number as f64,
        Value::Real(number) => *number,
        _ => return None,
    };
    number.is_finite().then_some(number)
}
