//! `banded`: exact draws from a kernel of high rank, at a fraction of the cost of its eigenvectors.
//!
//! If L = B Bᵀ, then by the Cauchy-Binet formula a draw from L is a draw of some columns from Bᵀ B,
//! and then a draw from the projection on those columns of B. Eigenvectors make Bᵀ B diagonal, but
//! a band is nearly as easy to draw from. It needs a definite matrix, so L gets a shift of the size
//! of rounding, which a last coin takes out again.

mod columns;

use std::sync::Arc;

use faer::{MatMut, MatRef, Par};
use rand::RngExt;

use super::alias::Alias;
use super::projection::{Projection, Rows};
use super::size::{breadth, typical_size};
use super::{PRODUCT, spectral};
use crate::error::{ErrorKind, Result, ensure};
use crate::infer::general::Weighted;
use crate::law::{Law, Size};
use crate::linalg::band::{Band, Padded, WIDTH};
use crate::linalg::{self, Correlations, dot};
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::sampler::method::{Method, Plan, Request};
use crate::scaling::{Aim, tune};
use crate::work::Work;
use columns::Columns;

pub(in crate::sampler) const MOST_ITEMS: usize = 10_000;
/// Rounding goes with the largest entries and eigenvalues, so z times those is held to these.
/// Past them another method takes over, which no scale harms.
const LARGEST_ENTRY: f64 = 1e7;
const LARGEST_TRACE: f64 = 1e10;

struct Shared {
    weighted: Arc<Weighted>,
    /// The item of each row of the band, but for its padding.
    items: Vec<usize>,
    /// How many of them a draw has, if that is fixed.
    wanted: Option<usize>,
    /// What was added to the diagonal, in units of the amplitudes.
    shift: f64,
    band: Band,
    columns: Columns,
}

struct Banded {
    shared: Arc<Shared>,
    projection: Projection,
}

pub(super) fn plan<'a>(request: &'a Request, to_beat: f64, work: &Work) -> Result<Plan<'a>> {
    let (law, n) = (&request.law, request.law.kernel.size());
    ensure!(suits(law), Unsupported, "method \"banded\" cannot take \"expected_size\"");
    ensure!(
        n <= MOST_ITEMS,
        Unsupported,
        "method \"banded\" takes at most {MOST_ITEMS} items, not {n}"
    );
    let build = move |work: &Work| -> Result<Box<dyn Method>> {
        let weighted = Arc::new(Weighted::new(law, work)?);
        let has_choice = weighted.drawable > 0 && spectral::only_size(law).is_none();
        if has_choice && let Some(shared) = Shared::new(&weighted, f64::EPSILON, work)? {
            return Ok(Banded::on(Arc::new(shared)));
        }
        request.instead_of("banded", work)
    };
    let reading = law.kernel.diagonal_seconds() + law.kernel.cost().of_rows(n as f64);
    let typical = typical_size(request, to_beat, work)?;
    let seconds = |breadth| reading + seconds(request, typical, breadth);
    let is_in_doubt = seconds(0.0) < to_beat && seconds(n as f64) > 1.2 * seconds(0.0);
    let seconds = seconds(if is_in_doubt { breadth(&*law.kernel)? } else { 0.0 });
    Ok(Plan { seconds, error_bound: 0.0, build: Box::new(build) })
}

pub(in crate::sampler) fn suits(law: &Law) -> bool {
    !matches!(law.size, Size::Any { expected: Some(_) })
}

/// Besides working out the kernel's rows. About `breadth` eigenvalues are near the largest.
pub(in crate::sampler) fn seconds(
    Request { law, draws, .. }: &Request,
    typical: Option<f64>,
    breadth: f64,
) -> f64 {
    let (n, cost) = (law.kernel.size().next_multiple_of(WIDTH) as f64, law.kernel.cost());
    let set_up = 5e-5 + n * (1e-6 + n * (0.5 * cost.entry + 4e-9 + 0.6 * n * PRODUCT));
    let (k, tries) = match law.size {
        Size::Fixed(k) => {
            let free = (k - law.include.len()) as f64;
            (free, 1.0 + 2.0 * free.min(n - k as f64).sqrt())
        }
        Size::Any { .. } => (typical.unwrap_or(n / 4.0), 1.0),
    };
    // Most of the chosen columns are among the first, which few reflections reach.
    let reach = n.min(2.0 * k.max(breadth) + 100.0);
    let draw = tries * n.min(14.0 * k + reach) * 8e-8
        + n * (k * 8e-9 + reach * (2e-10 + 0.7 * k * PRODUCT))
        + Projection::seconds(k);
    set_up + draws * draw
}

impl Shared {
    /// `None` if the law is beyond the band's precision, or the matrix is not semidefinite.
    fn new(weighted: &Arc<Weighted>, rounding: f64, work: &Work) -> Result<Option<Self>> {
        let (law, items) = (&weighted.law, weighted.drawable_items()?);
        let trace: f64 = items.iter().map(|&item| weighted.amplitude(item).powi(2)).sum();
        let highest = LARGEST_ENTRY.min(LARGEST_TRACE / trace).ln();
        let wanted = match law.size {
            Size::Fixed(k) => Some(k - law.include.len()),
            Size::Any { .. } => None,
        };
        if wanted.map_or(weighted.log_unit > highest, |wanted| wanted > items.len()) {
            return Ok(None);
        }
        let shift = (16.0 + 2.0 * trace) * rounding;
        let Some(band) = Band::new(matrix(weighted, &items, work)?, shift, work)? else {
            return Ok(None);
        };
        let (mut columns, mut log_z) = (Columns::new(&band)?, weighted.log_unit);
        if let Some(wanted) = wanted {
            let start = (wanted as f64 / trace).ln() + 2.0;
            let moments = |log_z| Ok(columns.moments(log_z));
            log_z = match tune(Aim::Likely(wanted), items.len(), start, highest, moments) {
                Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(None),
                found => found?.0,
            };
        }
        columns.scale(log_z);
        Ok(Some(Self { weighted: weighted.clone(), items, wanted, shift, band, columns }))
    }

    /// The share of a set's weight that it has without the shift.
    fn true_share(&self, set: &[usize], work: &Work) -> Result<f64> {
        let Weighted { unit, law, .. } = &*self.weighted;
        let mut shifted = unit.square(set)?;
        for (entry, item) in shifted.iter_mut().step_by(set.len() + 1).zip(set) {
            if law.include.binary_search(item).is_err() {
                *entry += (self.shift / self.weighted.amplitude(*item).powi(2)).min(1e300);
            }
        }
        let Some(log_shifted) = linalg::log_det_if_definite(&mut shifted, work)? else {
            return Ok(0.0);
        };
        Ok((self.weighted.log_minor(set, work)? - log_shifted).exp())
    }
}

/// The matrix of the free `items` with their amplitudes, given the included ones.
fn matrix(weighted: &Weighted, items: &[usize], work: &Work) -> Result<Padded> {
    let (n, included) = (items.len(), weighted.law.include.len());
    let pivoted = weighted.pivoted(items, work)?;
    let (known, amplitudes) =
        (pivoted.columns().get(included.., ..), &pivoted.amplitudes[included..]);
    let (mut matrix, mut room) = (Padded::zeros(n)?, memory::zeroed(n * WIDTH)?);
    linalg::reserve()?;
    for (first, columns) in (0..).step_by(WIDTH).zip(items.chunks(WIDTH)) {
        work.tick("reading the kernel", first as u64, n as u64)?;
        let (height, width) = (n - first, columns.len());
        let room = &mut room[..height * width];
        weighted.unit.fill(columns, &items[first..], room)?;
        let (out, known) =
            (MatMut::from_column_major_slice_mut(room, height, width), known.get(first.., ..));
        linalg::subtract_product(out, known, known.get(..width, ..).transpose(), Par::Seq);
        for (column, own) in room.chunks_exact_mut(height).zip(&amplitudes[first..]) {
            column
                .iter_mut()
                .zip(&amplitudes[first..])
                .for_each(|(entry, other)| *entry *= own * other);
        }
        let out = matrix.view_mut().submatrix_mut(first, first, height, width);
        { out }.copy_from(MatRef::from_column_major_slice(room, height, width));
    }
    Ok(matrix)
}

/// Orthonormal columns, row after row.
struct Basis<'a> {
    values: &'a [f64],
    width: usize,
    lengths: Alias,
}

impl Rows for Basis<'_> {
    fn width(&self) -> usize {
        self.width
    }

    fn propose(&self, stream: &mut Stream) -> Result<usize> {
        Ok(self.lengths.draw(stream))
    }

    fn copy(&self, row: usize, out: &mut [f64]) {
        out.copy_from_slice(&self.values[row * self.width..][..self.width]);
    }
}

impl Banded {
    fn on(shared: Arc<Shared>) -> Box<dyn Method> {
        Box::new(Self { shared, projection: Projection::default() })
    }

    /// Appends the rows of a draw from the projection on some columns, if they are independent.
    fn project(
        &mut self,
        columns: &[usize],
        stream: &mut Stream,
        work: &Work,
        out: &mut Vec<usize>,
    ) -> Result<()> {
        let width = columns.len();
        let Some(values) = &self.shared.band.basis(columns, work)?.filter(|_| width > 0) else {
            return Ok(());
        };
        let lengths = Alias::new(values.chunks_exact(width).map(|row| dot(row, row)))?;
        self.projection.draw(&Basis { values, width, lengths }, stream, work, out)
    }
}

impl Method for Banded {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let shared = self.shared.clone();
        let Shared { weighted, items, wanted, band, columns, .. } = &*shared;
        let mut chosen = memory::with_capacity(band.blocks() * WIDTH)?;
        loop {
            work.tick("drawing", 0, 0)?;
            columns.draw(wanted.unwrap_or(usize::MAX), stream, &mut chosen);
            if wanted.is_some_and(|wanted| wanted != chosen.len()) {
                continue;
            }
            out.clear();
            out.make_room(chosen.len() + weighted.law.include.len())?;
            self.project(&chosen, stream, work, out)?;
            if out.len() < chosen.len() || out.iter().any(|&row| row >= items.len()) {
                continue;
            }
            out.iter_mut().for_each(|row| *row = items[*row]);
            out.extend(&weighted.law.include);
            out.sort_unstable();
            if stream.random::<f64>() < shared.true_share(out, work)? {
                return Ok(());
            }
        }
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Self::on(self.shared.clone()))
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Table;
    use crate::kernel::user::Dense;
    use crate::work::Control;

    #[test]
    fn even_a_large_shift_is_taken_out_again() {
        let table = Table::new(vec![1.0, 0.9, 0.0, 0.9, 1.0, 0.0, 0.0, 0.0, 1.0], 3, 3).unwrap();
        let kernel = Arc::new(Dense::new(table, &Default::default()).unwrap());
        let law = Law::new(kernel, Size::Fixed(2), &Default::default(), 1.0).unwrap();
        let work = Control::default().start();
        let weighted = Arc::new(Weighted::new(&law, &work).unwrap());
        let mut method =
            Banded::on(Arc::new(Shared::new(&weighted, 0.004, &work).unwrap().unwrap()));
        let (mut stream, mut set) = (crate::random::stream(1, 0), Vec::new());
        let alike = (0..4000).filter(|_| {
            method.draw(&mut stream, &work, &mut set).unwrap();
            set == [0, 1]
        });
        // The law expects 347, give or take 18, and the shifted one 546.
        assert!((280..420).contains(&alike.count()));
    }
}
