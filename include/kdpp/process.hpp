// Point processes of any size: classical ones, conditioning, moments and learning.
#ifndef KDPP_PROCESS_HPP
#define KDPP_PROCESS_HPP

#include "kernel.hpp"

namespace kdpp {

/// The marginal kernel that draws i when U(i) < U(i + 1), for n + 1 uniform numbers.
inline Kernel ascents(size_t n, const Options &options = {}) {
  return detail::make_kernel({options, "ascents"}, {}, kdpp_kernel_ascents, n);
}

/// The marginal kernel that draws `rank` of the points x, which repel as their squared distances.
/// Empty weights are all 1.
inline Kernel orthogonal_polynomial(const List<double> &x, const List<double> &weights, size_t rank,
                                    const Options &options = {}) {
  return detail::make_kernel({options, "orthogonal_polynomial"}, {},
                             kdpp_kernel_orthogonal_polynomial, x.size(), x.data(),
                             detail::optional_data(weights, x.size(), "weights"), rank);
}

/// Whether the kernel's entries are those of K, and not of L.
inline bool is_marginal(const Kernel &kernel) noexcept {
  return kdpp_kernel_is_marginal(kernel.get()) != 0;
}

namespace detail {

template <class Function, class... Arguments>
Kernel derive(const Kernel &kernel, const Options &options, const char *name, Function function,
              Arguments... arguments) {
  return make_kernel({options, name, kernel.get()}, derived_from(kernel), function, kernel.get(),
                     arguments...);
}

}  // namespace detail

/// The same process, given by K.
inline Kernel to_marginal(const Kernel &kernel, const Options &options = {}) {
  return detail::derive(kernel, options, "kernel_to_marginal", kdpp_kernel_to_marginal);
}

/// The same process, given by L.
inline Kernel to_likelihood(const Kernel &kernel, const Options &options = {}) {
  return detail::derive(kernel, options, "kernel_to_likelihood", kdpp_kernel_to_likelihood);
}

/// The process that is seen on some items. (`restrict` is a keyword of C, and often a macro.)
inline Kernel restrict_to(const Kernel &kernel, const List<size_t> &items,
                          const Options &options = {}) {
  return detail::derive(kernel, options, "kernel_restrict", kdpp_kernel_restrict, items.data(),
                        items.size());
}

/// The process on the other items, given the options "include", "exclude" and "quality".
inline Kernel condition(const Kernel &kernel, const Options &options) {
  return detail::derive(kernel, options, "kernel_condition", kdpp_kernel_condition);
}

struct NextItem {
  /// The most likely one.
  size_t item;
  /// Each item's probability of being the one.
  std::vector<double> probabilities;
};

/// Which item completes the set in the option "include", given that exactly one does.
inline NextItem next_item(const Kernel &kernel, const Options &options = {}) {
  const detail::COptions given(options, "kernel_next_item", kernel.get());
  NextItem out{0, std::vector<double>(kernel.size())};
  kernel.call(kdpp_kernel_next_item, given.get(), &out.item, out.probabilities.data(),
              kernel.size());
  return out;
}

/// The log-probability that a draw of any size holds all these items.
inline double log_inclusion(const Kernel &kernel, const List<size_t> &items,
                            const Options &options = {}) {
  const detail::COptions given(options, "kernel_log_inclusion", kernel.get());
  double out = 0;
  kernel.call(kdpp_kernel_log_inclusion, items.data(), items.size(), given.get(), &out);
  return out;
}

/// The covariances of the indicators that these items are in a draw of any size.
inline Matrix covariance(const Kernel &kernel, const List<size_t> &items,
                         const Options &options = {}) {
  const detail::COptions given(options, "kernel_covariance", kernel.get());
  Matrix out(items.size(), items.size(), detail::Unfilled{});
  kernel.call(kdpp_kernel_covariance, items.data(), items.size(), given.get(), out.data(),
              out.size());
  return out;
}

struct Moments {
  double mean, variance;
};

/// Of the size of a draw.
inline Moments size_moments(const Kernel &kernel, const Options &options = {}) {
  const detail::COptions given(options, "kernel_size_moments", kernel.get());
  Moments out{};
  kernel.call(kdpp_kernel_size_moments, given.get(), &out.mean, &out.variance);
  return out;
}

/// The probability of each size of a draw, from 0 to the number of items.
inline std::vector<double> size_distribution(const Kernel &kernel, const Options &options = {}) {
  const detail::COptions given(options, "kernel_size_distribution", kernel.get());
  std::vector<double> out(kernel.size() + 1);
  kernel.call(kdpp_kernel_size_distribution, given.get(), out.data(), out.size());
  return out;
}

/// Fits a kernel on n items to observed sets: any container of lists, such as a table of draws.
template <class Sets = std::vector<Items>>
Kernel fit(size_t n, const Sets &sets, const Options &options = {}) {
  Items offsets{0}, items;
  for (const auto &set : sets) {
    const List<size_t> list(set);
    items.insert(items.end(), list.begin(), list.end());
    offsets.push_back(items.size());
  }
  return detail::make_kernel({options, "fit"}, {}, kdpp_fit, n, offsets.size() - 1, offsets.data(),
                             items.data());
}

/// The least norm of A - DBD over signs D, which leave a process the same.
inline double kernel_distance(const Kernel &first, const Kernel &second,
                              const Options &options = {}) {
  const detail::COptions given(options, "kernel_distance");
  double out = 0;
  detail::Call call(detail::mailbox_of(first), detail::mailbox_of(second));
  call.finish(kdpp_kernel_distance(first.get(), second.get(), given.get(), &out));
  return out;
}

}  // namespace kdpp

#endif
