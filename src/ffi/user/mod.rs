//! Users' kernels and plugins.

mod arrays;
mod callback;
mod host;
mod plugin;

use super::describe::Call;
use crate::kernel::user::CallbackParams;

pub(super) const CALLS: &[Call] = &[
    ("kernel_callback", CallbackParams::OPTIONS),
    ("kernel_batch_callback", CallbackParams::OPTIONS),
];
