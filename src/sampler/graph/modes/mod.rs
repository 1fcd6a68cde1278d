//! Sampling the kernels made from a Laplacian's lowest eigenpairs.

use crate::sampler::method::MethodEntry;

pub(in crate::sampler) const METHODS: &[MethodEntry] = &[];
