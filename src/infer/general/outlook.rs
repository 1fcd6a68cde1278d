//! Whether a factor that is only being tried could be finished within its limit.
//!
//! What it leaves of the trace is looked at now and then. That may fall steadily, as for a smooth
//! kernel, or slowly and then all at once, as for one of low rank.

/// The logarithm of the share of a trace that is rounding.
const ROUNDING: f64 = -30.0;

/// How many columns a factor may have.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub most: usize,
    /// Up to here it may hope for a sudden fall, and past it only for a steady one.
    pub patient: usize,
}

/// A factor's rank, and the logarithm of the trace that it leaves.
pub(super) type Look = (usize, f64);

pub(super) struct Outlook {
    allowance: Allowance,
    /// The size of a draw, or 0 if that is not fixed.
    k: usize,
    earlier: Look,
    /// The logarithms of what is rounding, and of about what may be left.
    log_least: f64,
    pub log_aim: f64,
}

impl Outlook {
    pub fn new(allowance: Allowance, k: usize, first: Look) -> Self {
        Self {
            allowance,
            k,
            earlier: first,
            log_least: first.1 + ROUNDING,
            log_aim: f64::NEG_INFINITY,
        }
    }

    pub fn is_hopeless(&mut self, (rank, log_left): Look) -> bool {
        let (Allowance { most, patient }, (before, log_before)) = (self.allowance, self.earlier);
        if rank < before + 16 {
            return false;
        }
        self.earlier = (rank, log_left);
        // Later columns seldom take more of the trace than earlier ones, or a greater share.
        let (fall, columns) = (log_before - log_left, (rank - before) as f64);
        let log_left_at = |other: usize| log_left - fall * (other as f64 - rank as f64) / columns;
        // A draw can bear about what k columns leave, over k².
        if before < self.k {
            self.log_aim = log_left_at(self.k) - 2.0 * (self.k as f64).ln() + 1.0;
        }
        let log_aim = self.log_aim.max(self.log_least);
        let may_end = rank < patient && fall.exp_m1() * (most - rank) as f64 >= columns;
        !may_end && log_left_at(most) > log_aim
    }
}
