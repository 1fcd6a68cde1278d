//! An order of elimination that makes few new edges: approximate minimum degree, by faer.

use faer::dyn_stack::MemStack;
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;

use crate::error::{Result, failure};
use crate::graph::Network;
use crate::{linalg, memory};

/// By column its node, and by node its column. `None` if the factor would have more than
/// `most_entries` below its diagonal.
pub(super) fn order(network: &Network, most_entries: f64) -> Result<Option<[Vec<u32>; 2]>> {
    let (count, Network { starts, heads, .. }) = (network.nodes(), network);
    let (mut nodes, mut columns) = (memory::zeroed(count)?, memory::zeroed(count)?);
    let matrix = SymbolicSparseColMatRef::new_unsorted_checked(count, count, starts, None, heads);
    let mut scratch =
        linalg::scratch(amd::order_maybe_unsorted_scratch::<u32>(count, heads.len()))?;
    let stack = MemStack::new(&mut scratch);
    let cost =
        amd::order_maybe_unsorted(&mut nodes, &mut columns, matrix, Default::default(), stack)
            .map_err(|cause| failure!(TooLarge, "cannot order the graph: {cause}"))?;
    Ok((cost.n_div <= most_entries).then_some([nodes, columns]))
}
