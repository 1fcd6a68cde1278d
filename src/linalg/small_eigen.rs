//! The eigenpairs of a small symmetric matrix, where a blocked solver's overhead is most of its time.

use faer::MatRef;

use super::{add_multiple, vectorized};

/// The largest matrix that is small.
pub(super) const SMALL: usize = 24;

/// Rows of one fixed length let every loop over a row become a few vector instructions.
type Row = [f64; SMALL];

/// Fills in the eigenvalues, in ascending order, and one vector after another, and tells whether
/// they converged. Only the lower triangle is read, and its largest entry must be near 1.
pub(super) fn decompose(matrix: MatRef<f64>, values: &mut [f64], vectors: &mut [f64]) -> bool {
    let n = values.len();
    #[repr(align(64))]
    struct Aligned([[Row; SMALL]; 2]);
    let Aligned([rows, basis]) = &mut Aligned([[[0.0; SMALL]; SMALL]; 2]);
    for row in 0..n {
        basis[row][row] = 1.0;
        for column in 0..=row {
            (rows[row][column], rows[column][row]) = (matrix[(row, column)], matrix[(row, column)]);
        }
    }
    let (mut diagonal, mut beside) = ([0.0; SMALL], [0.0; SMALL]);
    let converged = vectorized(
        #[inline(always)]
        |_| {
            tridiagonalise(&mut rows[..n], &mut basis[..n], &mut diagonal, &mut beside);
            diagonalise(&mut basis[..n], &mut diagonal, &mut beside)
        },
    );
    let mut order: [usize; SMALL] = std::array::from_fn(|place| place);
    order[..n].sort_unstable_by(|&a, &b| diagonal[a].total_cmp(&diagonal[b]));
    for ((value, vector), place) in values.iter_mut().zip(vectors.chunks_exact_mut(n)).zip(order) {
        *value = diagonal[place];
        vector.copy_from_slice(&basis[place][..n]);
    }
    converged
}

/// Householder's reflections, which are applied to the rows of `basis` too.
#[inline(always)]
fn tridiagonalise(rows: &mut [Row], basis: &mut [Row], diagonal: &mut Row, beside: &mut Row) {
    let n = rows.len();
    for step in 0..n {
        let mut normal = rows[step];
        diagonal[step] = normal[step];
        normal[..=step].fill(0.0);
        let length = normal.iter().map(|x| x * x).sum::<f64>().sqrt();
        if length < 1e-100 {
            continue;
        }
        beside[step] = -length.copysign(normal[step + 1]);
        normal[step + 1] -= beside[step];
        let scale = 1.0 / (length * normal[step + 1].abs());
        let (mut image, mut along) = ([0.0; SMALL], [0.0; SMALL]);
        for row in step + 1..n {
            add_multiple(&mut image, scale * normal[row], &rows[row]);
            add_multiple(&mut along, scale * normal[row], &basis[row]);
        }
        let overlap: f64 = (step + 1..n).map(|row| image[row] * normal[row]).sum();
        add_multiple(&mut image, -0.5 * scale * overlap, &normal);
        for row in step + 1..n {
            add_multiple(&mut rows[row], -normal[row], &image);
            add_multiple(&mut rows[row], -image[row], &normal);
            add_multiple(&mut basis[row], -normal[row], &along);
        }
    }
}

/// QR steps with Wilkinson's shift, each a chase of one stray entry down the tridiagonal matrix.
#[inline(always)]
fn diagonalise(basis: &mut [Row], diagonal: &mut Row, beside: &mut Row) -> bool {
    for _ in 0..30 * SMALL {
        // An entry below the rounding of its neighbours is lost in the shift, and would never shrink.
        let is_joined = |row: usize| {
            let neighbours = diagonal[row - 1].abs() + diagonal[row].abs();
            beside[row - 1].abs() > f64::EPSILON * neighbours.max(0.5)
        };
        let Some(last) = (1..basis.len()).rfind(|&row| is_joined(row)) else {
            return true;
        };
        let first = (1..last).rfind(|&row| !is_joined(row)).unwrap_or(0);
        let (half, corner) =
            ((diagonal[last - 1] - diagonal[last]) / 2.0, beside[last - 1].powi(2));
        let shift = diagonal[last] - corner / (half + (half * half + corner).sqrt().copysign(half));
        let (mut kept, mut stray) = (diagonal[first] - shift, beside[first]);
        for row in first..last {
            // The root and the division do not wait for each other.
            let squared = kept * kept + stray * stray;
            let (length, inverse) = (squared.sqrt(), 1.0 / squared);
            let (cosine, sine) = if squared > 1e-300 {
                (kept * inverse * length, stray * inverse * length)
            } else {
                (1.0, 0.0)
            };
            if row > first {
                beside[row - 1] = length;
            }
            let turn = sine * (diagonal[row + 1] - diagonal[row]) + 2.0 * cosine * beside[row];
            diagonal[row] += sine * turn;
            diagonal[row + 1] -= sine * turn;
            beside[row] = cosine * turn - beside[row];
            (kept, stray) = (beside[row], sine * beside[row + 1]);
            beside[row + 1] *= cosine;
            let (upper, lower) = (basis[row], basis[row + 1]);
            basis[row] = std::array::from_fn(|at| cosine * upper[at] + sine * lower[at]);
            basis[row + 1] = std::array::from_fn(|at| cosine * lower[at] - sine * upper[at]);
        }
    }
    false
}
