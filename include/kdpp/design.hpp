// Latin hypercubes.
#ifndef KDPP_DESIGN_HPP
#define KDPP_DESIGN_HPP

#include "sampler.hpp"

namespace kdpp {

/// k points, one a row.
struct Design {
  /// Each column holds each of 0 to k - 1 once.
  Table<size_t> levels;
  /// Within the kernel's bounds.
  Matrix points;
  /// Whether the progress callback stopped the search, so that this is the best so far.
  bool stopped_early = false;
};

namespace detail {

/// 0 for a kernel of items, which the call that follows refuses in the library's own words.
inline size_t dimensions(const Kernel &kernel) noexcept {
  double count = 0;
  kdpp_kernel_info(kernel.get(), "dimensions", &count, 1, nullptr);
  return static_cast<size_t>(count);
}

inline Design unfilled_design(const Kernel &kernel, size_t k) {
  const size_t columns = dimensions(kernel);
  return {{k, columns, Unfilled{}}, {k, columns, Unfilled{}}};
}

inline void require_columns(const Kernel &kernel, size_t columns) {
  if (const size_t expected = dimensions(kernel)) require_size(columns, expected, "each row");
}

}  // namespace detail

/// The kernel of designs with this many columns. A sampler's k is the number of points.
inline Kernel lhs(size_t dimensions, const Options &options = {}) {
  return detail::make_kernel({options, "lhs"}, {}, kdpp_kernel_lhs, dimensions);
}

/// The sampler's next design.
inline Design draw_design(Sampler &sampler) {
  Design design = detail::unfilled_design(sampler.kernel(), sampler.k().value_or(0));
  sampler.call(kdpp_sampler_draw_design, design.levels.data(), design.points.data(),
               design.levels.size());
  return design;
}

/// Searches for the best design of k points. If a progress callback returns `Next::stop`, this
/// gives the best so far.
inline Design best_design(const Kernel &kernel, size_t k, uint64_t seed,
                          const Options &options = {}) {
  const detail::COptions given(options, "kernel_best_design");
  Design design = detail::unfilled_design(kernel, k);
  detail::Call call;
  const kdpp_status status =
      kdpp_kernel_best_design(kernel.get(), k, seed, given.get(), design.levels.data(),
                              design.points.data(), design.levels.size());
  design.stopped_early = status == KDPP_CANCELLED;
  call.finish(design.stopped_early ? KDPP_OK : status);
  return design;
}

/// The log determinant of the kernel's matrix for a table of levels.
inline double design_log_det(const Kernel &kernel, const Table<size_t> &levels) {
  detail::require_columns(kernel, levels.columns());
  double out = 0;
  kernel.call(kdpp_kernel_design_log_det, levels.rows(), levels.data(), &out);
  return out;
}

/// Scores any points within the bounds, by the option "criterion".
inline double design_score(const Kernel &kernel, const Matrix &points,
                           const Options &options = {}) {
  detail::require_columns(kernel, points.columns());
  const detail::COptions given(options, "kernel_design_score");
  double out = 0;
  kernel.call(kdpp_kernel_design_score, points.rows(), points.data(), given.get(), &out);
  return out;
}

}  // namespace kdpp

#endif
