#include "sim/decode/translator.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

/// The operand `[handle, {coordinates}]`.
struct TextureOperand {
    Geometry geometry = Geometry::line;
    Value handle;
    std::array<RowSlot, 3> at{};
    RowSlot layer = 0;
};

const std::vector<ptx::Operand>& handle_and_coordinates(const Translator& t) {
    const ptx::Operand* const address = t.instruction().address();
    if (address == nullptr || address->elements.size() > 2) throw Unsupported{};
    return address->elements;
}

TextureOperand read_texture_operand(Translator& t) {
    const std::vector<ptx::Operand>& parts = handle_and_coordinates(t);
    const auto chosen = t.choice({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
    if (!chosen || parts.size() != 2) throw Unsupported{};
    const RowSlot zero = t.constant(0);
    TextureOperand read{static_cast<Geometry>(*chosen), t.read(parts[0], ptx::Type::u64), {zero, zero, zero}, zero};
    std::span<const ptx::Operand> given = elements_of(parts[1]);
    if (t.choice({"a1d", "a2d", "acube"}) && !given.empty()) {
        read.layer = t.read(given[0], ptx::Type::u32).low;
        given = given.subspan(1);
    }
    const std::size_t axes = std::array<std::size_t, 7>{1, 2, 3, 1, 2, 3, 3}[*chosen];
    if (given.size() < axes) throw Unsupported{};
    for (std::size_t axis = 0; axis < axes; ++axis) read.at[axis] = t.read(given[axis], ptx::Type::b32).low;
    return read;
}

/// There are no mipmaps, so a level or a gradient makes no difference.
void sample_texture(Translator& t) {
    const std::size_t operands = t.has("grad") ? 4 : t.has("level") ? 3 : 2;
    const std::span<const ptx::Operand> results = elements_of(t.operand(0));
    if (t.instruction().operands.size() != operands || results.size() != 4 || ptx::size_of(t.type()) != sizeof(Word))
        throw Unsupported{};
    const auto [geometry, handle, at, layer] = read_texture_operand(t);
    const Mode mode{.source = t.type(1), .variant = static_cast<std::uint8_t>(geometry)};
    Op& op = t.emit(run_sample, {handle.low, handle.high, at[0], at[1], at[2], layer}, 4);
    op.mode = mode;
    const auto gathered = t.choice({"r", "g", "b", "a"});
    op.immediate = gathered ? static_cast<std::int64_t>(*gathered) : -1;
    const auto channels = op.out;
    for (std::size_t i = 0; i < results.size(); ++i) t.write(results[i], t.narrow(channels[i]));
}

/// An ordinary load or store, so that observers see it, in the lanes that have an address.
void access_surface(Translator& t) {
    const bool loads = t.instruction().opcode == "suld";
    const std::uint32_t size = t.instruction().access_size();
    const std::span<const ptx::Operand> values = elements_of(t.operand(loads ? 0 : 1));
    const auto [geometry, handle, at, layer] = read_texture_operand(t);
    if (size == 0 || size > 4 * sizeof(Word)) throw Unsupported{};
    std::vector<RowSlot> words = loads ? std::vector<RowSlot>() : pack_words(t, values, size);

    const RowSlot slice = geometry == Geometry::volume ? at[2] : layer;
    Op& locate = t.emit(run_surface_address, {handle.low, handle.high, at[0], at[1], slice}, 3);
    locate.immediate = static_cast<std::int64_t>(t.choice({"trap", "clamp", "zero"}).value_or(0));
    locate.access_size = static_cast<std::uint8_t>(size);
    const auto [low, high, usable, unused] = std::array(locate.out);
    if (loads) unpack_words(t, std::vector(words_in(size), t.constant(0)), values, size, true);

    const std::uint32_t inside = t.add_block(t.position);
    const std::uint32_t next = t.add_block(t.position + 1);
    t.emit(run_branch, {usable});
    t.lead_to({inside, next});
    t.continue_in(inside);
    words.insert(words.begin(), {low, high});
    Op& access = t.emit(loads ? run_load : run_store, words, loads ? words_in(size) : 0);
    access.access_size = static_cast<std::uint8_t>(size);
    if (loads) unpack_words(t, std::array(access.out), values, size, true);
    t.emit(run_jump);
    t.lead_to({next});
    t.continue_in(next);
}

void ask_size(Translator& t) {
    const auto axis = t.choice({"width", "height", "depth"});
    if (!axis) throw Unsupported{};
    const Value handle = t.read(handle_and_coordinates(t)[0], ptx::Type::u64);
    Op& op = t.emit(run_texture_size, {handle.low, handle.high}, 1);
    op.immediate = static_cast<std::int64_t>(*axis);
    t.out(RowSlot{op.out[0]});
}

constexpr std::string_view surface_modifiers = " b 1d 2d 3d a1d a2d v2 v4 ca cg cs cv wb wt trap clamp zero ";

constexpr Rule texture_table[] = {
    {"tex", " base level grad 1d 2d 3d a1d a2d cube acube v4 ", sample_texture},
    {"tld4", " r g b a 2d a2d v4 ", sample_texture},
    {"suld", surface_modifiers, access_surface},
    {"sust", surface_modifiers, access_surface},
    {"txq", " width height depth ", ask_size},
    {"suq", " width height depth ", ask_size},
};

}  // namespace

std::span<const Rule> texture_rules() { return texture_table; }

}  // namespace wf::sim
