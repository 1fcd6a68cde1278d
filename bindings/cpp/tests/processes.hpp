// Questions about a process of any size, on L = [1 1; 1 2]: the four sets weigh 1, 1, 2 and 1.
#include "check.hpp"

inline kdpp::Kernel two_items() { return kdpp::dense({{1, 1}, {1, 2}}); }

TEST(a_process_converts_and_has_moments) {
  const auto marginal = kdpp::to_marginal(two_items());
  CHECK(kdpp::is_marginal(marginal) && !kdpp::is_marginal(two_items()));
  CHECK(near(kdpp::to_likelihood(marginal).submatrix({1})(0, 0), 2));
  CHECK(near(kdpp::restrict_to(marginal, {1}).submatrix({0})(0, 0), 0.6));
  CHECK(near(kdpp::log_inclusion(marginal, {0}), std::log(0.4)));
  CHECK(near(kdpp::covariance(marginal, {0, 1})(0, 1), -0.04));
  const auto [mean, variance] = kdpp::size_moments(marginal);
  CHECK(near(mean, 1) && near(variance, 0.4));
  const Reals sizes = kdpp::size_distribution(marginal);
  CHECK(sizes.size() == 3 && near(sizes[1], 0.6));
  const auto next = kdpp::next_item(two_items());
  CHECK(next.item == 1 && near(next.probabilities[0], 1.0 / 3));
}

TEST(a_conditioned_kernel_keeps_what_its_parent_borrowed) {
  const auto rest = kdpp::condition(two_items(), {{"include", {1}}});
  CHECK(rest.size() == 1 && near(rest.submatrix({0})(0, 0), 0.5));
  CHECK(kdpp::condition(animals(), {{"exclude", {"ant"}}}).label(0) == "bee");
}

TEST(classical_kernels_have_their_entries) {
  CHECK(near(kdpp::log_inclusion(kdpp::ascents(3), {0, 1}), std::log(1.0 / 6)));
  CHECK(near(kdpp::orthogonal_polynomial({0, 1}, {1, 3}, 1).submatrix({1})(0, 0), 0.75));
  CHECK(near(kdpp::orthogonal_polynomial({0, 1}, {}, 1).submatrix({1})(0, 0), 0.5));
  FAILS(KDPP_INVALID_ARGUMENT, "weights has 1", kdpp::orthogonal_polynomial({0, 1}, {1}, 1));
}

TEST(a_fit_recovers_the_kernel) {
  const auto fitted = kdpp::fit(2, {{}, {0}, {1}, {1}, {0, 1}});
  CHECK(kdpp::kernel_distance(fitted, two_items()) < 0.05);
  CHECK(near(kdpp::kernel_distance(kdpp::dense({{1, -1}, {-1, 5}}), two_items()), 3));
  CHECK(kdpp::fit(12, kdpp::Sampler(animals(), 2, 1).draw_many(5), {{"iterations", 2}}).size() ==
        12);
}
