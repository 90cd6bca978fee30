#include "ptx/guard/proof.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace wf::ptx::guard {
namespace {

Interval exactly(double value) { return {value, value}; }

double side_of(Dim3 shape, std::uint32_t axis) { return std::array{shape.x, shape.y, shape.z}.at(axis); }

Interval argument_interval(const BoundsProof::Input& input, std::span<const Argument> arguments) {
    const bool wide = input.kind == BoundsProof::Input::Kind::pointer;
    if (input.index >= arguments.size()) return Interval::any(wide);
    const auto* bytes = std::get_if<std::span<const std::byte>>(&arguments[input.index]);
    if (wide) {
        const bool null = bytes ? std::ranges::count(*bytes, std::byte{0}) == std::ssize(*bytes)
                                : std::get<Buffer*>(arguments[input.index]) == nullptr;
        return null ? exactly(0) : Interval::any(true);
    }
    std::int32_t value = 0;
    if (!bytes || bytes->size() != sizeof value) return Interval::any(false);
    std::memcpy(&value, bytes->data(), sizeof value);
    return exactly(value);
}

Interval input_interval(const BoundsProof::Input& input, const LaunchShape& shape,
                        std::span<const Argument> arguments) {
    using enum BoundsProof::Input::Kind;
    switch (input.kind) {
    case thread: return {0, side_of(shape.block, input.index) - 1};
    case block: return {0, side_of(shape.grid, input.index) - 1};
    case block_side: return exactly(side_of(shape.block, input.index));
    case grid_side: return exactly(side_of(shape.grid, input.index));
    default: return argument_interval(input, arguments);
    }
}

}  // namespace

void BoundsProof::describe(const LaunchShape& shape, std::span<const Argument> arguments, Premises& premises) const {
    premises.inputs.clear();
    premises.bytes.clear();
    for (const Input& input : inputs) premises.inputs.push_back(input_interval(input, shape, arguments));
    for (const Argument& argument : arguments) {
        const auto* const* buffer = std::get_if<Buffer*>(&argument);
        premises.bytes.push_back(buffer && *buffer && !(*buffer)->texture() ? (*buffer)->size() : 0);
    }
}

bool BoundsProof::holds(const Access& access, const Premises& premises) const {
    const std::optional<Interval> offset = interval_of(access.offset, terms, premises.inputs, access.known);
    if (!offset) return true;  // No thread gets there.
    const std::size_t bytes = access.argument < premises.bytes.size() ? premises.bytes[access.argument] : 0;
    return offset->low >= 0 && offset->high + access.width <= static_cast<double>(bytes);
}

bool BoundsProof::holds(const Premises& premises) const {
    return std::ranges::all_of(accesses, [&](const Access& access) { return holds(access, premises); });
}

}  // namespace wf::ptx::guard
