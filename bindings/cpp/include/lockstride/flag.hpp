// A truth value as the C structs hold it.

#pragma once

#include <cstdint>

namespace lks {

/// A bool in four bytes.
class Flag {
  public:
    constexpr Flag(bool is_set = false) : raw_(is_set) {}
    constexpr operator bool() const { return raw_ != 0; }

  private:
    std::uint32_t raw_;
};

} // namespace lks
