#include "reader/kernel/surfaces.hpp"

#include "core/resources.hpp"

namespace wf::reader {

bool is_surface(const Declarator& parameter) {
    return parameter.pointers == 0 && !parameter.reference && parameter.type.mentions("cudaSurfaceObject_t");
}

void add_surface_code(const Reading& reading, const std::vector<Call>& calls) {
    const bool takes_surface = std::ranges::any_of(calls, [](const Call& call) {
        return std::ranges::any_of(call.parameters, is_surface, &Parameter::declarator);
    });
    if (!takes_surface) return;
    constexpr std::size_t side = sizeof(std::int32_t);
    reading.scene.prelude += resource("kernels/surfaces.cuh");
    reading.scene.variables.push_back(
        {.name = "warpfield_surface_size",
         .initial = std::vector<std::byte>(2 * side),
         .value = {.bytes = 2 * side,
                   .members = {{.role = Binding::Role::width, .bytes = side},
                               {.role = Binding::Role::height, .bytes = side, .offset = side}}}});
}

}  // namespace wf::reader
