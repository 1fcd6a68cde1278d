//! What a chain has learnt in this draw about how often proposals pass. That sets only where they
//! come from, and the sizes of batches and rounds: each step has the same law whatever those are.

/// A snapshot costs as much as this many proposals for each item, as few of those are read in full.
const SNAPSHOT: f64 = 2.0;

/// Recent counts.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    /// Proposals by the diagonal, or their worth.
    pub proposed: f64,
    /// Those that passed the screen.
    pub offered: f64,
    pub steps: f64,
}

pub(super) struct Pace {
    items: f64,
    longest: usize,
    tally: Tally,
    /// The length of rounds without a snapshot, and with one.
    lengths: [usize; 2],
    /// What the envelope gained when it was last looked at, and whether it has ever gained.
    gain: f64,
    has_sharpened: bool,
    /// Whether steps are so dear that long rounds would pay for snapshots.
    is_dear: bool,
}

impl Pace {
    /// For so many drawable `items`, and rounds of up to `longest` steps.
    pub fn new(items: usize, longest: usize) -> Self {
        Self {
            items: items as f64,
            longest,
            tally: Tally { proposed: 1.0, offered: 1.0, steps: 1.0 },
            lengths: [4, longest],
            gain: 1.0,
            has_sharpened: false,
            is_dear: false,
        }
    }

    pub fn round_length(&self) -> usize {
        self.lengths[usize::from(self.is_dear)]
    }

    /// The proposals that a step takes, if they pass `gain` times as often as the diagonal's.
    pub fn proposals(&self, gain: f64) -> f64 {
        self.tally.proposed / self.tally.steps / gain
    }

    /// How many of those pass the screen.
    pub fn waste(&self) -> f64 {
        self.tally.offered / self.tally.steps
    }

    /// Whether a snapshot for so many steps is cheaper than proposals of this gain.
    pub fn wants_snapshot(&self, gain: f64, steps: usize) -> bool {
        self.proposals(gain) * steps as f64 > SNAPSHOT * self.items
    }

    /// Hears the envelope's gain in a round of this length, and tells whether to try a shorter
    /// one: a single visit that bares a whole cluster blunts the envelope for all the others.
    pub fn shortens(&mut self, gain: Option<f64>, length: usize) -> bool {
        if gain.is_none() && self.has_sharpened && !self.is_dear && length > 1 {
            self.lengths[0] = length / 2;
            return true;
        }
        self.gain = gain.unwrap_or(1.0);
        self.has_sharpened |= gain.is_some();
        false
    }

    /// After a round, which may have taken a snapshot.
    pub fn record(&mut self, round: Tally, has_snapshot: bool) {
        let faded = |old: f64, new: f64| (0.7 * old + new).max(0.1);
        self.tally = Tally {
            proposed: faded(self.tally.proposed, round.proposed),
            offered: faded(self.tally.offered, round.offered),
            steps: faded(self.tally.steps, round.steps),
        };
        // A shorter round has a larger core, which screens better, but it needs more snapshots.
        let (waste, length) = (self.waste(), &mut self.lengths[usize::from(self.is_dear)]);
        let bearable = if has_snapshot { 0.3 * self.items / *length as f64 } else { 0.0 }.max(8.0);
        if waste > bearable {
            *length = length.div_ceil(2);
        } else if waste < bearable / 2.0 {
            *length = self.longest.min(*length * 3 / 2 + 1);
        }
        self.is_dear = self.wants_snapshot(self.gain, self.longest);
    }

    /// After a step that was taken without rejection, at the cost of so many proposals.
    pub fn record_forced(&mut self, proposals: f64) {
        self.tally.proposed += proposals;
        self.tally.steps += 1.0;
        self.lengths[0] = 1;
        self.is_dear = self.wants_snapshot(self.gain, self.longest);
    }
}
