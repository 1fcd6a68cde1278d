//! `lu`: any kernel of moderate size, one item after another, as a blocked LU factorisation.

use std::sync::Arc;

use crate::error::{ErrorKind, Result};
use crate::infer::marginal::{Loaded, Process, SLACK, still_wanted};
use crate::kernel::Form;
use crate::kernel::classical::admissible;
use crate::law::{Law, Size};
use crate::linalg::square::Square;
use crate::memory::Grow;
use crate::random::Stream;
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

fn plan<'a>(request: &'a Request, _: f64, work: &Work) -> Result<Plan<'a>> {
    let law = &request.law;
    let seconds = seconds(request, Loaded::items(law)?.len() as f64);
    // What can be claimed for a non-symmetric kernel depends on its entries.
    let trusted = admissible::is_trusted(&*law.kernel);
    let loaded = (!trusted).then(|| Loaded::new(law, work)).transpose()?;
    let proven = loaded.as_ref().is_none_or(|loaded| loaded.proven);
    let build = move |work: &Work| -> Result<Box<dyn Method>> {
        let loaded = loaded.map_or_else(|| Loaded::new(law, work), Ok)?;
        let process = loaded.into_process(law, work)?;
        still_wanted(law).map_or(Ok(()), |wanted| process.check_reachable(wanted, work))?;
        Lu { law: law.clone(), process: Arc::new(process), proven, room: Square::zeros(0)? }.fork()
    };
    Ok(Plan { seconds, error_bound: if proven { 0.0 } else { 1.0 }, build: Box::new(build) })
}

fn seconds(Request { law, draws, .. }: &Request, n: f64) -> f64 {
    let (properties, cost) = (law.kernel.properties(), law.kernel.cost());
    let factorisation = n * (n * (n * 1e-11 + 5e-9) + 1e-7);
    let plain =
        properties.form == Form::Marginal && law.quality.is_none() && law.include.is_empty();
    let (solves, attempts) = match law.size {
        Size::Any { expected: None } => (if plain { 0.0 } else { 1.0 }, 1.0),
        Size::Any { .. } => (10.0, 1.0),
        Size::Fixed(k) => (7.0, 1.0 + 2.0 * (k as f64).min(n - k as f64).sqrt()),
    };
    let attempt = factorisation * if properties.symmetric { 0.6 } else { 1.0 };
    n * (n * cost.entry + cost.row) + 5.0 * solves * factorisation + draws * attempts * attempt
}

struct Lu {
    law: Law,
    process: Arc<Process>,
    proven: bool,
    room: Square,
}

impl Method for Lu {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let (wanted, start) = (still_wanted(&self.law), stream.clone());
        out.make_room(self.process.items.len() + self.law.include.len())?;
        if let Err(error) = self.process.draw(wanted, SLACK, stream, &mut self.room, work, out) {
            // Unlikely turns magnify rounding, so the kernel is judged by a test that does not.
            if error.kind() != ErrorKind::InvalidKernel || !self.proven {
                return Err(error);
            }
            let Process { matrix, symmetric, .. } = &*self.process;
            if *symmetric && !admissible::is_accretive(matrix, Form::Marginal, work)? {
                return Err(error);
            }
            *stream = start;
            self.process.draw(wanted, f64::MAX, stream, &mut self.room, work, out)?;
        }
        out.extend_from_slice(&self.law.include);
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        let (law, process) = (self.law.clone(), self.process.clone());
        Ok(Box::new(Self { room: Square::zeros(process.items.len())?, law, process, ..*self }))
    }

    fn error_bound(&self) -> f64 {
        if self.proven { 0.0 } else { 1.0 }
    }
}
