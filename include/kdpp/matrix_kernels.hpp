// Kernels from a matrix of entries, of features or of points.
#ifndef KDPP_MATRIX_KERNELS_HPP
#define KDPP_MATRIX_KERNELS_HPP

#include "kernel.hpp"

namespace kdpp {

namespace detail {

using FromRows = kdpp_status (*)(size_t, size_t, const double *, const kdpp_options *,
                                 kdpp_kernel **);

inline kdpp_status square(size_t rows, size_t columns, const double *values,
                          const kdpp_options *options, kdpp_kernel **out) {
  if (rows != columns)
    refuse("the matrix must be square, not " + std::to_string(rows) + " by " +
           std::to_string(columns));
  return kdpp_kernel_dense(rows, values, options, out);
}

inline Kernel from_view(const char *name, FromRows function, MatrixView view,
                        const Options &options, std::shared_ptr<const void> owner = nullptr) {
  COptions given(options, name);
  if (view.layout == Layout::column) given.set("layout", "column");
  if (owner) given.set("borrow", int64_t{1});
  return make_kernel(given, {nullptr, std::move(owner)}, function, view.rows, view.columns,
                     view.data);
}

inline Kernel from_owned(const char *name, FromRows function, Matrix &&matrix,
                         const Options &options) {
  const auto owner = std::make_shared<Matrix>(std::move(matrix));
  return from_view(name, function, *owner, options, owner);
}

}  // namespace detail

// Each copies a view, unless the option "borrow" is set, and takes over a matrix that is moved in.

/// The entries as given.
inline Kernel dense(MatrixView matrix, const Options &options = {}) {
  return detail::from_view("dense", detail::square, matrix, options);
}
inline Kernel dense(Matrix &&matrix, const Options &options = {}) {
  return detail::from_owned("dense", detail::square, std::move(matrix), options);
}

/// The dot products of rows.
inline Kernel features(MatrixView rows, const Options &options = {}) {
  return detail::from_view("features", kdpp_kernel_features, rows, options);
}
inline Kernel features(Matrix &&rows, const Options &options = {}) {
  return detail::from_owned("features", kdpp_kernel_features, std::move(rows), options);
}

/// A similarity that falls with the distance between rows.
inline Kernel points(MatrixView rows, const Options &options = {}) {
  return detail::from_view("points", kdpp_kernel_points, rows, options);
}
inline Kernel points(Matrix &&rows, const Options &options = {}) {
  return detail::from_owned("points", kdpp_kernel_points, std::move(rows), options);
}

}  // namespace kdpp

#endif
