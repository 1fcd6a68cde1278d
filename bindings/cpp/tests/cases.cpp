// The shared cases, whose format bindings/cases/README.md gives.
#include <fstream>
#include <iostream>
#include <sstream>

#include "check.hpp"

namespace {

enum { NAME, KERNEL, KERNEL_OPTIONS, CALL, K, SEED, SEEK, DRAWS, OPTIONS };

template <class T = std::string>
std::vector<T> split(const std::string &text, char separator) {
  std::vector<T> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);)
    CHECK(std::istringstream(part) >> parts.emplace_back());
  return parts;
}

template <class T>
std::vector<std::vector<T>> read_rows(const std::string &path) {
  std::vector<std::vector<T>> rows;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) rows.push_back(split<T>(line, '\t'));
  return rows;
}

kdpp::Option parse_option(const kdpp::OptionInfo &info, const std::string &value) {
  switch (info.type) {
    case KDPP_OPTION_INT: return {info.name, std::stoll(value)};
    case KDPP_OPTION_REAL: return {info.name, std::stod(value)};
    case KDPP_OPTION_REALS: return {info.name, split<double>(value, ',')};
    case KDPP_OPTION_ITEMS: return {info.name, split<size_t>(value, ',')};
    case KDPP_OPTION_MATRIX: return {info.name, read_rows<double>(value)};
    case KDPP_OPTION_TREE: return {info.name, kdpp::read_tree(value)};
    case KDPP_OPTION_GRAPH: return {info.name, kdpp::read_graph(value)};
    default: return {info.name, value};
  }
}

kdpp::Options parse_options(const std::string &text, const std::vector<kdpp::OptionInfo> &table) {
  kdpp::Options options;
  for (const auto &setting : split(text, ';'))
    for (const auto &info : table)
      if (setting.rfind(info.name + '=', 0) == 0)
        options.set(parse_option(info, setting.substr(info.name.size() + 1)));
  return options;
}

Items levels(const kdpp::Design &design) {
  return Items(design.levels.data(), design.levels.data() + design.levels.size());
}

std::vector<Items> draws_of(const Labels &row) {
  const auto described = kdpp::describe_kernel(row[KERNEL]).options;
  const kdpp::Kernel kernel(row[KERNEL], parse_options(row[KERNEL_OPTIONS], described));
  const auto options = [&](const char *call) {
    return parse_options(row[OPTIONS], kdpp::describe_options(call));
  };
  const uint64_t seed = std::stoull(row[SEED]);
  if (row[CALL] == "best") return {kernel.best(std::stoul(row[K]), options("best"))};
  if (row[CALL] == "best_design")
    return {
        levels(kdpp::best_design(kernel, std::stoul(row[K]), seed, options("kernel_best_design")))};

  auto sampler = row[K] == "any"
                     ? kdpp::Sampler(kernel, kdpp::any_size, seed, options("sampler"))
                     : kdpp::Sampler(kernel, std::stoul(row[K]), seed, options("sampler"));
  sampler.seek(std::stoull(row[SEEK]));
  std::vector<Items> draws(std::stoul(row[DRAWS]));
  for (auto &draw : draws)
    draw = row[CALL] == "draw" ? sampler.draw() : levels(kdpp::draw_design(sampler));
  return draws;
}

}  // namespace

void run_cases() {
  auto rows = read_rows<std::string>("cases.tsv");
  rows.erase(rows.begin());
  for (const auto &row : rows) {
    for (const auto &draw : draws_of(row)) {
      std::cout << row[NAME] << '\t';
      for (size_t i = 0; i < draw.size(); i++) std::cout << (i ? " " : "") << draw[i];
      std::cout << '\n';
    }
  }
}
