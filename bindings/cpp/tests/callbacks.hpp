// Lambdas, progress and plugins: what they throw, and how long they live.
#include <atomic>
#include <chrono>
#include <thread>

#include "check.hpp"

TEST(a_lambda_draws_what_its_matrix_does) {
  kdpp::Matrix matrix(10, 10);
  for (size_t i = 0; i < 10; i++)
    for (size_t j = 0; j < 10; j++) matrix(i, j) = decay(i, j);
  const auto batch = kdpp::batch_callback(10, [](auto i, auto j, auto out) {
    for (size_t t = 0; t < out.size(); t++) out[t] = decay(i[t], j[t]);
  });
  const auto draws = [](const kdpp::Kernel &kernel) {
    return kdpp::Sampler(kernel, 3, 1, {{"method", "swap"}, {"steps", 50}}).draw_many(10);
  };
  CHECK(draws(kdpp::callback(10, decay)) == draws(kdpp::dense(matrix)));
  CHECK(draws(batch) == draws(kdpp::dense(matrix)));
}

TEST(a_lambda_lives_as_long_as_its_last_sampler) {
  auto token = std::make_shared<int>();
  {
    auto move_only = [token, calls = std::make_unique<int>()](size_t i, size_t j) mutable {
      return ++*calls, decay(i, j);
    };
    kdpp::Sampler sampler(kdpp::callback(5, std::move(move_only)), 2, 1);
    CHECK(token.use_count() == 2 && sampler.draw().size() == 2);
  }
  THROWS(1, kdpp::callback(5, [token](size_t, size_t) -> double { throw Thrown{1}; }));
  FAILS(KDPP_INVALID_ARGUMENT, "colour",
        kdpp::callback(5, [token](auto, auto) { return 1; }, {{"colour", 1}}));
  CHECK(token.use_count() == 1);
}

TEST(an_exception_comes_out_of_the_call_that_ran_it) {
  int code = 0;
  const auto kernel = kdpp::callback(300, [&](size_t i, size_t j) {
    if (code > 0) throw Thrown{code};
    return code < 0 ? NAN : decay(i, j);
  });
  kdpp::Sampler sampler(kernel, 3, 1, {{"method", "swap"}, {"steps", 50}});
  const Items expected = sampler.draw();
  sampler.seek(0);
  THROWS(1, code = 1, sampler.draw());
  THROWS(2, code = 2, kernel.log_det({0, 299}));
  THROWS(3, code = 3, kernel.best(2));
  THROWS(4, code = 4, kdpp::sample(kernel, 2, 1));
  THROWS(5, code = 5, kernel.info("rank"));
  THROWS(6, code = 6, kdpp::to_marginal(kernel));
  FAILS(KDPP_CALLBACK, "NaN", code = -1, sampler.draw());
  code = 0;
  CHECK(sampler.position() == 0 && sampler.draw() == expected);
}

TEST(a_lambda_may_call_the_library) {
  const auto inner = kdpp::callback(3, [](size_t i, size_t j) { return double(i == j); });
  const auto recovering = kdpp::callback(3, [&](size_t i, size_t j) {
    THROWS(1, kdpp::callback(1, [](auto, auto) -> double { throw Thrown{1}; }));
    return 2 * inner.submatrix({i, j})(0, 1);
  });
  CHECK(near(recovering.log_det({0, 2}), std::log(4)));
  FAILS(KDPP_IO, "absent",
        kdpp::callback(3, [](auto, auto) { return kdpp::read_tree("absent").nodes(); }));
}

TEST(an_exception_crosses_from_the_librarys_threads) {
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> armed{true}, poisoned{false};
  const auto entry = [&](size_t i, size_t j) {
    if (armed && std::this_thread::get_id() != caller) throw Thrown{7};
    return poisoned ? NAN : decay(i, j);
  };
  const kdpp::Options options{{"method", "swap"}, {"steps", 100}, {"threads", 2}};
  kdpp::Sampler sampler(kdpp::callback(300, entry, {{"thread_safe", true}}), 3, 1, options);
  THROWS(7, sampler.draw_many(1000000));
  const auto derived = kdpp::condition(sampler.kernel(), {{"exclude", {0}}});
  THROWS(7, kdpp::Sampler(derived, 3, 1, options).draw_many(1000000));
  armed = false;
  poisoned = true;
  FAILS(KDPP_CALLBACK, "NaN", sampler.draw_many(100));
  armed = true;
  poisoned = false;
  CHECK(kdpp::Sampler(kdpp::callback(300, entry), 3, 1, options).draw_many(20).rows() == 20);
}

TEST(progress_cancels_by_throwing_or_by_its_answer) {
  const auto endless = [](kdpp::Option progress) {
    return kdpp::Sampler(kdpp::callback(300, decay), 3, 1,
                         {{"method", "swap"}, {"steps", 1e12}, progress});
  };
  auto throwing = endless(kdpp::on_progress(
      [code = std::make_unique<int>(8)](auto, auto, auto) { throw Thrown{*code}; }));
  THROWS(8, throwing.draw());
  std::string heard;
  const auto stop = kdpp::on_progress([&](std::string_view stage, uint64_t, uint64_t) {
    heard = stage;
    return kdpp::Next::stop;
  });
  FAILS(KDPP_CANCELLED, "cancelled", endless(stop).draw());
  CHECK(!heard.empty());

  const auto design = kdpp::best_design(kdpp::lhs(4), 50, 1, {{"effort", 1000}, stop});
  CHECK(design.stopped_early && kdpp::design_score(kdpp::lhs(4), design.points) > 0);
  const auto raise = kdpp::on_progress([](auto, auto, auto) { throw Thrown{9}; });
  THROWS(9, kdpp::best_design(kdpp::lhs(4), 50, 1, {{"effort", 1000}, raise}));
}

TEST(a_kernel_keeps_its_progress_callback) {
  auto token = std::make_shared<int>();
  auto kernel = kdpp::callback(3, decay, {kdpp::on_progress([token](auto, auto, auto) {})});
  CHECK(token.use_count() == 2);
  kernel = animals();
  CHECK(token.use_count() == 1);
}

/// A diagonal kernel that reads every type of option.
struct Diagonal {
  explicit Diagonal(const kdpp::PluginOptions &options)
      : values(options.reals("values")->to_vector()), text(options.text("text").value_or("none")) {
    if (values.empty()) throw Thrown{10};
    values[0] += double(options.integer("integer").value_or(0)) + options.real("real").value_or(0);
    if (const auto matrix = options.matrix("matrix")) values[0] += matrix->to_matrix()(1, 0);
    if (const auto items = options.items("items")) values[0] += double((*items)[0]);
  }
  size_t size() const { return values.size(); }
  double operator()(size_t i, size_t j) const {
    if (values[i] < 0) throw Thrown{11};
    return i == j ? values[i] : 0;
  }
  const char *label(size_t item) const noexcept { return item ? nullptr : text.c_str(); }

  Reals values;
  std::string text;
};

TEST(a_class_becomes_a_kind_of_kernel) {
  const kdpp_option_info options[] = {
      {"values", "", nullptr, KDPP_OPTION_REALS}, {"text", "", "", KDPP_OPTION_TEXT},
      {"integer", "", "", KDPP_OPTION_INT},       {"real", "", "", KDPP_OPTION_REAL},
      {"matrix", "", "", KDPP_OPTION_MATRIX},     {"items", "", "", KDPP_OPTION_ITEMS}};
  kdpp::add_kernel(kdpp::plugin_table<Diagonal>("test.diagonal", "A diagonal.", options, 6));
  CHECK(kdpp::Kernel("test.diagonal", {{"values", {1, 5}}}).best(1) == Items{1});
  const kdpp::Kernel kernel("test.diagonal", {{"values", {1, 5}},
                                              {"text", "first"},
                                              {"integer", 2},
                                              {"real", 0.5},
                                              {"items", {4}},
                                              {"matrix", kdpp::Matrix{{0, 0}, {8, 0}}}});
  CHECK(kernel.submatrix({0})(0, 0) == 15.5 && kernel.labels({0, 1}) == Labels{"first", ""});
  THROWS(10, kdpp::Kernel("test.diagonal", {{"values", {}}}));
  THROWS(11, kdpp::Kernel("test.diagonal", {{"values", {-1}}}));
  FAILS(KDPP_IO, "absent.so", kdpp::load_plugin("absent.so"));
}
