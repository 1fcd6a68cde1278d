//! Between the two forms of a kernel: K = L(I + L)⁻¹ and L = K(I - K)⁻¹.

use std::sync::Arc;

use super::modes::Modes;
use super::pencil::{Pencil, unbalance};
use super::{Loaded, plain_law, start};
use crate::error::{Error, Result, failure};
use crate::infer::general::Spectrum;
use crate::kernel::classical::{Derived, MOST_DENSE, Names, SpanningTree};
use crate::kernel::{Form, Kernel};
use crate::law::Law;
use crate::linalg::square::Square;
use crate::memory;
use crate::work::{Control, Work};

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
        Derived::from_matrix("marginal", Form::Marginal, process.symmetric, process.matrix);
    renamed(marginal.with_proof(proven), &**kernel)
}

/// K as features: the eigenvectors of L, each scaled by the root of its chance of being used.
pub(super) fn marginal_features(law: &Law, work: &Work) -> Result<Derived> {
    let spectrum = Spectrum::of(law, work)?;
    let (roots, width) =
        (Vec::from_iter(spectrum.chances()?.into_iter().map(f64::sqrt)), spectrum.rank.max(1));
    let mut rows = memory::zeroed(memory::area(law.kernel.size(), width)?)?;
    for (row, &item) in spectrum.items.iter().enumerate() {
        let parts = spectrum.row(row).iter().zip(&roots);
        rows[item * width..]
            .iter_mut()
            .zip(parts)
            .for_each(|(out, (part, root))| *out = part * root);
    }
    Derived::from_features("marginal", Form::Marginal, rows, width)
}

/// The same process as a kernel L, whose minors are in proportion to the probabilities of sets.
/// There is none if K has an eigenvalue of 1. It costs as [`to_marginal`] does.
pub fn to_likelihood(kernel: &Arc<dyn Kernel>, control: &Control) -> Result<Arc<dyn Kernel>> {
    let work = start(kernel, control)?;
    if kernel.properties().form == Form::Likelihood {
        return Ok(kernel.clone());
    }
    if kernel.downcast_ref::<SpanningTree>().is_some_and(|trees| trees.rank() > 0) {
        return Err(no_likelihood());
    }
    let likelihood = if kernel.features().is_some() {
        let modes = Modes::of(&**kernel, &work)?;
        if modes.certain() > 0 {
            return Err(no_likelihood());
        }
        modes.kernel("likelihood", Form::Likelihood, &modes.odds(1.0))?
    } else {
        let pencil = Pencil::whole(&**kernel, &work)?;
        let proven = pencil.prove(&**kernel, &memory::collected(0..kernel.size())?, &work)?;
        let matrix = likelihood_matrix(&pencil, &work)?;
        Derived::from_matrix("likelihood", Form::Likelihood, pencil.symmetric, matrix)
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

/// L holds the moves from the empty set.
pub(super) fn likelihood_matrix(pencil: &Pencil, work: &Work) -> Result<Square> {
    let moves = pencil.moves(&memory::zeroed(pencil.matrix.size)?, work)?;
    let (mut matrix, empty) =
        moves.filter(|(_, empty)| empty.is_sound()).ok_or_else(no_likelihood)?;
    unbalance(
        &mut matrix,
        &memory::collected(empty.rows.iter().map(|scale| scale.ln()))?,
        pencil.symmetric,
    );
    Ok(matrix)
}
