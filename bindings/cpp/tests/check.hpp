// What the C++ tests share. They run in the folder of the shared cases.
#ifndef KDPP_TESTS_CHECK_HPP
#define KDPP_TESTS_CHECK_HPP

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "kdpp.hpp"

using kdpp::Items;
using Labels = std::vector<std::string>;
using Reals = std::vector<double>;

inline std::vector<std::pair<const char *, void (*)()>> all_tests;

#define TEST(name)                                                                  \
  static void name();                                                               \
  static const bool name##_is_listed = (all_tests.emplace_back(#name, name), true); \
  static void name()

#define CHECK(...)                                                           \
  do {                                                                       \
    if (!(__VA_ARGS__)) {                                                    \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__); \
      std::_Exit(1);                                                         \
    }                                                                        \
  } while (0)

/// The expression throws a kdpp::Error of this status, with this phrase in its message.
#define FAILS(status, phrase, ...) CHECK(fails(status, phrase, [&] { (void)(__VA_ARGS__); }))
/// The expression throws `Thrown{code}`.
#define THROWS(code, ...) CHECK(thrown_by([&] { (void)(__VA_ARGS__); }) == (code))

/// An exception that is not even a std::exception.
struct Thrown {
  int code;
};

template <class Body>
bool fails(kdpp_status status, const char *phrase, Body body) {
  try {
    body();
  } catch (const kdpp::Error &error) {
    if (error.status() == status && std::strstr(error.what(), phrase)) return true;
    std::fprintf(stderr, "status %d: %s\n", error.status(), error.what());
  }
  return false;
}

template <class Body>
int thrown_by(Body body) {
  try {
    body();
  } catch (const Thrown &thrown) {
    return thrown.code;
  }
  return -1;
}

inline bool near(double a, double b) { return std::abs(a - b) < 1e-8; }

inline kdpp::Kernel animals() { return kdpp::intersection(kdpp::read_tree("tree.nwk")); }

/// A kernel of full rank on a line.
inline double decay(size_t i, size_t j) { return std::exp(-std::abs(double(i) - double(j)) / 4); }

/// Prints the draws of the shared cases.
void run_cases();

#endif
