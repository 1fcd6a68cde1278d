// Runs every test or, given any argument, the shared cases. The tests are one translation unit,
// which compiles fastest; cases.cpp is a second, so that the headers are shown to link twice.
#include "callbacks.hpp"
#include "containers.hpp"
#include "hosts.hpp"
#include "kernels.hpp"
#include "processes.hpp"
#include "samplers.hpp"

int main(int argc, char **) {
  if (argc > 1) {
    run_cases();
    return 0;
  }
  for (const auto &[name, test] : all_tests) {
    std::printf("%s\n", name);
    std::fflush(stdout);
    test();
  }
}
