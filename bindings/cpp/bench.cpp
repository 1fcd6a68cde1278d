// Times the same work through C and through C++, in turns. Prints: work, C seconds, C++ seconds.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <random>

#include "kdpp.hpp"

namespace {

using Work = std::function<void()>;
using kdpp::detail::check;

double seconds(const Work &work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void compare(const char *name, const Work &c, const Work &cpp) {
  double least_c = INFINITY, least_cpp = INFINITY, spent = 0;
  for (int turn = 0; turn < 5 || spent < 0.7; turn++) {
    const double in_c = seconds(c), in_cpp = seconds(cpp);
    least_c = std::min(least_c, in_c);
    least_cpp = std::min(least_cpp, in_cpp);
    spent += in_c + in_cpp;
  }
  std::printf("%s\t%g\t%g\n", name, least_c, least_cpp);
}

/// An output buffer, as a C program would get it.
template <class T>
auto room(size_t count) {
  return std::unique_ptr<T[]>(new T[count]);
}

void first_draw_in_c(const kdpp_kernel *kernel, size_t k, const kdpp_options *options = nullptr) {
  kdpp_sampler *sampler;
  check(kdpp_sampler_new(kernel, k, 1, options, &sampler));
  check(kdpp_sampler_draw(sampler, room<size_t>(k).get(), k, nullptr));
  kdpp_sampler_free(sampler);
}

void on_a_tree() {
  std::mt19937_64 random(1);
  std::vector<int64_t> parents(200000, -1);
  for (size_t node = 1; node < parents.size(); node++) parents[node] = int64_t(random() % node);
  compare(
      "a tree of 200,000 nodes, from its parents",
      [&] {
        kdpp_tree *tree;
        check(kdpp_tree_from_parents(parents.size(), parents.data(), nullptr, nullptr, nullptr,
                                     &tree));
        kdpp_tree_free(tree);
      },
      [&] { kdpp::tree_from_parents(parents); });

  const auto kernel = kdpp::intersection(kdpp::tree_from_parents(parents));
  const size_t n = kernel.size();
  const std::vector<double> quality(n, 0.5);
  compare(
      "its first draw of 200, with a quality for each leaf",
      [&] {
        kdpp_options *options = kdpp_options_new();
        check(kdpp_options_set_reals(options, "quality", quality.data(), n));
        first_draw_in_c(kernel.get(), 200, options);
        kdpp_options_free(options);
      },
      [&] {
        kdpp::sample(kernel, 200, 1, {{"quality", quality}});
      });

  kdpp::Sampler sampler(kernel, 200, 1, {{"draws", 10000}});
  const auto from_start = [&] { return sampler.seek(0), sampler.get(); };
  compare(
      "50 further draws, in one call",
      [&] { check(kdpp_sampler_draw_many(from_start(), 50, room<size_t>(10000).get(), 10000)); },
      [&] { from_start(), sampler.draw_many(50); });
  compare(
      "every inclusion probability",
      [&] { check(kdpp_sampler_inclusion(sampler.get(), room<double>(n).get(), n)); },
      [&] { sampler.inclusion(); });

  const kdpp::Items chosen = sampler.draw();
  compare(
      "every leaf's representative",
      [&] {
        check(kdpp_kernel_representatives(kernel.get(), chosen.data(), 200, room<size_t>(n).get(),
                                          room<double>(n).get(), n));
      },
      [&] { kdpp::representatives(kernel, chosen); });
}

double decay(size_t i, size_t j, void *) { return 1 / (1 + std::abs(double(i) - double(j)) / 50); }

void on_users_kernels() {
  std::mt19937_64 random(2);
  kdpp::Matrix rows(20000, 8);
  std::generate_n(rows.data(), rows.size(), [&] { return std::normal_distribution<>()(random); });
  const auto once = [](size_t k, auto make) {
    kdpp_kernel *kernel;
    check(make(&kernel));
    first_draw_in_c(kernel, k);
    kdpp_kernel_free(kernel);
  };
  compare(
      "50 of 20,000 points, from the array",
      [&] {
        once(50, [&](auto out) { return kdpp_kernel_points(20000, 8, rows.data(), nullptr, out); });
      },
      [&] { kdpp::sample(kdpp::points(rows), 50, 1); });
  compare(
      "50 of 10,000 items, from a function",
      [&] {
        once(50, [](auto out) {
          return kdpp_kernel_callback(10000, decay, nullptr, nullptr, nullptr, out);
        });
      },
      [&] {
        const auto entry = [](size_t i, size_t j) { return decay(i, j, nullptr); };
        kdpp::sample(kdpp::callback(10000, entry), 50, 1);
      });

  const auto small = kdpp::points({rows.data(), 20, 8});
  compare(
      "1,000 samplers for 5 of 20 items: made, drawn from and freed",
      [&] {
        for (int i = 0; i < 1000; i++) first_draw_in_c(small.get(), 5);
      },
      [&] {
        for (int i = 0; i < 1000; i++) kdpp::sample(small, 5, 1);
      });
}

void on_designs() {
  const auto kernel = kdpp::lhs(5);
  compare(
      "the best design of 50 points in 5 dimensions",
      [&] {
        check(kdpp_kernel_best_design(kernel.get(), 50, 1, nullptr, room<size_t>(250).get(),
                                      room<double>(250).get(), 250));
      },
      [&] { kdpp::best_design(kernel, 50, 1); });
}

/// Prints the times of one thread and of two, in place of those of C and C++.
void on_two_threads() {
  const auto kernel = kdpp::callback(2000, [](size_t i, size_t j) { return decay(i, j, nullptr); },
                                     {{"thread_safe", true}});
  kdpp::Table<size_t> drawn[2];
  const auto on = [&](int threads) {
    const kdpp::Options options{{"threads", threads}, {"method", "down-up"}};
    const auto sampler = std::make_shared<kdpp::Sampler>(kernel, 20, 1, options);
    return [&drawn, sampler, threads] {
      sampler->seek(0), drawn[threads - 1] = sampler->draw_many(200);
    };
  };
  compare("200 draws of 20 from a thread-safe lambda, on two threads", on(1), on(2));
  if (drawn[0] != drawn[1]) throw std::logic_error("threads changed the draws");
}

}  // namespace

int main() {
  on_a_tree();
  on_users_kernels();
  on_designs();
  on_two_threads();
}
