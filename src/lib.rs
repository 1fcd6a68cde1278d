//! Picks diverse subsets: samples of k-determinantal point processes.
//!
//! The modules follow the flow of a program. Input ([`tree`], [`graph`]) becomes a [`kernel`],
//! which a [`Sampler`] draws from and [`infer`] answers questions about. The [`registry`] makes
//! kernels by name, and the C interface is a thin layer over all of it.
//!
//! ```
//! use std::sync::Arc;
//!
//! use kdpp::kernel::intersection::Intersection;
//! use kdpp::{Sampler, SamplerOptions, tree::Tree};
//!
//! let tree = Tree::parse("((ant:1,bee:1):4,(cat:2,dog:3):1,elk:6);", &Default::default())?;
//! let kernel = Arc::new(Intersection::new(Arc::new(tree), &Default::default())?);
//! let mut sampler = Sampler::new(kernel, 3, /* seed */ 1, &SamplerOptions::default())?;
//! assert_eq!(sampler.draw()?.len(), 3);
//! assert_eq!(sampler.error_bound(), 0.0);
//! # Ok::<(), kdpp::Error>(())
//! ```

pub mod design;
mod error;
mod ffi;
pub mod graph;
pub mod infer;
mod input;
pub mod kernel;
mod labels;
mod law;
pub mod learn;
mod linalg;
mod memory;
pub mod options;
mod random;
pub mod registry;
mod sampler;
mod scaling;
pub mod tree;
mod work;

pub use error::{Error, ErrorKind, Index, Result};
pub use kernel::Kernel;
pub use law::Conditions;
pub use options::Options;
pub use sampler::{Sampler, SamplerOptions};
pub use work::{Control, Progress};
