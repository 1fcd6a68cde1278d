//! `lu`: any kernel of moderate size, one item after another, by a blocked LU factorisation.

use std::sync::Arc;

use crate::error::{ErrorKind, Result, ensure};
use crate::infer::marginal::SizeMoments;
use crate::infer::marginal::dense::Loaded;
use crate::infer::marginal::draw::{Costs, Prepared, SLACK};
use crate::kernel::Form;
use crate::kernel::classical::is_trusted;
use crate::law::{Law, Size};
use crate::linalg::square::Square;
use crate::memory::Grow;
use crate::random::Stream;
use crate::sampler::general::size::typical_size;
use crate::sampler::method::{Method, MethodEntry, Plan, Request};
use crate::work::Work;

pub(super) const ENTRY: MethodEntry = MethodEntry {
    name: "lu",
    applies: |law| !law.kernel.properties().designs,
    chain: false,
    any_size: true,
    power: false,
    plan,
};

fn plan<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    let (law, kernel) = (&request.law, &*request.law.kernel);
    let (rows, properties, cost) = (Loaded::items(law)?.len(), kernel.properties(), kernel.cost());
    let reading = (rows as f64).powi(2) * cost.entry + cost.of_rows(rows as f64);
    ensure!(reading < to_beat, Unsupported, "method \"lu\" would be slower");
    // The entries decide what can be claimed for a non-symmetric kernel, and whether a K has the
    // right size as it is.
    let fixed = matches!(law.size, Size::Fixed(_));
    let sized = fixed && properties.form == Form::Marginal && kernel.features().is_none();
    let loaded = (sized || !is_trusted(kernel)).then(|| Loaded::new(law, work)).transpose()?;
    let plain = loaded.as_ref().filter(|loaded| sized && loaded.is_plain());
    let moments = plain.map(|k| SizeMoments::of(&k.pencil.matrix, properties.symmetric, work));
    let typical = typical_size(request, to_beat, work)?;
    let costs = Costs::new(law, rows, request.draws, moments.transpose()?, typical);
    let seconds = reading + costs.least();
    let proven = loaded.as_ref().is_none_or(|loaded| loaded.proven);

    let build = move |work: &Work| -> Result<Box<dyn Method>> {
        let loaded = loaded.map_or_else(|| Loaded::new(law, work), Ok)?;
        let prepared = match Prepared::factored(&loaded, law, &costs, work)? {
            Some(prepared) => prepared,
            // What is too ill-conditioned for elimination is not so for rotations.
            None if fixed && properties.symmetric && costs.factored < costs.plain => {
                drop(loaded);
                return request.instead_of("lu", work);
            }
            None => Prepared::through(loaded.into_process(law, work)?, law, request.draws, work)?,
        };
        let (room, prepared) = (prepared.room()?, Arc::new(prepared));
        Ok(Box::new(Lu { law: law.clone(), prepared, proven, slack: SLACK, room }))
    };
    Ok(Plan { seconds, error_bound: if proven { 0.0 } else { 1.0 }, build: Box::new(build) })
}

struct Lu {
    law: Law,
    prepared: Arc<Prepared>,
    proven: bool,
    /// How far outside [0, 1] a probability may be taken for rounding.
    slack: f64,
    room: Square,
}

impl Method for Lu {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let (Self { law, prepared, proven, slack, room }, start) = (self, stream.clone());
        if let Err(error) = prepared.draw(law, *slack, stream, room, work, out) {
            // Unlikely turns magnify rounding, so the kernel is judged by a test that does not.
            if error.kind() != ErrorKind::InvalidKernel
                || !*proven
                || (law.kernel.properties().symmetric && !prepared.is_semidefinite(law, work)?)
            {
                return Err(error);
            }
            (*stream, *slack) = (start, f64::MAX);
            prepared.draw(law, *slack, stream, room, work, out)?;
        }
        out.make_room(law.include.len())?;
        out.extend_from_slice(&law.include);
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        let (law, prepared) = (self.law.clone(), self.prepared.clone());
        Ok(Box::new(Self { room: prepared.room()?, law, prepared, ..*self }))
    }

    fn error_bound(&self) -> f64 {
        if self.proven { 0.0 } else { 1.0 }
    }
}
