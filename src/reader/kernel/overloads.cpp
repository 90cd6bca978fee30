#include "reader/kernel/overloads.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wf::reader {
namespace {

/// Whether there are as many parameters as arguments, and no pointer is known to point to something else.
bool fits_arguments(const Reading& reading, const Item& kernel, const std::vector<Tokens>& arguments) {
    if (!kernel.accepts(arguments.size())) return false;
    const std::vector<Declarator> parameters = kernel.parameter_list();
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (parameters[index].pointers != 1 || arguments[index].size() != 1) continue;
        const Type wanted = reading.values.types().of(parameters[index].type);
        const Type passed = reading.values.types().of(reading.values.declared_type(arguments[index][0].text));
        if (wanted.fields.empty() || passed.fields.empty()) continue;
        if (wanted.bytes != passed.bytes || wanted.fields[0].scalar != passed.fields[0].scalar) return false;
    }
    return true;
}

}  // namespace

const Item* choose_overload(const Reading& reading, const Call& launch) {
    std::vector<const Item*> kernels = reading.outline.named(launch.kernel->name.text);
    std::erase_if(kernels, [&](const Item* it) {
        return !it->is_kernel || !it->has_body || it->scope != launch.kernel->scope || !it->template_parameters.empty();
    });
    if (kernels.size() < 2) return launch.kernel;
    std::erase_if(kernels, [&](const Item* it) { return !fits_arguments(reading, *it, launch.arguments); });
    const Item* chosen = kernels.empty() ? launch.kernel : kernels[0];
    if (kernels.size() != 1) {
        reading.assume(launch.place,
                       fmt::format("Of the kernels called {}, the launch is taken to mean the one on line {}.",
                                   chosen->name.text, chosen->name.line),
                       Note::About::launch);
    }
    return chosen;
}

void refuse_mixed_overloads(const Reading& reading, const std::vector<Call>& calls) {
    for (const Call& call : calls) {
        const auto is_other = [&](const Call& it) {
            return it.kernel != call.kernel && it.kernel->full_name() == call.kernel->full_name();
        };
        if (std::ranges::none_of(calls, is_other)) continue;
        reading.code.fail(call.place,
                          fmt::format("Two kernels called {} are launched, and a scene can have only one of a name.",
                                      call.kernel->name.text),
                          "Rename one of them, or run the whole program.", SceneError::Kind::unsupported);
    }
}

}  // namespace wf::reader
