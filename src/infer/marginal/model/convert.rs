//! Between the two forms of a kernel: K = L(I + L)⁻¹ and L = K(I - K)⁻¹.

use std::sync::Arc;

use super::{plain_law, start};
use crate::error::{Error, Result, failure};
use crate::infer::marginal::dense::{Loaded, Pencil, marginal_features};
use crate::infer::marginal::modes::Modes;
use crate::kernel::classical::{Derived, Names, projection_rank};
use crate::kernel::{Form, Kernel, MOST_DENSE};
use crate::memory;
use crate::work::Control;

fn renamed(kernel: Derived, like: &dyn Kernel) -> Result<Arc<dyn Kernel>> {
    Ok(Arc::new(kernel.with_names(Names::of(like, 0..like.size())?)))
}

/// The same process as a marginal kernel K, whose minors are the probabilities that sets are
/// included in a draw. It costs O(n³), or O(nd²) for features, which stay features.
pub fn to_marginal(kernel: &Arc<dyn Kernel>, control: &Control) -> Result<Arc<dyn Kernel>> {
    let law = plain_law(kernel)?;
    if kernel.properties().form == Form::Marginal {
        return Ok(kernel.clone());
    }
    let work = law.start(control);
    let properties = kernel.properties();
    let thin = kernel.features().is_some_and(|table| table.columns() < table.rows());
    if thin || (properties.symmetric && kernel.size() > MOST_DENSE) {
        return renamed(marginal_features(&law, &work)?, &**kernel);
    }
    let loaded = Loaded::new(&law, &work)?;
    let (proven, process) = (loaded.proven, loaded.into_process(&law, &work)?);
    let marginal =
        Derived::from_matrix("marginal", Form::Marginal, process.symmetric, process.matrix)?;
    renamed(marginal.with_proof(proven), &**kernel)
}

/// The same process as a kernel L, whose minors are in proportion to the probabilities of sets.
/// There is none if K has an eigenvalue of 1. It costs as [`to_marginal`] does.
pub fn to_likelihood(kernel: &Arc<dyn Kernel>, control: &Control) -> Result<Arc<dyn Kernel>> {
    let work = start(kernel, control)?;
    if kernel.properties().form == Form::Likelihood {
        return Ok(kernel.clone());
    }
    if projection_rank(&**kernel).is_some_and(|rank| rank > 0) {
        return Err(no_likelihood());
    }
    let likelihood = if kernel.features().is_some() {
        let modes = Modes::of(&**kernel, &work)?;
        if modes.certain() > 0 {
            return Err(no_likelihood());
        }
        modes.kernel("likelihood", Form::Likelihood, &modes.odds(1.0)?)?
    } else {
        let pencil = Pencil::whole(&**kernel, &work)?;
        let proven = pencil.prove(&**kernel, &memory::collected(0..kernel.size())?, &work)?;
        let matrix = pencil.likelihood(false, f64::INFINITY, &work)?.ok_or_else(no_likelihood)?;
        Derived::from_matrix("likelihood", Form::Likelihood, pencil.symmetric, matrix)?
            .with_proof(proven)
    };
    renamed(likelihood, &**kernel)
}

fn no_likelihood() -> Error {
    failure!(
        Unsupported,
        "K has an eigenvalue equal to 1, within rounding, so the empty set is never drawn and \
         there is no L; every other call takes the marginal kernel as it is"
    )
}
