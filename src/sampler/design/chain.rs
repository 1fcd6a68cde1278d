//! Metropolis chains on Latin hypercubes. Neither has a useful proven mixing time, so both report
//! an error bound of 1.

use rand::RngExt;
use rand_distr::Exp1;

use super::{is_uniform, kernel_and_size, singular};
use crate::design::Levels;
use crate::design::dense::Dense;
use crate::design::determinant::Determinant;
use crate::design::inverse::{Inverse, Move};
use crate::error::{Result, ensure};
use crate::kernel::lhs::Lhs;
use crate::memory;
use crate::random::{Stream, stream};
use crate::sampler::method::{Method, Plan, Request};
use crate::work::Work;

/// A chain of the default length is refused if one draw would take longer.
const MOST_SECONDS: f64 = 3600.0;

#[derive(Clone, Copy, PartialEq)]
enum Proposal {
    /// Half the time nothing; else one column's entry goes to the top, or its top entry anywhere.
    Shuffle,
    /// Two points exchange their levels in one column.
    ColumnSwap,
}

pub(super) fn plan_shuffle<'a>(request: &'a Request, _: f64, work: &Work) -> Result<Plan<'a>> {
    plan(request, Proposal::Shuffle, work)
}

pub(super) fn plan_column_swap<'a>(request: &'a Request, _: f64, work: &Work) -> Result<Plan<'a>> {
    plan(request, Proposal::ColumnSwap, work)
}

fn plan<'a>(request: &'a Request, proposal: Proposal, work: &Work) -> Result<Plan<'a>> {
    let (kernel, k) = kernel_and_size(request)?;
    let d = kernel.dimensions();
    let afresh = Determinant::seconds(kernel, k)?;
    let by_inverse = proposal == Proposal::ColumnSwap && Inverse::seconds(k, d) < afresh;
    // Several times what either walk needs to mix on uniform designs.
    let free_cells = (k * (d - 1)).max(1) as f64;
    let rounds = if proposal == Proposal::Shuffle { 16.0 } else { 4.0 };
    let length = rounds * free_cells * (free_cells / request.tolerance.clamp(1e-16, 0.1)).ln();
    let steps = request.steps.unwrap_or(length.ceil() as u64);
    let seconds = steps as f64 * if by_inverse { Inverse::seconds(k, d) } else { afresh };
    ensure!(
        request.steps.is_some() || seconds <= MOST_SECONDS || is_uniform(kernel, k),
        TooLarge,
        "a chain on designs of {k} × {d} would take {steps} steps, and over an hour a draw; set \
         \"steps\", or use best_design for well-spread points"
    );
    let start =
        request.start.as_deref().map(|start| read_start(kernel, k, start, work)).transpose()?;
    let power = request.law.power;
    Ok(Plan {
        // The shuffle moves many points a step and mixes slowly at high powers: it runs by name.
        seconds: if proposal == Proposal::Shuffle { f64::MAX } else { seconds * request.draws },
        error_bound: 1.0,
        build: Box::new(move |work| {
            let kernel = kernel.clone();
            let mut chain =
                Chain::new(Settings { kernel, proposal, by_inverse, power, steps }, k, start)?;
            chain.begin(&mut stream(0, u64::MAX), work)?;
            Ok(Box::new(chain))
        }),
    })
}

/// The user's first state, with its rows in the order of the first column.
fn read_start(kernel: &Lhs, k: usize, start: &[usize], work: &Work) -> Result<Levels> {
    let cells = kernel.cells(k)?;
    ensure!(
        start.len() == cells,
        InvalidArgument,
        "option \"start\" must hold a design's {cells} levels, not {}",
        start.len()
    );
    let given = Levels::read(kernel, "option \"start\"", start)?;
    let mut order = memory::zeroed(k)?;
    given.order_by(0, &mut order, work)?;
    Levels::from_fn(k, given.columns, |row, column| Ok(given.at(order[row] as usize, column)))
}

#[derive(Clone)]
struct Settings {
    kernel: Lhs,
    proposal: Proposal,
    by_inverse: bool,
    power: f64,
    steps: u64,
}

/// How the chain learns what a step does to the determinant.
enum Judge {
    Afresh { determinant: Determinant, log_det: f64 },
    Updated(Inverse),
}

struct Chain {
    settings: Settings,
    start: Option<Levels>,
    levels: Levels,
    judge: Judge,
}

impl Chain {
    fn new(settings: Settings, k: usize, start: Option<Levels>) -> Result<Self> {
        let kernel = &settings.kernel;
        let judge = match settings.by_inverse {
            true => Judge::Updated(Inverse::new(Dense::new(kernel, k)?)?),
            false => Judge::Afresh { determinant: Determinant::new(kernel, k)?, log_det: 0.0 },
        };
        Ok(Self { levels: Levels::zeroed(k, kernel.dimensions())?, settings, start, judge })
    }

    /// Goes to the first state: the user's, or a uniform design that is not singular.
    fn begin(&mut self, stream: &mut Stream, work: &Work) -> Result<()> {
        const TRIES: usize = 10;
        for _ in 0..if self.start.is_some() { 1 } else { TRIES } {
            match &self.start {
                Some(start) => self.levels.copy_from(start),
                None => self.levels.randomise(stream, work)?,
            }
            let log_det = match &mut self.judge {
                Judge::Afresh { determinant, log_det } => {
                    *log_det = determinant.log_det(&self.levels, work)?;
                    *log_det
                }
                Judge::Updated(inverse) => {
                    inverse.load(|row, column| self.levels.at(row, column).into(), work)?;
                    inverse.log_det
                }
            };
            if log_det.is_finite() {
                return Ok(());
            }
        }
        Err(singular(self.levels.rows))
    }

    fn step(&mut self, stream: &mut Stream, work: &Work) -> Result<()> {
        let (k, d) = (self.levels.rows, self.levels.columns);
        let shuffles = self.settings.proposal == Proposal::Shuffle;
        if shuffles && stream.random() {
            return Ok(());
        }
        let column = stream.random_range(usize::from(shuffles)..d);
        let a = stream.random_range(0..k);
        let b = if shuffles { 0 } else { stream.random_range(0..k) };
        if a == b {
            return Ok(());
        }
        let to_top = shuffles && stream.random();
        let apply = |levels: &mut Levels, to_top: bool| match levels.column_mut(column) {
            levels if !shuffles => levels.swap(a, b),
            levels if to_top => levels[..=a].rotate_right(1),
            levels => levels[..=a].rotate_left(1),
        };
        let least_change = -stream.sample::<f64, _>(Exp1) / self.settings.power;
        apply(&mut self.levels, to_top);
        match &mut self.judge {
            Judge::Afresh { determinant, log_det } => {
                let proposed = determinant.log_det(&self.levels, work)?;
                if proposed - *log_det >= least_change {
                    *log_det = proposed;
                    return Ok(());
                }
            }
            Judge::Updated(inverse) => {
                let levels = [a, b].map(|row| self.levels.at(row, column).into());
                let swap = Move { column, points: [a, b], levels };
                if inverse.change(&swap, work)? >= least_change {
                    return inverse.commit(&swap, work);
                }
            }
        }
        apply(&mut self.levels, !to_top);
        Ok(())
    }
}

impl Method for Chain {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        self.begin(stream, work)?;
        let can_move = self.levels.rows > 1 && self.levels.columns > 1;
        let steps = if can_move { self.settings.steps } else { 0 };
        for step in 0..steps {
            work.tick("running the chain", step, steps)?;
            self.step(stream, work)?;
        }
        self.levels.append_shuffled(stream, work, out)
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        let start = self.start.as_ref().map(Levels::copied).transpose()?;
        Ok(Box::new(Self::new(self.settings.clone(), self.levels.rows, start)?))
    }

    fn error_bound(&self) -> f64 {
        1.0
    }
}
