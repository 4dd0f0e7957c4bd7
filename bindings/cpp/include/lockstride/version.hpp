// Which library is loaded.

#pragma once

#include "result.hpp"

namespace lks {

/// The library's release, such as "0.1.0".
inline const char *version() { return lks_version(); }

/// Machines play together only if this matches.
inline std::uint32_t simulation_revision() { return lks_simulation_revision(); }

/// Fails if the loaded library does not suit these headers. Building a game does this too.
inline Outcome check_abi() {
    if (lks_abi_version() == LKS_ABI_VERSION) return {};
    return {StatusCode::bad_data, "the Lockstride library has ABI version " +
                                      std::to_string(lks_abi_version()) + ", and the headers " +
                                      std::to_string(LKS_ABI_VERSION)};
}

} // namespace lks
