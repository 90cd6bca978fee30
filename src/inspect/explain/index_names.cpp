#include "inspect/explain/index_names.hpp"

#include <algorithm>
#include <utility>

namespace wf::inspect {

IndexProposer index_proposer(const SourceFile& source, const KernelLaunch& launch, const Array& array, int store_line) {
    using Meaning = LaunchArgument::Meaning;
    const Tokens body = source.function_body(launch.kernel_line);
    // The argument that is known to be that length, the only one that has its value, a constant that has, or the
    // number.
    const auto name_of = [&](Meaning meaning, std::int64_t length) {
        const auto equal = [&](const LaunchArgument& argument) { return argument.whole_number == length; };
        for (const LaunchArgument& argument : launch.arguments)
            if (meaning != Meaning::none && argument.meaning == meaning && equal(argument)) return argument.name;
        if (std::ranges::count_if(launch.arguments, equal) == 1)
            return std::ranges::find_if(launch.arguments, equal)->name;
        std::string name = std::to_string(length);
        for (const auto& [constant, value] : source.constants())
            if (value == std::to_string(length) && (body.mentions(constant) || !body.mentions(name))) name = constant;
        return name;
    };
    const Size size = view_size(array);
    const auto count = static_cast<std::int64_t>(array.count());
    IndexNames names{.width = name_of(Meaning::width, size.width),
                     .height = name_of(Meaning::height, size.height),
                     .count = name_of(Meaning::none, count)};
    if (array.shape.size() == 2 && names.count == std::to_string(count))
        names.count = names.width + " * " + names.height;
    return {source, launch.kernel_line, store_line, std::move(names)};
}

}  // namespace wf::inspect
