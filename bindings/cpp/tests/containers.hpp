// Lists, tables and options, in the forms that users write.
#include <array>
#include <set>

#include "check.hpp"

TEST(any_container_of_integers_is_a_list_of_items) {
  const auto kernel = animals();
  const size_t array[] = {1, 5};
  const Labels expected{"bee", "fox"};
  CHECK(kernel.labels({1, 5}) == expected && kernel.labels(array) == expected);
  CHECK(kernel.labels(std::vector<int>{1, 5}) == expected);
  CHECK(kernel.labels(std::set<unsigned>{5, 1}) == expected);
  CHECK(kernel.labels(std::array<size_t, 2>{1, 5}) == expected);
  CHECK(kernel.labels({0}) == Labels{"ant"} && kernel.log_det({}) == 0);
  CHECK(kdpp::List<size_t>(array).data() == array);
  static_assert(!std::is_convertible_v<std::vector<bool>, kdpp::List<size_t>>);
  static_assert(!std::is_convertible_v<std::string, kdpp::List<size_t>>);
  static_assert(!std::is_convertible_v<Reals, kdpp::List<size_t>>);
  FAILS(KDPP_INVALID_ARGUMENT, "negative", kernel.log_det(std::vector<int>{-1}));
}

TEST(tables_copy_move_and_loop_by_row) {
  kdpp::Matrix table{{1, 2, 3}, {4, 5, 6}};
  kdpp::Matrix copy = table;
  copy(1, 0) = 7;
  CHECK(table.rows() == 2 && table.columns() == 3 && table[1][0] == 4 && copy != table);
  const kdpp::Matrix moved = std::move(copy);
  Reals firsts;
  for (auto row : moved) firsts.push_back(row[0]);
  CHECK(firsts == Reals{1, 7} && copy.size() == 0);
  CHECK(kdpp::Matrix(std::vector<std::array<int, 3>>{{1, 2, 3}, {4, 5, 6}}) == table);
  CHECK(kdpp::Matrix(1, 2) == kdpp::Matrix{{0, 0}});
  FAILS(KDPP_INVALID_ARGUMENT, "row 1 has 1", kdpp::Matrix{{1, 2}, {3}});
  FAILS(KDPP_TOO_LARGE, "no memory", kdpp::Matrix(SIZE_MAX / 2 + 2, 2));
}

TEST(braces_become_the_type_that_an_option_wants) {
  const auto kernel = animals();
  const auto draw = [&](const kdpp::Options &options) {
    return kdpp::sample(kernel, 2, 1, options);
  };
  CHECK(draw({{"include", {0, 7}}}) == Items{0, 7});
  CHECK(draw({{"include", {"ant", "hen"}}, {"exclude", {}}}) == Items{0, 7});
  CHECK(draw({{"include", std::set<std::string>{"hen", "bee"}}}) == Items{1, 7});
  CHECK(draw({{"quality", {0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0}}}) == Items{2, 3});
  CHECK(kdpp::lhs(2, {{"upper", {2, 3.5}}}).info("upper") == Reals{2, 3.5});
  CHECK(kdpp::lhs(2, {{"lower", {-2, 0}}}).info("lower") == Reals{-2, 0});
  CHECK(kdpp::Kernel("lhs", {{"dimensions", 1}, {"upper", Items{4}}}).info("upper") == Reals{4});
  FAILS(KDPP_INVALID_ARGUMENT, "yak", draw({{"include", {"yak"}}}));
  FAILS(KDPP_INVALID_ARGUMENT, "negative", draw({{"include", {-1}}}));
  FAILS(KDPP_INVALID_ARGUMENT, "include", draw({{"include", {0.5}}}));
  FAILS(KDPP_INVALID_ARGUMENT, "include", draw({{"include", std::vector<bool>{true, false}}}));
  FAILS(KDPP_INVALID_ARGUMENT, "\"threads\"", draw({{"thraeds", 2}}));
  FAILS(KDPP_INVALID_ARGUMENT, "NUL", draw({{"method", std::string("tree\0x", 6)}}));
  FAILS(KDPP_INVALID_ARGUMENT, "labels", kdpp::lhs(1, {{"upper", {"ant"}}}));
  FAILS(KDPP_INVALID_ARGUMENT, "MatrixView", kdpp::lhs(2, {{"layout", "column"}}));
}

TEST(setting_an_option_replaces_it_in_that_copy_only) {
  const kdpp::Options first{{"method", std::string_view("swap")}};
  kdpp::Options second = first;
  second.set("method", "nonsense").set({"method", "spectral"});
  CHECK(kdpp::Sampler(animals(), 2, 1, first).method() == "swap");
  CHECK(kdpp::Sampler(animals(), 2, 1, second).method() == "spectral");
}
