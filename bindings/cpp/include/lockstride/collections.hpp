// Collections with a capacity, for STATE, CONFIG, events, commands and signals. They nest.
//
// A change that has no room is not made. It fails the running callback with the field's name, or
// else prints the cause, and gives false. Ask `full` first where that is to be expected.

#pragma once

#include <optional>

#include "text.hpp"

namespace lks {

namespace detail {

/// Text is looked up by any string, even one that is too long to be a key.
template <class Key> struct Lookup {
    using Type = const Key &;
    static int compare(const Key &key, const Key &wanted) { return order(key, wanted); }
};
template <std::size_t N> struct Lookup<Text<N>> {
    using Type = std::string_view;
    static int compare(const Text<N> &key, std::string_view wanted) { return key.compare(wanted); }
};

/// A length and an array, which a list is and a set and a map start with.
template <class T, std::size_t N> class Sequence {
    static_assert(N > 0, "a collection needs a capacity");

  public:
    static constexpr std::size_t capacity() { return N; }
    std::size_t size() const { return std::min<std::size_t>(length_, N); }
    bool empty() const { return length_ == 0; }
    bool full() const { return size() == N; }
    void clear() { length_ = 0; }

  protected:
    friend FieldTable;

    /// The index of the first key that is not before `key`, and whether it is equal.
    std::pair<std::size_t, bool> search(typename Lookup<T>::Type key) const {
        auto is_before = [&](const T &each) { return Lookup<T>::compare(each, key) < 0; };
        const T *found = std::partition_point(items_, items_ + size(), is_before);
        return {static_cast<std::size_t>(found - items_),
                found != items_ + size() && Lookup<T>::compare(*found, key) == 0};
    }
    /// `item` is a copy, since it may be one of those that move.
    bool insert_at(std::size_t index, T item, const char *noun) {
        assert(index <= size());
        if (full()) return report_no_room(this, noun, N);
        std::copy_backward(items_ + index, items_ + size(), items_ + size() + 1);
        items_[index] = item;
        length_++;
        return true;
    }
    void erase_at(std::size_t first, std::size_t last) {
        assert(first <= last && last <= size());
        length_ = static_cast<std::uint32_t>(
            std::copy(items_ + last, items_ + size(), items_ + first) - items_);
    }
    /// `tie` orders the two at an index whose items are equal.
    template <class Tie> int compare_with(const Sequence &other, Tie tie) const {
        for (std::size_t i = 0; i < size() && i < other.size(); i++) {
            if (int found = order(items_[i], other.items_[i])) return found;
            if (int found = tie(i)) return found;
        }
        return order_of_numbers(size(), other.size());
    }
    int compare_with(const Sequence &other) const {
        return compare_with(other, [](std::size_t) { return 0; });
    }

    std::uint32_t length_ = 0;
    T items_[N] = {};
};

} // namespace detail

/// Up to N elements, in the order given.
template <class T, std::size_t N> class List : public detail::Sequence<T, N> {
  public:
    using value_type = T;

    List() = default;
    List(std::initializer_list<T> items) {
        for (const T &item : items) push_back(item);
    }

    T *data() { return this->items_; }
    const T *data() const { return this->items_; }
    T *begin() { return data(); }
    const T *begin() const { return data(); }
    T *end() { return data() + this->size(); }
    const T *end() const { return data() + this->size(); }
    T &operator[](std::size_t index) { return data()[checked(index)]; }
    const T &operator[](std::size_t index) const { return data()[checked(index)]; }
    T &front() { return (*this)[0]; }
    const T &front() const { return (*this)[0]; }
    T &back() { return (*this)[this->size() - 1]; }
    const T &back() const { return (*this)[this->size() - 1]; }

    bool push_back(const T &item) { return insert(end(), item); }
    bool insert(const T *before, const T &item) {
        return this->insert_at(index_of(before), item, "the list");
    }
    void pop_back() { erase(&back()); }
    /// Keeps the order, and gives the element that followed.
    T *erase(const T *item) { return erase(item, item + 1); }
    T *erase(const T *first, const T *last) {
        this->erase_at(index_of(first), index_of(last));
        return data() + index_of(first);
    }

    /// In the order of keys: negative, zero or positive.
    int compare(const List &other) const { return this->compare_with(other); }
    bool operator==(const List &other) const { return compare(other) == 0; }
    bool operator!=(const List &other) const { return compare(other) != 0; }

  private:
    friend detail::CollectionTraits;
    static constexpr LksType lks_kind = LKS_TYPE_LIST;

    std::size_t index_of(const T *item) const { return static_cast<std::size_t>(item - data()); }
    std::size_t checked(std::size_t index) const {
        assert(index < this->size());
        return index;
    }
};

/// Up to N distinct elements, in the order of a Map's keys.
template <class T, std::size_t N> class Set : public detail::Sequence<T, N> {
    using Wanted = typename detail::Lookup<T>::Type;

  public:
    using value_type = T;

    Set() = default;
    Set(std::initializer_list<T> items) {
        for (const T &item : items) insert(item);
    }

    const T *begin() const { return this->items_; }
    const T *end() const { return begin() + this->size(); }
    bool contains(Wanted item) const { return this->search(item).second; }

    /// Gives whether it was added.
    bool insert(const T &item) {
        auto [index, is_found] = this->search(item);
        return !is_found && this->insert_at(index, item, "the set");
    }
    /// Gives whether it was there.
    bool erase(Wanted item) {
        auto [index, is_found] = this->search(item);
        if (is_found) this->erase_at(index, index + 1);
        return is_found;
    }

    int compare(const Set &other) const { return this->compare_with(other); }
    bool operator==(const Set &other) const { return compare(other) == 0; }
    bool operator!=(const Set &other) const { return compare(other) != 0; }

  private:
    friend detail::CollectionTraits;
    static constexpr LksType lks_kind = LKS_TYPE_SET;
};

/// Up to N distinct keys, each with a value. Go through it with `for (auto [key, value] : map)`.
///
/// Its keys ascend, alike in every language: numbers, ids and enums by value, text by code point,
/// and structs and lists part by part, in the order that LKS_SCHEMA lists.
template <class K, class V, std::size_t N> class Map : public detail::Sequence<K, N> {
    using Wanted = typename detail::Lookup<K>::Type;

    template <class Value> struct Iterator {
        const K *key;
        Value *value;

        std::pair<const K &, Value &> operator*() const { return {*key, *value}; }
        Iterator &operator++() { return *this = {key + 1, value + 1}; }
        bool operator==(const Iterator &other) const { return key == other.key; }
        bool operator!=(const Iterator &other) const { return key != other.key; }
    };

  public:
    Map() = default;
    Map(std::initializer_list<std::pair<K, V>> entries) {
        for (const auto &entry : entries) insert_or_assign(entry.first, entry.second);
    }

    Span<const K> keys() const { return {this->items_, this->size()}; }
    Span<V> values() { return {values_, this->size()}; }
    Span<const V> values() const { return {values_, this->size()}; }
    Iterator<V> begin() { return {keys().begin(), values().begin()}; }
    Iterator<const V> begin() const { return {keys().begin(), values().begin()}; }
    Iterator<V> end() { return {keys().end(), values().end()}; }
    Iterator<const V> end() const { return {keys().end(), values().end()}; }

    bool contains(Wanted key) const { return this->search(key).second; }
    /// The value of a key, or null.
    const V *find(Wanted key) const {
        auto [index, is_found] = this->search(key);
        return is_found ? values_ + index : nullptr;
    }
    V *find(Wanted key) { return const_cast<V *>(std::as_const(*this).find(key)); }

    /// The value of a key, which is added if it is new. With no room, it gives a value of no map's.
    V &operator[](const K &key) {
        if (V *value = find_or_add(key)) return *value;
        static thread_local V spare;
        return spare = V{};
    }
    /// Gives whether there was room.
    bool insert_or_assign(const K &key, V value) {
        V *place = find_or_add(key);
        if (place) *place = value;
        return place != nullptr;
    }
    /// Gives whether it was there.
    bool erase(Wanted key) {
        auto [index, is_found] = this->search(key);
        if (!is_found) return false;
        std::copy(values_ + index + 1, values_ + this->size(), values_ + index);
        this->erase_at(index, index + 1);
        return true;
    }

    int compare(const Map &other) const {
        return this->compare_with(
            other, [&](std::size_t i) { return detail::order(values_[i], other.values_[i]); });
    }
    bool operator==(const Map &other) const { return compare(other) == 0; }
    bool operator!=(const Map &other) const { return compare(other) != 0; }

  private:
    friend detail::FieldTable;
    friend detail::CollectionTraits;
    static constexpr LksType lks_kind = LKS_TYPE_MAP;

    V *find_or_add(const K &key) {
        auto [index, is_found] = this->search(key);
        if (is_found) return values_ + index;
        if (!this->insert_at(index, key, "the map")) return nullptr;
        std::copy_backward(values_ + index, values_ + this->size() - 1, values_ + this->size());
        return &(values_[index] = V{});
    }

    V values_[N] = {};
};

/// A value or none. Unlike std::optional, its layout is the library's.
template <class T> class Optional : detail::Sequence<T, 1> {
  public:
    Optional() = default;
    Optional(std::nullopt_t) {}
    Optional(const T &value) { this->insert_at(0, value, ""); }

    bool has_value() const { return !this->empty(); }
    explicit operator bool() const { return has_value(); }
    const T *operator->() const {
        assert(has_value());
        return this->items_;
    }
    T *operator->() { return const_cast<T *>(std::as_const(*this).operator->()); }
    const T &operator*() const { return *operator->(); }
    T &operator*() { return *operator->(); }
    T value_or(const T &fallback) const { return has_value() ? **this : fallback; }
    void reset() { this->clear(); }

    int compare(const Optional &other) const { return this->compare_with(other); }
    bool operator==(const Optional &other) const { return compare(other) == 0; }
    bool operator!=(const Optional &other) const { return compare(other) != 0; }

  private:
    friend detail::FieldTable;
    friend detail::CollectionTraits;
    static constexpr LksType lks_kind = LKS_TYPE_OPTIONAL;
};

} // namespace lks
