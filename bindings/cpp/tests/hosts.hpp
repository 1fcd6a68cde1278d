// The host's own threads and processes.
#include <sys/wait.h>
#include <unistd.h>

#include <future>

#include "check.hpp"

TEST(threads_share_a_kernel_and_each_gets_its_own_exception) {
  static thread_local int code = 0;
  const auto kernel = kdpp::callback(300, [](size_t i, size_t j) {
    if (code) throw Thrown{code};
    return decay(i, j);
  });
  const double expected = kernel.log_det({0, 299});
  const auto work = [&](int own) {
    code = own;
    for (int i = 0; i < 200; i++) {
      if (own) THROWS(own, kernel.log_det({0, 299}));
      else CHECK(kernel.log_det({0, 299}) == expected);
    }
  };
  std::vector<std::future<void>> threads;
  for (int own = 0; own < 3; own++) threads.push_back(std::async(std::launch::async, work, own));
  for (auto &thread : threads) thread.get();
}

TEST(a_forked_child_goes_on_after_the_parent_used_threads) {
  kdpp::Sampler sampler(kdpp::callback(40, decay), 4, 1, {{"threads", 2}, {"method", "spectral"}});
  kdpp::Sampler on_tree(animals(), 4, 1, {{"threads", 2}});
  const auto expected = sampler.draw_many(500), expected_on_tree = on_tree.draw_many(500);
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    sampler.seek(0);
    on_tree.seek(0);
    _exit(sampler.draw_many(500) != expected || on_tree.draw_many(500) != expected_on_tree);
  }
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}
