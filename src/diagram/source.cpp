#include <algorithm>
#include <cmath>

#include "diagram/parts.hpp"

namespace wf::diagram {
namespace {

constexpr float line_pitch = 1.17F;  ///< In ems.
constexpr float gutter = 2.3F;

float code_em(const Style& style) { return std::round(0.85F * style.em); }

}  // namespace

Point source_size(const Snapshot& snapshot, const Style& style) {
    float widest = 0;
    for (const SourceLine& line : snapshot.source())
        widest = std::max(widest, text_width(line.code + line.comment, Face::mono));
    return {(widest + gutter + 0.5F) * code_em(style),
            (static_cast<float>(snapshot.source().size()) + 0.5F) * std::round(line_pitch * code_em(style))};
}

void draw_source(Diagram& diagram, Area area, int chosen_line) {
    const Snapshot& snapshot = *diagram.snapshot;
    const Style& style = diagram.style;
    Drawing& drawing = diagram.drawing;
    const std::span<const SourceLine> lines = snapshot.source();
    if (lines.empty()) return;
    const Point wanted = source_size(snapshot, style);
    const float shrink = std::min({area.width() / wanted.x, area.height() / wanted.y, 1.0F});
    const float em = std::max(std::floor(code_em(style) * std::max(shrink, 0.78F)), 11.0F);
    const float pitch = std::round(line_pitch * em);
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

        const Area margin = row.cut_left(gutter * em);
        const float y = row.centre().y;
        drawing.write(std::to_string(line.number), {margin.right - 0.6F * em, y},
                      {em, style.grey(0.45F), Face::mono, 1});
        const bool stressed = ran || line.number == barrier || active.empty();
        const Lettering code{em, stressed ? style.ink.title : style.ink.line, Face::mono};
        const float end = drawing.write(code.shortened(line.code, row.width()), {row.left, y}, code);
        const Lettering comment{em, style.grey(0.58F), Face::mono};
        drawing.write(comment.shortened(line.comment, row.right - end), {end, y}, comment);
    }
}

}  // namespace wf::diagram
