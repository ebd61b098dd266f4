// Values as bytes, for the journal of --resume and for messages between ranks. Only the version that wrote
// them reads them, so numbers keep the machine's byte order.
#pragma once
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "search/engine.hpp"

namespace strandline {

// Numbers, and structs of whole numbers without padding.
template <class T>
concept PlainBytes = std::is_arithmetic_v<T> || std::has_unique_object_representations_v<T>;

// A struct, const or not.
template <class T, class Struct>
concept Is = std::is_same_v<std::remove_const_t<T>, Struct>;

// Any other struct is encoded through members(). The bindings stop compiling if it gains a member.
auto members(Is<Sequence> auto& sequence) {
    auto& [title, letters, lowercase] = sequence;
    return std::tie(title, letters, lowercase);
}
auto members(Is<Hsp> auto& hsp) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n] = hsp;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n);
}
auto members(Is<Hit> auto& hit) {
    auto& [position, title, length, hsps, capped] = hit;
    return std::tie(position, title, length, hsps, capped);
}
auto members(Is<QueryResult> auto& result) {
    auto& [number, query, hits, cut, capped, too_short, adjustment, space] = result;
    return std::tie(number, query, hits, cut, capped, too_short, adjustment, space);
}
auto members(Is<SearchTotals> auto& totals) {
    auto& [a, b, c, d, e, f, g, h, i, j, k] = totals;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k);
}
auto members(Is<Scoring> auto& scoring) {
    auto& [matrix, gaps, scale, name, match, mismatch] = scoring;
    return std::tie(matrix.alphabet, matrix.rows, gaps, scale, name, match, mismatch);
}
auto members(Is<Filters> auto& filters) {
    auto& [identity, query_cover, subject_cover, judges_parts] = filters;
    return std::tie(identity, query_cover, subject_cover, judges_parts);
}
auto members(Is<SegOptions> auto& seg) {
    auto& [window, low_cut, high_cut] = seg;
    return std::tie(window, low_cut, high_cut);
}
auto members(Is<MaskOptions> auto& masks) {
    auto& [dust, seg, lowercase] = masks;
    return std::tie(dust, seg, lowercase);
}
auto members(Is<SearchOptions> auto& options) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o] = options;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
}

template <class T>
concept List = requires(std::remove_const_t<T> list) {
    list.resize(0);
};

class Encoder {
public:
    template <class T>
    void put(const T& value) {
        if constexpr (PlainBytes<T>) {
            bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else if constexpr (List<T>) {
            using Element = typename T::value_type;
            put(std::uint64_t{value.size()});
            if constexpr (PlainBytes<Element>)
                bytes_.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(Element));
            else
                for (const Element& element : value) put(element);
        } else {
            std::apply([this](const auto&... member) { (this->put(member), ...); }, members(value));
        }
    }

    // Only options hold these, and they are only compared, so there is no way back.
    template <class T>
    void put(const std::optional<T>& value) {
        put(value.has_value());
        if (value) put(*value);
    }

    [[nodiscard]] std::string take() { return std::move(bytes_); }

private:
    std::string bytes_;
};

class Decoder {
public:
    explicit Decoder(std::string_view bytes) : rest_(bytes) {}

    template <class T>
    void get(T& value) {
        if constexpr (PlainBytes<T>) {
            copy(&value, sizeof value);
        } else if constexpr (List<T>) {
            using Element = typename T::value_type;
            std::uint64_t size = 0;
            get(size);
            expect(size <= rest_.size());
            value.resize(size);
            if constexpr (PlainBytes<Element>)
                copy(value.data(), size * sizeof(Element));
            else
                for (Element& element : value) get(element);
        } else {
            std::apply([this](auto&... member) { (this->get(member), ...); }, members(value));
        }
    }

    void finish() const { expect(rest_.empty()); }

private:
    static void expect(bool condition) {
        if (!condition) throw std::runtime_error("a record does not have the layout of this version");
    }

    void copy(void* out, std::size_t bytes) {
        expect(bytes <= rest_.size());
        if (bytes > 0) std::memcpy(out, rest_.data(), bytes);
        rest_.remove_prefix(bytes);
    }

    std::string_view rest_;
};

template <class T>
[[nodiscard]] std::string encode(const T& value) {
    Encoder encoder;
    encoder.put(value);
    return encoder.take();
}

// Throws std::runtime_error unless the bytes are one whole T.
template <class T>
[[nodiscard]] T decode(std::string_view bytes) {
    T value{};
    Decoder decoder(bytes);
    decoder.get(value);
    decoder.finish();
    return value;
}

}  // namespace strandline
