// Errors, and the way of an exception from a callback to the call that ran it.
#ifndef KDPP_ERROR_HPP
#define KDPP_ERROR_HPP

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>

#include "../kdpp.h"

namespace kdpp {

/// A failed call. What a callback throws is not wrapped in this: it comes out as itself.
class Error : public std::runtime_error {
 public:
  Error(kdpp_status status, const std::string &message)
      : std::runtime_error(message), status_(status) {}

  kdpp_status status() const noexcept { return status_; }

 private:
  kdpp_status status_;
};

namespace detail {

[[noreturn]] inline void refuse(const std::string &message) {
  throw Error(KDPP_INVALID_ARGUMENT, message);
}

/// For calls that run no callback.
inline void check(kdpp_status status) {
  if (status != KDPP_OK) throw Error(status, kdpp_last_error());
}

/// C would take text to end at its first NUL.
inline const char *c_text(const std::string &text) {
  if (text.find('\0') != std::string::npos) refuse("text must not contain a NUL character");
  return text.c_str();
}

/// C's getters give 0 for an index out of range, which would pass for an answer.
inline size_t in_range(size_t index, size_t size, const char *noun) {
  if (index >= size)
    refuse(noun + (' ' + std::to_string(index)) + " is out of range: there are " +
           std::to_string(size));
  return index;
}

/// The last exception that one kernel's function threw on the library's own threads.
class Mailbox {
 public:
  void post(std::exception_ptr exception) {
    std::lock_guard<std::mutex> lock(mutex_);
    std::swap(last_, exception);
    ++posted_;
  }

  uint64_t posted() const noexcept { return posted_; }

  std::exception_ptr since(uint64_t posted) {
    std::lock_guard<std::mutex> lock(mutex_);
    return posted_ == posted ? nullptr : last_;
  }

 private:
  std::mutex mutex_;
  std::exception_ptr last_;
  std::atomic<uint64_t> posted_{0};
};

/// One call of the library that may run callbacks. Make it before the call, on the same thread.
class Call {
 public:
  explicit Call(Mailbox *first = nullptr, Mailbox *second = nullptr)
      : watched_{watch(first), watch(second)}, outer_(std::exchange(innermost(), this)) {}
  ~Call() { innermost() = outer_; }
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;

  /// Runs a callback for C, which no exception may enter, and gives non-zero if it threw.
  template <class Body>
  static int guard(Mailbox *mailbox, Body &&body) noexcept {
    try {
      return body();
    } catch (...) {
      if (Call *call = innermost()) {
        if (!call->thrown_) call->thrown_ = std::current_exception();
      } else if (mailbox) {
        mailbox->post(std::current_exception());
      }
      return 1;
    }
  }

  /// Throws what a callback threw, if one did.
  void rethrow(kdpp_status status) const {
    if (thrown_) std::rethrow_exception(thrown_);
    if (status != KDPP_CALLBACK) return;
    for (const auto &[mailbox, posted] : watched_)
      if (auto thrown = mailbox ? mailbox->since(posted) : nullptr) std::rethrow_exception(thrown);
  }

  void finish(kdpp_status status) const {
    rethrow(status);
    check(status);
  }

 private:
  using Watched = std::pair<Mailbox *, uint64_t>;

  static Watched watch(Mailbox *mailbox) { return {mailbox, mailbox ? mailbox->posted() : 0}; }

  static Call *&innermost() noexcept {
    static thread_local Call *call = nullptr;
    return call;
  }

  Watched watched_[2];
  Call *outer_;
  std::exception_ptr thrown_;
};

}  // namespace detail

}  // namespace kdpp

#endif
