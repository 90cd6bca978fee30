#include "diagram/diagram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "diagram/parts.hpp"

namespace wf::diagram {
namespace {

std::string invitation(const Snapshot& snapshot, const MemoryView& view) {
    if (snapshot.arrays().empty()) return view.grid ? "Click a block or a thread." : "";
    if (!view.grid) return view.source ? "Click an element or a line of the source." : "Click an element.";
    return view.source ? "Click an element, a block, a thread or a line of the source."
                       : "Click an element, a block or a thread.";
}

void draw_heading(Diagram& diagram, Area area, const DiagramOptions& options) {
    const Style& style = diagram.style;
    const Caption& caption = diagram.caption = caption_of(*diagram.snapshot);
    // Text shrinks a little before it is cut short.
    const auto write = [&](const std::string& text, Area row, Lettering lettering) {
        if (text.empty()) return;
        const float fitting = std::floor(row.width() / text_width(text, lettering.face));
        lettering.em = std::clamp(fitting, std::min(0.7F * style.em, lettering.em), lettering.em);
        diagram.drawing.write(lettering.shortened(text, row.width()), {row.left, row.centre().y}, lettering);
    };
    write(caption.headline, area.cut_top(1.7F * style.em), style.title(1.15F));
    const bool invites = options.invites_clicks && caption.detail.empty();
    write(invites ? invitation(*diagram.snapshot, options.view) : caption.detail, area, style.text(0.9F));
}

void draw_key(Diagram& diagram, Area area) {
    const Style& style = diagram.style;
    const Lettering lettering = style.text(0.7F);
    const float side = std::round(0.7F * style.em);
    for (const KeyEntry& entry : key_of(*diagram.snapshot)) {
        if (side + 0.3F * style.em + lettering.width(entry.meaning) > area.width()) return;
        const float top = std::round(area.centre().y - side / 2);
        diagram.drawing.fill({area.left, top, area.left + side, top + side},
                             style.marked(style.grey(0.14F), entry.mark));
        area.left =
            diagram.drawing.write(entry.meaning, {area.left + side + 0.3F * style.em, area.centre().y}, lettering) +
            style.em;
    }
}

}  // namespace

std::vector<int> active_lines(const Snapshot& snapshot) {
    // Not every line that ran: the optimiser moves arithmetic across barriers, but no shared access.
    std::set<int> lines{snapshot.step() ? 0 : snapshot.trace().line};
    for (const inspect::Phase& phase : snapshot.phases().first(snapshot.step() ? snapshot.phases().size() : 0)) {
        lines.insert(phase.barrier_line);
        for (const inspect::WarpAccess& access : phase.accesses) lines.insert(access.line);
    }
    lines.erase(0);
    return {lines.begin(), lines.end()};
}

Diagram draw_diagram(std::shared_ptr<const Snapshot> snapshot, const DiagramOptions& options) {
    const auto [width, height] = options.size;
    const float em = std::max(std::floor(std::min(static_cast<float>(width) / 60, static_cast<float>(height) / 33)),
                              options.least_em);
    Diagram diagram{std::move(snapshot), Style(options.backdrop, em), Drawing(options.size)};
    const Snapshot& shown = *diagram.snapshot;
    const MemoryView& view = options.view;

    Area room = diagram.drawing.whole().grown(-0.5F * em);
    room.cut_left(0.3F * em);
    room.cut_right(0.3F * em);
    draw_heading(diagram, room.cut_top(3 * em), options);
    room.cut_top(0.4F * em);

    const bool points_at_lanes = options.pointed_line != view.line && !accesses_on(shown, options.pointed_line).empty();
    const int line = points_at_lanes ? options.pointed_line : view.line;
    const bool narrow = room.width() < 1.25F * room.height();
    Area side;
    Area source;
    if (view.source) {
        const Point size = source_size(shown, diagram.style, (narrow ? (view.grid ? 0.6F : 1) : 0.4F) * room.width());
        side = narrow ? room.cut_bottom(std::min(size.y, 0.42F * room.height()))
                      : room.cut_right(std::max(size.x, 0.3F * room.width()));
        source = !view.grid ? std::exchange(side, {})
                 : narrow   ? side.cut_left(0.6F * side.width())
                            : side.cut_top(std::min(size.y, 0.62F * side.height()));
        narrow ? side.cut_left(em) : side.cut_top(0.6F * em);
    } else if (view.grid) {
        side = narrow ? room.cut_bottom(0.3F * room.height()) : room.cut_right(0.27F * room.width());
    }
    if (view.source || view.grid) narrow ? room.cut_bottom(0.5F * em) : room.cut_right(1.2F * em);

    Area lanes;
    if (view.line != 0 || (points_at_lanes && side.empty())) {
        const auto count =
            static_cast<float>(std::max<std::size_t>(accesses_on(shown, view.line != 0 ? view.line : line).size(), 1));
        lanes = room.cut_bottom(std::min(7 * em * count, 0.55F * room.height()));
        room.cut_bottom(0.3F * em);
    } else if (points_at_lanes) {
        lanes = std::exchange(side, {});
    }
    Area foot = room.cut_bottom(1.2F * em);
    if (const Shuffle shuffle = shown.survey().sequence().shuffle) {
        const std::string words = "Shuffled with seed " + to_string(shuffle);
        const Area place = foot.cut_right(diagram.style.title(0.7F).width(words));
        diagram.drawing.write(words, {place.left, place.centre().y}, diagram.style.title(0.7F));
    }
    if (!shown.survey().report().faults.empty()) {
        Lettering warning = diagram.style.title(0.7F);
        warning.colour = diagram.style.trouble;
        const int at = shown.survey().report().faults.front().line;
        const std::string words = at == 0 ? "A thread faulted  " : fmt::format("A thread faulted on line {}  ", at);
        const Area place = foot.cut_right(warning.width(words));
        diagram.drawing.write(words, {place.left, place.centre().y}, warning);
    }
    draw_key(diagram, foot);
    room.cut_bottom(0.3F * em);
    if (!room.empty()) draw_arrays(diagram, room, options);
    if (!source.empty()) draw_source(diagram, source, line);
    if (!side.empty()) draw_grid(diagram, side, options);
    if (!lanes.empty()) draw_lanes(diagram, lanes, line);
    return diagram;
}

}  // namespace wf::diagram
