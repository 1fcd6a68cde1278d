//! The sampler that users hold: a law, its method, and a position in the sequence of draws.

use std::sync::Arc;

use super::SamplerOptions;
use super::choose::choose;
use super::method::{Method, Request};
use crate::error::{Result, ensure, failure};
use crate::infer::{self, Probabilities};
use crate::kernel::Kernel;
use crate::law::{Law, Size};
use crate::memory;
use crate::random::{Stream, stream};
use crate::work::{Control, Work};

const DEFAULT_TOLERANCE: f64 = 1e-6;

/// Draws independent sets from a kernel's law. Draw number i depends only on the kernel, the
/// size, the seed, the options and i.
pub struct Sampler {
    pub(super) law: Law,
    pub(super) jitter: bool,
    seed: u64,
    position: u64,
    control: Control,
    method_name: &'static str,
    /// The method, then one copy for each further thread that has been used.
    methods: Vec<Box<dyn Method>>,
    probabilities: Option<Box<dyn Probabilities>>,
}

impl Sampler {
    /// A sampler of sets of exactly `k` items.
    pub fn new(
        kernel: Arc<dyn Kernel>,
        k: usize,
        seed: u64,
        options: &SamplerOptions,
    ) -> Result<Self> {
        ensure!(
            options.expected_size.is_none(),
            InvalidArgument,
            "option \"expected_size\" applies to a sampler of any size, not to a fixed k"
        );
        Self::with_size(kernel, Size::Fixed(k), seed, options)
    }

    /// A sampler of sets of any size: the plain DPP.
    pub fn any_size(kernel: Arc<dyn Kernel>, seed: u64, options: &SamplerOptions) -> Result<Self> {
        Self::with_size(kernel, Size::Any { expected: options.expected_size }, seed, options)
    }

    fn with_size(
        kernel: Arc<dyn Kernel>,
        size: Size,
        seed: u64,
        options: &SamplerOptions,
    ) -> Result<Self> {
        let tolerance = options.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        ensure!(
            (0.0..=1.0).contains(&tolerance),
            InvalidArgument,
            "option \"tolerance\" must be between 0 and 1, not {tolerance}"
        );
        ensure!(options.draws > 0, InvalidArgument, "option \"draws\" must be 1 or more");
        ensure!(
            options.jitter.is_none() || kernel.properties().designs,
            InvalidArgument,
            "option \"jitter\" applies to designs, not to the {} kernel",
            kernel.name()
        );
        let request = Request {
            law: Law::new(kernel, size, &options.conditions, options.power)?,
            tolerance,
            draws: options.draws as f64,
            steps: options.steps,
            start: options.start.as_deref().map(memory::copied).transpose()?,
            given_up: Vec::new(),
            choose,
        };
        let work = request.law.start(&options.control);
        let (method_name, method) =
            choose(&request, options.method.as_deref(), options.tolerance.is_some(), &work)?;
        Ok(Self {
            law: request.law,
            jitter: options.jitter.unwrap_or(true),
            seed,
            position: 0,
            control: options.control.clone(),
            method_name,
            methods: vec![method],
            probabilities: None,
        })
    }

    /// The kernel.
    pub fn kernel(&self) -> &Arc<dyn Kernel> {
        &self.law.kernel
    }

    /// The size of every draw, if it is fixed.
    pub fn k(&self) -> Option<usize> {
        match self.law.size {
            Size::Fixed(k) => Some(k),
            Size::Any { .. } => None,
        }
    }

    /// The name of the method in use.
    pub fn method(&self) -> &'static str {
        self.method_name
    }

    /// The proven total variation between a draw and the true law: 0 if exact, 1 if unproven.
    pub fn error_bound(&self) -> f64 {
        self.methods[0].error_bound()
    }

    /// The number of the next draw.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Makes `draw` the number of the next draw, in constant time.
    pub fn seek(&mut self, draw: u64) {
        self.position = draw;
    }

    /// Runs the method once and hands its output, with the rest of the stream, to `finish`. The
    /// position advances only if both succeed.
    pub(super) fn next<T>(
        &mut self,
        finish: impl FnOnce(Vec<usize>, &mut Stream, &Work) -> Result<T>,
    ) -> Result<T> {
        let (mut stream, mut drawn) = (stream(self.seed, self.position), Vec::new());
        let work = self.law.start(&self.control);
        self.methods[0].draw(&mut stream, &work, &mut drawn)?;
        let result = finish(drawn, &mut stream, &work)?;
        self.position = self.position.wrapping_add(1);
        Ok(result)
    }

    /// The next set, in ascending order.
    pub fn draw(&mut self) -> Result<Vec<usize>> {
        self.draw_with(Ok)
    }

    /// Hands the next set to `deliver`, and advances only if that succeeds.
    pub(crate) fn draw_with<T>(
        &mut self,
        deliver: impl FnOnce(Vec<usize>) -> Result<T>,
    ) -> Result<T> {
        self.law.kernel.require_items()?;
        self.next(|mut set, _, _| {
            set.sort_unstable();
            deliver(set)
        })
    }

    /// How many items `draws` draws hold in all.
    pub(crate) fn items_in(&self, draws: usize) -> Result<usize> {
        self.law.kernel.require_items()?;
        let k = self.k().ok_or_else(|| {
            failure!(Unsupported, "draws of any size do not fill a table; draw them one at a time")
        })?;
        memory::area(draws, k)
    }

    /// The next `draws` sets of a fixed k, one after another.
    pub fn draw_many(&mut self, draws: usize) -> Result<Vec<usize>> {
        let mut sets = memory::zeroed(self.items_in(draws)?)?;
        self.draw_many_into(draws, &mut sets)?;
        Ok(sets)
    }

    /// [`draw_many`](Self::draw_many), into a buffer of `draws` × k items.
    pub fn draw_many_into(&mut self, draws: usize, out: &mut [usize]) -> Result<()> {
        let needed = self.items_in(draws)?;
        ensure!(out.len() == needed, InvalidArgument, "the output must hold {needed} items");
        if needed > 0 {
            self.fill(needed / draws, out)?;
        }
        self.position = self.position.wrapping_add(draws as u64);
        Ok(())
    }

    fn fill(&mut self, k: usize, out: &mut [usize]) -> Result<()> {
        let work = self.law.start(&self.control);
        let draws = out.len() / k;
        while self.methods.len() < work.threads().min(draws) {
            self.methods.push(self.methods[0].fork()?);
        }
        // Batches keep threads from queueing for tiny draws, and are small enough to end together.
        let batch = (draws / (64 * work.threads())).clamp(1, 256);
        let (seed, position) = (self.seed, self.position);
        let batches = out.chunks_mut(batch * k).enumerate();
        work.for_each("drawing", batches, &mut self.methods, |method, (number, out), work| {
            let mut set = memory::with_capacity(k)?;
            let work = &work.showing("drawing", number * batch, draws);
            for (draw, out) in (number * batch..).zip(out.chunks_exact_mut(k)) {
                work.tick("drawing", draw as u64, draws as u64)?;
                set.clear();
                method.draw(
                    &mut stream(seed, position.wrapping_add(draw as u64)),
                    work,
                    &mut set,
                )?;
                set.sort_unstable();
                out.copy_from_slice(&set);
            }
            Ok(())
        })
    }

    fn probabilities(&mut self, work: &Work) -> Result<&mut Box<dyn Probabilities>> {
        let known = match self.probabilities.take() {
            Some(known) => known,
            None => infer::probabilities(&self.law, work)?,
        };
        Ok(self.probabilities.insert(known))
    }

    /// The log-probability of a set under the true law: minus infinity if it cannot be drawn.
    pub fn log_probability(&mut self, items: &[usize]) -> Result<f64> {
        let set = self.law.kernel.checked_set("items", items)?;
        if !self.law.admits(&set) {
            return Ok(f64::NEG_INFINITY);
        }
        let work = self.law.start(&self.control);
        self.probabilities(&work)?.log_probability(&set, &work)
    }

    /// Each item's probability of being drawn, under the true law.
    pub fn inclusion(&mut self) -> Result<Vec<f64>> {
        let mut probabilities = memory::zeroed(self.law.kernel.size())?;
        self.inclusion_into(&mut probabilities)?;
        Ok(probabilities)
    }

    /// [`inclusion`](Self::inclusion), into a buffer with one element an item.
    pub fn inclusion_into(&mut self, out: &mut [f64]) -> Result<()> {
        let items = self.law.kernel.size();
        ensure!(out.len() == items, InvalidArgument, "the output must hold {items} probabilities");
        let work = self.law.start(&self.control);
        self.probabilities(&work)?.inclusion(out, &work)
    }
}
