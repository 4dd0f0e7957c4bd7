// A view of an array, since C++17 has no std::span.

#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace lks {

/// Borrows a C array or a container such as std::vector, or takes a pointer and a count.
template <class T> class Span {
  public:
    constexpr Span() = default;
    constexpr Span(T *data, std::size_t size) : data_(data), size_(size) {}
    template <class Items,
              class Item = std::remove_pointer_t<decltype(std::data(std::declval<Items &>()))>,
              class = std::enable_if_t<std::is_convertible_v<Item (*)[], T (*)[]>>>
    constexpr Span(Items &&items) : data_(std::data(items)), size_(std::size(items)) {}

    constexpr T *data() const { return data_; }
    constexpr std::size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr T *begin() const { return data_; }
    constexpr T *end() const { return data_ + size_; }
    constexpr T &operator[](std::size_t index) const { return data_[index]; }

  private:
    T *data_ = nullptr;
    std::size_t size_ = 0;
};

using Bytes = Span<const std::uint8_t>;

} // namespace lks
