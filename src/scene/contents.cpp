#include "scene/contents.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <span>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::scene {
namespace {

static_assert(std::numeric_limits<ExactNumber>::digits >= 64);

bool is_signed(Scalar scalar) {
    return scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 || scalar == Scalar::i64;
}

bool fits(Scalar scalar, ExactNumber number) {
    // A little more than the largest half or float still rounds to it.
    constexpr double largest_half = 0x1.ffdfp15;
    constexpr double largest_float = 0x1.fffffefp127;
    if (is_real(scalar)) {
        const double largest = scalar == Scalar::f16   ? largest_half
                               : scalar == Scalar::f32 ? largest_float
                                                       : std::numeric_limits<double>::max();
        return !std::isfinite(number) || std::abs(number) <= largest;
    }
    const int bits =
        scalar == Scalar::boolean ? 1 : 8 * static_cast<int>(bytes_of(scalar)) - (is_signed(scalar) ? 1 : 0);
    const ExactNumber end = std::ldexp(ExactNumber{1}, bits);
    return number == std::trunc(number) && number < end && number >= (is_signed(scalar) ? -end : 0);
}

/// Keeps the low bits, as C does. The host and the device both store those first.
void store_wrapped(Scalar scalar, std::uint64_t number, std::byte* place) {
    if (is_real(scalar) || scalar == Scalar::boolean) {
        store(scalar, static_cast<double>(number), place);
    } else {
        std::memcpy(place, &number, bytes_of(scalar));
    }
}

/// The finaliser of SplitMix64. The standard library's distributions differ from one library to the next.
std::uint64_t scrambled(std::uint64_t bits) {
    bits += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31U;
}

/// Integers are small, so that their sums and products fit. A double gets a float's values, so that they compare.
double random_value(Scalar scalar, std::uint64_t bits) {
    switch (scalar) {
    case Scalar::boolean: return static_cast<double>(bits >> 63U);
    case Scalar::u8: return static_cast<double>(bits >> 56U);
    case Scalar::f16: return static_cast<double>(bits >> 53U) * 0x1p-11;
    case Scalar::f32:
    case Scalar::f64: return static_cast<double>(bits >> 40U) * 0x1p-24;
    default: return static_cast<double>(bits % 100);
    }
}

double random_value(WholeRange range, std::uint64_t bits) {
    const auto choices = static_cast<std::uint64_t>(std::int64_t{range.high} - range.low + 1);
    return static_cast<double>(bits % choices) + range.low;
}

std::size_t product_of(std::span<const std::size_t> extents) {
    return std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies());
}

std::string declared(const Array& array) { return fmt::format("{}[{}]", array.name, fmt::join(array.shape, "][")); }

/// Lays a list out as C does: braces start the next row or element, and what they leave out is zero.
class ListLayout {
  public:
    /// With no `bytes`, it only checks.
    ListLayout(const Array& array, std::vector<std::byte>* bytes)
        : array_(array), slots_(number_slots(array.element)), extents_(array.shape), bytes_(bytes) {
        extents_.push_back(slots_.size());
    }

    /// `axis` is the first that the braces span, and `start` the number at which they begin.
    void place(const ListItem& list, std::size_t axis, std::size_t start) const {
        std::size_t next = start;
        place_items(list, axis, next, start + numbers_from(axis));
    }

  private:
    std::size_t numbers_from(std::size_t axis) const { return product_of(std::span(extents_).subspan(axis)); }

    void place_items(const ListItem& list, std::size_t axis, std::size_t& next, std::size_t end) const {
        for (const ListItem& item : list.items) {
            if (next >= end) refuse(axis);
            std::size_t inner = axis + 1;
            while (inner < extents_.size() && next % numbers_from(inner) != 0) ++inner;
            if (!item.braces) {
                put(next++, item.number);
            } else if (inner < extents_.size()) {
                place(item, inner, next);
                next += numbers_from(inner);
            } else {
                place_items(item, axis, next, end);
            }
        }
    }

    void put(std::size_t number, ExactNumber value) const {
        const NumberSlot& slot = slots_[number % slots_.size()];
        const std::size_t start = number / slots_.size() * array_.element.bytes;
        std::uint64_t unused = 0;
        if (bytes_ != nullptr) bytes_->resize(start + array_.element.bytes);
        store_exactly(slot.scalar, value,
                      bytes_ != nullptr ? &(*bytes_)[start + slot.offset] : reinterpret_cast<std::byte*>(&unused));
    }

    [[noreturn]] void refuse(std::size_t axis) const {
        const char* part = axis == 0 ? "" : axis + 1 == extents_.size() ? "an element of " : "a row of ";
        throw Error(fmt::format("The list is too long: {}{} has room for {}.", part, declared(array_),
                                counted(numbers_from(axis), "number")));
    }

    const Array& array_;
    std::vector<NumberSlot> slots_;
    std::vector<std::size_t> extents_;  ///< The array's, and then the numbers in an element.
    std::vector<std::byte>* bytes_;
};

std::vector<std::byte> generated_bytes(const Contents& contents, const Array& array) {
    const std::vector<NumberSlot> slots = number_slots(array.element);
    const std::size_t count = array.count();
    std::vector<std::byte> bytes(array.bytes());
    std::uint64_t counter = scrambled(contents.seed);
    for (std::size_t index = 0; index < count; ++index) {
        for (const NumberSlot& slot : slots) {
            std::byte* place = &bytes[index * array.element.bytes + slot.offset];
            if (contents.kind == Contents::Kind::index) {
                store_wrapped(slot.scalar, index, place);
            } else if (contents.drawn_from) {
                store(slot.scalar, random_value(*contents.drawn_from, scrambled(counter++)), place);
            } else {
                store(slot.scalar, random_value(slot.scalar, scrambled(counter++)), place);
            }
        }
    }
    return bytes;
}

}  // namespace

std::vector<NumberSlot> number_slots(const ElementType& element) {
    std::vector<NumberSlot> slots;
    for (const Member& member : element.members) {
        for (std::size_t component = 0; component < static_cast<std::size_t>(member.components); ++component) {
            slots.push_back({member.scalar, member.offset + component * bytes_of(member.scalar)});
        }
    }
    return slots;
}

void store_exactly(Scalar scalar, ExactNumber number, std::byte* place) {
    if (!fits(scalar, number)) {
        const bool whole = number == std::trunc(number) && std::abs(number) < 1e20L;
        throw Error(fmt::format("The value {} does not fit the type {}.",
                                whole ? fmt::format("{:.0f}", number) : fmt::format("{:g}", number),
                                to_string(scalar)));
    }
    const auto put = [place](auto bits) { std::memcpy(place, &bits, sizeof bits); };
    if (scalar == Scalar::f64) {
        put(static_cast<double>(number));
    } else if (scalar == Scalar::f32) {
        put(static_cast<float>(number));
    } else if (scalar == Scalar::f16 && !std::isfinite(number)) {
        put(static_cast<std::uint16_t>(std::isnan(number) ? 0x7E00 : number < 0 ? 0xFC00 : 0x7C00));
    } else if (scalar == Scalar::f16) {
        store(scalar, static_cast<double>(number), place);
    } else if (number < 0) {
        store_wrapped(scalar, static_cast<std::uint64_t>(static_cast<std::int64_t>(number)), place);
    } else {
        store_wrapped(scalar, static_cast<std::uint64_t>(number), place);
    }
}

ExactNumber load_exactly(Scalar scalar, const std::byte* place) {
    if (is_real(scalar) || bytes_of(scalar) < sizeof(std::uint64_t)) return load(scalar, place);
    std::uint64_t bits = 0;
    std::memcpy(&bits, place, sizeof bits);
    return is_signed(scalar) ? static_cast<ExactNumber>(static_cast<std::int64_t>(bits))
                             : static_cast<ExactNumber>(bits);
}

void check_contents(const Contents& contents, const Array& array) {
    if (contents.kind != Contents::Kind::zeros && array.element.members.empty()) {
        throw Error(fmt::format("init= cannot fill {}, which does not point to numbers, vectors or plain structs.",
                                array.name));
    }
    if (contents.kind == Contents::Kind::list) ListLayout(array, nullptr).place(contents.list, 0, 0);
    if (const auto range = contents.drawn_from) {
        for (const Member& member : array.element.members) {
            if (fits(member.scalar, range->low) && fits(member.scalar, range->high)) continue;
            throw Error(fmt::format("The numbers from {} to {} do not all fit the type {}.", range->low, range->high,
                                    to_string(member.scalar)));
        }
    }
    if (contents.file.empty() || contents.file_shape == array.shape) return;
    // A flat run of elements says nothing about rows, so only its length can be wrong.
    const bool flat = contents.file_shape.size() == 1 || array.shape.size() == 1;
    if (flat && product_of(contents.file_shape) == array.count()) return;
    throw Error(fmt::format("{} has the shape [{}], which does not fit {}.", contents.file.filename().string(),
                            fmt::join(contents.file_shape, "]["), declared(array)));
}

std::vector<std::byte> first_bytes(const Contents& contents, const Array& array) {
    std::vector<std::byte> bytes;
    switch (contents.kind) {
    case Contents::Kind::zeros: break;
    case Contents::Kind::random:
    case Contents::Kind::index: bytes = generated_bytes(contents, array); break;
    case Contents::Kind::list: ListLayout(array, &bytes).place(contents.list, 0, 0); break;
    case Contents::Kind::table:
        bytes = contents.table;
        bytes.resize(std::min(bytes.size(), array.bytes()));
        break;
    }
    return bytes;
}

}  // namespace wf::scene
