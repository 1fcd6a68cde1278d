//! The lowest eigenpairs of a graph's Laplacian.
