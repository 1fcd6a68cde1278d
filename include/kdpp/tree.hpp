// Making trees, their kernel, and what a set of their items covers.
#ifndef KDPP_TREE_HPP
#define KDPP_TREE_HPP

#include "kernel.hpp"

namespace kdpp {

/// From a Newick, NEXUS, nodes.dmp or child-parent table file, plain or gzipped.
inline Tree read_tree(const std::filesystem::path &path, const Options &options = {}) {
  return detail::make<Tree, kdpp_tree>({options, "tree_read"}, kdpp_tree_read,
                                       detail::c_text(path.string()));
}

/// From the contents of such a file.
inline Tree parse_tree(std::string_view bytes, const Options &options = {}) {
  return detail::make<Tree, kdpp_tree>({options, "tree_read"}, kdpp_tree_parse, bytes.data(),
                                       bytes.size());
}

/// From each node's parent; the root's is negative or itself. Lengths and labels may be left out.
inline Tree tree_from_parents(const List<int64_t> &parents, const List<double> &lengths = {},
                              const std::vector<std::string> &labels = {},
                              const Options &options = {}) {
  const size_t nodes = parents.size();
  return detail::make<Tree, kdpp_tree>(
      {options, "tree_from_parents"}, kdpp_tree_from_parents, nodes, parents.data(),
      detail::optional_data(lengths, nodes, "lengths"),
      detail::optional_data(detail::c_labels(labels), nodes, "labels"));
}

/// The kernel of the total weight of two nodes' common ancestors.
inline Kernel intersection(const Tree &tree, const Options &options = {}) {
  return detail::make_kernel({options, "intersection"}, {}, kdpp_kernel_intersection, tree.get());
}

/// The total weight of the branches that join some items to the root.
inline double diversity(const Kernel &kernel, const List<size_t> &items) {
  double out = 0;
  kernel.call(kdpp_kernel_diversity, items.data(), items.size(), &out);
  return out;
}

/// The tree pruned to some items.
inline std::string newick(const Kernel &kernel, const List<size_t> &items,
                          const Options &options = {}) {
  const detail::COptions given(options, "kernel_newick");
  // Nearly always room enough to write it once.
  for (size_t capacity = 1024 + 256 * items.size();;) {
    const auto text = detail::buffer<char>(capacity);
    detail::Call call;
    size_t size = 0;
    const kdpp_status status = kdpp_kernel_newick(kernel.get(), items.data(), items.size(),
                                                  given.get(), text.get(), capacity, &size);
    if (size <= capacity) {
      call.finish(status);
      return {text.get(), size - 1};
    }
    capacity = size;
  }
}

/// For every item, the nearest chosen one along the branches.
inline Nearest representatives(const Kernel &kernel, const List<size_t> &chosen) {
  Nearest out{Items(kernel.size()), std::vector<double>(kernel.size())};
  kernel.call(kdpp_kernel_representatives, chosen.data(), chosen.size(), out.nearest.data(),
              out.distance.data(), kernel.size());
  return out;
}

}  // namespace kdpp

#endif
