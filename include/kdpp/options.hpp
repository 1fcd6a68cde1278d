// Named options, written as {{"method", "swap"}, {"include", {0, 7}}}.
#ifndef KDPP_OPTIONS_HPP
#define KDPP_OPTIONS_HPP

#include <functional>
#include <string_view>
#include <variant>

#include "handles.hpp"
#include "registry.hpp"

namespace kdpp {

/// What a progress callback may return.
enum class Next { proceed, stop };

namespace detail {

using Progress = std::function<Next(std::string_view, uint64_t, uint64_t)>;
using Labels = std::vector<std::string>;
/// Items or reals, as the description of the option decides.
using Integers = std::vector<int64_t>;
using Value = std::variant<int64_t, double, std::string, std::vector<double>, Items, Integers,
                           Labels, Matrix, Tree, Graph, Progress>;

template <class Range>
Value list_value(const Range &values) {
  using T = Element<Range>;
  const auto first = std::begin(values), last = std::end(values);
  if constexpr (std::is_arithmetic_v<T> && !stands_for<T, size_t>)
    return std::vector<double>(first, last);
  else if constexpr (std::is_unsigned_v<T>) return Items(first, last);
  else if constexpr (std::is_integral_v<T>) return Integers(first, last);
  else if constexpr (std::is_constructible_v<std::string, T>) return Labels(first, last);
  else return Matrix(values);
}

template <class Given>
Value value_of(Given &&value) {
  using T = std::decay_t<Given>;
  if constexpr (std::is_integral_v<T>) return static_cast<int64_t>(value);
  else if constexpr (std::is_floating_point_v<T>) return static_cast<double>(value);
  else if constexpr (std::is_same_v<T, std::filesystem::path>) return value.string();
  else if constexpr (std::is_convertible_v<T, std::string_view>) return std::string(value);
  else if constexpr (std::is_same_v<T, MatrixView>) return value.to_matrix();
  else if constexpr (std::disjunction_v<std::is_same<T, std::vector<double>>,
                                        std::is_same<T, Items>, std::is_same<T, Matrix>,
                                        std::is_same<T, Tree>, std::is_same<T, Graph>,
                                        std::is_same<T, Progress>>)
    return Value(std::in_place_type<T>, std::forward<Given>(value));
  else return list_value(value);
}

class COptions;

}  // namespace detail

/// A name with a number, text, a list of numbers or labels, a matrix, a tree or a graph.
class Option {
 public:
  template <class T>
  Option(std::string name, T &&value)
      : name_(std::move(name)),
        value_(std::make_shared<detail::Value>(detail::value_of(std::forward<T>(value)))) {}
  template <class T>
  Option(std::string name, std::initializer_list<T> values)
      : name_(std::move(name)),
        value_(std::make_shared<detail::Value>(detail::list_value(values))) {}
  /// For braces that mix integers and reals.
  Option(std::string name, std::initializer_list<double> values)
      : Option(std::move(name), std::vector<double>(values)) {}

 private:
  friend class Options;
  friend class detail::COptions;

  std::string name_;
  std::shared_ptr<detail::Value> value_;
};

/// The option that has long work call `report(stage, done, total)`, on the calling thread, about
/// ten times a second. To cancel the call it may throw, or return `Next::stop`. It lives as long as
/// the kernel or sampler that is made with it.
template <class Report>
Option on_progress(Report report) {
  auto shared = std::make_shared<Report>(std::move(report));
  detail::Progress progress = [shared](std::string_view stage, uint64_t done, uint64_t total) {
    if constexpr (std::is_void_v<decltype((*shared)(stage, done, total))>) {
      (*shared)(stage, done, total);
      return Next::proceed;
    } else {
      return (*shared)(stage, done, total);
    }
  };
  return {"progress", std::move(progress)};
}

/// The options of any call, which checks them. Copies are cheap.
class Options {
 public:
  Options() = default;
  Options(std::initializer_list<Option> options) {
    for (const auto &option : options) set(option);
  }

  /// Replaces any earlier value.
  Options &set(Option option) {
    const auto same = [&](const Option &old) { return old.name_ == option.name_; };
    all_.erase(std::remove_if(all_.begin(), all_.end(), same), all_.end());
    all_.push_back(std::move(option));
    return *this;
  }

  template <class T>
  Options &set(std::string name, T &&value) {
    return set(Option(std::move(name), std::forward<T>(value)));
  }

 private:
  friend class detail::COptions;

  std::vector<Option> all_;
};

namespace detail {

/// Options as C takes them, for the length of one call.
class COptions {
 public:
  /// `taker` names a kernel or a call, as the library describes it. Labels are those of `kernel`.
  COptions(const Options &options, const char *taker, const kdpp_kernel *kernel = nullptr)
      : taker_(taker), kernel_(kernel) {
    for (const auto &option : options.all_) {
      // Plugins, whose names have a dot, may mean anything by it.
      if (option.name_ == "layout" && std::string_view(taker).find('.') == std::string_view::npos)
        refuse("C++ has no option \"layout\": give the layout to a kdpp::MatrixView");
      std::visit([&](auto &value) { set(c_text(option.name_), value); }, *option.value_);
      if (std::holds_alternative<Progress>(*option.value_)) progress_ = option.value_;
    }
  }

  const kdpp_options *get() const noexcept { return handle_.get(); }
  /// What a kernel or sampler that is made with these options must keep alive.
  const std::shared_ptr<const void> &progress() const noexcept { return progress_; }

  void set(const char *name, int64_t value) { check(kdpp_options_set_int(open(), name, value)); }
  void set(const char *name, const std::string &value) {
    check(kdpp_options_set_text(open(), name, c_text(value)));
  }

 private:
  void set(const char *name, double value) { check(kdpp_options_set_real(open(), name, value)); }
  void set(const char *name, const Tree &tree) {
    check(kdpp_options_set_tree(open(), name, tree.get()));
  }
  void set(const char *name, const Graph &graph) {
    check(kdpp_options_set_graph(open(), name, graph.get()));
  }
  void set(const char *name, const Matrix &matrix) {
    check(kdpp_options_set_matrix(open(), name, matrix.data(), matrix.rows(), matrix.columns()));
  }
  void set(const char *, Progress &progress) {
    check(kdpp_options_set_progress(open(), report, &progress));
  }

  template <class Number>
  void set(const char *name, const std::vector<Number> &values) {
    const bool could_be_items = std::is_integral_v<Number> || values.empty();
    if (could_be_items && !takes_reals(name)) {
      if constexpr (std::is_integral_v<Number>) set_items(name, values);
      else set_items(name, {});
    } else {
      const List<double> reals(values);
      check(kdpp_options_set_reals(open(), name, reals.data(), reals.size()));
    }
  }

  void set(const char *name, const Labels &labels) {
    if (!kernel_) refuse("option \"" + std::string(name) + "\" cannot be a list of labels here");
    Items items(labels.size());
    for (size_t i = 0; i < items.size(); i++)
      check(kdpp_kernel_find(kernel_, c_text(labels[i]), &items[i]));
    set_items(name, items);
  }

  void set_items(const char *name, const List<size_t> &items) {
    check(kdpp_options_set_items(open(), name, items.data(), items.size()));
  }

  bool takes_reals(std::string_view name) const {
    const kdpp_option_info *table = nullptr;
    size_t count = 0;
    if (kdpp_options_describe(taker_, &table, &count) != KDPP_OK &&
        kdpp_registry_describe(taker_, nullptr, &table, &count) != KDPP_OK)
      return false;
    return std::any_of(table, table + count, [&](const kdpp_option_info &info) {
      return info.name == name && info.type == KDPP_OPTION_REALS;
    });
  }

  static int report(const char *stage, uint64_t done, uint64_t total, void *user) noexcept {
    return Call::guard(nullptr, [&] {
      return (*static_cast<Progress *>(user))(stage, done, total) == Next::stop;
    });
  }

  kdpp_options *open() {
    if (!handle_) handle_.reset(kdpp_options_new());
    return handle_.get();
  }

  const char *taker_;
  const kdpp_kernel *kernel_;
  std::shared_ptr<const void> progress_;
  std::unique_ptr<kdpp_options, void (*)(kdpp_options *)> handle_{nullptr, kdpp_options_free};
};

/// Calls a C function whose last arguments are the options and a new tree or graph.
template <class Owner, class Handle, class Function, class... Arguments>
Owner make(const COptions &options, Function function, Arguments... arguments) {
  Call call;
  Handle *handle = nullptr;
  const kdpp_status status = function(arguments..., options.get(), &handle);
  Owner owner(handle);
  call.finish(status);
  return owner;
}

}  // namespace detail

}  // namespace kdpp

#endif
