#include "runner/stated_shapes.hpp"

#include <cmath>

#include "core/text.hpp"
#include "inspect/source/listing.hpp"
#include "scene/directives.hpp"
#include "scene/expression.hpp"

namespace wf::runner {
namespace {

/// Empty unless its elements are as many as the array's. The directive may be meant for another launch.
std::vector<std::size_t> shape_of(const scene::BufferHead& head, const scene::NamedNumbers& numbers,
                                  const Array& array) {
    std::vector<std::size_t> shape;
    std::size_t rest = array.count();
    for (const std::string_view text : head.extents) {
        const double extent = scene::evaluate(scene::parse_expression(text), {.numbers = &numbers}).value_or(0);
        if (extent < 1 || std::fmod(static_cast<double>(rest), extent) != 0 || extent != std::trunc(extent)) return {};
        rest /= shape.emplace_back(static_cast<std::size_t>(extent));
    }
    return rest == 1 ? shape : std::vector<std::size_t>();
}

}  // namespace

void state_shapes(LaunchSequence& sequence) {
    const inspect::SourceFile file(sequence.sources.front());
    scene::NamedNumbers numbers;
    for (const auto& [name, text] : file.constants())
        if (const auto value = to_number<double>(text)) numbers[name] = *value;
    for (const LaunchArgument& argument : sequence.launches.front().arguments)
        if (argument.whole_number) numbers[argument.name] = static_cast<double>(*argument.whole_number);

    std::vector<Token> comments = tokenize(file.text());
    std::erase_if(comments, [](const Token& token) { return token.kind != Token::Kind::comment; });
    for (const scene::Directive& directive : scene::find_directives(comments)) {
        if (directive.name != "buffer") continue;
        try {
            const scene::BufferHead head = scene::buffer_head(directive.rest);
            const std::optional<std::size_t> index = sequence.find_array(head.name);
            if (!index || !sequence.arrays[*index].strides.empty() || sequence.arrays[*index].placement.texture)
                continue;
            Array& array = sequence.arrays[*index];
            std::vector<std::size_t> shape = shape_of(head, numbers, array);
            if (shape.empty()) continue;
            if (shape.size() != 2) array.pixels.reset();
            array.shape = std::move(shape);
            array.shape_origin = Origin::stated;
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): to nvcc it is a comment, so the run stands.
        }
    }
}

}  // namespace wf::runner
