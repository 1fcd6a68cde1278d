//! `ascents`: the steps at which a random sequence rises.

use std::sync::Arc;

use rand::RngExt;
use rand_distr::{Distribution, Exp1};

use crate::error::Result;
use crate::infer::marginal::ascents::ranks::{self, Arrivals, Steps};
use crate::infer::marginal::ascents::{applies, is_uniform};
use crate::law::Size;
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::sampler::method::{Method, MethodEntry, Plan, Request};
use crate::work::Work;

pub(super) const ENTRY: MethodEntry =
    MethodEntry { name: "ascents", applies, chain: false, any_size: true, power: false, plan };

/// Steps between two ticks.
const BATCH: usize = 1 << 12;

fn plan<'a>(request: &'a Request, _: f64, _: &Work) -> Result<Plan<'a>> {
    let (law, n) = (&request.law, request.law.kernel.size());
    let k = if let Size::Fixed(k) = law.size { Some(k) } else { None };
    if !is_uniform(law) {
        ranks::check_limit(law)?;
    }
    let build = move |work: &Work| -> Result<Box<dyn Method>> {
        if is_uniform(law) {
            return Ok(Box::new(Uniform { n, k, rises: Vec::new() }));
        }
        let steps = Steps::new(law, work)?;
        let arrivals = steps.arrivals(work)?;
        Ok(Box::new(Weighted { k, tables: Arc::new((steps, arrivals)) }))
    };
    // Nothing else comes near, at any n.
    Ok(Plan { seconds: request.draws * n as f64 * 3e-9, error_bound: 0.0, build: Box::new(build) })
}

/// The sequence itself.
struct Uniform {
    n: usize,
    k: Option<usize>,
    /// How far each number lies above the one before, modulo 1.
    rises: Vec<f64>,
}

impl Method for Uniform {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let n = self.n;
        let Some(k) = self.k else { return any_size(n, stream, work, out) };
        if self.rises.is_empty() {
            self.rises = memory::zeroed(n + 1)?;
        }
        // The sequence falls whenever the sum of the rises passes a whole number (Stanley 1977).
        // Turning it upside down swaps falls and ascents, so only the rarer kind is drawn.
        let falls = k.min(n - k);
        out.make_room(n)?;
        // Only rounding can make the count miss.
        loop {
            if !propose(&mut self.rises, falls, stream, work)? {
                continue;
            }
            out.clear();
            let mut number = self.rises[0];
            for (step, rise) in self.rises[1..].iter().enumerate() {
                let fell = number + rise >= 1.0;
                number += rise - f64::from(fell);
                out.extend((fell == (falls == k)).then_some(step));
            }
            if out.len() == k {
                return Ok(());
            }
        }
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(Self { rises: Vec::new(), ..*self }))
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}

fn any_size(n: usize, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
    let mut last: u64 = stream.random();
    for first in (0..n).step_by(BATCH) {
        work.tick("drawing", first as u64, n as u64)?;
        let (steps, mut length) = (first..n.min(first + BATCH), out.len());
        out.make_room(steps.len())?;
        out.resize(length + steps.len(), 0);
        // Writing every step and keeping the ascents avoids a branch that cannot be predicted.
        for step in steps {
            let next = stream.random();
            out[length] = step;
            (length, last) = (length + usize::from(last < next), next);
        }
        out.truncate(length);
    }
    Ok(())
}

/// One attempt at uniform numbers in [0, 1) whose sum has the whole part `whole`.
fn propose(rises: &mut [f64], whole: usize, stream: &mut Stream, work: &Work) -> Result<bool> {
    let (count, top) = (rises.len() as f64, (whole + 1) as f64);
    let exponential = |stream: &mut Stream| -> f64 { Exp1.sample(stream) };
    if count * (-count / top).exp() < 2.0 {
        // Few numbers of a point of the simplex pass 1: draw the sum, and split it uniformly.
        let inner = ((top - 1.0) / top).powf(count);
        let sum = top * (1.0 - stream.random::<f64>() * (1.0 - inner)).powf(count.recip());
        for batch in rises.chunks_mut(BATCH) {
            work.tick("drawing", 0, 0)?;
            batch.fill_with(|| exponential(stream));
        }
        let scale = sum / rises.iter().sum::<f64>();
        rises.iter_mut().for_each(|rise| *rise *= scale);
        return Ok(rises.iter().all(|&rise| rise < 1.0));
    }
    // An exponential modulo 1 is a tilted uniform, and the acceptance takes the tilt off again.
    let (scale, mut sum) = (rate_for_mean((top - 0.5) / count).recip(), 0.0);
    for batch in rises.chunks_mut(BATCH) {
        work.tick("drawing", 0, 0)?;
        for rise in batch {
            let value = exponential(stream) * scale;
            *rise = value - value as i64 as f64;
            sum += *rise;
        }
    }
    Ok((top - 1.0..top).contains(&sum) && exponential(stream) * scale > top - sum)
}

/// The rate of the exponential whose fractional part has this mean, at most a half.
fn rate_for_mean(mean: f64) -> f64 {
    let (mut low, mut high) = (1e-3, 1.0 / mean);
    for _ in 0..20 {
        let rate: f64 = (low + high) / 2.0;
        *(if 1.0 / rate - 1.0 / rate.exp_m1() > mean { &mut low } else { &mut high }) = rate;
    }
    high
}

/// Sequences with weights or conditions, redrawn until the size is right.
#[derive(Clone)]
struct Weighted {
    k: Option<usize>,
    tables: Arc<(Steps, Arrivals)>,
}

impl Method for Weighted {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let (steps, arrivals) = &*self.tables;
        out.make_room(steps.0.len())?;
        loop {
            out.clear();
            steps.draw(arrivals, stream, out);
            if self.k.is_none_or(|k| out.len() == k) {
                return Ok(());
            }
            work.tick("drawing", 0, 0)?;
        }
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(self.clone()))
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}
