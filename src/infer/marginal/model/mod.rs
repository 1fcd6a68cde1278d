//! The public calls on a kernel's process of any size.

mod condition;
mod convert;
mod next;
mod questions;

use std::sync::Arc;

pub use condition::{ConditionOptions, condition, restrict};
pub use convert::{to_likelihood, to_marginal};
pub use next::{NextItem, next_item};
pub use questions::{covariance, log_inclusion, size_distribution, size_moments};

use crate::error::Result;
use crate::kernel::Kernel;
use crate::law::{Conditions, Law, Size};
use crate::work::{Control, Work};

/// The kernel's own process, of any size.
fn plain_law(kernel: &Arc<dyn Kernel>) -> Result<Law> {
    kernel.require_items()?;
    Law::new(kernel.clone(), Size::Any { expected: None }, &Conditions::default(), 1.0)
}

/// Starts a call on a kernel of items.
fn start(kernel: &Arc<dyn Kernel>, control: &Control) -> Result<Work> {
    Ok(plain_law(kernel)?.start(control))
}
