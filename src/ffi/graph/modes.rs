//! The kernels made from a Laplacian's lowest eigenpairs.
