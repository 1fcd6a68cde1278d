//! What a sample of the items shows of the spectrum, which decides between methods for many draws.

use super::PRODUCT;
use crate::error::Result;
use crate::infer::general::applies;
use crate::kernel::user::spread;
use crate::kernel::{Kernel, MOST_DENSE, read_square};
use crate::law::Size;
use crate::sampler::method::Request;
use crate::work::Work;
use crate::{linalg, memory};

/// About how many eigenvalues are near the largest: the items, over how many each one resembles.
pub(super) fn breadth(kernel: &dyn Kernel) -> Result<f64> {
    let (n, items) = (kernel.size(), memory::collected(0..kernel.size())?);
    let sample = memory::collected(spread(n, 8))?;
    let mut rows = memory::zeroed(sample.len() * n)?;
    kernel.block(&sample, &items, &mut rows)?;
    let largest = linalg::square::largest_size(&rows);
    rows.iter_mut().for_each(|entry| *entry /= largest);
    let trace: f64 = sample.iter().zip(rows.chunks(n)).map(|(&item, row)| row[item]).sum();
    // Entries that are all 0, or not finite, give 0 here and an error later.
    Ok((trace * trace / linalg::dot(&rows, &rows) * n as f64 / sample.len() as f64).max(0.0))
}

/// About the mean size, if a sample of the items shows it at a small part of the cost `to_beat`.
pub(crate) fn typical_size(request: &Request, to_beat: f64, work: &Work) -> Result<Option<f64>> {
    let Request { law, draws, .. } = request;
    let (n, cost) = (law.kernel.size(), law.kernel.cost());
    let count = (n / 8).max(32);
    let m = count as f64;
    let is_cheap = 20.0 * (cost.of_rows(m) + m * m * (cost.entry + m * PRODUCT)) < to_beat;
    let is_unknown = law.size == Size::Any { expected: None } && applies(law);
    if !(is_unknown && *draws > 4.0 && (64..=MOST_DENSE).contains(&n) && is_cheap) {
        return Ok(None);
    }
    let sample = memory::collected(spread(n, count))?;
    let entries = read_square(&*law.kernel, &sample, work)?;
    // Scaled up, the sample has about the kernel's largest eigenvalues.
    let log_det = |z: f64| {
        let scale = |&item: &usize| law.quality_of(item) * (z * n as f64 / m).sqrt();
        let mut matrix = memory::copied(&entries)?;
        linalg::scale_both_sides(&mut matrix, &memory::collected(sample.iter().map(scale))?);
        matrix.iter_mut().step_by(count + 1).for_each(|entry| *entry += 1.0);
        linalg::log_det_if_definite(&mut matrix, work)
    };
    // The mean is the slope of ln det(I + zL) in ln z.
    let slope = log_det(2.0)?.zip(log_det(1.0)?).map(|(high, low)| (high - low) / 2f64.ln());
    // A sample that is mostly drawn shows only that draws are large.
    let unsampled = |mean: f64| mean / (1.0 - mean / m).max(0.3).sqrt();
    Ok(slope.map(|mean| unsampled(mean.max(0.0))))
}
