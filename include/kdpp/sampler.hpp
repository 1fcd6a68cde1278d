// Draws, and their probabilities.
#ifndef KDPP_SAMPLER_HPP
#define KDPP_SAMPLER_HPP

#include "kernel.hpp"

namespace kdpp {

/// The type of `any_size`, which stands in place of k for the plain DPP.
struct AnySize {
  explicit AnySize() = default;
};
inline constexpr AnySize any_size{};

/// A law, its method, and a position in the sequence of draws. It keeps its kernel alive, can be
/// moved but not copied, and belongs to one thread at a time.
class Sampler {
 public:
  Sampler(Kernel kernel, size_t k, uint64_t seed, const Options &options = {})
      : kernel_(std::move(kernel)), k_(k) {
    open(options, kdpp_sampler_new, k, seed);
  }

  Sampler(Kernel kernel, AnySize, uint64_t seed, const Options &options = {})
      : kernel_(std::move(kernel)) {
    open(options, kdpp_sampler_new_any_size, seed);
  }

  kdpp_sampler *get() const noexcept { return handle_.get(); }
  const Kernel &kernel() const noexcept { return kernel_; }
  /// Nothing at any size.
  std::optional<size_t> k() const noexcept { return k_; }
  std::string method() const { return detail::text_or_empty(kdpp_sampler_method(get())); }
  /// The proven total variation from the true law: 0 if draws are exact, 1 if nothing is proven.
  double error_bound() const noexcept { return kdpp_sampler_error_bound(get()); }

  /// The number of the next draw.
  uint64_t position() const noexcept { return kdpp_sampler_position(get()); }
  void seek(uint64_t draw) { call(kdpp_sampler_seek, draw); }

  /// The next set. After an exception the position is unchanged.
  Items draw() {
    const size_t capacity = k_.value_or(kernel_.size());
    if (!room_) room_ = detail::buffer<size_t>(capacity);
    size_t count = 0;
    call(kdpp_sampler_draw, room_.get(), capacity, &count);
    return Items(room_.get(), room_.get() + count);
  }

  /// The next sets of a fixed k, one a row, on threads if the sampler has them.
  Table<size_t> draw_many(size_t draws) {
    Table<size_t> sets(draws, k_.value_or(0), detail::Unfilled{});
    call(kdpp_sampler_draw_many, draws, sets.data(), sets.size());
    return sets;
  }

  /// Under the true law, after all the options; minus infinity for an impossible set.
  double log_probability(const List<size_t> &items) {
    double out = 0;
    call(kdpp_sampler_log_probability, items.data(), items.size(), &out);
    return out;
  }

  /// Each item's probability of being drawn.
  std::vector<double> inclusion() {
    std::vector<double> out(kernel_.size());
    call(kdpp_sampler_inclusion, out.data(), out.size());
    return out;
  }

  /// Calls a C function on the handle and the arguments, and throws its error or its callback's.
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) {
    detail::Call running(detail::mailbox_of(kernel_));
    running.finish(function(get(), arguments...));
  }

 private:
  template <class Function, class... Arguments>
  void open(const Options &options, Function function, Arguments... arguments) {
    const detail::COptions given(options, "sampler", kernel_.get());
    progress_ = given.progress();
    detail::Call running(detail::mailbox_of(kernel_));
    kdpp_sampler *handle = nullptr;
    const kdpp_status status = function(kernel_.get(), arguments..., given.get(), &handle);
    handle_.reset(handle);
    running.finish(status);
  }

  Kernel kernel_;
  std::optional<size_t> k_;
  std::shared_ptr<const void> progress_;
  /// Room for the largest draw, so that none has to be made twice.
  std::unique_ptr<size_t[]> room_;
  std::unique_ptr<kdpp_sampler, void (*)(kdpp_sampler *)> handle_{nullptr, kdpp_sampler_free};
};

/// One draw of k items.
inline Items sample(const Kernel &kernel, size_t k, uint64_t seed, const Options &options = {}) {
  return Sampler(kernel, k, seed, options).draw();
}

}  // namespace kdpp

#endif
