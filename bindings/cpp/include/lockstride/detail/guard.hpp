// Keeps exceptions, in a build that has them, from crossing the library's frames.

#pragma once

#include <exception>

#include "../result.hpp"

namespace lks::detail {

template <class Body> Outcome guard(Body body) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        body();
    } catch (const std::exception &thrown) {
        return {StatusCode::callback_failed, std::string("it threw: ") + thrown.what()};
    } catch (...) {
        return {StatusCode::callback_failed, "it threw an exception"};
    }
#else
    body();
#endif
    return {};
}

} // namespace lks::detail
