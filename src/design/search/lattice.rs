//! Rank-1 lattices, in which point i has level (i g + shift) mod n in a column with generator g.
//! Every point has the same surroundings, so a lattice is judged in O(n), and in few dimensions the
//! best of them are more regular than annealing can reach.

use rand::RngExt;

use crate::design::{Criterion, Levels};
use crate::error::Result;
use crate::memory;
use crate::random::Stream;
use crate::work::Work;

/// Searches for generators, one column at a time, judging about `trials` lattices by the criterion's
/// counterpart on the torus.
pub(super) fn generators(
    criterion: Criterion,
    (n, d): (usize, usize),
    trials: usize,
    stream: &mut Stream,
    work: &Work,
) -> Result<Vec<usize>> {
    let gaps = (0..n).map(|gap| gap.min(n - gap) as f64 / n as f64);
    let search = Search { n, d, trials, stream, work };
    match criterion {
        Criterion::Maximin => {
            let scale = (n as f64).powf(2.0 / d as f64) / d as f64;
            let squares = memory::collected(gaps.map(|x| scale * x * x))?;
            search.run(&squares, 0.0, |a, b| a + b, |sum| sum.powi(-16))
        }
        Criterion::MaxPro | Criterion::Entropy => {
            let term = |x: f64| (1.0 - x) / (x * x) + x / ((1.0 - x) * (1.0 - x));
            search.run(&memory::collected(gaps.map(term))?, 1.0, |a, b| a * b, |product| product)
        }
        Criterion::Discrepancy => {
            let factors = memory::collected(gaps.map(|x| 1.25 - x * (1.0 - x)))?;
            search.run(&factors, 1.0, |a, b| a * b, |product| product)
        }
    }
}

struct Search<'a> {
    n: usize,
    d: usize,
    trials: usize,
    stream: &'a mut Stream,
    work: &'a Work,
}

impl Search<'_> {
    /// Minimises the sum, over points, of the `energy` of `terms[level]` joined over the columns.
    fn run(
        self,
        terms: &[f64],
        empty: f64,
        join: impl Fn(f64, f64) -> f64,
        energy: impl Fn(f64) -> f64,
    ) -> Result<Vec<usize>> {
        let Self { n, d, trials, stream, work } = self;
        let mut units = memory::with_capacity(n / 2)?;
        units.extend((1..=n / 2).filter(|&g| greatest_common_divisor(g, n) == 1));
        let each = (trials / (2 * d)).clamp(1, units.len());
        let mut best = (f64::INFINITY, memory::filled(d, 1)?);
        // Points i and n - i mirror each other.
        let mut others = memory::zeroed(n / 2)?;
        let mut current = best.1.clone();
        for round in 0..(trials / (each * d)).clamp(1, if d == 2 { 1 } else { usize::MAX }) {
            // Descent soon stalls, so every other round starts again from random generators.
            if round % 2 == 0 {
                current[1..].fill_with(|| units[stream.random_range(0..units.len())]);
            }
            for column in 1..d {
                others.fill(empty);
                for (_, &g) in current.iter().enumerate().filter(|&(other, _)| other != column) {
                    others
                        .iter_mut()
                        .zip(multiples(g, n))
                        .for_each(|(x, at)| *x = join(*x, terms[at]));
                }
                let first = stream.random_range(0..units.len());
                let candidates = (first..first + each).map(|place| units[place % units.len()]);
                let mut least = f64::INFINITY;
                for g in std::iter::once(current[column]).chain(candidates) {
                    work.tick("searching lattices", 0, 0)?;
                    let mut loss = 0.0;
                    for (&x, at) in others.iter().zip(multiples(g, n)) {
                        loss += energy(join(x, terms[at]));
                        if loss >= least {
                            break;
                        }
                    }
                    if loss < least {
                        (least, current[column]) = (loss, g);
                    }
                }
                if least < best.0 {
                    best.0 = least;
                    best.1.copy_from_slice(&current);
                }
            }
        }
        Ok(best.1)
    }
}

/// g, 2g, 3g and so on, modulo n.
fn multiples(g: usize, n: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(g), move |&last| Some((last + g).min((last + g).wrapping_sub(n))))
}

fn greatest_common_divisor(mut a: usize, mut b: usize) -> usize {
    while b > 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// The lattice of n points, shifted and reflected at random.
pub(super) fn shifted(generators: &[usize], n: usize, stream: &mut Stream) -> Result<Levels> {
    let mut levels = Levels::zeroed(n, generators.len())?;
    for (column, &g) in generators.iter().enumerate() {
        let (shift, g) = (stream.random_range(0..n), if stream.random() { g } else { n - g });
        for (level, multiple) in levels.column_mut(column).iter_mut().zip(multiples(g, n)) {
            *level = ((multiple + shift) % n) as u32;
        }
    }
    Ok(levels)
}

/// The lattice of n + 1 points without the one at its origin, reflected at random.
pub(super) fn punctured(generators: &[usize], n: usize, stream: &mut Stream) -> Result<Levels> {
    let mut levels = Levels::zeroed(n, generators.len())?;
    for (column, &g) in generators.iter().enumerate() {
        let g = if stream.random() { g } else { n + 1 - g };
        for (level, multiple) in levels.column_mut(column).iter_mut().zip(multiples(g, n + 1)) {
            *level = multiple as u32 - 1;
        }
    }
    Ok(levels)
}
