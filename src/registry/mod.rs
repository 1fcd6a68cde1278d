//! Kernels by name: the built-in ones, and those that a program or plugin adds.

use std::sync::{Arc, PoisonError, RwLock};

use once_cell::sync::Lazy;

use crate::error::{Result, ensure, failure, quoted, suggestion};
use crate::kernel::{self, Builtin, Kernel, KernelFactory};
use crate::options::Options;

const BUILTINS: &[&[Builtin]] = &[
    kernel::intersection::KERNELS,
    kernel::graph::KERNELS,
    kernel::graph::modes::KERNELS,
    kernel::lhs::KERNELS,
    kernel::user::KERNELS,
    kernel::classical::KERNELS,
];

/// Entries are never removed, which lets C borrow their descriptions for good.
static REGISTRY: Lazy<RwLock<Vec<&'static dyn KernelFactory>>> = Lazy::new(|| {
    RwLock::new(BUILTINS.iter().copied().flatten().map(|builtin| builtin as _).collect())
});

/// Every kind of kernel: the built-in ones, then the added ones in order.
pub fn factories() -> Vec<&'static dyn KernelFactory> {
    REGISTRY.read().unwrap_or_else(PoisonError::into_inner).clone()
}

/// The kind of kernel with this name.
pub fn factory(name: &str) -> Result<&'static dyn KernelFactory> {
    let known = factories();
    known.iter().copied().find(|factory| factory.name() == name).ok_or_else(|| {
        let advice = suggestion(name, known.iter().map(|factory| factory.name()));
        failure!(InvalidArgument, "no kernel is called {}; {advice}", quoted(name))
    })
}

/// Makes a kernel by name. The constructor's arguments are options too.
pub fn create(name: &str, options: &Options) -> Result<Arc<dyn Kernel>> {
    let factory = factory(name)?;
    options.check(&format!("the {name} kernel"), factory.options())?;
    factory.create(options)
}

/// Adds a kind of kernel for the life of the process. Its name must contain a dot, as in
/// `acme.tanimoto`, so that no later built-in can collide with it.
pub fn add(factory: Box<dyn KernelFactory>) -> Result<()> {
    let name = factory.name().to_owned();
    add_with(&name, || factory)
}

/// Adds the kind of kernel that `make` gives, once its name is known to be free.
pub(crate) fn add_with(name: &str, make: impl FnOnce() -> Box<dyn KernelFactory>) -> Result<()> {
    ensure!(
        name.contains('.'),
        InvalidArgument,
        "the name of an added kernel must contain a dot, as in \"acme.tanimoto\", but it is {}",
        quoted(name)
    );
    let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
    ensure!(
        registry.iter().all(|known| known.name() != name),
        InvalidArgument,
        "the kernel name {} is already taken",
        quoted(name)
    );
    registry.push(Box::leak(make()));
    Ok(())
}
