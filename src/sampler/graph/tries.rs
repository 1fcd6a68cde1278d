//! Growing forests until one is a draw.

use std::sync::{Arc, Mutex, PoisonError};

use rand::Rng;

use crate::error::Result;
use crate::infer::graph::Killing;
use crate::memory::{self, Grow};
use crate::random::{Stream, stream};
use crate::sampler::method::Method;
use crate::work::Work;

/// A way to grow forests.
pub(super) trait Grower: Send + Sized + 'static {
    /// Grows one forest, and leaves in `roots` the nodes that it draws besides the included ones.
    /// Gives whether they are a draw: for a fixed size, most are not.
    fn attempt(&mut self, stream: &mut Stream, work: &Work, roots: &mut Vec<usize>)
    -> Result<bool>;

    /// The estimated seconds that its attempts have taken.
    fn seconds(&self) -> f64;

    /// A copy for another thread.
    fn fork(&self) -> Result<Self>;

    /// A copy whose scale is tuned more carefully, if that could help.
    fn retuned(&self, _stream: &mut Stream, _work: &Work) -> Result<Option<Self>> {
        Ok(None)
    }
}

/// About the most tries that a draw takes on average, if the scale is right.
pub(super) fn usual_tries(size: usize) -> f64 {
    (std::f64::consts::TAU * size as f64).sqrt()
}

/// For draws that are just the included items.
pub(super) struct Bare;

impl Grower for Bare {
    fn attempt(&mut self, _: &mut Stream, _: &Work, roots: &mut Vec<usize>) -> Result<bool> {
        roots.clear();
        Ok(true)
    }

    fn seconds(&self) -> f64 {
        0.0
    }

    fn fork(&self) -> Result<Self> {
        Ok(Self)
    }
}

/// The method, for one way of growing forests.
pub(super) struct Forest<G> {
    killing: Arc<Killing>,
    /// One for each thread that has been used, with its roots.
    growers: Vec<(G, Vec<usize>)>,
    error_bound: f64,
}

impl<G: Grower> Forest<G> {
    pub fn boxed(killing: Arc<Killing>, grower: G, error_bound: f64) -> Box<dyn Rehearsed> {
        Box::new(Self { killing, growers: vec![(grower, Vec::new())], error_bound })
    }

    /// The first of `tries` tries that succeeds, by number: the first to finish would be biased.
    fn first_success(
        &mut self,
        tries: usize,
        seed: u64,
        work: &Work,
        out: &mut Vec<usize>,
    ) -> Result<bool> {
        // Threads would cost small graphs more than they save.
        let is_large = self.killing.laplacian.size() >= 10_000 && self.killing.wanted().is_some();
        let threads = if is_large { work.threads().min(16) } else { 1 };
        if threads == 1 {
            for number in 0..tries as u64 {
                if self.growers[0].0.attempt(&mut stream(seed, number), work, out)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        while self.growers.len() < threads {
            self.growers.push((self.growers[0].0.fork()?, Vec::new()));
        }
        let winner = Mutex::new((tries, out));
        let lock = || winner.lock().unwrap_or_else(PoisonError::into_inner);
        work.for_each("drawing", 0..tries, &mut self.growers, |(grower, roots), number, work| {
            if number < lock().0 && grower.attempt(&mut stream(seed, number as u64), work, roots)? {
                let (least, out) = &mut *lock();
                if number < *least {
                    *least = number;
                    **out = memory::copied(roots)?;
                }
            }
            Ok(())
        })?;
        Ok(lock().0 < tries)
    }
}

/// A method that can show what its draws cost.
pub(super) trait Rehearsed: Method {
    /// The estimated seconds for a draw, from so many tries on a stream of their own. Their cost
    /// varies far less than the number that a draw takes.
    fn rehearse(&mut self, tries: usize, work: &Work) -> Result<f64>;
}

impl<G: Grower> Rehearsed for Forest<G> {
    fn rehearse(&mut self, tries: usize, work: &Work) -> Result<f64> {
        let ((grower, roots), mut stream) = (&mut self.growers[0], stream(0, 0));
        (0..tries).try_for_each(|_| grower.attempt(&mut stream, work, roots).map(drop))?;
        Ok(grower.seconds() / tries as f64 * self.killing.wanted().map_or(1.0, usual_tries))
    }
}

impl<G: Grower> Method for Forest<G> {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let patience = 50 + 10 * usual_tries(self.killing.wanted().unwrap_or(0)) as usize;
        // Every scale gives the same law, so one that proves poor can be replaced within a draw.
        let mut replacement: Option<Self> = None;
        while !replacement.as_mut().unwrap_or(self).first_success(
            patience,
            stream.next_u64(),
            work,
            out,
        )? {
            work.tick("drawing", 0, 0)?;
            if let Some(grower) = self.growers[0].0.retuned(stream, work)? {
                let growers = vec![(grower, Vec::new())];
                replacement =
                    Some(Self { killing: self.killing.clone(), growers, error_bound: 0.0 });
            }
        }
        out.make_room(self.killing.pins.len())?;
        out.extend_from_slice(&self.killing.pins);
        out.iter_mut().for_each(|node| *node = self.killing.laplacian.network.vertex(*node));
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Self::boxed(self.killing.clone(), self.growers[0].0.fork()?, self.error_bound))
    }

    fn error_bound(&self) -> f64 {
        self.error_bound
    }
}
