#include <algorithm>
#include <cmath>
#include <limits>

#include "core/text.hpp"
#include "diagram/parts.hpp"

namespace wf::diagram {
namespace {

constexpr float line_pitch = 1.17F;  ///< In ems.
constexpr float gutter = 2.3F;

/// Of the longest line, in ems.
float source_width(const Snapshot& snapshot) {
    float widest = 0;
    for (const SourceLine& line : snapshot.source())
        widest = std::max(widest, text_width(line.code + line.comment, Face::mono));
    return widest + gutter + 0.4F;
}

/// Text shrinks only so far. After that, lines are wrapped and the source scrolls.
float fitting_em(const Snapshot& snapshot, const Style& style, Point room) {
    const float fits = std::min(room.x / source_width(snapshot),
                                room.y / line_pitch / (static_cast<float>(snapshot.source().size()) + 0.5F));
    return std::max(std::floor(std::clamp(fits, 0.67F * style.em, 0.95F * style.em) + 0.01F), 11.0F);
}

/// Code that is too long goes on in the next row, with the same number. A comment is only cut short.
std::vector<SourceLine> wrapped(std::span<const SourceLine> lines, float width, float em) {
    const auto columns = static_cast<std::size_t>(std::max((width / em - gutter) / text_width("0", Face::mono), 20.0F));
    std::vector<SourceLine> rows;
    for (SourceLine line : lines) {
        const std::size_t indent = std::min(line.code.find_first_not_of(' '), columns / 4) + 4;
        while (line.code.find_first_not_of(' ', columns) != std::string::npos) {
            const std::size_t space = line.code.rfind(' ', columns);
            if (space == std::string::npos || space <= indent) break;
            rows.push_back({line.number, line.code.substr(0, space)});
            line.code = std::string(indent, ' ') + std::string(trim(std::string_view(line.code).substr(space)));
        }
        rows.push_back(std::move(line));
    }
    return rows;
}

}  // namespace

Point source_size(const Snapshot& snapshot, const Style& style, float widest) {
    const float em = fitting_em(snapshot, style, {widest, std::numeric_limits<float>::infinity()});
    const float width = std::min(source_width(snapshot) * em, widest);
    return {width,
            (static_cast<float>(wrapped(snapshot.source(), width, em).size()) + 0.5F) * std::ceil(line_pitch * em)};
}

void draw_source(Diagram& diagram, Area area, int chosen_line) {
    const Snapshot& snapshot = *diagram.snapshot;
    const Style& style = diagram.style;
    Drawing& drawing = diagram.drawing;
    const float em = fitting_em(snapshot, style, {area.width(), area.height()});
    const float pitch = std::round(line_pitch * em);
    const std::vector<SourceLine> rows = wrapped(snapshot.source(), area.width(), em);
    const std::span lines(rows);
    if (lines.empty()) return;
    drawing.fill(area, style.grey(0.045F));

    const std::vector<int> active = active_lines(snapshot);
    const int barrier = snapshot.step() && !snapshot.phases().empty() ? snapshot.phases().front().barrier_line : 0;
    // A source too long to show whole is scrolled to where the step ends.
    const auto shown = std::min(static_cast<std::size_t>(area.height() / pitch), lines.size());
    const int focus = barrier != 0 ? barrier : !active.empty() ? active.back() : lines.front().number;
    const auto at =
        static_cast<std::size_t>(std::ranges::lower_bound(lines, focus, {}, &SourceLine::number) - lines.begin());
    const std::size_t first = std::min(at - std::min(at, shown * 2 / 3), lines.size() - shown);

    area.cut_top(std::floor(std::min((area.height() - static_cast<float>(shown) * pitch) / 2, 0.3F * em)));
    for (const SourceLine& line : lines.subspan(first, shown)) {
        Area row = area.cut_top(pitch);
        diagram.lines.push_back({row, static_cast<std::uint32_t>(line.number)});
        const bool ran = std::ranges::count(active, line.number) > 0;
        if (line.number == barrier)
            drawing.fill(row, blended(style.paper, style.written, 0.33F));
        else if (ran)
            drawing.fill(row, style.grey(0.16F));
        if (line.number == chosen_line) drawing.outline(row, style.bold() / 2, style.read);

        const int above = &line == lines.data() ? line.number - 1 : std::prev(&line)->number;
        if (above + 1 < line.number) drawing.fill({row.left, row.top, row.right, row.top + 1}, style.grey(0.3F));

        const Area margin = row.cut_left(gutter * em);
        const float y = row.centre().y;
        drawing.write(above == line.number ? "" : std::to_string(line.number), {margin.right - 0.6F * em, y},
                      {em, style.grey(0.45F), Face::mono, 1});
        const bool stressed = ran || line.number == barrier || active.empty();
        const Lettering code{em, stressed ? style.ink.title : style.ink.line, Face::mono};
        const float end = drawing.write(code.shortened(line.code, row.width()), {row.left, y}, code);
        const Lettering comment{em, style.grey(ran || line.number == barrier ? 0.8F : 0.58F), Face::mono};
        drawing.write(comment.shortened(line.comment, row.right - end), {end, y}, comment);
    }
}

}  // namespace wf::diagram
