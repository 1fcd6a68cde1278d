//! A law as [`Stages`]: its conditions worked in, and its scale found from pilot draws.

use super::stages::{Stages, attempt_seconds};
use super::{SLACK, attempts, elimination_seconds};
use crate::error::{Error, ErrorKind, Result, failure};
use crate::infer::marginal::dense::Loaded;
use crate::kernel::Form;
use crate::linalg::log_add;
use crate::linalg::square::{Square, largest_size};
use crate::memory::{self, Grow};
use crate::random::{Stream, stream};
use crate::scaling::{Aim, Moments, tune};
use crate::work::Work;

/// Factorisations after which the search for a scale is given up.
const MOST_SCALES: usize = 12;
/// How much inverting a matrix may magnify rounding.
const MOST_GROWTH: f64 = 1e6;

pub(crate) struct Factored {
    stages: Stages,
    /// The items that are left to chance.
    items: Vec<usize>,
    /// Whether the stages draw the items that are left out, as those are fewer.
    complement: bool,
    /// How many the stages must draw.
    wanted: Option<usize>,
}

impl Factored {
    /// For `draws` draws of `wanted` more items than the included ones. It is `None` if rounding or
    /// the size stands in the way, and the plain form then serves, or says what is wrong.
    pub fn new(
        loaded: &Loaded,
        wanted: Option<usize>,
        draws: f64,
        work: &Work,
    ) -> Result<Option<Self>> {
        use ErrorKind::{InvalidKernel, Unsupported};
        match Self::try_new(loaded, wanted, draws, work) {
            Err(error) if matches!(error.kind(), InvalidKernel | Unsupported) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn try_new(loaded: &Loaded, wanted: Option<usize>, draws: f64, work: &Work) -> Result<Self> {
        let Loaded { pencil, log_odds, .. } = loaded;
        let free = memory::collected((0..log_odds.len()).filter(|&row| log_odds[row].is_finite()))?;
        let items = memory::collected(free.iter().map(|&row| loaded.items[row]))?;
        if free.is_empty() {
            return Err(unsuited());
        }

        // The items left out have a law of the same kind, whose L is the inverse.
        let complement = wanted.is_some_and(|wanted| 2 * wanted > free.len());
        let wanted = wanted.map(|wanted| wanted.min(free.len() - wanted));
        let odds = |row: usize| if complement { -log_odds[row] } else { log_odds[row] };
        let converted = match complement || pencil.form == Form::Marginal {
            true => Some(pencil.likelihood(complement, MOST_GROWTH, work)?.ok_or_else(unsuited)?),
            false => None,
        };
        let matrix = converted.as_ref().unwrap_or(&pencil.matrix);
        let forced = (0..log_odds.len()).filter(|&row| odds(row) == f64::INFINITY);
        // A conversion leaves rounding where a condition is impossible.
        if converted.is_some() && forced.clone().any(|row| matrix[(row, row)] < 1.0 / MOST_GROWTH) {
            return Err(unsuited());
        }
        let rows = memory::collected(forced.chain(free.iter().copied()))?;
        let factorise = |log_z: f64| {
            let root =
                |odds: f64| if odds.is_finite() { ((odds + log_z) / 2.0).exp() } else { 1.0 };
            let roots = memory::collected(rows.iter().map(|&row| root(odds(row))))?;
            let write_row = |place: usize, out: &mut [f64]| {
                let (row, own) = (matrix.row(rows[place]), roots[place]);
                for ((out, &column), root) in out.iter_mut().zip(&rows).zip(&roots) {
                    *out = row[column] * own * root;
                }
            };
            let forced = rows.len() - free.len();
            Stages::new(rows.len(), forced, pencil.symmetric, write_row, work)?.ok_or_else(unsuited)
        };

        let mut pilot = Pilot::new(&items, wanted, pencil.symmetric, work)?;
        let stages = match wanted {
            Some(wanted) => {
                let log_weight = |&row: &usize| largest_size(matrix.row(row)).ln() + odds(row);
                let start = start(&memory::collected(free.iter().map(log_weight))?, wanted);
                pilot.scale(wanted, start, draws, factorise)?
            }
            None => factorise(0.0)?,
        };
        if wanted.is_none() && pilot.size(&stages)? > pilot.most {
            return Err(unsuited());
        }
        Ok(Self { stages, items, complement, wanted })
    }

    pub fn room(&self) -> Result<Square> {
        Stages::room(self.wanted.unwrap_or(self.items.len()))
    }

    /// Draws a set into `out`, and says whether it has the size wanted.
    pub fn attempt(
        &self,
        slack: f64,
        stream: &mut Stream,
        room: &mut Square,
        work: &Work,
        out: &mut Vec<usize>,
    ) -> Result<bool> {
        let most = self.wanted.unwrap_or(self.items.len());
        let mut taken = self.stages.draw(&self.items, most, slack, stream, room, work)?;
        if self.wanted.is_some_and(|wanted| wanted != taken.len()) {
            return Ok(false);
        }
        out.clear();
        out.make_room(if self.complement { self.items.len() } else { taken.len() })?;
        if self.complement {
            // The positions fall, so the last is the first.
            let kept = (0..self.items.len()).filter(|at| taken.pop_if(|next| next == at).is_none());
            out.extend(kept.map(|at| self.items[at]));
        } else {
            out.extend(taken.iter().rev().map(|&at| self.items[at]));
        }
        Ok(true)
    }
}

fn unsuited() -> Error {
    failure!(Unsupported, "the kernel does not suit one factorisation")
}

/// The ln z at which independent items of these weights would number about `wanted`, or fewer.
fn start(log_weights: &[f64], wanted: usize) -> f64 {
    let log_total = log_weights.iter().copied().fold(f64::MIN, log_add);
    (wanted as f64).max(0.1).ln() - log_total
}

/// Draws with a stream of their own, to learn about the size.
struct Pilot<'a> {
    items: &'a [usize],
    /// Larger draws are cut short.
    most: usize,
    /// How many draws cost as much as a factorisation.
    affordable: f64,
    symmetric: bool,
    stream: Stream,
    room: Square,
    work: &'a Work,
}

impl<'a> Pilot<'a> {
    fn new(
        items: &'a [usize],
        wanted: Option<usize>,
        symmetric: bool,
        work: &'a Work,
    ) -> Result<Self> {
        let n = items.len();
        let most = wanted.map_or(n / 2, |wanted| n.min(wanted + wanted / 2 + 16));
        let attempt = attempt_seconds(n as f64, wanted.unwrap_or(most) as f64);
        let affordable = elimination_seconds(n as f64, symmetric) / attempt;
        Ok(Self {
            items,
            most,
            affordable,
            symmetric,
            stream: stream(0, 0),
            room: Stages::room(most)?,
            work,
        })
    }

    fn size(&mut self, stages: &Stages) -> Result<usize> {
        let Self { items, most, stream, room, work, .. } = self;
        Ok(stages.draw(items, *most, SLACK, stream, room, work)?.len())
    }

    /// The stages at a scale that makes `wanted` a usual size, and has been seen to allow it.
    fn scale(
        &mut self,
        wanted: usize,
        start: f64,
        draws: f64,
        factorise: impl Fn(f64) -> Result<Stages>,
    ) -> Result<Stages> {
        let (target, count) = (wanted as f64, (self.affordable / 4.0).clamp(8.0, 64.0).floor());
        let (mut latest, mut scales, mut seen, mut usual) = (None, 0, false, 1.0);
        tune(Aim::Likely(wanted), self.items.len(), start, f64::MAX, |log_z| {
            (latest, scales, seen) = (None, scales + 1, false);
            if scales > MOST_SCALES {
                return Err(unsuited());
            }
            let stages = latest.insert(factorise(log_z)?);
            let (mut sum, mut squares, mut least, mut most) = (0.0, 0.0, usize::MAX, 0);
            for _ in 0..count as usize {
                let size = self.size(stages)?;
                if size > self.most && sum == 0.0 {
                    return Ok(Moments { mean: size as f64, variance: size as f64 / 4.0 });
                }
                (sum, squares) = (sum + size as f64, squares + (size * size) as f64);
                (least, most, seen) = (least.min(size), most.max(size), seen || size == wanted);
            }
            // The sizes of a symmetric kernel have no gaps, but those of another may all be even, say.
            seen |= self.symmetric && (least..=most).contains(&wanted);
            let mean = sum.max(0.5) / count;
            let variance = ((squares - sum * sum / count) / (count - 1.0)).max(0.5 / count);
            // A mean that is x deviations off takes exp(x² / 2) times the attempts. It will do if
            // those cost less than another factorisation, or if x may be the pilots' own noise.
            usual = attempts(variance);
            let bearable = (2.0 * ((self.affordable + count) / (draws * usual)).ln_1p()).sqrt();
            let allowed = bearable.min(1.5).max(1.5 / count.sqrt()) * variance.sqrt();
            Ok(Moments {
                mean: if (mean - target).abs() <= allowed { target } else { mean },
                variance,
            })
        })?;
        let stages = latest.ok_or_else(unsuited)?;

        for _ in 0..(20.0 * usual).max(5.0 * self.affordable) as usize {
            if seen || self.size(&stages)? == wanted {
                return Ok(stages);
            }
        }
        Err(unsuited())
    }
}
