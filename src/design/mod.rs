//! Latin hypercubes: criteria, and the search for the best.
