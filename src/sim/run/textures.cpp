#include <bit>
#include <vector>

#include "ptx/opcodes.hpp"
#include "sim/math/sampling.hpp"
#include "sim/run/events.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

constexpr std::uint64_t sampling_work = 24;

/// What a handle stands for.
struct BoundTexture {
    const Texture* texture = nullptr;
    std::uint64_t address = 0;  ///< Of the texels.
    Place texels;
};

/// Nothing, unless the handle is one and its texels are all still there.
std::optional<BoundTexture> look_up(const MemoryMap& memory, std::uint64_t handle) {
    const Place own = memory.locate(handle);
    if (own.region == Access::no_region || own.offset != 0 || !memory.regions()[own.region].texture)
        return std::nullopt;
    const Texture& texture = *memory.regions()[own.region].texture;
    const std::uint64_t address = texture.texels != 0 ? texture.texels : handle;
    const Place texels = memory.locate(address);
    if (memory.allocation(texels.region) == nullptr || texels.offset < 0 ||
        texels.offset + texture.bytes() > memory.regions()[texels.region].size)
        return std::nullopt;
    return BoundTexture{&texture, address, texels};
}

void report_in_lane(Interpreter& interpreter, const Op& op, std::uint32_t lane, const char* message) {
    interpreter.report({Fault::Kind::out_of_bounds, interpreter.user_line(op, interpreter.scheduler.frame()),
                        message == ptx::bad_handle_message ? 254U : 255U},
                       lane, 1, [&] { return message; });
}

/// Sets each active lane's outputs to what `compute(lane, texture)` gives, or to zeros if its handle is bad.
template <typename Compute>
const Op* for_each_handle(Interpreter& interpreter, const Op& op, std::optional<bool> of_surface, Compute compute) {
    std::array<Word*, 4> outputs{};
    for (std::size_t i = 0; i < op.outputs; ++i) outputs[i] = interpreter.lane_output(op, i);
    std::uint64_t last_handle = 0;
    std::optional<BoundTexture> bound;
    interpreter.scheduler.active().for_each([&](std::uint32_t lane) {
        if (const std::uint64_t handle = interpreter.input_64(op, 0, lane); handle != last_handle) {
            bound = look_up(interpreter.job.memory, last_handle = handle);
            if (bound && bound->texture->is_surface != of_surface.value_or(bound->texture->is_surface)) bound.reset();
        }
        if (!bound) report_in_lane(interpreter, op, lane, ptx::bad_handle_message);
        const Texel result = bound ? compute(lane, *bound) : Texel{};
        for (std::size_t i = 0; i < op.outputs; ++i) outputs[i][lane] = result[i];
    });
    return &op + 1;
}

Texel sample_in_lane(Interpreter& interpreter, const Op& op, std::uint32_t lane, const BoundTexture& bound,
                     UsedTexels* used) {
    const auto geometry = static_cast<Geometry>(op.mode.variant);
    const MemoryMap& memory = interpreter.job.memory;
    const Texture& texture = *bound.texture;
    const auto begin = static_cast<std::size_t>(bound.texels.offset);
    if (memory.usage(bound.texels.region) != nullptr)
        interpreter.outcome.touched(bound.texels.region).loaded.add({begin, begin + texture.bytes()});
    const std::byte* const texels = memory.bytes(bound.texels.region) + begin;
    const std::array words{interpreter.row(op.in[2])[lane], interpreter.row(op.in[3])[lane],
                           interpreter.row(op.in[4])[lane]};
    if (op.mode.source != ptx::Type::f32)
        return fetch(texture, texels, std::bit_cast<std::array<std::int32_t, 3>>(words), used);

    const std::uint32_t faces = geometry >= Geometry::cube ? 6 : 1;
    if (texture.size.z < faces) return Texel{};
    SamplePlace place{texture, texels, std::bit_cast<std::array<float, 3>>(words), geometry == Geometry::volume,
                      faces * std::min(interpreter.row(op.in[5])[lane], texture.size.z / faces - 1)};
    place.used = used;
    if (faces > 1) choose_face(place);
    return op.immediate < 0 ? sample(place) : gather(place, static_cast<std::size_t>(op.immediate));
}

/// Samples, and tells the observers which texels that took.
const Op* sample_observed(Interpreter& interpreter, const Op& op) {
    // The first has each lane's first texel, and so on.
    std::vector<TexelLoads> loads;
    const auto tell = [&] {
        for (const TexelLoads& each : loads) tell_texels(interpreter, op, each);
        loads.clear();
    };
    for_each_handle(interpreter, op, false, [&](std::uint32_t lane, const BoundTexture& bound) {
        UsedTexels used;
        const Texel result = sample_in_lane(interpreter, op, lane, bound, &used);
        const std::uint32_t region = bound.texels.region;
        const auto size = static_cast<std::uint32_t>(bound.texture->texel_bytes());
        if (!loads.empty() && (loads[0].region != region || loads[0].size != size)) tell();
        for (std::size_t index = 0; index < used.count; ++index) {
            if (index == loads.size()) loads.push_back({region, size});
            loads[index].lanes.add(lane);
            loads[index].offsets[lane] = static_cast<Word>(used.texels[index] - interpreter.job.memory.bytes(region));
        }
        return result;
    });
    tell();
    return &op + 1;
}

}  // namespace

const Op* run_sample(Interpreter& interpreter, const Op& op) {
    interpreter.watchdog.charge(sampling_work * interpreter.scheduler.active().count());
    if (interpreter.job.interest.texels) return sample_observed(interpreter, op);
    return for_each_handle(interpreter, op, false, [&](std::uint32_t lane, const BoundTexture& bound) {
        return sample_in_lane(interpreter, op, lane, bound, nullptr);
    });
}

const Op* run_surface_address(Interpreter& interpreter, const Op& op) {
    const auto edge = static_cast<SurfaceEdge>(op.immediate);
    interpreter.watchdog.charge(interpreter.scheduler.active().count());
    return for_each_handle(interpreter, op, true, [&](std::uint32_t lane, const BoundTexture& bound) {
        const Texture& surface = *bound.texture;
        const std::array<std::int64_t, 3> last{static_cast<std::int64_t>(surface.row_bytes()) - op.access_size,
                                               std::int64_t{surface.size.y} - 1, std::int64_t{surface.size.z} - 1};
        std::array<std::int64_t, 3> at{};
        for (std::size_t axis = 0; axis < at.size(); ++axis) {
            const std::int64_t given = static_cast<std::int32_t>(interpreter.row(op.in[2 + axis])[lane]);
            at[axis] = std::max<std::int64_t>(std::min(given, last[axis]), 0);
            if (last[axis] >= 0 && (at[axis] == given || edge == SurfaceEdge::clamp)) continue;
            if (edge == SurfaceEdge::trap) report_in_lane(interpreter, op, lane, ptx::outside_surface_message);
            return Texel{};
        }
        const std::uint64_t address = bound.address + (at[2] * surface.size.y + at[1]) * surface.pitch + at[0];
        return Texel{static_cast<Word>(address), static_cast<Word>(address >> 32), all_lanes};
    });
}

const Op* run_texture_size(Interpreter& interpreter, const Op& op) {
    return for_each_handle(interpreter, op, std::nullopt, [&](std::uint32_t /*lane*/, const BoundTexture& bound) {
        return Texel{along(bound.texture->size, static_cast<std::uint32_t>(op.immediate))};
    });
}

}  // namespace wf::sim
