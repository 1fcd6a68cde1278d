//! Kernels. A kernel gives entries and says what structure it has; it never samples.

pub(crate) mod admissible;
pub mod classical;
mod factory;
pub mod graph;
pub mod intersection;
pub mod lhs;
mod minor;
mod table;
mod traits;
pub mod user;

pub(crate) use factory::Builtin;
pub use factory::KernelFactory;
pub(crate) use minor::{MOST_DENSE, log_minor_of_entries, read_square};
pub use table::{Layout, Table};
pub use traits::{Cost, Form, Kernel, Properties};
