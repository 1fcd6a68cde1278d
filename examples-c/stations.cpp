// Places weather stations on the globe, with a lambda as the kernel, and compares how well three
// choices cover it: uniform sites, a draw, and the best set.
//
//   stations [SITES] [STATIONS]
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "kdpp.hpp"

namespace {

using Site = std::array<double, 3>;

constexpr double earth_radius_km = 6371;

std::vector<Site> random_sites(size_t count, std::mt19937_64 &random) {
  std::normal_distribution<double> normal;
  std::vector<Site> sites(count);
  for (Site &site : sites) {
    for (double &x : site) x = normal(random);
    const double length = std::hypot(site[0], site[1], site[2]);
    for (double &x : site) x /= length;
  }
  return sites;
}

double cosine(const Site &a, const Site &b) {
  return std::min(1.0, a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
}

double mean_km_to_a_station(const std::vector<Site> &sites, const kdpp::Items &stations) {
  double total = 0;
  for (const Site &site : sites) {
    double nearest = -1;
    for (size_t station : stations) nearest = std::max(nearest, cosine(site, sites[station]));
    total += earth_radius_km * std::acos(nearest);
  }
  return total / static_cast<double>(sites.size());
}

void compare(size_t count, size_t k) {
  std::mt19937_64 random(1);
  const std::vector<Site> sites = random_sites(count, random);

  // Similarity fades over about the distance between well-spread stations.
  const double sharpness = static_cast<double>(k) / 8;
  const auto kernel = kdpp::callback(count, [&](size_t i, size_t j) {
    return std::exp(sharpness * (cosine(sites[i], sites[j]) - 1));
  });

  // Site 0 has a station already.
  const kdpp::Options built{{"include", {0}}};
  kdpp::Sampler sampler(kernel, k, /*seed=*/1, built);

  kdpp::Items first(k);
  std::iota(first.begin(), first.end(), 0);
  std::printf("%zu stations on %zu sites, drawn by method \"%s\" with error bound %g\n", k, count,
              sampler.method().c_str(), sampler.error_bound());
  std::printf("mean distance to a station, in km:\n");
  std::printf("  uniform %.0f\n", mean_km_to_a_station(sites, first));
  std::printf("  draw    %.0f\n", mean_km_to_a_station(sites, sampler.draw()));
  std::printf("  best    %.0f\n", mean_km_to_a_station(sites, kernel.best(k, built)));
}

}  // namespace

int main(int argc, char **argv) {
  try {
    compare(argc > 1 ? std::stoul(argv[1]) : 20000, argc > 2 ? std::stoul(argv[2]) : 60);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\nusage: stations [SITES] [STATIONS]\n", error.what());
    return 1;
  }
}
