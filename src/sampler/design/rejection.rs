//! Exact draws. The matrix has a unit diagonal, so its determinant is at most 1: propose a uniform
//! design, and accept it with probability det^power.

use rand::RngExt;
use rand_distr::Exp1;

use super::{is_uniform, kernel_and_size};
use crate::design::Levels;
use crate::design::determinant::Determinant;
use crate::error::{Result, ensure};
use crate::kernel::lhs::Lhs;
use crate::random::{Stream, stream};
use crate::sampler::method::{Method, Plan, Request};
use crate::work::Work;

/// The product kernel accepts at least this share of proposals at power 1, whatever the size.
const LEAST_ACCEPTANCE: f64 = 0.7;
/// The method is offered if a draw should take at most this many tries, or this many seconds.
const FEW_TRIES: f64 = 30.0;
const FEW_SECONDS: f64 = 1.0;

pub(super) fn plan<'a>(request: &'a Request, _: f64, work: &Work) -> Result<Plan<'a>> {
    let (kernel, k) = kernel_and_size(request)?;
    let power = request.law.power;
    let mut seconds = 1e-8 * kernel.cells(k)? as f64;
    if !is_uniform(kernel, k) {
        let each = Determinant::seconds(kernel, k)?;
        let tries = expected_tries(kernel, k, power, work)?;
        seconds += tries * each;
        ensure!(
            tries <= FEW_TRIES || seconds <= FEW_SECONDS,
            Unsupported,
            "method \"rejection\" would accept too few proposals to finish; lower \"power\"{}",
            if kernel.is_product() { "" } else { " or \"bandwidth\"" }
        );
    }
    Ok(Plan {
        seconds: seconds * request.draws,
        error_bound: 0.0,
        build: Box::new(move |_| Rejection::boxed(kernel, k, power)),
    })
}

/// Proposals for each draw: from the known rate, or else from a pilot with a stream of its own.
fn expected_tries(kernel: &Lhs, k: usize, power: f64, work: &Work) -> Result<f64> {
    const PILOT_SECONDS: f64 = 0.02;
    let at_most = LEAST_ACCEPTANCE.powf(-power.max(1.0));
    if kernel.is_product() && at_most <= FEW_TRIES {
        return Ok(at_most);
    }
    // The law of the product kernel's determinant hardly changes past a thousand points.
    let k = if kernel.is_product() { k.min(1000) } else { k };
    let each = Determinant::seconds(kernel, k)?;
    let pilots = (PILOT_SECONDS / each).clamp(2.0, 2000.0) as usize;
    let (mut pilot, mut stream) = (Rejection::new(kernel, k, power)?, stream(0, u64::MAX));
    let (mut accepted, mut tries, mut sum, mut squares) = (0.0, 0, 0.0, 0.0);
    // A proposal's chance is exp(-loss), and the loss is about log-normal. It is hopeless if the
    // proposals that lie z deviations low are too rare or too poor, whatever z is.
    let is_hopeless = |tries: f64, sum: f64, squares: f64| {
        let deviation = (squares / tries - (sum / tries).powi(2)).max(0.0).sqrt();
        let surprise = |z: f64| z * z / 2.0 + (sum / tries - z * deviation).exp();
        tries >= 64.0 && (0..7).all(|z| surprise(z.into()) > (FEW_SECONDS / each).ln() + 2.0)
    };
    while tries < pilots && accepted < 2.0 && !is_hopeless(tries as f64, sum, squares) {
        work.tick("estimating acceptance", tries as u64, pilots as u64)?;
        pilot.levels.randomise(&mut stream, work)?;
        if let Some(determinant) = &mut pilot.determinant {
            let loss = -power * determinant.log_det(&pilot.levels, work)?;
            accepted += (-loss).exp();
            (sum, squares) = (sum + loss.ln(), squares + loss.ln().powi(2));
        }
        tries += 1;
    }
    Ok(tries as f64 / accepted)
}

struct Rejection {
    kernel: Lhs,
    power: f64,
    levels: Levels,
    /// `None` if the law is uniform.
    determinant: Option<Determinant>,
}

impl Rejection {
    fn new(kernel: &Lhs, k: usize, power: f64) -> Result<Self> {
        Ok(Self {
            kernel: kernel.clone(),
            power,
            levels: Levels::zeroed(k, kernel.dimensions())?,
            determinant: (!is_uniform(kernel, k))
                .then(|| Determinant::for_comparing(kernel, k))
                .transpose()?,
        })
    }

    fn boxed(kernel: &Lhs, k: usize, power: f64) -> Result<Box<dyn Method>> {
        Ok(Box::new(Self::new(kernel, k, power)?))
    }
}

impl Method for Rejection {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        for tries in 0.. {
            work.tick("proposing designs", tries, 0)?;
            self.levels.randomise(stream, work)?;
            let Some(determinant) = &mut self.determinant else { break };
            let threshold = -stream.sample::<f64, _>(Exp1) / self.power;
            if determinant.exceeds(&self.levels, threshold, work)? {
                break;
            }
        }
        self.levels.append_shuffled(stream, work, out)
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Self::boxed(&self.kernel, self.levels.rows, self.power)
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}
