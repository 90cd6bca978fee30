#include "check/motion.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wf::check {
namespace {

constexpr int unnoticed_levels = 8;
/// Unevenly spaced, so that no steady rhythm can hide between them.
constexpr std::array sampled_ticks{7, 1, 2, 3, 5, 11, 17, 23, 30, 37, 43, 49, 53, 59, 60};

/// How many pixels have changed by each number of levels. Unset if any has changed noticeably.
using Changes = std::array<std::size_t, unnoticed_levels + 1>;

std::optional<Changes> small_changes(const Pictures& pictures, Pictures::Bytes before, Pictures::Bytes after) {
    const auto change = [](std::uint8_t from, std::uint8_t to) {
        return std::abs(static_cast<std::int8_t>(to - from));
    };
    Changes changes{};
    const int height = pictures.layout().size.height;
    for (int count = 0; count < height; ++count) {
        // The middle is likelier to move than the edge.
        const int y = (count + height / 2) % height;
        const std::vector<Rgba> old_row = pictures.row(before, y);
        for (std::size_t x = 0; const Rgba to : pictures.row(after, y)) {
            const Rgba from = old_row[x++];
            const int levels = std::max({change(from.r, to.r), change(from.g, to.g), change(from.b, to.b)});
            if (levels > unnoticed_levels) return std::nullopt;
            ++changes[levels];
        }
    }
    return changes;
}

/// A change of 5.1 levels rounds to 6 in a few pixels, which should not set the figure.
int top_change(const Changes& changes) {
    int top = unnoticed_levels;
    while (top > 0 && changes[top] == 0) --top;
    return top > 1 && 7 * changes[top] < changes[top - 1] ? top - 1 : top;
}

struct TimeUse {
    std::string name;
    int line = 0;
    std::string whole_divisor;  ///< If a whole number of ticks is divided by another.
    Replacement real_divisor;
};

/// Where the source first reads its time. A mention after a type is a declaration.
std::optional<TimeUse> find_time_use(const scene::Scene& scene, const inspect::SourceFile& source) {
    using Binds = scene::Binding::Role;
    std::map<std::string, bool, std::less<>> counts_ticks;
    for (const scene::LaunchSpec& launch : scene.launches)
        for (const scene::Binding& argument : launch.arguments)
            if (argument.role == Binds::seconds || argument.role == Binds::ticks)
                counts_ticks[argument.name] = argument.role == Binds::ticks;
    if (scene.kind != scene::Kind::kernel) counts_ticks["t"] = false;
    std::optional<TimeUse> first;
    const Tokens tokens = source.tokens();
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        const auto named = counts_ticks.find(tokens[at].text);
        if (named == counts_ticks.end() || (tokens[at - 1].is_name() && tokens[at - 1] != "return") ||
            tokens[at - 1] == ".")
            continue;
        const auto constant = source.constants().find(tokens[at + 2].text);
        const std::string_view divisor = constant != source.constants().end() ? constant->second : tokens[at + 2].text;
        if (named->second && tokens[at + 1] == "/" && !divisor.empty() &&
            divisor.find_first_not_of("0123456789") == std::string_view::npos)
            return TimeUse{named->first,
                           tokens[at].line,
                           std::string(divisor),
                           {tokens[at + 2].begin, tokens[at + 2].end,
                            tokens[at + 2].is_name() ? fmt::format("(float){}", tokens[at + 2].text)
                                                     : fmt::format("{}.0f", divisor)}};
        if (!first) first = TimeUse{named->first, tokens[at].line};
    }
    return first;
}

}  // namespace

std::optional<inspect::Finding> find_still(Pictures& pictures, const inspect::Listing& listing) {
    const scene::Scene& scene = pictures.request().program->scene;
    const std::optional<TimeUse> use = find_time_use(scene, listing.main_file());
    if (!scene.uses_time || !use) return std::nullopt;
    const auto parts = pictures.glimpses(Time(), Time::from_ticks(sampled_ticks.front()));
    if (parts && !small_changes(pictures, sim::host_bytes(*parts->front()), sim::host_bytes(*parts->back())))
        return std::nullopt;
    const Pictures::Bytes start = pictures.lasting_at(Time());
    int largest = 0;
    for (const int tick : sampled_ticks) {
        const std::optional<Changes> changes = small_changes(pictures, start, pictures.at(Time::from_ticks(tick)));
        if (!changes) return std::nullopt;
        largest = std::max(largest, top_change(*changes));
    }
    inspect::Finding finding{
        .kind = inspect::Kind::still, .line = use->line, .basis = {.behaviour = inspect::Basis::Behaviour::results}};
    finding.message = largest == 0 ? fmt::format("It uses '{}', yet nothing changes in the first second.", use->name)
                                   : fmt::format("It uses '{}', yet changes by only about {} a second, out of 256.",
                                                 use->name, counted(static_cast<std::uint64_t>(largest), "level"));
    if (!use->whole_divisor.empty()) {
        finding.message += fmt::format(" {0} / {1} divides whole numbers, so it stays 0 for the first {1} ticks.",
                                       use->name, use->whole_divisor);
        finding.fix = fmt::format("Divide by a float: {} / {}.0f.", use->name, use->whole_divisor);
        finding.proposals = {{{use->real_divisor}}};
    } else if (largest > 0) {
        finding.fix = fmt::format(
            "Let time count for more: {} * {} would be plain to see. To make a wave travel, add time inside its sine.",
            use->name, 10 * (10 / largest + 1));
    } else {
        finding.fix = fmt::format(
            "Follow '{}' to the colour: it may be scaled to almost nothing, cut to a whole number or left unused.",
            use->name);
    }
    return finding;
}

}  // namespace wf::check
