// Any lambda as a kernel.
#ifndef KDPP_CALLBACK_HPP
#define KDPP_CALLBACK_HPP

#include "kernel.hpp"

namespace kdpp {

namespace detail {

template <class Fill>
struct Callback {
  Fill fill;
  std::shared_ptr<Mailbox> mailbox;

  static int entries(size_t count, const size_t *i, const size_t *j, double *out,
                     void *user) noexcept {
    auto &self = *static_cast<Callback *>(user);
    return Call::guard(self.mailbox.get(), [&] {
      self.fill(Span<const size_t>(i, count), Span<const size_t>(j, count),
                Span<double>(out, count));
      return 0;
    });
  }

  static void release(void *user) noexcept { delete static_cast<Callback *>(user); }
};

}  // namespace detail

/// A kernel of n items whose `fill(i, j, out)` takes three spans, and sets out[t] to L(i[t], j[t]).
/// The kernel owns `fill`, and whatever that throws comes out of the call that ran it. It runs only
/// on the calling thread unless the option "thread_safe" is set.
template <class Fill>
Kernel batch_callback(size_t n, Fill fill, const Options &options = {}) {
  using State = detail::Callback<Fill>;
  const detail::COptions given(options, "kernel_callback");
  const auto mailbox = std::make_shared<detail::Mailbox>();
  const auto create = [&](const kdpp_options *c_options, kdpp_kernel **out) {
    return kdpp_kernel_batch_callback(n, State::entries, new State{std::move(fill), mailbox},
                                      State::release, c_options, out);
  };
  return detail::make_kernel(given, {mailbox, nullptr}, create);
}

/// The same with L(i, j) = `entry(i, j)`, which is compiled into the loop over a batch.
template <class Entry>
Kernel callback(size_t n, Entry entry, const Options &options = {}) {
  static_assert(std::is_invocable_r_v<double, Entry &, size_t, size_t>,
                "a kernel's function takes two items and returns a number");
  auto fill = [entry = std::move(entry)](Span<const size_t> i, Span<const size_t> j,
                                         Span<double> out) mutable {
    for (size_t t = 0; t < out.size(); t++) out[t] = static_cast<double>(entry(i[t], j[t]));
  };
  return batch_callback(n, std::move(fill), options);
}

}  // namespace kdpp

#endif
