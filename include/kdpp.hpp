// kdpp for C++17: owning types, exceptions and containers over kdpp.h. MIT licence.
//
//   auto kernel = kdpp::intersection(kdpp::read_tree("birds.nwk"));
//   kdpp::Sampler sampler(kernel, 200, /*seed=*/1, {{"threads", 2}});
//   for (const auto &label : kernel.labels(sampler.draw())) std::cout << label << '\n';
//
// Each call has the options, errors and cost of the C function of the same name.
#ifndef KDPP_HPP
#define KDPP_HPP

#include "kdpp/callback.hpp"
#include "kdpp/design.hpp"
#include "kdpp/graph.hpp"
#include "kdpp/matrix_kernels.hpp"
#include "kdpp/plugin.hpp"
#include "kdpp/process.hpp"
#include "kdpp/registry.hpp"
#include "kdpp/sampler.hpp"
#include "kdpp/tree.hpp"

#endif
