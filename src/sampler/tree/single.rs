//! One item, in proportion to its diagonal entry, which takes a quarter of the usual set-up.

use std::sync::Arc;

use rand::RngExt;

use super::tables::running_sum;
use crate::error::Result;
use crate::kernel::intersection::Intersection;
use crate::law::{Law, Size};
use crate::memory::Grow;
use crate::random::Stream;
use crate::sampler::method::Method;
use crate::work::Work;

#[derive(Clone)]
pub(super) struct Single {
    sums: Arc<Vec<f64>>,
}

impl Single {
    /// `None` for another law, or if the weights are out of range, which the circuit's units mend.
    pub fn if_possible(law: &Law) -> Result<Option<Self>> {
        let is_single = law.size == Size::Fixed(1) && law.include.is_empty();
        let Some(kernel) = law.kernel.downcast_ref::<Intersection>().filter(|_| is_single) else {
            return Ok(None);
        };
        let sums = running_sum((0..law.kernel.size()).map(|item| {
            let scale = law.quality_of(item) * kernel.norm(item);
            scale * kernel.layout.depth_of(item) * scale
        }))?;
        let in_range = (1e-200..f64::MAX).contains(&sums[sums.len() - 1]);
        Ok(in_range.then(|| Self { sums: Arc::new(sums) }))
    }
}

impl Method for Single {
    fn draw(&mut self, stream: &mut Stream, _: &Work, out: &mut Vec<usize>) -> Result<()> {
        let total = self.sums[self.sums.len() - 1];
        let point = (stream.random::<f64>() * total).min(total.next_down());
        out.try_push(self.sums[1..].partition_point(|&sum| sum <= point))
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(self.clone()))
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}
