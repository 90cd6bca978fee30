#include "recording/events.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/json.hpp"

namespace wf {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dim3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchShape, grid, block, shared_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Texture, is_surface, scalar, channels, size, pitch, edges, border, filters,
                                   normalised, fractions, texels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Memory, kind, name, symbol, bytes)

}  // namespace wf

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
    static void to_json(json& out, const std::optional<Value>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::optional<Value>& value) {
        if (!in.is_null()) value = in.get<Value>();
    }
};

namespace wf {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shuffle, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferPlace, address, reach, texture)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BadAccess, problem, kind, bytes, memory, offset, address)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, kind, line, block, thread, count, message, access)

}  // namespace wf

namespace wf::recording {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, object, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, id, frames)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Blob, offset, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Allocation, id, kind, placement, bytes, pitch, row_bytes, symbol, made, freed,
                                   filled, filled_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, number, site, code, symbol, file, line, shape, arguments, pointees)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Code, id, object, ptx)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, kind, call, site, bytes, from, stream, to, made, launch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedMemory, allocation, contents, written, stored)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedVariable, symbol, contents)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeptLaunch, launch, first_of_its_kind, work, ran_to_end, memory, variables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FilmFrame, launch, memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, allocation, offset, contents)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mistake, kind, message, fix, memory, cause, fix_at_cause, site)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelFault, launch, fault, target, memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gaps, allocation, site, unwritten, last_launch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShortCopy, allocation, site, copied, results)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(End, launches, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, check, keep_all, launch, film, grade, dawdle, console, shuffle)

namespace {

template <std::size_t index = 0>
Event alternative(std::size_t wanted, const nlohmann::json& fields) {
    if constexpr (index == std::variant_size_v<Event>) {
        throw Error("The program's recording has an event of no known kind.");
    } else {
        if (wanted == index) return fields.get<std::variant_alternative_t<index, Event>>();
        return alternative<index + 1>(wanted, fields);
    }
}

template <typename Read>
auto parse_with(std::string_view line, Read read) {
    try {
        return read(nlohmann::json::parse(line));
    } catch (const nlohmann::json::exception& error) {
        throw Error(fmt::format("The program's recording is damaged: {}", error.what()));
    }
}

}  // namespace

std::string to_line(const Event& event) {
    const auto fields = std::visit([](const auto& held) { return nlohmann::json(held); }, event);
    return json_text(nlohmann::json::array({event.index(), fields})) + '\n';
}

std::string to_line(const Request& request) { return json_text(nlohmann::json(request)) + '\n'; }

Event parse_event(std::string_view line) {
    return parse_with(line, [](const nlohmann::json& pair) { return alternative(pair.at(0), pair.at(1)); });
}

Request parse_request(std::string_view line) {
    return parse_with(line, [](const nlohmann::json& fields) { return fields.get<Request>(); });
}

}  // namespace wf::recording
