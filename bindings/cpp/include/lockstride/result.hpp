// Failures as values, so that nothing needs exceptions.

#pragma once

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <type_traits>
#include <utility>

#include "enums.hpp"

namespace lks {

/// Success, or a failure with its cause. Only a failure allocates.
class [[nodiscard]] Outcome {
  public:
    Outcome() = default;
    Outcome(StatusCode code, std::string message) : code_(code), message_(std::move(message)) {}

    bool ok() const { return code_ == StatusCode::ok; }
    StatusCode code() const { return code_; }
    /// The cause in words; empty on success.
    const std::string &message() const { return message_; }
    const Outcome &outcome() const { return *this; }

    /// On failure, prints the cause and ends the program. For tools and tests.
    void or_abort() const {
        if (ok()) return;
        std::fprintf(stderr, "%s: %s\n", lks_status_name(static_cast<LksStatus>(code_)),
                     message_.c_str());
        std::abort();
    }

  private:
    StatusCode code_ = StatusCode::ok;
    std::string message_;
};

/// A value, or the failure that took its place.
///
/// `*` and `->` assert success. With assertions off, a failure gives zeros or an empty handle.
/// There is no conversion to bool, which would be mistaken for the value's.
template <class T> class [[nodiscard]] Result {
  public:
    Result(T value) : value_(std::move(value)) {}
    Result(Outcome failure) : outcome_(std::move(failure)) { assert(!ok()); }

    bool ok() const { return outcome_.ok(); }
    StatusCode code() const { return outcome_.code(); }
    const std::string &message() const { return outcome_.message(); }
    const Outcome &outcome() const { return outcome_; }

    T &operator*() & { return *operator->(); }
    const T &operator*() const & { return *operator->(); }
    /// By value, so that a range-based loop over a call's result does not dangle.
    T operator*() && { return std::move(*operator->()); }
    T *operator->() {
        assert(ok());
        return &value_;
    }
    const T *operator->() const {
        assert(ok());
        return &value_;
    }

    T value_or(T fallback) const & { return ok() ? value_ : fallback; }
    T value_or(T fallback) && {
        if (ok()) return std::move(value_);
        return fallback;
    }

    /// The value. On failure, prints the cause and ends the program. For tools and tests.
    T or_abort() && {
        outcome_.or_abort();
        return std::move(value_);
    }

  private:
    Outcome outcome_;
    T value_{};
};

} // namespace lks

/// Returns the failure of an Outcome or a Result from a function that returns either.
#define LKS_TRY(...)                                                                               \
    do {                                                                                           \
        if (::lks::Outcome lks_tried = (__VA_ARGS__).outcome(); !lks_tried.ok()) return lks_tried; \
    } while (false)

/// The same, and keeps the value: `LKS_TRY_ASSIGN(auto level, builder.build());`. It is several
/// statements, so under an `if` it needs braces.
#define LKS_TRY_ASSIGN(target, ...)                                                                \
    LKS_DETAIL_TRY_ASSIGN(LKS_DETAIL_JOIN(lks_result_, __LINE__), target, (__VA_ARGS__))

#define LKS_DETAIL_TRY_ASSIGN(result, target, call)                                                \
    auto result = call;                                                                            \
    if (!result.ok()) return result.outcome();                                                     \
    target = *std::move(result)
#define LKS_DETAIL_JOIN(a, b) LKS_DETAIL_PASTE(a, b)
#define LKS_DETAIL_PASTE(a, b) a##b
