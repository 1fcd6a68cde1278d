//! Learning a kernel from observed sets.
