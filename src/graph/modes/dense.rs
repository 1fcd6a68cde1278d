//! All the modes of a small component.

use std::ops::Range;

use faer::{MatMut, MatRef, Par};

use super::block::{Block, WIDTH};
use super::component::Found;
use super::sparse::Sparse;
use super::{STAGE, Value};
use crate::error::Result;
use crate::graph::Laplacian;
use crate::linalg::{self, Eigen};
use crate::memory;
use crate::work::Work;

/// An eigenvalue is accurate to this share of the largest that was found with it.
const ROUNDING: f64 = 4e-15;
/// Those below this share are found again, among themselves.
const FAINT: f64 = 1e-5;
/// Rounding in the vectors leaves this much energy in each.
const LEAST_NOISE: f64 = 1e-28;

/// Decomposes a component, and keeps as many modes as `choose` says, given all the eigenvalues.
pub(super) fn lowest(
    laplacian: &Laplacian,
    nodes: Range<usize>,
    bound: f64,
    choose: impl Fn(&[Value]) -> usize,
    work: &Work,
) -> Result<Found> {
    let (size, sparse) = (nodes.len(), Sparse::new(laplacian, nodes.clone(), bound)?);
    let mass = &laplacian.mass[nodes.clone()];
    let total: f64 = mass.iter().sum();
    let null = memory::collected(mass.iter().map(|mass| (mass / total).sqrt()))?;
    // Minus the Laplacian, with the null vector moved to the far end of the spectrum.
    let mut matrix = memory::zeroed(memory::area(size, size)?)?;
    for (row, out) in matrix.chunks_exact_mut(size).enumerate() {
        out.iter_mut().zip(&null).for_each(|(out, other)| *out = -2.0 * null[row] * other);
        out[row] -= sparse.diagonal[row];
        sparse.row(row).for_each(|(column, entry)| out[column] -= entry);
    }
    let square = MatMut::from_column_major_slice_mut(&mut matrix, size, size);
    let Eigen { values, mut vectors } = linalg::eigenpairs(square, work)?;
    drop(matrix);
    let mut values =
        memory::collected(values[..size - 1].iter().map(|&x| Value::new(-x, ROUNDING)))?;
    let mut scale = FAINT;
    while scale * ROUNDING > LEAST_NOISE * FAINT {
        let faint = values.partition_point(|value| value.value < scale);
        let energy = energy(laplacian, nodes.clone(), bound, &vectors[..faint * size], work)?;
        refine(energy, &mut values[..faint], &mut vectors[..faint * size])?;
        scale *= FAINT;
    }

    let kept = choose(&values);
    let next = values.get(kept).map_or(f64::INFINITY, |next| next.value);
    values.truncate(kept);
    let mut blocks = memory::with_capacity(kept.div_ceil(WIDTH))?;
    for vectors in vectors[..kept * size].chunks(WIDTH * size) {
        let mut block = Block::zeroed(size)?;
        for (lane, vector) in vectors.chunks_exact(size).enumerate() {
            block.iter_mut().zip(vector).for_each(|(row, &entry)| row[lane] = entry);
        }
        blocks.push(block);
    }
    Ok(Found { values, places: memory::collected(0..kept)?, blocks, next })
}

/// The lower triangle of the Laplacian between some vectors. It is summed from the differences
/// along the edges, which keeps the digits of weak edges beside strong ones.
fn energy(
    laplacian: &Laplacian,
    nodes: Range<usize>,
    bound: f64,
    vectors: &[f64],
    work: &Work,
) -> Result<Vec<f64>> {
    linalg::reserve()?;
    let (size, count) = (nodes.len(), vectors.len() / nodes.len());
    let mut energy = memory::zeroed(count * count)?;
    let mut differences = memory::with_capacity(count * size)?;
    for node in nodes.clone().filter(|_| count > 0) {
        work.tick(STAGE, (node - nodes.start) as u64, size as u64)?;
        differences.clear();
        for (next, weight) in laplacian.network.neighbours(node).filter(|&(next, _)| next < node) {
            let [here, there] =
                [node, next].map(|end| (weight / (laplacian.mass[end] * bound)).sqrt());
            let difference =
                |x: &[f64]| here * x[node - nodes.start] - there * x[next - nodes.start];
            differences.extend(vectors.chunks_exact(size).map(difference));
        }
        let edges = MatRef::from_row_major_slice(&differences, differences.len() / count, count);
        linalg::gram(
            MatMut::from_column_major_slice_mut(&mut energy, count, count),
            edges,
            Par::Seq,
        );
    }
    Ok(energy)
}

/// Rotates some vectors so that their `energy` is diagonal.
fn refine(mut energy: Vec<f64>, values: &mut [Value], vectors: &mut [f64]) -> Result<()> {
    linalg::reserve()?;
    let count = values.len();
    if count == 0 {
        return Ok(());
    }
    energy.iter_mut().for_each(|entry| *entry = -*entry);
    let square = MatMut::from_column_major_slice_mut(&mut energy, count, count);
    let (eigen, old) = (linalg::symmetric_eigen(square, Par::Seq)?, memory::copied(vectors)?);
    let noise = LEAST_NOISE - ROUNDING * eigen.values[count - 1];
    values.iter_mut().zip(&eigen.values).for_each(|(value, &x)| *value = Value::new(-x, noise));
    linalg::product(
        MatMut::from_column_major_slice_mut(vectors, old.len() / count, count),
        MatRef::from_column_major_slice(&old, old.len() / count, count),
        MatRef::from_column_major_slice(&eigen.vectors, count, count),
        Par::Seq,
    );
    Ok(())
}
