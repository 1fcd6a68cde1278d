//! A near-most-likely set of any kernel of moderate size: a draw, improved by exchanges. Greedy
//! growth would not do, as the sets on the way to a likely one may be impossible.

use super::dense::Loaded;
use super::draw::{Costs, Prepared, SLACK};
use crate::error::Result;
use crate::law::Law;
use crate::linalg::axpy;
use crate::linalg::square::Square;
use crate::memory;
use crate::random::stream;
use crate::work::Work;

/// An exchange must multiply the probability by this much.
const LEAST_GAIN: f64 = 1.0 + 1e-6;
/// Small kernels get several starts, while their cubes add up to this.
const BUDGET_FOR_STARTS: usize = 1 << 24;
const MOST_STARTS: usize = 16;

pub(super) fn best(law: &Law, _: usize, work: &Work) -> Result<Vec<usize>> {
    let loaded = Loaded::new(law, work)?;
    let starts = (BUDGET_FOR_STARTS / (loaded.items.len() + 1).pow(3)).clamp(1, MOST_STARTS);
    let costs = Costs::new(law, loaded.items.len(), starts as f64, None, None);
    let prepared = match Prepared::factored(&loaded, law, &costs, work)? {
        Some(prepared) => prepared,
        None => Prepared::through(loaded.process(law, work)?, law, starts as f64, work)?,
    };
    let (mut room, slack) = (prepared.room()?, if loaded.proven { 1.0 } else { SLACK });
    let (mut best, mut set) = ((f64::NEG_INFINITY, Vec::new()), Vec::new());
    for start in 0..starts {
        prepared.draw(law, slack, &mut stream(0, start as u64), &mut room, work, &mut set)?;
        let rows = loaded.items.iter().zip(&loaded.log_odds);
        let drawn =
            rows.map(|(item, &odds)| odds == f64::INFINITY || set.binary_search(item).is_ok());
        let mut inside = memory::collected(drawn)?;
        let log_weight = improve(&loaded, &mut inside, work)?;
        if start == 0 || log_weight > best.0 {
            best = (log_weight, inside);
        }
    }
    memory::collected(loaded.items.iter().zip(best.1).filter(|pair| pair.1).map(|pair| *pair.0))
}

/// Makes the best exchange until none gains, and gives the set's log weight.
fn improve(loaded: &Loaded, inside: &mut [bool], work: &Work) -> Result<f64> {
    let Some((mut moves, mixture)) = loaded.pencil.moves(inside, work)? else {
        return Ok(f64::NEG_INFINITY);
    };
    let odds = &loaded.log_odds;
    let free = |inside: &[bool], side: bool| {
        memory::collected(
            (0..odds.len()).filter(|&row| odds[row].is_finite() && inside[row] == side),
        )
    };
    let mut log_weight =
        mixture.determinant.log + free(inside, true)?.iter().map(|&i| odds[i]).sum::<f64>();
    let heaviest = odds.iter().copied().filter(|odds| odds.is_finite()).fold(f64::MIN, f64::max);
    let weights = memory::collected(odds.iter().map(|odds| (odds - heaviest).exp()))?;
    // Rounding could otherwise go round in circles.
    for done in 0..8 * odds.len() {
        work.tick("exchanging items", done as u64, 0)?;
        let (mut best, outside) = (None, free(inside, false)?);
        let mut most = LEAST_GAIN;
        for i in free(inside, true)? {
            for &j in &outside {
                let (own, cross) = (moves[(i, i)] * moves[(j, j)], moves[(i, j)] * moves[(j, i)]);
                let gain = (own - cross) * weights[j] / weights[i];
                if gain > most && own - cross > 1e-12 * own.abs().max(1.0) {
                    (most, best) = (gain, Some([i, j]));
                }
            }
        }
        let Some([i, j]) = best else { break };
        exchange(&mut moves, i, j)?;
        (inside[i], inside[j], log_weight) = (false, true, log_weight + most.ln());
    }
    Ok(log_weight)
}

/// Updates the matrix of moves after items i and j have moved: a principal pivot on the pair.
fn exchange(moves: &mut Square, i: usize, j: usize) -> Result<()> {
    let [a, b, c, d] = [(i, i), (i, j), (j, i), (j, j)].map(|place| moves[place]);
    let inverse = [[d, -b], [-c, a]].map(|row| row.map(|entry| entry / (a * d - b * c)));
    let mut pivots = [memory::zeroed(moves.size)?, memory::zeroed(moves.size)?];
    for (pivot, [first, second]) in pivots.iter_mut().zip(inverse) {
        axpy(-first, moves.row(i), pivot);
        axpy(-second, moves.row(j), pivot);
        (pivot[i], pivot[j]) = (first, second);
    }
    for row in moves.values.chunks_exact_mut(moves.size) {
        let multiples = [i, j].map(|column| std::mem::take(&mut row[column]));
        multiples.iter().zip(&pivots).for_each(|(&multiple, pivot)| axpy(multiple, pivot, row));
    }
    moves.row_mut(i).copy_from_slice(&pivots[0]);
    moves.row_mut(j).copy_from_slice(&pivots[1]);
    Ok(())
}
