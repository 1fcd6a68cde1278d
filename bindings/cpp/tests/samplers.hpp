// Draws, positions, probabilities and ownership.
#include "check.hpp"

TEST(draws_are_the_same_singly_in_a_table_and_after_seeking) {
  kdpp::Sampler sampler(animals(), 4, 9);
  CHECK(sampler.k() == 4u && sampler.error_bound() == 0 && sampler.method() == "tree");
  const auto table = sampler.draw_many(5);
  CHECK(table.rows() == 5 && table.columns() == 4 && sampler.position() == 5);
  sampler.seek(0);
  for (auto row : table) CHECK(row.to_vector() == sampler.draw());
  CHECK(kdpp::sample(animals(), 4, 9) == table[0].to_vector());
  CHECK(sampler.draw_many(0).rows() == 0 && kdpp::sample(animals(), 0, 1).empty());
  FAILS(KDPP_TOO_LARGE, "", sampler.draw_many(SIZE_MAX));
  FAILS(KDPP_INFEASIBLE, "", kdpp::Sampler(animals(), 13, 1));
}

TEST(draws_of_any_size_follow_their_probabilities) {
  kdpp::Sampler sampler(kdpp::dense({{1, 1}, {1, 2}}), kdpp::any_size, 1);
  CHECK(!sampler.k() && near(sampler.log_probability({1}), std::log(0.4)));
  CHECK(near(sampler.inclusion()[0], 0.4) && near(sampler.inclusion()[1], 0.6));
  int second_alone = 0;
  for (int i = 0; i < 5000; i++) second_alone += sampler.draw() == Items{1};
  CHECK(std::abs(second_alone - 2000) < 140);
  FAILS(KDPP_UNSUPPORTED, "any size", sampler.draw_many(2));
}

TEST(what_was_moved_from_gives_an_error) {
  static_assert(!std::is_copy_constructible_v<kdpp::Sampler>);
  static_assert(std::is_nothrow_move_assignable_v<kdpp::Sampler>);
  auto kernel = animals();
  kdpp::Sampler first(std::move(kernel), 3, 1), second(kdpp::dense({{1}}), 1, 1);
  const Items expected = first.draw();
  first.seek(0);
  second = std::move(first);
  CHECK(second.draw() == expected && kernel.size() == 0);
  FAILS(KDPP_INVALID_ARGUMENT, "NULL", first.draw());
  FAILS(KDPP_INVALID_ARGUMENT, "NULL", kernel.best(1));
}

TEST(handles_pass_to_and_from_c) {
  const auto tree = kdpp::read_tree("tree.nwk");
  kdpp_kernel *handle = nullptr;
  CHECK(kdpp_kernel_intersection(tree.get(), nullptr, &handle) == KDPP_OK);
  CHECK(kdpp::sample(kdpp::Kernel(handle), 4, 1) == kdpp::sample(animals(), 4, 1));
}
