// What every kernel can do.
#ifndef KDPP_KERNEL_HPP
#define KDPP_KERNEL_HPP

#include "options.hpp"

namespace kdpp {

class Kernel;

namespace detail {

/// What a kernel of the library points to without owning it.
struct Dependencies {
  /// Where the kernel's function, if it has one, leaves what it throws on other threads.
  std::shared_ptr<Mailbox> mailbox;
  /// A borrowed matrix, or the kernel that this one was derived from.
  std::shared_ptr<const void> source;
};

/// Plugins written in C++ share one, since a plugin's table carries no state.
inline const std::shared_ptr<Mailbox> &plugin_mailbox() {
  static const auto mailbox = std::make_shared<Mailbox>();
  return mailbox;
}

template <class Function, class... Arguments>
Kernel make_kernel(const COptions &, Dependencies, Function, Arguments...);
Mailbox *mailbox_of(const Kernel &) noexcept;
Dependencies derived_from(const Kernel &);

}  // namespace detail

/// A matrix over items. It is immutable: copies share one, and so may threads. The function that
/// makes each built-in kind has the kind's name: `kdpp::intersection`, `kdpp::points` and so on.
class Kernel {
 public:
  /// Any kind in the registry. Its data are options too: "tree", "matrix" and so on.
  Kernel(const std::string &name, const Options &options)
      : Kernel(detail::make_kernel({options, detail::c_text(name)},
                                   {detail::plugin_mailbox(), nullptr}, kdpp_kernel_new,
                                   name.c_str())) {}

  /// Takes over a handle from C.
  explicit Kernel(kdpp_kernel *handle) : handle_(handle, kdpp_kernel_free) {}
  /// The handle for C. Keep this object for as long as anything made from the handle lives.
  const kdpp_kernel *get() const noexcept { return handle_.get(); }

  size_t size() const noexcept { return kdpp_kernel_size(get()); }
  /// An item's node, vertex, edge or row in the input.
  size_t source(size_t item) const { return kdpp_kernel_source(get(), checked(item)); }

  Items sources(const List<size_t> &items) const {
    Items all;
    all.reserve(items.size());
    for (size_t item : items) all.push_back(source(item));
    return all;
  }

  /// Empty if the item has none.
  std::string label(size_t item) const {
    return detail::text_or_empty(kdpp_kernel_label(get(), checked(item)));
  }

  std::vector<std::string> labels(const List<size_t> &items) const {
    std::vector<std::string> all;
    all.reserve(items.size());
    for (size_t item : items) all.push_back(label(item));
    return all;
  }

  /// The item with a label.
  size_t find(const std::string &label) const {
    size_t item = 0;
    detail::check(kdpp_kernel_find(get(), detail::c_text(label), &item));
    return item;
  }

  Items find_all(const std::vector<std::string> &labels) const {
    Items all;
    all.reserve(labels.size());
    for (const auto &text : labels) all.push_back(find(text));
    return all;
  }

  /// What the kernel worked out for itself: "rank", "bandwidth" and so on.
  std::vector<double> info(const std::string &name) const {
    std::vector<double> values(64);
    for (;;) {
      detail::Call call(mailbox_.get());
      size_t count = 0;
      const kdpp_status status =
          kdpp_kernel_info(get(), detail::c_text(name), values.data(), values.size(), &count);
      const bool fitted = count <= values.size();
      if (fitted) call.finish(status);
      values.resize(count);
      if (fitted) return values;
    }
  }

  Matrix submatrix(const List<size_t> &items) const {
    Matrix out(items.size(), items.size(), detail::Unfilled{});
    call(kdpp_kernel_submatrix, items.data(), items.size(), out.data(), out.size());
    return out;
  }

  /// Minus infinity for a singular set.
  double log_det(const List<size_t> &items) const {
    double out = 0;
    call(kdpp_kernel_log_det, items.data(), items.size(), &out);
    return out;
  }

  /// A near-most-likely set.
  Items best(size_t k, const Options &options = {}) const {
    const detail::COptions given(options, "best", get());
    const auto items = detail::buffer<size_t>(k);
    call(kdpp_kernel_best, k, given.get(), items.get(), k);
    return Items(items.get(), items.get() + k);
  }

  /// Calls a C function on the handle and the arguments, and throws its error or its callback's.
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) const {
    detail::Call running(mailbox_.get());
    running.finish(function(get(), arguments...));
  }

 private:
  template <class Function, class... Arguments>
  friend Kernel detail::make_kernel(const detail::COptions &, detail::Dependencies, Function,
                                    Arguments...);
  friend detail::Mailbox *detail::mailbox_of(const Kernel &) noexcept;
  friend detail::Dependencies detail::derived_from(const Kernel &);

  Kernel(std::shared_ptr<kdpp_kernel> handle, std::shared_ptr<detail::Mailbox> mailbox) noexcept
      : handle_(std::move(handle)), mailbox_(std::move(mailbox)) {}

  size_t checked(size_t item) const { return detail::in_range(item, size(), "item"); }

  std::shared_ptr<kdpp_kernel> handle_;
  std::shared_ptr<detail::Mailbox> mailbox_;
};

namespace detail {

inline Mailbox *mailbox_of(const Kernel &kernel) noexcept { return kernel.mailbox_.get(); }
inline Dependencies derived_from(const Kernel &kernel) { return {kernel.mailbox_, kernel.handle_}; }

/// Calls a C function whose last arguments are the options and a new kernel.
template <class Function, class... Arguments>
Kernel make_kernel(const COptions &options, Dependencies needs, Function function,
                   Arguments... arguments) {
  struct Owner {
    std::shared_ptr<const void> progress, source;
    kdpp_kernel *handle = nullptr;
    ~Owner() { kdpp_kernel_free(handle); }
  };
  const auto owner = std::make_shared<Owner>();
  owner->progress = options.progress();
  owner->source = std::move(needs.source);
  Call call(needs.mailbox.get());
  call.finish(function(arguments..., options.get(), &owner->handle));
  return {std::shared_ptr<kdpp_kernel>(owner, owner->handle), std::move(needs.mailbox)};
}

}  // namespace detail

}  // namespace kdpp

#endif
