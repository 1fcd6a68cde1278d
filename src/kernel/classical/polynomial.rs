//! Orthogonal polynomial ensembles.

use std::sync::Arc;

use rand_distr::{Distribution, StandardNormal};

use super::Derived;
use crate::error::{Index, Result, ensure};
use crate::kernel::{Builtin, Form, Kernel};
use crate::linalg::square::largest_size;
use crate::linalg::{axpy, dot};
use crate::memory;
use crate::options::{OptionInfo, OptionType, Options};
use crate::random::stream;
use crate::work::Control;

pub(super) const BUILTIN: Builtin = Builtin {
    name: "orthogonal_polynomial",
    help: "Sets of `rank` points on a line, in proportion to the product of their weights and of \
           their squared distances.",
    options: &[
        OptionInfo::required("x", OptionType::Reals, "each item's place on the line"),
        OptionInfo::optional("weight", OptionType::Reals, "all 1", "each item's weight"),
        OptionInfo::required("rank", OptionType::Int, "the number of points in a draw"),
    ],
    create: |options: &Options| {
        let (x, weight) = (options.reals("x")?.unwrap_or_default(), options.reals("weight")?);
        let rank = options.count("rank")?.unwrap_or(0);
        orthogonal_polynomial(&x, weight.as_ref().map(|w| &w[..]), rank, &options.control()?)
    },
};

/// Each pass removes 15 digits of what earlier polynomials explain, and doubles have 600.
const MOST_PASSES: usize = 40;
/// A share that rounding alone leaves.
const NEGLIGIBLE_SHARE: f64 = 1e-14;

/// The law P(S) ∝ Π (x(i) - x(j))² · Π weight(i) on sets of `rank` items. The kernel is a K: the
/// projection on the polynomials of degree below `rank`. It costs at most O(n · rank²).
pub fn orthogonal_polynomial(
    x: &[f64],
    weight: Option<&[f64]>,
    rank: usize,
    control: &Control,
) -> Result<Arc<dyn Kernel>> {
    let (n, work) = (x.len(), control.start());
    let weight_of = |item: usize| weight.map_or(1.0, |weight| weight[item]);
    let places = scaled_places(x, weight, rank)?;
    // The Lanczos process on diag(x), one orthonormal polynomial a row.
    let mut basis: Vec<f64> = memory::zeroed(memory::area(rank, n)?)?;
    // Random sums of the polynomials so far, which show whether the next has a share of any.
    let (mut probes, mut stream) = ([memory::zeroed(n)?, memory::zeroed(n)?], stream(0, 0));
    for degree in 0..rank {
        let (earlier, rest) = basis.split_at_mut(degree * n);
        let next = &mut rest[..n];
        for (item, value) in next.iter_mut().enumerate() {
            *value = match degree {
                0 => weight_of(item).sqrt(),
                _ => places[item] * earlier[(degree - 1) * n + item],
            };
        }
        let (mut orthogonal, negligible) = (false, NEGLIGIBLE_SHARE * ((degree + 1) as f64).sqrt());
        for pass in 0..MOST_PASSES {
            // In exact arithmetic only the last two polynomials have a share in the next.
            for known in earlier.chunks_exact(n).rev().take(if pass == 0 { 2 } else { degree }) {
                work.tick("building polynomials", degree as u64, rank as u64)?;
                axpy(-dot(known, next), known, next);
            }
            let kept = normalise(next);
            orthogonal = match pass {
                0 => probes.iter().all(|probe| dot(probe, next).abs() < negligible),
                _ => kept > 0.7,
            };
            if orthogonal {
                break;
            }
        }
        ensure!(
            orthogonal,
            Infeasible,
            "rank = {rank}, but the points are too close for more than {degree} to be told apart"
        );
        probes.iter_mut().for_each(|probe| axpy(StandardNormal.sample(&mut stream), next, probe));
    }
    let mut features = memory::with_capacity(basis.len())?;
    for item in 0..n {
        work.tick("building polynomials", rank as u64, rank as u64)?;
        features.extend(basis[item..].iter().step_by(n));
    }
    let kernel = Derived::from_features(BUILTIN.name, Form::Marginal, features, rank)?;
    Ok(Arc::new(kernel.with_fact("rank", rank as f64)))
}

/// Scales a vector to length 1, and gives the length that it had.
fn normalise(vector: &mut [f64]) -> f64 {
    let largest = largest_size(vector).max(f64::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= largest);
    let length = dot(vector, vector).sqrt();
    vector.iter_mut().for_each(|value| *value /= length);
    length * largest
}

/// Checks the arguments, and moves the points of positive weight into [-1, 1], the heaviest to 0.
fn scaled_places(x: &[f64], weight: Option<&[f64]>, rank: usize) -> Result<Vec<f64>> {
    let (n, weights) = (x.len(), weight.map_or(x.len(), <[f64]>::len));
    ensure!(n > 0, InvalidArgument, "a kernel needs at least one item, but x is empty");
    ensure!(weights == n, InvalidArgument, "there are {weights} weights for {n} points");
    ensure!(rank > 0, InvalidArgument, "rank must be 1 or more");
    let (mut support, mut heaviest) = (memory::with_capacity(n)?, (0.0, 0.0));
    for (item, &place) in x.iter().enumerate() {
        let (weight, item) = (weight.map_or(1.0, |weight| weight[item]), Index(item));
        ensure!(
            place.is_finite(),
            InvalidArgument,
            "x must be finite, but item {item} has {place}"
        );
        ensure!(
            weight >= 0.0 && weight.is_finite(),
            InvalidArgument,
            "a weight must be finite and not negative, but item {item} has {weight}"
        );
        support.extend((weight > 0.0).then_some(place / 2.0));
        if weight > heaviest.0 {
            heaviest = (weight, place / 2.0);
        }
    }
    support.sort_unstable_by(f64::total_cmp);
    support.dedup();
    let distinct = support.len();
    ensure!(
        rank <= distinct,
        Infeasible,
        "rank = {rank}, but only {distinct} distinct points have a positive weight"
    );
    let width = (support[distinct - 1] - support[0]).max(f64::MIN_POSITIVE);
    memory::collected(x.iter().map(|place| ((place / 2.0 - heaviest.1) / width).clamp(-1.0, 1.0)))
}
