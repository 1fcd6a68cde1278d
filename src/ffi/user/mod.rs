//! Users' kernels and plugins.
