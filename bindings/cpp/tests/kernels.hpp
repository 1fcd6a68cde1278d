// Each kind of input and kernel, against answers worked by hand.
#include "check.hpp"

TEST(trees_give_their_nodes) {
  const auto tree =
      kdpp::tree_from_parents({-1, 0, 0, 2, 2}, {NAN, 1, 2, 3, 4}, {"", "a", "", "b", "c"});
  CHECK(tree.nodes() == 5 && tree.leaves() == 3 && tree.find("c") == 4);
  CHECK(!tree.parent(0) && tree.parent(3) == 2u && !tree.length(0) && tree.length(4) == 4);
  CHECK(tree.label(1) == "a" && tree.label(2).empty() && tree.name(1).empty());
  CHECK(kdpp::parse_tree("1\t|\t1\t|\tno rank\t|\n2\t|\t1\t|\tspecies\t|\n").rank(1) == "species");
  FAILS(KDPP_INVALID_ARGUMENT, "node 5 is out of range", tree.parent(5));
  FAILS(KDPP_INVALID_ARGUMENT, "lengths has 1", kdpp::tree_from_parents({-1, 0}, {1}));
  FAILS(KDPP_INVALID_ARGUMENT, "labels has 1", kdpp::tree_from_parents({-1, 0}, {}, {"a"}));
  FAILS(KDPP_IO, "absent.nwk", kdpp::read_tree("absent.nwk"));
  FAILS(KDPP_PARSE, "line 1", kdpp::parse_tree("((a,b);"));
}

TEST(a_tree_kernel_outlives_its_tree) {
  const auto kernel = kdpp::intersection(kdpp::parse_tree("(a:1,(b:3,c:4):2);"));
  CHECK(kernel.size() == 3 && kernel.find_all({"c", "a"}) == Items{2, 0});
  CHECK(kernel.sources({0, 2}) == Items{1, 4});
  CHECK(kernel.submatrix({2, 1}) == kdpp::Matrix{{6, 2}, {2, 5}});
  CHECK(near(kernel.log_det({1, 2}), std::log(26)) && kernel.best(2) == Items{1, 2});
  CHECK(kdpp::diversity(kernel, {0, 1}) == 6);
  CHECK(kdpp::newick(kernel, {0, 2}) == "(a:1,c:6);");
  const auto [nearest, distance] = kdpp::representatives(kernel, {0, 1});
  CHECK(nearest[1] == 1 && distance == Reals{0, 0, 7});
  FAILS(KDPP_INVALID_ARGUMENT, "item 3 is out of range", kernel.label(3));
  FAILS(KDPP_INFEASIBLE, "", kernel.best(4));
  FAILS(KDPP_TOO_LARGE, "", kernel.best(SIZE_MAX));
}

TEST(long_results_come_back_whole) {
  const std::string text = "(a:1," + std::string(5000, 'b') + ":2);";
  CHECK(kdpp::newick(kdpp::intersection(kdpp::parse_tree(text)), {0, 1}) == text);
  CHECK(kdpp::lhs(100).info("upper") == Reals(100, 1));
  FAILS(KDPP_INVALID_ARGUMENT, "lower", kdpp::lhs(2).info("nonsense"));
}

TEST(graphs_give_their_edges_and_distances) {
  const auto graph = kdpp::graph_from_edges(4, {0, 1}, {1, 2}, {1, 4}, {"a", "b", "c", "d"});
  CHECK(graph.vertices() == 4 && graph.edges() == 2 && graph.components() == 2);
  CHECK(graph.component(3) == 1 && graph.label(2) == "c" && graph.find("d") == 3);
  const auto [from, to, weight] = graph.edge(1);
  CHECK(from == 1 && to == 2 && weight == 4);
  const auto [nearest, distance] = kdpp::nearest(graph, {2});
  CHECK(nearest == Items{2, 2, 2, SIZE_MAX} && distance == Reals{1.25, 0.25, 0, INFINITY});
  CHECK(near(kdpp::commute_time(graph, 0, 2), 12.5));
  FAILS(KDPP_INVALID_ARGUMENT, "edge 2 is out of range", graph.edge(2));
  FAILS(KDPP_INVALID_ARGUMENT, "to has 1", kdpp::graph_from_edges(3, {0, 1}, {1}));
}

TEST(graph_kernels_have_their_entries) {
  const auto pair = kdpp::parse_graph("0 1\n");
  const kdpp::Options plain{{"laplacian", "combinatorial"}};
  CHECK(near(kdpp::laplacian_pinv(pair, plain).submatrix({0, 1})(0, 1), -0.25));
  CHECK(near(kdpp::diffusion(pair, 0.5, plain).submatrix({0})(0, 0), (1 + std::exp(-1)) / 2));
  CHECK(near(kdpp::low_frequency(pair, 1).submatrix({0, 1})(0, 1), 0.5));
  const auto triangle = kdpp::graph_from_edges(3, {0, 1, 2}, {1, 2, 0});
  CHECK(near(kdpp::spanning_tree(triangle).submatrix({1})(0, 0), 2.0 / 3));
}

TEST(matrices_are_copied_borrowed_or_moved) {
  CHECK(near(kdpp::dense({{2, 1}, {1, 3}}).log_det({0, 1}), std::log(5)));
  FAILS(KDPP_INVALID_ARGUMENT, "square", kdpp::dense({{1, 0, 0}, {0, 1, 0}}));
  FAILS(KDPP_INVALID_KERNEL, "symmetric", kdpp::dense({{2, 1}, {0, 2}}));

  const double by_column[] = {1, 3, 5, 2, 4, 6};
  const kdpp::MatrixView view(by_column, 3, 2, kdpp::Layout::column);
  const kdpp::Matrix products{{5, 17}, {17, 61}};
  CHECK(kdpp::features(view, {{"borrow", true}}).submatrix({0, 2}) == products);
  const kdpp::Kernel by_name("features", {{"matrix", view}, {"borrow", true}});
  CHECK(by_name.submatrix({0, 2}) == products);
  CHECK(kdpp::features(std::vector<Reals>{{1, 2}, {5, 6}}).submatrix({0, 1}) == products);

  kdpp::Matrix rows{{0}, {2}};
  const kdpp::Options gaussian{{"shape", "gaussian"}, {"bandwidth", 2}};
  const auto copied = kdpp::points(rows, gaussian);
  kdpp::Sampler sampler(kdpp::points(std::move(rows), gaussian), 2, 1);
  CHECK(near(copied.submatrix({0, 1})(0, 1), std::exp(-0.5)));
  CHECK(sampler.kernel().submatrix({0, 1}) == copied.submatrix({0, 1}));
}

TEST(designs_are_latin_and_scored) {
  const auto kernel = kdpp::lhs(3, {{"lower", 10}, {"upper", 18}});
  kdpp::Sampler sampler(kernel, 8, 1);
  const auto drawn = kdpp::draw_design(sampler), best = kdpp::best_design(kernel, 8, 1);
  for (size_t column = 0; column < 3; column++) {
    std::set<size_t> seen;
    for (size_t row = 0; row < 8; row++) {
      seen.insert(drawn.levels(row, column));
      CHECK(size_t(drawn.points(row, column) - 10) == drawn.levels(row, column));
      CHECK(near(best.points(row, column), 10.5 + double(best.levels(row, column))));
    }
    CHECK(seen.size() == 8);
  }
  CHECK(!best.stopped_early);
  CHECK(kdpp::design_score(kernel, best.points) > kdpp::design_score(kernel, drawn.points));
  CHECK(near(kdpp::design_score(kernel, {{10, 10, 10}, {14, 10, 10}}), 0.5));
  CHECK(near(kdpp::design_log_det(kernel, {{0, 0, 1}, {1, 1, 0}}), std::log(1 - std::exp(-2))));
  FAILS(KDPP_INVALID_ARGUMENT, "needs 3", kdpp::design_score(kernel, {{10, 10}, {11, 11}}));
  FAILS(KDPP_INVALID_ARGUMENT, "needs 3", kdpp::design_log_det(kernel, {{0, 0}, {1, 1}}));
  FAILS(KDPP_UNSUPPORTED, "", kdpp::best_design(animals(), 3, 1));
  FAILS(KDPP_TOO_LARGE, "", kdpp::best_design(kernel, 200000, 1));
}

TEST(the_registry_describes_itself) {
  const auto names = kdpp::kernel_names();
  CHECK(std::count(names.begin(), names.end(), "intersection") == 1);
  const auto [help, options] = kdpp::describe_kernel("intersection");
  CHECK(!help.empty() && options[0].type == KDPP_OPTION_TREE && !options[0].default_text);
  CHECK(options[1].name == "branch_weights" && options[1].default_text == "auto");
  CHECK(kdpp::version() == kdpp_version());
  FAILS(KDPP_INVALID_ARGUMENT, "intersection", kdpp::Kernel("intersecton", {{"x", {1}}}));
}
