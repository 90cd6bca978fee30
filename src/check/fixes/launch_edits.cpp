#include "check/fixes/launch_edits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "check/host_code.hpp"
#include "inspect/fixes/writing.hpp"
#include "inspect/source/statements.hpp"
#include "scene/directives.hpp"

namespace wf::check {
namespace {

using inspect::spell;
using inspect::unbracketed;

std::vector<Tokens> configuration_on(const inspect::SourceFile& file, int line) {
    for (WrittenLaunch& launch : written_launches(file.tokens()))
        if (launch.line == line && launch.configuration.size() >= 2) return std::move(launch.configuration);
    return {};
}

/// For a variable, what it was last given before this use: `= value`, or the brackets of `dim3 name(x, y)`.
Tokens resolved(Tokens file, Tokens expression) {
    expression = unbracketed(expression);
    if (expression.size() != 1 || !expression[0].is_name()) return expression;
    for (auto at = static_cast<std::size_t>(expression.begin() - file.begin()); at-- > 0;) {
        if (file[at].text != expression[0].text || file[at - 1].is_any({".", "->"})) continue;
        if (file[at + 1].is_any({"(", "{"})) return file.slice(at + 1, file.after(at + 1));
        if (file[at + 1] == "=") return file.slice(at + 2, std::min(file.find(",", at), file.find(";", at)));
    }
    return expression;
}

/// The expressions of `dim3(x, y)`, `(x, y)`, `{x, y}` or a lone `x`.
std::vector<Tokens> sides_of(Tokens shape) {
    if (shape[0] == "dim3") shape = shape.slice(1);
    const bool listed = shape[0].is_any({"(", "{"}) && shape.after(0) == shape.size();
    return listed ? shape.inside(0).list() : std::vector{shape};
}

/// The sides of a grid or a block, with each variable that holds a quotient replaced by it.
std::vector<Tokens> resolved_sides(const inspect::SourceFile& file, Tokens shape) {
    std::vector<Tokens> sides = sides_of(resolved(file.tokens(), shape));
    for (Tokens& side : sides)
        if (const Tokens value = side.empty() ? side : resolved(file.tokens(), side); value.mentions("/")) side = value;
    return sides;
}

/// Turns `width / 16`, `(width + 15) / 16` or `ceil(width / 16)` into a quotient by `covered` that is rounded up.
std::optional<std::string> rounded_quotient(const inspect::SourceFile& file, Tokens side, std::uint32_t covered,
                                            bool keeps_divisor) {
    side = unbracketed(side);
    if (side[0].is_any({"ceil", "ceilf"}) && side.after(1) == side.size()) side = side.inside(1);
    const std::size_t slash = side.find("/");
    Tokens length = unbracketed(side.slice(0, slash));
    length = length.slice(0, std::min(length.find("+"), length.find("-")));
    const Tokens divisor = side.slice(slash + 1);
    if (length.empty() || divisor.empty()) return std::nullopt;
    std::string name;
    if (keeps_divisor && divisor[0].is_name() && divisor.size() <= 3 && (divisor.size() == 1 || divisor[1] == "."))
        name = spell(divisor);
    for (const auto& [constant, value] : file.constants())
        if (!keeps_divisor && value == std::to_string(covered)) name = constant;
    return name.empty() ? fmt::format("({} + {}) / {}", spell(length), covered - 1, covered)
                        : fmt::format("({0} + {1} - 1) / {1}", spell(length), name);
}

std::vector<Replacement> regrid_sides(const inspect::SourceFile& file, const std::vector<Tokens>& sides,
                                      const LaunchShape& shape, const inspect::NeededGrid& needed) {
    if (sides.empty() || std::ranges::any_of(sides, &Tokens::empty)) return {};
    if (sides.size() > 1 && needed.blocks == Dim3{shape.grid.y, shape.grid.x})
        return {inspect::in_place_of(sides[0], spell(sides[1])), inspect::in_place_of(sides[1], spell(sides[0]))};
    std::vector<Replacement> replacements;
    const std::array axes{&Dim3::x, &Dim3::y};
    for (std::size_t index = 0; index < std::min(sides.size(), axes.size()); ++index) {
        const Tokens side = sides[index];
        const std::uint32_t covered = needed.covered.*axes[index];
        const std::optional<std::string> code =
            std::ranges::none_of(side, &Token::is_name)
                ? std::to_string(needed.blocks.*axes[index])
                : rounded_quotient(file, side, covered, covered == shape.block.*axes[index]);
        if (code && *code != spell(side)) replacements.push_back(inspect::in_place_of(side, *code));
    }
    return replacements;
}

std::vector<Replacement> regrid_directive(const inspect::SourceFile& file, const LaunchShape& shape,
                                          const inspect::NeededGrid& needed) {
    std::vector<Token> comments = tokenize(file.text());
    std::erase_if(comments, [](const Token& token) { return token.kind != Token::Kind::comment; });
    for (const scene::Directive& directive : scene::find_directives(comments)) {
        if (directive.name != "launch" || directive.comment.line != needed.line) continue;
        for (const scene::DirectiveOption& option : directive.options()) {
            if (option.key != "grid") continue;
            const auto start = static_cast<std::size_t>(option.written.data() - file.text().data());
            std::vector<Token> tokens = tokenize(option.written);
            if (match_brackets(tokens).token != nullptr) return {};
            // `12x9` is one token.
            std::vector<Replacement> replacements =
                tokens.size() == 1 && option.written.find('x') != std::string_view::npos
                    ? std::vector{inspect::in_place_of(tokens, to_string(needed.blocks))}
                    : regrid_sides(file, sides_of(tokens), shape, needed);
            for (Replacement& replacement : replacements) {
                replacement.begin += start;
                replacement.end += start;
            }
            return replacements;
        }
    }
    return {};
}

}  // namespace

std::vector<Replacement> regrid(const inspect::SourceFile& file, const LaunchShape& shape,
                                const inspect::NeededGrid& needed) {
    const std::vector<Tokens> configuration = configuration_on(file, needed.line);
    if (configuration.empty()) return regrid_directive(file, shape, needed);
    if (configuration[0].empty()) return {};
    return regrid_sides(file, resolved_sides(file, configuration[0]), shape, needed);
}

std::optional<inspect::Proposal> swapped_launch(const inspect::SourceFile& file, const scene::Launch& launch) {
    const std::vector<Tokens> configuration = configuration_on(file, launch.line);
    if (configuration.empty() || configuration[0].empty() || configuration[1].empty() ||
        launch.shape.grid == launch.shape.block)
        return std::nullopt;
    // A swap also gets round a block that is just too large. It is the cause only if the first looks like a block: a
    // grid is worked out by dividing, and a block is mostly whole warps.
    const auto divides = [&](Tokens shape) {
        return std::ranges::any_of(resolved_sides(file, shape), [](Tokens side) { return side.mentions("/"); });
    };
    if (divides(configuration[0]) || (!divides(configuration[1]) && launch.shape.grid.count() % warp_size != 0))
        return std::nullopt;
    const std::string first = spell(configuration[0]);
    const std::string second = spell(configuration[1]);
    return inspect::Proposal{
        {inspect::in_place_of(configuration[0], second), inspect::in_place_of(configuration[1], first)},
        fmt::format("Swap them: <<<{}, {}>>>.", second, first),
        "The block and the grid are swapped: in <<<>>>, the number of blocks comes first."};
}

}  // namespace wf::check
