#include "reader/kernel/host_launch.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "reader/host/filled_array.hpp"
#include "reader/kernel/roles.hpp"

namespace wf::reader {
namespace {

constexpr const char* allocators[] = {"cudaMalloc", "cudaMallocManaged", "cudaMallocHost", "cudaHostAlloc"};

constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

using Shape = std::array<Expression, 3>;

std::optional<Size> legal_size(std::optional<double> width, std::optional<double> height) {
    const auto legal = [](std::optional<double> side) { return side && *side >= 1 && *side <= max_picture_side; };
    if (!legal(width) || !legal(height)) return std::nullopt;
    return Size{static_cast<int>(*width), static_cast<int>(*height)};
}

void collect_factors(const Expression& product, std::vector<const Expression*>& factors) {
    if ((product.is("*") && !is_side_name(product.label)) || product.is("int")) {
        for (const Expression& operand : product.operands) collect_factors(operand, factors);
    } else if (product.label != "sizeof" && evaluate(product).value_or(0) >= smallest_side) {
        factors.push_back(&product);
    }
}

std::optional<Size> size_from_allocation(const Expression& bytes) {
    std::vector<const Expression*> sides;
    collect_factors(bytes, sides);
    if (sides.size() != 2) return std::nullopt;
    if (meaning_of(sides[0]->label) == Meaning::height || meaning_of(sides[1]->label) == Meaning::width) {
        std::swap(sides[0], sides[1]);
    }
    return legal_size(evaluate(*sides[0]), evaluate(*sides[1]));
}

std::optional<ImpliedSize> size_from_constants(const Reading& reading, const Items& kept) {
    struct Found {
        std::string_view name;
        std::optional<double> value;
        Token place;
    };
    std::map<Meaning, Found> found;
    for (const Item* item : kept) {
        const Tokens body = item->kind == Item::Kind::function ? item->body : Tokens();
        for (std::size_t at = 0; at < body.size(); ++at) {
            const Token& token = body[at];
            const std::string_view name = token.macro.empty() ? token.text : token.macro;
            if (token.macro.empty() && (!token.is_name() || reading.outline.named(name).empty())) continue;
            const Meaning meaning = meaning_of(name);
            if (meaning == Meaning::none || found.contains(meaning)) continue;
            std::size_t end = at + 1;
            while (!token.macro.empty() && body[end].begin == token.begin && body[end].macro == token.macro) ++end;
            found[meaning] = {name, evaluate(reading.values.of(body.slice(at, end))), token};
        }
    }
    const Found& width = found[Meaning::width];
    const Found& height = found[Meaning::height];
    if (const auto size = legal_size(width.value, height.value)) {
        return ImpliedSize{
            *size, Origin::read, width.place,
            fmt::format("The size, {}, is that of {} and {}.", to_string(*size), width.name, height.name)};
    }
    // A kernel that never checks its row still has a height beside its width.
    for (const char* name : {"HEIGHT", "H", "height", "IMAGE_HEIGHT", "ROWS"}) {
        const auto macro = reading.code.macros().all().find(name);
        const Expression rows = macro != reading.code.macros().all().end() && macro->second.body.size() == 1
                                    ? parse_literal(macro->second.body[0].text)
                                    : reading.values.named(name, nullptr);
        if (const auto size = legal_size(width.value, evaluate(rows))) {
            return ImpliedSize{*size, Origin::read, width.place,
                               fmt::format("The size, {}, is that of {} and {}.", to_string(*size), width.name, name)};
        }
    }
    for (const Meaning meaning : {Meaning::side, Meaning::width, Meaning::count}) {
        const Found& side = found[meaning];
        const auto size = legal_size(side.value, side.value);
        if (!size || *side.value < smallest_side) continue;
        return ImpliedSize{*size, meaning == Meaning::side ? Origin::read : Origin::guessed, side.place,
                           fmt::format("The size, {}, is that of {}.", to_string(*size), side.name)};
    }
    return std::nullopt;
}

Shape shape_of(const Reading& reading, Tokens argument) {
    Shape shape{Expression::number(1), Expression::number(1), Expression::number(1)};
    if (argument.size() == 1 && argument[0].is_name()) {
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            shape[axis] =
                reading.values.named(fmt::format("{}.{}", argument[0].text, axis_names[axis]), argument.begin());
        }
    } else if (Expression whole = reading.values.of(argument); whole.kind != Expression::Kind::list) {
        shape[0] = std::move(whole);
    } else {
        std::copy_n(whole.operands.begin(), std::min(whole.operands.size(), shape.size()), shape.begin());
    }
    return shape;
}

std::optional<Dim3> value_of_shape(const Shape& shape, const Variables& variables = {}) {
    std::array<std::uint32_t, 3> sides{};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const auto side = evaluate(shape[axis], variables);
        if (!side) return std::nullopt;
        sides[axis] = static_cast<std::uint32_t>(std::clamp(*side, 0.0, 4e9));
    }
    return Dim3{sides[0], sides[1], sides[2]};
}

std::string spell_shape(const Shape& shape) {
    std::vector<Expression> sides(shape.begin(), shape.end());
    while (sides.size() > 1 && sides.back().kind == Expression::Kind::number && sides.back().value == 1)
        sides.pop_back();
    return sides.size() == 1 ? to_string(sides[0]) : to_string(Expression::list(std::move(sides)));
}

std::optional<double> constant_value(const Expression& expression) {
    return expression.has_variables() ? std::nullopt : evaluate(expression);
}

/// A variable in place of a constant, of the constant's type.
Expression standing_for(const Expression& constant, Expression variable) {
    return constant.integer ? variable : Expression::operation("float", {std::move(variable)});
}

/// Turns `(n + 15) / 16` into `(n + (block.x - 1)) / block.x`, if the block is 16 wide.
void follow_block(Expression& expression, const std::string& side, double length, bool in_dividend = false) {
    const Expression block = Expression::variable(side);
    if (in_dividend && constant_value(expression) == length) {
        expression = standing_for(expression, block);
    } else if (in_dividend && constant_value(expression) == length - 1 && length > 2) {
        expression = Expression::operation("-", {block, Expression::number(1)});
    } else if ((expression.is("/") || expression.is("%")) && constant_value(expression.operands[1]) == length) {
        expression.operands[1] = standing_for(expression.operands[1], block);
        Expression& dividend = expression.operands[0];
        if (dividend.is("+") || dividend.is("-")) follow_block(dividend, side, length, true);
    } else if (in_dividend && (expression.is("+") || expression.is("-"))) {
        for (Expression& operand : expression.operands) follow_block(operand, side, length, true);
    } else if (!in_dividend) {
        for (Expression& operand : expression.operands) follow_block(operand, side, length);
    }
}

void follow_size(Expression& expression, Size size, int axis) {
    const auto value = constant_value(expression);
    const auto is_side = [&](const Expression& it) {
        return constant_value(it) == size.width || constant_value(it) == size.height;
    };
    const Expression width = Expression::variable("width");
    const Expression height = Expression::variable("height");
    if (is_side(expression) && (expression.operands.empty() || is_side_name(expression.label))) {
        const Meaning meaning = meaning_of(expression.label);
        const bool upright = size.width != size.height
                                 ? value == size.height
                                 : meaning == Meaning::height || (meaning != Meaning::width && axis == 1);
        expression = standing_for(expression, upright ? height : width);
    } else if (value == static_cast<double>(size.area()) && !expression.is("/")) {
        expression = standing_for(expression, Expression::operation("*", {width, height}));
    } else {
        const bool divides = expression.is("/") || expression.is("%");
        for (Expression& operand : expression.operands) {
            if (!divides || &operand == &expression.operands[0] || is_side_name(operand.label))
                follow_size(operand, size, axis);
        }
    }
}

/// The calls whose first argument is the pointer. Two functions may each have a pointer of that name, so those beside
/// the launch come first.
std::vector<std::vector<Tokens>> calls_on(const Reading& reading, const char* function, const Parameter& pointer) {
    auto calls = reading.values.calls_of(function);
    std::erase_if(calls, [&](const std::vector<Tokens>& it) {
        return it.empty() || !names_buffer(reading, it[0], pointer.buffer);
    });
    const Item* launcher = reading.outline.function_around(pointer.argument.begin());
    std::ranges::stable_partition(calls, [&](const std::vector<Tokens>& it) {
        return reading.outline.function_around(it[0].begin()) == launcher;
    });
    return calls;
}

/// The host's variables of such a name that it multiplies by and that have no known value, by their spelling.
std::map<std::string, Tokens> open_factors(const Reading& reading, bool (*is_wanted)(std::string_view)) {
    std::map<std::string, Tokens> last_uses;
    for (const Item* function : reading.outline.functions()) {
        const bool in_header = function->name.file != 0 && function->name.file < reading.code.own_files();
        if (function->on_device || in_header) continue;
        const Tokens body = function->body;
        for (std::size_t at = 0; at < body.size(); ++at) {
            if (!body[at].is_name() || !is_wanted(body[at].text)) continue;
            const std::size_t start = body[at - 1].is_any({".", "->"}) ? at - 2 : at;
            const std::size_t end = body[at + 1] == "(" && body[at + 2] == ")" ? at + 3 : at + 1;
            // As a factor, it is no loop's index and no character.
            if (body[start - 1] != "*" && body[end] != "*") continue;
            const Tokens variable = body.slice(start, end);
            last_uses[variable.spelling()] = variable;
        }
    }
    std::erase_if(last_uses, [&](const auto& use) { return reading.values.of(use.second).known(); });
    return last_uses;
}

}  // namespace

bool names_buffer(const Reading& reading, Tokens expression, std::string_view buffer) {
    if (const std::size_t colons = buffer.find("::"); colons != std::string_view::npos) {
        const Item* function = reading.outline.function_around(expression.begin());
        if (function == nullptr || function->name != buffer.substr(0, colons)) return false;
    }
    return std::ranges::all_of(split(host_variable(buffer), "."),
                               [&](std::string_view word) { return expression.mentions(word); });
}

bool is_allocated(const Reading& reading, const Parameter& pointer) {
    const auto allocates = [&](const char* allocator) { return !calls_on(reading, allocator, pointer).empty(); };
    return std::ranges::any_of(allocators, allocates) || allocates("cudaMallocPitch");
}

Expression allocated_bytes(const Reading& reading, const Parameter& pointer) {
    for (const char* allocator : allocators) {
        for (const std::vector<Tokens>& arguments : calls_on(reading, allocator, pointer)) {
            if (arguments.size() > 1) return reading.values.of(arguments[1]);
        }
    }
    // Our rows are never padded.
    for (const std::vector<Tokens>& arguments : calls_on(reading, "cudaMallocPitch", pointer)) {
        if (arguments.size() != 4) continue;
        return Expression::operation("*", {reading.values.of(arguments[2]), reading.values.of(arguments[3])});
    }
    return {};
}

const Item* allocating_launcher(const Reading& reading, const Parameter& pointer) {
    const Item* launcher = reading.outline.function_around(pointer.argument.begin());
    for (const char* allocator : allocators) {
        const auto calls = calls_on(reading, allocator, pointer);
        if (!calls.empty() && reading.outline.function_around(calls[0][0].begin()) == launcher) return launcher;
    }
    return nullptr;
}

Tokens copied_into(const Reading& reading, const Parameter& pointer) {
    constexpr std::pair<const char*, std::size_t> copiers[] = {
        {"cudaMemcpy", 1}, {"cudaMemcpyAsync", 1}, {"cudaMemcpy2D", 2}};
    for (const auto& [copier, source] : copiers) {
        for (const std::vector<Tokens>& arguments : calls_on(reading, copier, pointer)) {
            if (arguments.size() > source && !arguments.back().mentions("cudaMemcpyDeviceToDevice") &&
                !arguments.back().mentions("cudaMemcpyDeviceToHost"))
                return arguments[source];
        }
    }
    return {};
}

std::vector<std::byte> host_contents(const Reading& reading, const Parameter& pointer) {
    const Tokens copied = copied_into(reading, pointer);
    return filled_array(reading, copied.empty() ? pointer.argument : copied, pointer.type, pointer.name);
}

std::optional<ImpliedSize> implied_size(const Reading& reading, const Call& painter, const Items& kept) {
    if (painter.configuration.empty()) return size_from_constants(reading, kept);
    const auto picture = std::ranges::find(painter.parameters, true, &Parameter::is_picture);
    if (const auto size = size_from_allocation(allocated_bytes(reading, *picture))) {
        return ImpliedSize{*size, Origin::read, painter.place,
                           fmt::format("The size, {}, is what the host allocates for {}.", to_string(*size),
                                       host_variable(picture->buffer)),
                           true};
    }
    if (const auto size = size_from_constants(reading, kept)) return size;
    if (const Item* launcher = reading.outline.function_around(painter.configuration[0].begin())) {
        if (const auto size = size_from_constants(reading, {launcher})) return size;
    }
    const auto grid = value_of_shape(shape_of(reading, painter.configuration[0]));
    const auto block = value_of_shape(shape_of(reading, painter.configuration[1]));
    if (!grid || !block) return std::nullopt;
    const bool block_per_row = grid->y == 1 && block->y == 1;
    const auto size =
        block_per_row ? legal_size(block->x, grid->x) : legal_size(1.0 * grid->x * block->x, 1.0 * grid->y * block->y);
    if (!size) return std::nullopt;
    return ImpliedSize{
        *size,
        Origin::guessed,
        painter.place,
        fmt::format("Nothing states the size, so it is taken from the launch: {}. That would hide a grid "
                    "which is rounded down.",
                    to_string(*size)),
        false,
        true};
}

void supply_value(const Reading& reading, Tokens variable, Expression value) {
    std::string path;
    for (const Token& token : variable) {
        if (!token.is_any({"(", ")"})) path += token == "->" ? "." : token.text;
    }
    reading.values.bound[path] = std::move(value);
}

void supply_channels(const Reading& reading) {
    for (const auto& [name, variable] : open_factors(reading, names_channels)) {
        supply_value(reading, variable, Expression::number(3));
        reading.found(variable[0], fmt::format("The image has red, green and blue, so '{}' is 3.", name),
                      Note::About::image);
    }
}

bool supply_image_size(const Reading& reading, const Parameter& picture, Size size) {
    if (allocated_bytes(reading, picture).known()) return false;
    const auto before = reading.values.bound;
    for (const auto& [name, variable] : open_factors(reading, is_side_name)) {
        const Meaning meaning =
            meaning_of(variable[variable.back() == ")" ? variable.size() - 3 : variable.size() - 1].text);
        if (meaning == Meaning::side) continue;
        Expression side = Expression::number(meaning == Meaning::width ? size.width : size.height);
        side.label = meaning == Meaning::width ? "width" : "height";
        supply_value(reading, variable, std::move(side));
    }
    const double bytes = evaluate(allocated_bytes(reading, picture)).value_or(0);
    if (bytes > 0 && std::fmod(bytes, static_cast<double>(size.area())) == 0) return true;
    reading.values.bound = before;
    return false;
}

Expression in_terms_of_size(Expression expression, Size size, int axis) {
    if (size.area() > 1) follow_size(expression, size, axis);
    return expression;
}

bool has_too_large_block(const Reading& reading, const Call& call) {
    constexpr std::uint64_t most_threads = 1024;
    const auto block = value_of_shape(shape_of(reading, call.configuration[1]));
    return block && block->count() > most_threads;
}

void read_configuration(const Reading& reading, const Call& call, LaunchSpec& launch) {
    const Size size = reading.scene.size;
    const Tokens threads = call.configuration[1];
    Shape block = shape_of(reading, threads);
    const auto block_value = value_of_shape(block);
    // A variable that starts as 0 is one that the host sets as it runs.
    const auto is_unset = [](const Expression& side) {
        return side.operands.empty() && !side.label.empty() && evaluate(side) == 0.0;
    };
    if (!block_value || std::ranges::any_of(block, is_unset)) {
        reading.assume(call.place,
                       "The launch's block cannot be worked out without running host code, so the default is used.",
                       Note::About::block, note_name(call));
        return;
    }
    for (std::size_t axis = 0; axis < block.size(); ++axis) {
        block[axis] = is_side_name(block[axis].label) ? in_terms_of_size(block[axis], size, static_cast<int>(axis))
                                                      : Expression::number(std::trunc(*evaluate(block[axis])));
    }
    launch.block = spell_shape(block);
    launch.block_origin = Origin::read;

    const auto outer = reading.values.bound;
    for (const char* axis : axis_names) {
        if (threads.size() != 1) break;
        reading.values.bound[fmt::format("{}.{}", threads[0].text, axis)] =
            Expression::variable(fmt::format("block.{}", axis));
    }
    Shape grid = shape_of(reading, call.configuration[0]);
    const Expression shared =
        call.configuration.size() > 2 ? reading.values.of(call.configuration[2]) : Expression::number(0);
    reading.values.bound = outer;

    const std::array lengths{block_value->x, block_value->y, block_value->z};
    for (std::size_t axis = 0; axis < grid.size(); ++axis) {
        grid[axis] = in_terms_of_size(grid[axis], size, static_cast<int>(axis));
        if (lengths[axis] > 1) follow_block(grid[axis], fmt::format("block.{}", axis_names[axis]), lengths[axis]);
    }
    if (const auto grid_value = value_of_shape(grid, {size, *block_value})) {
        launch.grid = spell_shape(grid);
        launch.grid_origin = Origin::read;
        reading.found(call.place,
                      fmt::format("The file launches {} with a grid of {} blocks, each of {} threads.", launch.kernel,
                                  to_string(*grid_value), to_string(*block_value)),
                      Note::About::launch);
    } else {
        reading.assume(call.place,
                       "The launch's grid cannot be worked out without running host code, so it is the "
                       "size over the block, rounded up.",
                       Note::About::grid, note_name(call));
    }
    if (evaluate(shared, {size, *block_value})) launch.shared = to_string(shared);
}

}  // namespace wf::reader
