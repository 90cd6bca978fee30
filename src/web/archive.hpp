#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/time.hpp"

namespace wf::web {

/// Values as bytes that mean the same here and in WebAssembly, whose `size_t` and `long double` differ from ours. One
/// function, `transfer`, both writes and reads each type. Only the build that wrote the bytes can read them.
class Archive {
  public:
    /// Writes. Every text goes through `edit`, if there is one.
    explicit Archive(std::function<std::string(std::string)> edit = {}) : edit_(std::move(edit)) {}
    /// Reads.
    explicit Archive(std::span<const std::byte> bytes) : unread_(bytes) {}

    bool reads() const { return unread_.has_value(); }
    std::vector<std::byte> take_bytes() { return std::move(written_); }

    /// Throws an Error if there are too few to read.
    void raw(std::span<std::byte> bytes);
    // Only when writing.
    void reserve(std::size_t more_bytes) { written_.reserve(written_.size() + more_bytes + 1024); }
    void append(std::span<const std::byte> bytes) { written_.insert(written_.end(), bytes.begin(), bytes.end()); }
    void whole(std::uint64_t& number);
    void text(std::string& value);

    /// Writing changes nothing.
    template <typename... Values>
    void write(const Values&... values) {
        (*this)(const_cast<Values&>(values)...);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    }

    template <typename... Values>
    void operator()(Values&... values) {
        (transfer(*this, values), ...);
    }

  private:
    std::function<std::string(std::string)> edit_;
    std::vector<std::byte> written_;
    std::optional<std::span<const std::byte>> unread_;
};

/// Names every member of a struct, in order. It stops compiling when the struct gains or loses one.
#define WF_TRANSFER(Type, ...)                            \
    inline void transfer(Archive& archive, Type& whole) { \
        auto& [__VA_ARGS__] = whole;                      \
        archive(__VA_ARGS__);                             \
    }

/// Whether a vector of them is copied as it lies in memory.
template <typename Value>
inline constexpr bool is_portable = sizeof(Value) == 1 || std::is_same_v<Value, std::uint32_t>;

template <typename Whole>
    requires std::is_integral_v<Whole> || std::is_enum_v<Whole>
void transfer(Archive& archive, Whole& value) {
    auto number = static_cast<std::uint64_t>(value);
    archive.whole(number);
    if (archive.reads()) value = static_cast<Whole>(number);
}

void transfer(Archive& archive, float& value);
void transfer(Archive& archive, double& value);
void transfer(Archive& archive, long double& value);
void transfer(Archive& archive, std::string& value);
/// Only the file's name is kept, since its folder is the author's own business.
void transfer(Archive& archive, std::filesystem::path& value);
void transfer(Archive& archive, Time& value);
void transfer(Archive& archive, std::vector<bool>& values);

template <typename Value>
void transfer(Archive& archive, std::optional<Value>& value) {
    bool present = value.has_value();
    archive(present);
    if (archive.reads()) value = present ? std::optional(Value{}) : std::nullopt;
    if (present) archive(*value);
}

template <typename Value, std::size_t count>
void transfer(Archive& archive, std::array<Value, count>& values) {
    for (Value& value : values) archive(value);
}

template <typename Value>
void transfer(Archive& archive, std::vector<Value>& values) {
    std::size_t count = values.size();
    archive(count);
    values.resize(count);
    if constexpr (is_portable<Value>) {
        archive.raw(std::as_writable_bytes(std::span(values)));
    } else {
        for (Value& value : values) archive(value);
    }
}

template <typename Value, typename Order>
void transfer(Archive& archive, std::map<std::string, Value, Order>& values) {
    std::vector<std::string> keys;
    keys.reserve(values.size());
    for (const auto& entry : values) keys.push_back(entry.first);
    archive(keys);
    for (const std::string& key : keys) archive(values[key]);
}

}  // namespace wf::web
