// The jobs of benches/languages/c.py through kdpp.hpp. The argument is the folder of inputs.
#include <chrono>
#include <cmath>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>

#include "kdpp.hpp"

namespace {

using namespace kdpp;

template <class T = double>
std::vector<T> read(const std::filesystem::path &path) {
  std::vector<double> values(std::filesystem::file_size(path) / sizeof(double));
  std::ifstream(path).read(reinterpret_cast<char *>(values.data()), values.size() * sizeof(double));
  return {values.begin(), values.end()};
}

Items first(size_t count) {
  Items items(count);
  std::iota(items.begin(), items.end(), 0);
  return items;
}

MatrixView by_column(const std::vector<double> &values, size_t columns) {
  return {values.data(), values.size() / columns, columns, Layout::column};
}

template <class T>
Table<T> by_row(const std::vector<T> &values, size_t rows, size_t columns) {
  Table<T> table(rows, columns);
  for (size_t i = 0; i < table.size(); i++)
    table.data()[i] = values[i % columns * (values.size() / columns) + i / columns];
  return table;
}

void draw_any_size(const Kernel &kernel) { Sampler(kernel, any_size, 1).draw(); }

}  // namespace

int main(int, char **arguments) {
  const std::filesystem::path folder = arguments[1];
  const auto parents = read<int64_t>(folder / "parents");
  const auto lengths = read(folder / "lengths"), quality = read(folder / "quality");
  const auto places = read(folder / "points"), traits = read(folder / "features");
  const auto matrix = read(folder / "matrix");
  const auto ends = read<size_t>(folder / "ends");
  const size_t n = parents.size(), k = n / 10, m = std::lround(std::sqrt(matrix.size()));
  const size_t few = std::lround(std::sqrt(k));
  const Items from(ends.begin(), ends.begin() + 3 * n), to(ends.begin() + 3 * n, ends.end());
  const Items some = first(quality.size() / 10), fifty = first(50), half = first(m / 2);
  const Items all = first(m), five = first(5);
  const std::vector<double> line(places.begin(), places.begin() + n);
  const auto baskets = by_row(read<size_t>(folder / "baskets"), k, 3);
  const Matrix rows = by_row(places, n, 5), scored = by_row(places, 10 * few, 5);
  const Matrix tiny = dense(by_column(matrix, m)).submatrix(first(20));
  Table<size_t> levels(k, 5);
  for (size_t i = 0; i < levels.size(); i++) levels.data()[i] = i / 5;

  const Options borrow{{"borrow", true}};
  const Tree tree = tree_from_parents(parents, lengths);
  const Graph graph = graph_from_edges(n, from, to), grid = read_graph(folder / "grid.edges");
  const Kernel tips = intersection(tree), cloud = points(by_column(places, 5), borrow);
  const Kernel given = dense(by_column(matrix, m), borrow), marginal = to_marginal(given);
  const Kernel cube = lhs(5);
  Sampler on_one(tips, 50, 1, {{"draws", 500}});
  Sampler on_two(tips, 50, 1, {{"draws", 500}, {"threads", 2}});
  const auto gaussian = [&rows](size_t i, size_t j) {
    double squared = 0;
    for (size_t c = 0; c < 5; c++)
      squared += std::pow(rows.data()[5 * i + c] - rows.data()[5 * j + c], 2);
    return std::exp(-2 * squared);
  };

#define JOB(name, ...) {name, [&] { __VA_ARGS__; }}
  const std::map<std::string, std::function<void()>> jobs{
      JOB("tree from parents", tree_from_parents(parents)),
      JOB("tree from a file", read_tree(folder / "tree.csv")),
      JOB("intersection", sample(intersection(tree), 200, 1)),
      JOB("quality", sample(tips, 200, 1, {{"quality", quality}})),
      JOB("exclude", sample(tips, 200, 1, {{"exclude", some}})),
      JOB("later draws", on_one.seek(0), on_one.draw_many(500)),
      JOB("two threads", on_two.seek(0), on_two.draw_many(500)),
      JOB("best of a tree", tips.best(200)),
      JOB("inclusion", on_one.inclusion()),
      JOB("log_probability", Sampler(tips, 50, 1).log_probability(fifty)),
      JOB("diversity", diversity(tips, some)),
      JOB("newick", newick(tips, some)),
      JOB("representatives", representatives(tips, fifty)),
      JOB("graph from edges", graph_from_edges(n, from, to)),
      JOB("graph from a file", read_graph(folder / "grid.edges")),
      JOB("laplacian_pinv", sample(laplacian_pinv(graph), 200, 1)),
      JOB("spanning_tree", draw_any_size(spanning_tree(graph))),
      JOB("diffusion", sample(diffusion(grid, 1), 10, 1)),
      JOB("low_frequency", sample(low_frequency(grid, 10), 10, 1)),
      JOB("nearest", nearest(grid, fifty)),
      JOB("commute_time", commute_time(read_graph(folder / "grid.edges"), 0, 1)),
      JOB("points", sample(points(by_column(places, 5), borrow), 50, 1)),
      JOB("features", sample(features(by_column(traits, 50), borrow), 20, 1)),
      JOB("best of points", cloud.best(20)),
      JOB("function", sample(callback(n, gaussian), 50, 1)),
      JOB("ascents", draw_any_size(ascents(n))),
      JOB("orthogonal_polynomial", draw_any_size(orthogonal_polynomial(line, {}, 10))),
      JOB("dense", sample(dense(by_column(matrix, m), borrow), 20, 1)),
      JOB("any size", draw_any_size(marginal)),
      JOB("submatrix", given.submatrix(all)),
      JOB("log_det", given.log_det(half)),
      JOB("to_marginal", to_marginal(given)),
      JOB("to_likelihood", to_likelihood(marginal)),
      JOB("restrict", restrict_to(marginal, half)),
      JOB("condition", condition(marginal, {{"include", five}})),
      JOB("next_item", next_item(marginal, {{"include", five}})),
      JOB("log_inclusion", log_inclusion(marginal, half)),
      JOB("covariance", covariance(marginal, all)),
      JOB("size_moments", size_moments(marginal)),
      JOB("size_distribution", size_distribution(marginal)),
      JOB("distance", kernel_distance(marginal, marginal)),
      JOB("draw_design", Sampler designs(cube, k, 1); draw_design(designs)),
      JOB("best_design", best_design(cube, few, 1)),
      JOB("design_score", design_score(cube, scored)),
      JOB("design_log_det", design_log_det(cube, levels)),
      JOB("fit", fit(30, baskets, {{"seed", 1}})),
      JOB("small", for (int i = 0; i < 100; i++) sample(dense(tiny), 5, i))};

  for (std::string name; std::getline(std::cin, name);) {
    const auto start = std::chrono::steady_clock::now();
    jobs.at(name)();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::cout << taken.count() << " 0" << std::endl;
  }
}
