// Making graphs, their kernels, and distances on them.
#ifndef KDPP_GRAPH_HPP
#define KDPP_GRAPH_HPP

#include "kernel.hpp"

namespace kdpp {

/// From an edge list, Matrix Market or METIS file, plain or gzipped.
inline Graph read_graph(const std::filesystem::path &path, const Options &options = {}) {
  return detail::make<Graph, kdpp_graph>({options, "graph_read"}, kdpp_graph_read,
                                         detail::c_text(path.string()));
}

/// From the contents of such a file.
inline Graph parse_graph(std::string_view bytes, const Options &options = {}) {
  return detail::make<Graph, kdpp_graph>({options, "graph_read"}, kdpp_graph_parse, bytes.data(),
                                         bytes.size());
}

/// The graph whose edge i joins from[i] and to[i]. Weights and labels may be left out.
inline Graph graph_from_edges(size_t vertices, const List<size_t> &from, const List<size_t> &to,
                              const List<double> &weights = {},
                              const std::vector<std::string> &labels = {},
                              const Options &options = {}) {
  detail::require_size(to.size(), from.size(), "to");
  return detail::make<Graph, kdpp_graph>(
      {options, "graph_from_edges"}, kdpp_graph_from_labelled_edges, vertices, from.size(),
      from.data(), to.data(), detail::optional_data(weights, from.size(), "weights"),
      detail::optional_data(detail::c_labels(labels), vertices, "labels"));
}

/// The kernel over vertices that is the Moore-Penrose inverse of the Laplacian.
inline Kernel laplacian_pinv(const Graph &graph, const Options &options = {}) {
  return detail::make_kernel({options, "laplacian_pinv"}, {}, kdpp_kernel_laplacian_pinv,
                             graph.get());
}

/// The kernel over vertices exp(-time * Laplacian).
inline Kernel diffusion(const Graph &graph, double time, const Options &options = {}) {
  return detail::make_kernel({options, "diffusion"}, {}, kdpp_kernel_diffusion, graph.get(), time);
}

/// The kernel over vertices that projects on the Laplacian's lowest eigenvectors.
inline Kernel low_frequency(const Graph &graph, size_t rank, const Options &options = {}) {
  return detail::make_kernel({options, "low_frequency"}, {}, kdpp_kernel_low_frequency, graph.get(),
                             rank);
}

/// The marginal kernel over edges whose draws are random spanning trees.
inline Kernel spanning_tree(const Graph &graph, const Options &options = {}) {
  return detail::make_kernel({options, "spanning_tree"}, {}, kdpp_kernel_spanning_tree,
                             graph.get());
}

/// For every vertex, the nearest chosen vertex: SIZE_MAX, at infinity, if it reaches none.
/// `Kernel::sources` turns a draw into vertices.
inline Nearest nearest(const Graph &graph, const List<size_t> &chosen,
                       const Options &options = {}) {
  const detail::COptions given(options, "graph_nearest");
  Nearest out{Items(graph.vertices()), std::vector<double>(graph.vertices())};
  detail::Call call;
  call.finish(kdpp_graph_nearest(graph.get(), chosen.data(), chosen.size(), given.get(),
                                 out.nearest.data(), out.distance.data(), graph.vertices()));
  return out;
}

/// The mean number of steps of a random walk from one vertex to another and back.
inline double commute_time(const Graph &graph, size_t from, size_t to,
                           const Options &options = {}) {
  const detail::COptions given(options, "graph_commute_time");
  double out = 0;
  detail::Call call;
  call.finish(kdpp_graph_commute_time(graph.get(), from, to, given.get(), &out));
  return out;
}

}  // namespace kdpp

#endif
