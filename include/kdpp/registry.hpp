// What the library can do: its version, its kinds of kernel, and every call's options.
#ifndef KDPP_REGISTRY_HPP
#define KDPP_REGISTRY_HPP

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "containers.hpp"

namespace kdpp {

/// The version of the library that is running, as "major.minor.patch".
inline std::string version() { return kdpp_version(); }

struct OptionInfo {
  std::string name;
  kdpp_option_type type;
  /// The default, in words; nothing if the option is required.
  std::optional<std::string> default_text;
  std::string help;
};

struct KernelInfo {
  std::string help;
  std::vector<OptionInfo> options;
};

namespace detail {

inline std::vector<OptionInfo> copy_options(const kdpp_option_info *table, size_t count) {
  std::vector<OptionInfo> options;
  for (const auto &info : Span<const kdpp_option_info>(table, count)) {
    options.push_back({info.name, info.type, std::nullopt, info.help});
    if (info.default_text) options.back().default_text = info.default_text;
  }
  return options;
}

}  // namespace detail

/// The names that `Kernel(name, options)` takes.
inline std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  while (names.size() < kdpp_registry_size()) names.push_back(kdpp_registry_name(names.size()));
  return names;
}

inline KernelInfo describe_kernel(const std::string &name) {
  const char *help = nullptr;
  const kdpp_option_info *table = nullptr;
  size_t count = 0;
  detail::check(kdpp_registry_describe(detail::c_text(name), &help, &table, &count));
  return {help, detail::copy_options(table, count)};
}

/// The options of another call: "sampler", "best", "tree_read" and so on.
inline std::vector<OptionInfo> describe_options(const std::string &call) {
  const kdpp_option_info *table = nullptr;
  size_t count = 0;
  detail::check(kdpp_options_describe(detail::c_text(call), &table, &count));
  return detail::copy_options(table, count);
}

/// Loads a shared library, which runs its code, and adds its kind of kernel for good.
inline void load_plugin(const std::filesystem::path &path) {
  detail::check(kdpp_registry_load(detail::c_text(path.string())));
}

}  // namespace kdpp

#endif
