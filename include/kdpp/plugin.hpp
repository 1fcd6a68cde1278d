// A class as a new kind of kernel. A plugin built on this needs no link to the library.
#ifndef KDPP_PLUGIN_HPP
#define KDPP_PLUGIN_HPP

#include "kernel.hpp"

namespace kdpp {

/// The options that a kind's constructor is given; nothing for one that was not set. What they
/// point to lasts until the constructor returns.
class PluginOptions {
 public:
  explicit PluginOptions(const kdpp_host *host) noexcept : host_(host) {}

  std::optional<int64_t> integer(const char *name) const { return one(host_->get_int, name); }
  std::optional<double> real(const char *name) const { return one(host_->get_real, name); }
  std::optional<std::string> text(const char *name) const { return one(host_->get_text, name); }
  std::optional<Span<const double>> reals(const char *name) const {
    return many(host_->get_reals, name);
  }
  std::optional<Span<const size_t>> items(const char *name) const {
    return many(host_->get_items, name);
  }
  std::optional<MatrixView> matrix(const char *name) const {
    MatrixView view(nullptr, 0, 0);
    if (!host_->get_matrix(host_, name, &view.data, &view.rows, &view.columns)) return {};
    return view;
  }

 private:
  template <class T>
  std::optional<T> one(int (*get)(const kdpp_host *, const char *, T *), const char *name) const {
    T value{};
    if (!get(host_, name, &value)) return {};
    return value;
  }

  template <class T>
  std::optional<Span<T>> many(int (*get)(const kdpp_host *, const char *, T **, size_t *),
                              const char *name) const {
    T *values = nullptr;
    size_t count = 0;
    if (!get(host_, name, &values, &count)) return {};
    return Span<T>(values, count);
  }

  const kdpp_host *host_;
};

namespace detail {

template <class Kind, class = void>
inline constexpr bool has_label = false;
template <class Kind>
inline constexpr bool has_label<Kind, std::void_t<decltype(&Kind::label)>> = true;

template <class Kind>
struct Plugin {
  static int create(const kdpp_host *host, size_t *items, void **state) noexcept {
    return Call::guard(nullptr, [&] {
      try {
        auto kind = std::make_unique<Kind>(PluginOptions(host));
        *items = kind->size();
        *state = kind.release();
        return 0;
      } catch (const std::exception &error) {
        // For hosts in other languages, which the exception cannot reach.
        host->set_error(host, error.what());
        throw;
      }
    });
  }

  static int entries(size_t count, const size_t *i, const size_t *j, double *out,
                     void *state) noexcept {
    return Call::guard(plugin_mailbox().get(), [&] {
      for (size_t t = 0; t < count; t++) out[t] = (*static_cast<Kind *>(state))(i[t], j[t]);
      return 0;
    });
  }

  static void destroy(void *state) noexcept { delete static_cast<Kind *>(state); }

  static const char *label([[maybe_unused]] size_t item, [[maybe_unused]] void *state) noexcept {
    if constexpr (has_label<Kind>) {
      static_assert(noexcept(std::declval<Kind &>().label(item)), "label must be noexcept");
      return static_cast<Kind *>(state)->label(item);
    } else {
      return nullptr;
    }
  }
};

}  // namespace detail

/// The table of a kind of kernel, for `add_kernel` or for a plugin's `kdpp_plugin_v1`. `Kind` has a
/// constructor from `PluginOptions`, `size()`, `operator()(i, j)` and, if it likes,
/// `const char *label(item) noexcept`. The table points to the strings and the options, and says
/// symmetric and not thread-safe until you change that.
template <class Kind>
kdpp_plugin plugin_table(const char *name, const char *help,
                         const kdpp_option_info *options = nullptr, size_t option_count = 0) {
  using Functions = detail::Plugin<Kind>;
  kdpp_plugin table{};
  table.size = sizeof table;
  table.name = name;
  table.help = help;
  table.options = options;
  table.option_count = option_count;
  table.symmetric = 1;
  table.create = Functions::create;
  table.entries = Functions::entries;
  table.destroy = Functions::destroy;
  table.label = Functions::label;
  return table;
}

/// Adds a kind of kernel to the registry, for good.
inline void add_kernel(const kdpp_plugin &table) { detail::check(kdpp_registry_add(&table)); }

}  // namespace kdpp

#endif
