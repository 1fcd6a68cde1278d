//! Making a kernel from options by name, which is what the registry stores.

use std::sync::Arc;

use super::Kernel;
use crate::error::Result;
use crate::options::{OptionInfo, Options};

/// A kind of kernel, as the registry knows it.
pub trait KernelFactory: Send + Sync {
    /// The name in the registry.
    fn name(&self) -> &str;
    /// What the kernel is, in a sentence or two.
    fn help(&self) -> &str;
    /// The options that [`create`](Self::create) takes.
    fn options(&self) -> &[OptionInfo];
    /// Makes a kernel. The registry has checked the options' names and types.
    fn create(&self, options: &Options) -> Result<Arc<dyn Kernel>>;
}

/// A kernel that comes with the library.
#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    pub name: &'static str,
    pub help: &'static str,
    pub options: &'static [OptionInfo],
    pub create: fn(&Options) -> Result<Arc<dyn Kernel>>,
}

impl KernelFactory for Builtin {
    fn name(&self) -> &str {
        self.name
    }

    fn help(&self) -> &str {
        self.help
    }

    fn options(&self) -> &[OptionInfo] {
        self.options
    }

    fn create(&self, options: &Options) -> Result<Arc<dyn Kernel>> {
        options.control()?.run(|| (self.create)(options))
    }
}
