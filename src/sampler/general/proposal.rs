//! Proposing items by their diagonal entries, and choosing exactly when proposals keep failing.

use once_cell::sync::OnceCell;
use rand::RngExt;

use super::alias::{Alias, below};
use super::ceilings::{Sharpened, Snapshot, raised};
use super::chain::Chain;
use super::envelope::Envelope;
use crate::error::Result;
use crate::infer::general::{Screen, Weighted};
use crate::linalg::{log_add, logistic};
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

/// An item is wanted in proportion to (amplitude² × residual)^power. It is proposed without the
/// residual, with a random bar that the residual passes with probability residual^power.
pub(super) struct Proposal {
    power: f64,
    items: usize,
    /// `None` if all items are alike.
    alias: Option<Alias>,
    /// After this many rejections in a row, looking at the residuals is the better bet.
    pub patience: usize,
    /// With this many proposals a step, an envelope is worth its cost.
    pub toil: usize,
    envelope: OnceCell<Option<Envelope>>,
    ranking: OnceCell<Ranking>,
}

/// The drawable items from the heaviest down, and the total weight from each one on.
struct Ranking {
    items: Vec<usize>,
    tails: Vec<f64>,
}

/// An item with its residual.
pub(super) type Choice = Option<(usize, f64)>;

/// A number that x in [0, 1] exceeds with probability x^power.
#[inline]
pub(super) fn random_bar(power: f64, stream: &mut Stream) -> f64 {
    let uniform: f64 = stream.random();
    if power == 1.0 { uniform } else { uniform.powf(1.0 / power) }
}

impl Proposal {
    /// For sets of `k`, on a law with at least one drawable item.
    pub fn new(weighted: &Weighted, power: f64, k: usize) -> Result<Self> {
        let items = weighted.law.kernel.size();
        let mut total = 0.0;
        let weights = (0..items)
            .map(|item| raised(weighted.amplitude(item), power))
            .inspect(|weight| total += weight);
        let alias = (!weighted.is_level()).then(|| Alias::new(weights)).transpose()?;
        let spread = if alias.is_some() { 4 * k + 8 * total as usize } else { items };
        let patience = spread.min(weighted.drawable).max(64);
        let toil = (8 * k).min(items / 2).max(items / (8 * k + 1)).max(32);
        Ok(Self {
            power,
            items,
            alias,
            patience,
            toil,
            envelope: OnceCell::new(),
            ranking: OnceCell::new(),
        })
    }

    /// Whether ceilings can help. A high power would wipe out their weights.
    pub fn takes_ceilings(&self) -> bool {
        self.power <= 8.0
    }

    /// The envelope, if it beats the diagonal in the round that the chain has opened.
    pub fn sharpen(&self, chain: &mut Chain, work: &Work) -> Result<Option<Sharpened<'_>>> {
        let make = || Envelope::new(&chain.weighted, self.power, chain.k, work);
        let Some(envelope) = self.envelope.get_or_try_init(make)? else { return Ok(None) };
        envelope.sharpened(chain, self.power)
    }

    pub fn snapshot(&self, chain: &mut Chain, work: &Work) -> Result<Option<Snapshot>> {
        Snapshot::new(chain, self.power, work)
    }

    #[inline]
    pub fn by_diagonal(&self, stream: &mut Stream) -> usize {
        match &self.alias {
            Some(alias) => alias.draw(stream),
            None => below(self.items, stream),
        }
    }

    /// Screens `count` proposals against the chain's core.
    pub fn screen(
        &self,
        chain: &mut Chain,
        sharpened: Option<Sharpened>,
        count: usize,
        stream: &mut Stream,
    ) -> Result<()> {
        let floor = chain.floor();
        let proposals = (0..count).map(|_| {
            let (item, ceiling) = match sharpened {
                None => (self.by_diagonal(stream), 1.0),
                Some(Sharpened { ceilings, stretch, .. }) => {
                    let item = ceilings.alias.draw(stream);
                    (item, stretch * ceilings.values[item])
                }
            };
            (item, (ceiling * random_bar(self.power, stream)).max(floor))
        });
        chain.screen.load(count, proposals)?;
        chain.run_screen()
    }

    /// Chooses an item to add to the core, with a residual above `floor`, in bounded time. A few
    /// heavy items that add nothing can draw all the proposals, so ever more of the heaviest are
    /// weighed by their true residuals while the rest are still proposed. `None` if that fails.
    pub fn choose_past_the_heaviest(
        &self,
        chain: &mut Chain,
        floor: f64,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<Choice> {
        if self.alias.is_none() {
            return Ok(None);
        }
        let Ranking { items, tails } =
            self.ranking.get_or_try_init(|| self.rank(&chain.weighted, work))?;
        let mut heavy = 2 * chain.k;
        while 4 * heavy < items.len() && tails[heavy] > 1e-280 {
            let (choice, log_weight) =
                self.choose_among(chain, items[..heavy].iter().copied(), floor, stream, work)?;
            let chance = logistic(log_weight - tails[heavy].ln());
            let mut left = 2 * heavy;
            while left > 0 {
                work.tick("drawing", 0, 0)?;
                let count = left.min(Screen::batch_for(chain.k));
                let light = std::iter::from_fn(|| {
                    (stream.random::<f64>() >= chance).then(|| {
                        let point = stream.random::<f64>() * tails[heavy];
                        let place = tails.partition_point(|&tail| tail > point).max(heavy + 1) - 1;
                        (items[place], random_bar(self.power, stream).max(floor))
                    })
                });
                chain.screen.load(count, light)?;
                let cut_short = chain.screen.items.len() < count;
                chain.run_screen()?;
                let passed = chain.screen.items.iter().zip(&chain.screen.residuals);
                let mut passed = passed.filter(|(item, _)| !chain.holds_in_core(**item));
                match passed.next() {
                    Some((&item, &residual)) => return Ok(Some((item, residual))),
                    None if cut_short => return Ok(choice),
                    None => left -= count,
                }
            }
            heavy *= 4;
        }
        Ok(None)
    }

    fn rank(&self, weighted: &Weighted, work: &Work) -> Result<Ranking> {
        let mut items = weighted.drawable_items()?;
        work.sort(&mut items, &|&a, &b| {
            weighted.amplitude(b).total_cmp(&weighted.amplitude(a)).then(a.cmp(&b))
        })?;
        let (mut tails, mut total) = (memory::zeroed(items.len())?, 0.0);
        for (tail, &item) in tails.iter_mut().zip(&items).rev() {
            total += raised(weighted.amplitude(item), self.power);
            *tail = total;
        }
        Ok(Ranking { items, tails })
    }

    /// Chooses among some items by their true weights, and gives the logarithm of their total.
    pub fn choose_among(
        &self,
        chain: &mut Chain,
        items: impl Iterator<Item = usize>,
        floor: f64,
        stream: &mut Stream,
        work: &Work,
    ) -> Result<(Choice, f64)> {
        let weighted = chain.weighted.clone();
        let mut items = items
            .filter(|&item| weighted.amplitude(item) > 0.0)
            .map(|item| (item, floor))
            .peekable();
        let (mut choice, mut log_total) = (None, f64::NEG_INFINITY);
        while let Some(&(next, _)) = items.peek() {
            work.tick("weighing every item", next as u64, self.items as u64)?;
            chain.screen.load(Screen::batch_for(chain.k), &mut items)?;
            chain.run_screen()?;
            // The bars have done their work, so their space holds the weights.
            let mut weights = std::mem::take(&mut chain.screen.bars);
            let Screen { items, residuals, .. } = &chain.screen;
            for ((root, &item), residual) in weights.iter_mut().zip(items).zip(residuals) {
                *root = if chain.holds_in_core(item) {
                    0.0
                } else {
                    weighted.amplitude(item) * residual.sqrt()
                };
            }
            let (largest, mut total) = (weights.iter().copied().fold(0.0, f64::max), 0.0);
            if largest > 0.0 {
                for weight in &mut weights {
                    total += raised(*weight / largest, self.power);
                    *weight = total;
                }
                let log_batch = total.ln() + 2.0 * self.power * largest.ln();
                if stream.random::<f64>() < logistic(log_batch - log_total) {
                    let point = stream.random::<f64>() * total;
                    let place = weights.partition_point(|&sum| sum <= point && sum < total);
                    choice = Some((items[place], residuals[place]));
                }
                log_total = log_add(log_total, log_batch);
            }
            chain.screen.bars = weights;
        }
        Ok((choice, log_total))
    }
}
