// Text with a capacity, for STATE, CONFIG, events, commands and signals.

#pragma once

#include "detail/order.hpp"

namespace lks {

namespace detail {

/// Fails the running callback, or else prints the cause. Always gives false.
inline bool report_no_room(const void *collection, const char *noun, std::size_t capacity,
                           const char *unit = "") {
    Result<std::string> name = fetch_text(lks_collection_name, collection);
    std::string subject = name.ok() ? "`" + *name + "`" : noun;
    report({StatusCode::limit_reached,
            subject + " has no room: its capacity is " + std::to_string(capacity) + unit});
    return false;
}

} // namespace detail

/// Up to N bytes of UTF-8. A character takes from 1 to 4.
///
/// A change that has no room is not made. It fails the running callback with the field's name, or
/// else prints the cause. The `try_` functions only give false.
template <std::size_t N> class Text {
    static_assert(N > 0, "text needs a capacity");

  public:
    Text() = default;
    Text(std::string_view text) { assign(text); }
    Text(const char *text) { assign(text); }
    Text &operator=(std::string_view text) {
        assign(text);
        return *this;
    }
    Text &operator=(const char *text) { return *this = std::string_view(text); }

    /// As many whole characters from the start of `text` as fit.
    static Text truncated(std::string_view text) {
        std::size_t length = (std::min)(text.size(), N);
        while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) length--;
        return text.substr(0, length);
    }

    static constexpr std::size_t capacity() { return N; }
    std::size_t size() const { return std::min<std::size_t>(length_, N); }
    bool empty() const { return length_ == 0; }
    const char *c_str() const { return bytes_; }
    std::string_view view() const { return {bytes_, size()}; }
    operator std::string_view() const { return view(); }

    bool try_assign(std::string_view text) { return write_at(0, text); }
    bool try_append(std::string_view text) { return write_at(size(), text); }
    bool assign(std::string_view text) { return try_assign(text) || no_room(); }
    bool append(std::string_view text) { return try_append(text) || no_room(); }
    Text &operator+=(std::string_view text) {
        append(text);
        return *this;
    }
    void clear() { write_at(0, ""); }

    /// By code point: negative, zero or positive.
    int compare(std::string_view other) const { return view().compare(other); }
    template <class Other> bool operator==(const Other &other) const { return compare(other) == 0; }
    template <class Other> bool operator!=(const Other &other) const { return compare(other) != 0; }
    template <class Other> bool operator<(const Other &other) const { return compare(other) < 0; }

  private:
    friend detail::FieldTable;
    friend detail::CollectionTraits;
    static constexpr LksType lks_kind = LKS_TYPE_TEXT;

    bool write_at(std::size_t start, std::string_view text) {
        if (text.size() > N - start) return false;
        if (!text.empty()) std::memmove(bytes_ + start, text.data(), text.size());
        length_ = static_cast<std::uint32_t>(start + text.size());
        bytes_[length_] = 0;
        return true;
    }
    bool no_room() const { return detail::report_no_room(this, "the text", N, " bytes of UTF-8"); }

    std::uint32_t length_ = 0;
    char bytes_[N + 1] = {};
};

} // namespace lks
