//! Methods that draw Latin hypercubes, in proportion to a power of their determinant.

mod chain;
mod rejection;

use super::Sampler;
use super::method::{MethodEntry, Request};
use crate::design::{Design, Output};
use crate::error::{Error, Result, failure};
use crate::kernel::lhs::Lhs;
use crate::law::{Law, Size};

const fn entry(name: &'static str, chain: bool, plan: super::method::Planner) -> MethodEntry {
    MethodEntry { name, applies, chain, any_size: false, power: true, plan }
}

pub(super) const METHODS: &[MethodEntry] = &[
    entry("rejection", false, rejection::plan),
    entry("column-swap", true, chain::plan_column_swap),
    entry("shuffle", true, chain::plan_shuffle),
];

fn applies(law: &Law) -> bool {
    law.kernel.downcast_ref::<Lhs>().is_some()
}

/// The kernel and the number of points, if there can be such a design.
fn kernel_and_size(request: &Request) -> Result<(&Lhs, usize)> {
    let kernel = Lhs::of(&*request.law.kernel)?;
    let Size::Fixed(k) = request.law.size else {
        return Err(failure!(Unsupported, "a design needs a fixed k"));
    };
    kernel.cells(k)?;
    kernel.check_strata(k)?;
    Ok((kernel, k))
}

/// Whether all designs have the same determinant, by symmetry.
fn is_uniform(kernel: &Lhs, k: usize) -> bool {
    k <= 2 || kernel.dimensions() == 1
}

fn singular(k: usize) -> Error {
    failure!(
        Infeasible,
        "the matrix of {k} points is singular in double precision; lower \"bandwidth\", or leave \
         it unset"
    )
}

impl Sampler {
    /// The next Latin hypercube of an [`Lhs`] kernel, with its rows in random order.
    pub fn draw_design(&mut self) -> Result<Design> {
        let mut design = Design::zeroed(Lhs::of(&**self.kernel())?, self.k().unwrap_or(0))?;
        self.draw_design_into(Some(&mut design.levels), Some(&mut design.points))?;
        Ok(design)
    }

    /// [`draw_design`](Self::draw_design), into tables of k × dimensions that may be left out.
    pub fn draw_design_into(
        &mut self,
        levels: Option<&mut [usize]>,
        points: Option<&mut [f64]>,
    ) -> Result<()> {
        let (shared, jitter) = (self.kernel().clone(), self.jitter);
        let kernel = Lhs::of(&*shared)?;
        let d = kernel.dimensions();
        let mut output = Output::new(kernel, self.k().unwrap_or(0), levels, points)?;
        self.next(|drawn, stream, work| {
            output.write(|row, column| drawn[row * d + column], jitter.then_some(stream), work)
        })
    }
}
