// Trees and graphs. They are immutable: copies share one, and so may threads.
#ifndef KDPP_HANDLES_HPP
#define KDPP_HANDLES_HPP

#include <cmath>
#include <memory>
#include <optional>
#include <string>

#include "error.hpp"

namespace kdpp {

namespace detail {

inline std::string text_or_empty(const char *text) { return text ? text : ""; }

}  // namespace detail

/// A rooted tree. Text that a node lacks is empty.
class Tree {
 public:
  /// Takes over a handle from C.
  explicit Tree(kdpp_tree *handle) : handle_(handle, kdpp_tree_free) {}
  const kdpp_tree *get() const noexcept { return handle_.get(); }

  size_t nodes() const noexcept { return kdpp_tree_nodes(get()); }
  size_t leaves() const noexcept { return kdpp_tree_leaves(get()); }

  /// Nothing for the root.
  std::optional<size_t> parent(size_t node) const {
    const int64_t above = kdpp_tree_parent(get(), checked(node));
    return above < 0 ? std::nullopt : std::optional<size_t>(static_cast<size_t>(above));
  }

  /// The length of the branch above a node, if it has one.
  std::optional<double> length(size_t node) const {
    const double value = kdpp_tree_length(get(), checked(node));
    return std::isnan(value) ? std::nullopt : std::optional<double>(value);
  }

  std::string label(size_t node) const { return text(kdpp_tree_label, node); }
  /// The scientific name from names.dmp.
  std::string name(size_t node) const { return text(kdpp_tree_name, node); }
  /// The rank from nodes.dmp, such as "species".
  std::string rank(size_t node) const { return text(kdpp_tree_rank, node); }

  /// The node with a label or name.
  size_t find(const std::string &label) const {
    size_t node = 0;
    detail::check(kdpp_tree_find(get(), detail::c_text(label), &node));
    return node;
  }

 private:
  size_t checked(size_t node) const { return detail::in_range(node, nodes(), "node"); }

  std::string text(const char *(*getter)(const kdpp_tree *, size_t), size_t node) const {
    return detail::text_or_empty(getter(get(), checked(node)));
  }

  std::shared_ptr<kdpp_tree> handle_;
};

struct Edge {
  size_t from, to;
  double weight = 1;
};

/// An undirected graph with positive weights.
class Graph {
 public:
  /// Takes over a handle from C.
  explicit Graph(kdpp_graph *handle) : handle_(handle, kdpp_graph_free) {}
  const kdpp_graph *get() const noexcept { return handle_.get(); }

  size_t vertices() const noexcept { return kdpp_graph_vertices(get()); }
  size_t edges() const noexcept { return kdpp_graph_edges(get()); }
  size_t components() const noexcept { return kdpp_graph_components(get()); }
  size_t component(size_t vertex) const { return kdpp_graph_component(get(), checked(vertex)); }

  /// Empty if the vertex has none.
  std::string label(size_t vertex) const {
    return detail::text_or_empty(kdpp_graph_label(get(), checked(vertex)));
  }

  size_t find(const std::string &label) const {
    size_t vertex = 0;
    detail::check(kdpp_graph_find(get(), detail::c_text(label), &vertex));
    return vertex;
  }

  Edge edge(size_t index) const {
    detail::in_range(index, edges(), "edge");
    return {kdpp_graph_edge_from(get(), index), kdpp_graph_edge_to(get(), index),
            kdpp_graph_edge_weight(get(), index)};
  }

 private:
  size_t checked(size_t vertex) const { return detail::in_range(vertex, vertices(), "vertex"); }

  std::shared_ptr<kdpp_graph> handle_;
};

}  // namespace kdpp

#endif
