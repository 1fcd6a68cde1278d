//! The heat kernel exp(-time × Laplacian), which is never formed.
//!
//! Its entries are right to rounding at any time: from a series if the time is short, and from
//! the lowest modes if it is long.

use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::census::Census;
use super::ladder::{Ladder, SMALL, Verdict};
use super::minor;
use crate::error::{ErrorKind, Result, ensure};
use crate::graph::modes::{FEW_TERMS, Flow, Heat, Modes, Row, Seconds, spectral_bound};
use crate::graph::{Graph, Laplacian, LaplacianOptions, once};
use crate::kernel::graph::recent::{MOST_ROWS, Recent, rows_that_fit};
use crate::kernel::user::{Features, Table};
use crate::kernel::{Builtin, Cost, Kernel};
use crate::options::{OptionInfo, OptionType, THREADS, join};
use crate::work::{Control, Work};
use crate::{linalg, memory};

/// Entries leave out modes whose weight is below this share of a typical diagonal entry.
const NEGLIGIBLE: f64 = 1e-13;
/// A determinant of entries keeps its digits if each pivot is above this share of its diagonal.
const LEAST_PIVOT: f64 = 1e-6;

pub(super) const BUILTIN: Builtin = Builtin {
    name: "diffusion",
    help: "The heat kernel of a graph, exp(-time × Laplacian). Vertices repel each other over the \
           distance that a random walk covers in that time.",
    options: Diffusion::OPTIONS,
    create: |options| {
        let (graph, time) = (options.handle("graph")?, options.real("time")?.unwrap_or(f64::NAN));
        Ok(Arc::new(Diffusion::new(graph, time, &LaplacianOptions::from_options(options)?)?))
    },
};

/// The kernel whose items are a graph's vertices, and whose matrix is exp(-time × Laplacian).
pub struct Diffusion {
    pub(crate) laplacian: Laplacian,
    time: f64,
    /// No eigenvalue of the Laplacian is larger.
    pub(super) bound: f64,
    control: Control,
    ladder: Ladder,
    source: OnceCell<Source>,
    pub(super) series_seconds: OnceCell<(Seconds, bool)>,
    pub(super) census: Census,
}

/// Where entries come from.
enum Source {
    Modes(Features),
    Series { heat: Box<Heat>, recent: Recent<Row>, diagonal: OnceCell<Vec<f64>> },
}

impl Diffusion {
    /// The options of the constructor, by name.
    pub const OPTIONS: &[OptionInfo] = join!(
        LaplacianOptions::OPTIONS,
        &[OptionInfo::required("time", OptionType::Real, "how long the heat spreads"), THREADS]
    );

    /// Makes the kernel, in time linear in the graph's size. Eigenvectors are found when a call
    /// needs them, and the latest are kept.
    pub fn new(graph: Arc<Graph>, time: f64, options: &LaplacianOptions) -> Result<Self> {
        ensure!(
            time >= 0.0 && time.is_finite(),
            InvalidArgument,
            "\"time\" must be finite and not negative, not {time}"
        );
        let laplacian = Laplacian::new(graph, options)?;
        let bound = spectral_bound(&laplacian, 0..laplacian.size())?;
        ensure!(
            time * bound < 1e300,
            InvalidArgument,
            "\"time\" is {time:e}, and its product with the weights is beyond double precision"
        );
        let (control, ladder) = (options.control.clone(), Ladder::default());
        let (source, series_seconds, census) = Default::default();
        Ok(Self { laplacian, time, bound, control, ladder, source, series_seconds, census })
    }

    /// The time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// No eigenvalue of the kernel is below e to minus this.
    pub(crate) fn exponent(&self) -> f64 {
        self.time * self.bound
    }

    /// Shows `judge` more and more modes, from the `least` to the `most`, until it has enough.
    pub(crate) fn climb<T>(
        &self,
        [least, most]: [usize; 2],
        work: &Work,
        judge: impl FnMut(&Arc<Modes>) -> Result<Verdict<T>>,
    ) -> Result<Option<T>> {
        self.ladder.climb(&self.laplacian, [least, most], work, judge)
    }

    /// The same, for a purpose that needs at least every mode whose weight is above exp(-`depth`).
    pub(crate) fn climb_past_the_bulk<T>(
        &self,
        [least, most]: [usize; 2],
        depth: f64,
        work: &Work,
        judge: impl FnMut(&Arc<Modes>) -> Result<Verdict<T>>,
    ) -> Result<Option<T>> {
        let limit = Modes::limit(&self.laplacian);
        let (most, doubt) = if most < limit { (most, 1.0) } else { (limit, 1.5) };
        if most < least {
            return Ok(None);
        }
        let is_settled = self.size() <= SMALL || least == self.size();
        let needed = if is_settled { 0.0 } else { self.count_within(depth, work)? };
        // At the limit there may be no other way, so the count gets the benefit of the doubt.
        if needed > doubt * most as f64 {
            return Ok(None);
        }
        // The ladder starts a quarter above the least.
        match self.climb([least.max((needed / 1.15) as usize).min(most), most], work, judge) {
            // Each such purpose has another way, which may not meet the same limit.
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            outcome => outcome,
        }
    }

    /// The kernel on some modes alone, with the logarithm of each one's weight passed through
    /// `adjust`.
    pub(crate) fn features_of(
        &self,
        modes: &Modes,
        adjust: impl Fn(f64) -> f64,
    ) -> Result<Features> {
        let root = |value: &f64| (0.5 * adjust(-self.time * value)).exp();
        let roots = memory::collected(modes.values.iter().map(root))?;
        let mut rows = memory::copied(&modes.vectors)?;
        for row in rows.chunks_exact_mut(roots.len().max(1)) {
            row.iter_mut().zip(&roots).for_each(|(entry, root)| *entry *= root);
        }
        Features::new(Table::new(rows, self.size(), roots.len())?)
    }

    /// The most modes that are found sooner than `rows` rows without them.
    fn modes_worth_rows(&self, rows: f64, work: &Work) -> Result<usize> {
        match self.size() {
            size @ ..=SMALL => Ok(size),
            _ if Flow::terms(self.exponent()) <= FEW_TERMS => Ok(0),
            _ => self.modes_worth(rows * self.entry_seconds(work)?.row, |_| 0.0, work),
        }
    }

    fn source_of_entries(&self, work: &Work) -> Result<&Source> {
        once(&self.source, || {
            let (size, most) = (self.size(), self.modes_worth_rows(100.0, work)?);
            let depth = (size as f64 / NEGLIGIBLE).ln();
            let needed = depth / self.time;
            let features = self.climb_past_the_bulk([1, most], depth, work, |modes| {
                match modes.next >= needed {
                    true => self.features_of(modes, |weight| weight).map(Verdict::Enough),
                    false => Ok(Verdict::Needs(needed)),
                }
            })?;
            if let Some(features) = features {
                return Ok(Source::Modes(features));
            }
            let way = self.series_seconds(work)?;
            let heat = Heat::new(&self.laplacian, self.bound, self.exponent(), way, work)?;
            Ok(Source::Series {
                heat: Box::new(heat),
                recent: Recent::new(MOST_ROWS, |row| row.entries.len()),
                diagonal: OnceCell::new(),
            })
        })
    }

    /// A minor from up to `most` modes, if those left out cannot change its ninth digit.
    fn log_minor_by_modes(&self, items: &[usize], most: usize, work: &Work) -> Result<Option<f64>> {
        let depth = (1e9 * items.len() as f64).ln();
        self.climb_past_the_bulk([items.len(), most], depth, work, |modes| {
            let minor = minor::of_modes(modes, self.time, items)?;
            let needed = (depth - minor.log_least) / self.time;
            Ok(if modes.next >= needed {
                Verdict::Enough(minor.log_det)
            } else {
                Verdict::Needs(needed)
            })
        })
    }

    fn visit_rows(
        &self,
        heat: &Heat,
        recent: &Recent<Row>,
        items: &[usize],
        work: &Work,
        visit: impl FnMut(usize, &Row),
    ) -> Result<()> {
        recent.visit(&self.nodes(items)?, (64, true), |nodes| heat.rows(nodes, work), visit)
    }

    fn nodes(&self, items: &[usize]) -> Result<Vec<usize>> {
        memory::collected(items.iter().map(|&item| self.laplacian.network.node(item)))
    }
}

impl Kernel for Diffusion {
    super::items_are_vertices!();

    fn name(&self) -> &str {
        BUILTIN.name
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let work = self.control.start_anywhere();
        match self.source_of_entries(&work)? {
            Source::Modes(features) => features.entries(rows, columns, out),
            Source::Series { heat, recent, .. } => {
                let columns = self.nodes(columns)?;
                self.visit_rows(heat, recent, rows, &work, |at, row| out[at] = row.at(columns[at]))
            }
        }
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        let work = self.control.start_anywhere();
        match self.source_of_entries(&work)? {
            Source::Modes(features) => features.block(rows, columns, out),
            Source::Series { heat, recent, .. } => {
                let columns = self.nodes(columns)?;
                self.visit_rows(heat, recent, rows, &work, |place, row| {
                    let out = &mut out[place * columns.len()..];
                    out.iter_mut().zip(&columns).for_each(|(out, &node)| *out = row.at(node));
                })
            }
        }
    }

    fn diagonal(&self, first: usize, out: &mut [f64]) -> Result<()> {
        let work = self.control.start_anywhere();
        match self.source_of_entries(&work)? {
            Source::Modes(features) => features.diagonal(first, out),
            Source::Series { heat, diagonal, .. } => {
                let diagonal = once(diagonal, || heat.diagonal(&work))?;
                for (item, out) in (first..).zip(out) {
                    *out = diagonal[self.laplacian.network.node(item)];
                }
                Ok(())
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost { entry: 5e-9, row: self.seconds_by_method().row }
    }

    fn diagonal_seconds(&self) -> f64 {
        self.seconds_by_method().diagonal
    }

    fn rows_kept(&self) -> usize {
        rows_that_fit(self.size())
    }

    fn rank_advice(&self) -> Option<&str> {
        Some("a shorter \"time\" raises it")
    }

    fn log_minor(&self, items: &[usize]) -> Result<f64> {
        let (work, count) = (self.control.start_anywhere(), items.len());
        if count == 0 {
            return Ok(0.0);
        }
        let most = self.modes_worth_rows(count as f64 / 4.0, &work)?;
        if let Some(log_minor) = self.log_minor_by_modes(items, most, &work)? {
            return Ok(log_minor);
        }
        let mut matrix = memory::zeroed(memory::area(count, count)?)?;
        self.block(items, items, &mut matrix)?;
        let mut factor = memory::copied(&matrix)?;
        let square = linalg::as_square(&mut factor);
        let is_clear = linalg::cholesky(square, 0.0, faer::Par::Seq)?.is_none()
            && (0..count * count)
                .step_by(count + 1)
                .all(|at| factor[at].powi(2) > LEAST_PIVOT * matrix[at]);
        if !is_clear && let Some(log_minor) = self.log_minor_by_modes(items, usize::MAX, &work)? {
            return Ok(log_minor);
        }
        linalg::log_det(&mut matrix, items, true, &work)
    }

    fn fact_names(&self) -> &[&str] {
        &["rank", "components", "time"]
    }

    fn fact(&self, name: &str) -> Result<Vec<f64>> {
        Ok(vec![match name {
            "rank" => self.size() as f64,
            "components" => self.laplacian.network.components().len() as f64,
            _ => self.time,
        }])
    }
}
