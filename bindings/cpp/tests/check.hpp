// What the test programs share. Each exits with 1 at its first failed check.

#pragma once

#include <cstdio>
#include <cstdlib>
#include <lockstride.hpp>

using namespace lks;

inline void check_that(bool holds, const std::string &what, const char *file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: %s\n", file, line, what.c_str());
    std::exit(1);
}

inline void check_outcome(const Outcome &outcome, StatusCode code, const char *words,
                          const char *file, int line) {
    check_that(outcome.code() == code && outcome.message().find(words) != std::string::npos,
               std::string(lks_status_name(static_cast<LksStatus>(outcome.code()))) + ": " +
                   outcome.message(),
               file, line);
}

#define CHECK(...) check_that(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
/// The call gives this code, with a message that contains `words`.
#define FAILS(code, words, ...)                                                                    \
    check_outcome((__VA_ARGS__).outcome(), StatusCode::code, words, __FILE__, __LINE__)
#define OK(...) FAILS(ok, "", __VA_ARGS__)

inline bool within(Fx value, Fx wanted, Fx tolerance = 0.03_fx) {
    if (abs(value - wanted) <= tolerance) return true;
    std::fprintf(stderr, "%s is not %s\n", value.to_string().c_str(), wanted.to_string().c_str());
    return false;
}

/// A builder that holds a floor 60 m wide, whose top is at y = 0.
inline LevelBuilder with_floor() {
    LevelBuilder builder;
    OK(builder.add(Shape::box({60, 1, 60}), Pose::at({0, -0.5_fx, 0})));
    return builder;
}
