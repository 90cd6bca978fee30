#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "core/text.hpp"
#include "diagram/parts.hpp"

namespace wf::diagram {
namespace {

constexpr std::int64_t sector_bytes = 32;
constexpr std::int64_t bank_bytes = 4;
constexpr std::int64_t banks = 32;

/// The warp that the user has chosen, or that of the thread which they have.
std::uint32_t warp_in_question(const Snapshot& snapshot) {
    const inspect::Selection& selection = snapshot.trace().selection;
    if (selection.warp) return *selection.warp;
    if (selection.thread) return *selection.thread / warp_size;
    const std::span<const std::uint32_t> marked = snapshot.threads().marked();
    // A cell's own threads were marked first.
    return selection.cell && !marked.empty() ? marked.front() / warp_size : 0;
}

/// ` in step 2`, unless that is the step that is shown.
std::string other_step_of(const Snapshot& snapshot, const inspect::WarpAccess& access) {
    const std::vector<inspect::Phase>& phases = snapshot.history().phases;
    for (std::size_t step = 1; snapshot.step() && step <= phases.size(); ++step)
        if (step != snapshot.step() &&
            std::ranges::any_of(phases[step - 1].accesses, [&](const auto& it) { return &it == &access; }))
            return fmt::format(" in step {}", step);
    return "";
}

/// One access: its lanes in a row, with a line from each to its place in memory.
class AccessFigure {
  public:
    AccessFigure(Diagram& diagram, const inspect::WarpAccess& access, Area area)
        : drawing_(diagram.drawing),
          style_(diagram.style),
          access_(access),
          array_(diagram.snapshot->survey().arrays()[access.array]),
          good_(access.lanes & ~access.dropped),
          colour_(access.kind == AccessKind::load ? style_.read : style_.written),
          heading_(area.cut_top(1.25F * style_.em)),
          margin_(area.cut_left(style_.small().width("sector") + 0.4F * style_.em)),
          lanes_(area.cut_top(std::min(0.95F * style_.em, 0.22F * area.height()))),
          labels_(area.cut_bottom(0.9F * style_.em)),
          rest_(area) {}

    /// `when` follows the heading.
    void draw(std::string_view when) {
        draw_lane_boxes();
        std::string cost = array_.space == ptx::Space::shared ? draw_banks() : draw_sectors();
        if (access_.dropped != 0)
            cost += fmt::format("; {} not allowed", counted(std::popcount(access_.dropped), "lane"));
        const Lettering title = style_.title(0.8F);
        const std::string who = fmt::format("Warp {} {} {}{}", access_.warp, verb_of(access_.kind), array_.name, when);
        const float after =
            drawing_.write(title.shortened(who, heading_.width()), {heading_.left, heading_.centre().y}, title) +
            0.5F * style_.em;
        const Lettering text = style_.text(0.75F);
        drawing_.write(text.shortened(cost, heading_.right - after), {after, heading_.centre().y}, text);
    }

  private:
    Area column_of(Area row, std::int64_t index) const {
        const float width = row.width() / warp_size;
        const float left = row.left + width * static_cast<float>(index);
        return {std::round(left), row.top, std::round(left + width) - 1, row.bottom};
    }

    /// Every number if they fit, and else every fourth.
    void number(Area box, std::int64_t index, Rgba ink) {
        const Lettering lettering{std::max(std::min(style_.small().em, 0.75F * box.width()), style_.least_em()), ink,
                                  Face::regular, 0.5F};
        if (lettering.width("31") <= box.width() || index % 4 == 0)
            drawing_.write(std::to_string(index), box.centre(), lettering);
    }

    void name_row(const char* name, Area row) { drawing_.write(name, {margin_.left, row.centre().y}, style_.small()); }

    void draw_lane_boxes() {
        name_row("lane", lanes_);
        for (int lane = 0; lane < warp_size; ++lane) {
            const Area box = column_of(lanes_, lane);
            const bool tried = (access_.lanes & inspect::lane_bit(lane)) != 0;
            const Rgba colour = (good_ & inspect::lane_bit(lane)) != 0 ? colour_ : style_.trouble;
            tried ? drawing_.fill(box, colour) : drawing_.outline(box, 1, style_.grey(0.2F));
            number(box, lane, tried ? ink_on(colour) : style_.grey(0.45F));
        }
    }

    void join(int lane, Point to) {
        drawing_.line({column_of(lanes_, lane).centre().x, lanes_.bottom}, to, 0.055F * style_.em,
                      blended(style_.paper, colour_, 0.75F));
    }

    std::string draw_sectors() {
        std::set<std::int64_t> bytes;
        inspect::for_each_lane(good_, [&](int lane) {
            for (std::uint32_t byte = 0; byte < access_.size; ++byte)
                bytes.insert(std::int64_t{access_.offsets[lane]} + byte);
        });
        if (bytes.empty()) return "nothing";
        // Where each sector starts, in sectors' widths. Those that are skipped leave only a gap.
        std::map<std::int64_t, float> starts;
        float end = 0;
        for (const std::int64_t byte : bytes) {
            if (starts.contains(byte / sector_bytes)) continue;
            if (!starts.empty() && !starts.contains(byte / sector_bytes - 1)) end += 0.25F;
            starts[byte / sector_bytes] = end++;
        }
        const Area row = rest_.cut_bottom(std::min(1.1F * style_.em, 0.4F * rest_.height()));
        const float width = row.width() / std::max(end, 4.0F);
        const auto place_of = [&](std::int64_t byte) {
            return row.left +
                   width * (starts.at(byte / sector_bytes) + static_cast<float>(byte % sector_bytes) / sector_bytes);
        };
        name_row("sector", row);
        float labelled = row.left - style_.em;
        for (const auto& [sector, start] : starts) {
            const Area box{row.left + width * start, row.top, row.left + width * (start + 1) - 1, row.bottom};
            drawing_.fill(box, style_.grey(0.22F));
            const std::string name = name_at(array_, sector * sector_bytes);
            if (box.left < labelled + 0.6F * style_.em || box.left + style_.small().width(name) > row.right) continue;
            labelled = drawing_.write(name, {box.left, labels_.centre().y + 1}, style_.small());
        }
        inspect::for_each_lane(good_, [&](int lane) {
            const float left = place_of(access_.offsets[lane]);
            const float length = width * static_cast<float>(access_.size) / sector_bytes;
            drawing_.fill({left, row.top, left + std::max(length - 1, 2.0F), row.bottom}, colour_);
            join(lane, {left + length / 2, row.top});
        });
        for (const auto& [sector, start] : starts)
            drawing_.outline({row.left + width * start, row.top - 1, row.left + width * (start + 1), row.bottom + 1}, 1,
                             style_.grey(width > 2 * style_.em ? 0.85F : 0.4F));

        if (array_.space == ptx::Space::constant || array_.placement.texture) {
            return fmt::format("{} of {} memory", counted(bytes.size(), "byte"),
                               array_.placement.texture ? "texture" : "constant");
        }
        return fmt::format("{}: {} of their {} bytes are used", counted(starts.size(), "sector"), bytes.size(),
                           starts.size() * sector_bytes);
    }

    std::string draw_banks() {
        const auto word_of = [&](int lane) {
            return (static_cast<std::int64_t>(array_.shared_offset) + access_.offsets[lane]) / bank_bytes;
        };
        const std::int64_t words_each = divide_up<std::int64_t>(access_.size, bank_bytes);
        std::map<std::int64_t, std::set<std::int64_t>> words;
        inspect::for_each_lane(good_, [&](int lane) {
            for (std::int64_t word = word_of(lane); word < word_of(lane) + words_each; ++word)
                words[word % banks].insert(word);
        });
        std::size_t deepest = 1;
        for (const auto& [bank, own] : words) deepest = std::max(deepest, own.size());
        // Wide accesses are served half or a quarter of a warp at a time, which is no conflict.
        const bool conflicts = access_.units > 1;

        const float level = std::min(0.8F * style_.em, 0.6F * rest_.height() / static_cast<float>(deepest));
        const Area row = rest_.cut_bottom(level * static_cast<float>(deepest));
        name_row("bank", labels_);
        for (std::int64_t bank = 0; bank < banks; ++bank) {
            Area box = column_of(row, bank);
            drawing_.fill(box, style_.grey(0.12F));
            number(column_of(labels_, bank), bank, style_.ink.line);
            const std::size_t count = words.contains(bank) ? words.at(bank).size() : 0;
            for (std::size_t word = 0; word < count; ++word) {
                Area part = box.cut_top(level);
                part.cut_bottom(level > 3 ? 1 : 0);
                drawing_.fill(part, conflicts && count > 1 ? style_.trouble : colour_);
            }
        }
        inspect::for_each_lane(
            good_, [&](int lane) { join(lane, {column_of(row, word_of(lane) % banks).centre().x, row.top}); });

        if (access_.kind == AccessKind::atomic) {
            std::map<std::int64_t, std::size_t> lanes_at;
            std::size_t most = 0;
            inspect::for_each_lane(good_, [&](int lane) { most = std::max(most, ++lanes_at[word_of(lane)]); });
            if (most > 1) return fmt::format("{} lanes update one element, and take turns", most);
        }
        if (conflicts && words_each > 1)
            return fmt::format("a {}-way conflict, with a {} of the warp served at a time", access_.units,
                               words_each == 2 ? "half" : "quarter");
        if (!conflicts) return fmt::format("{}, and no conflict", counted(words.size(), "bank"));
        return fmt::format("a {}-way conflict: {} in one bank take turns", access_.units, counted(deepest, "word"));
    }

    Drawing& drawing_;
    const Style& style_;
    const inspect::WarpAccess& access_;
    const inspect::SurveyedArray& array_;
    inspect::LaneMask good_;
    Rgba colour_;
    Area heading_;
    Area margin_;
    Area lanes_;
    Area labels_;
    Area rest_;
};

}  // namespace

std::vector<const inspect::WarpAccess*> accesses_on(const Snapshot& snapshot, int line) {
    std::vector<const inspect::WarpAccess*> found;
    if (line == 0) return found;
    for (const std::span<const inspect::Phase> phases : {snapshot.phases(), std::span(snapshot.history().phases)}) {
        // If that warp does not run the line, the first that does stands in.
        for (std::optional<std::uint32_t> warp :
             {std::optional(warp_in_question(snapshot)), std::optional<std::uint32_t>()}) {
            for (const inspect::Phase& phase : phases) {
                for (const inspect::WarpAccess& access : phase.accesses) {
                    if (access.line != line || warp.value_or(access.warp) != access.warp) continue;
                    warp = access.warp;
                    const auto alike = [&](const inspect::WarpAccess* other) {
                        return other->array == access.array && other->kind == access.kind;
                    };
                    if (std::ranges::none_of(found, alike)) found.push_back(&access);
                }
            }
            if (!found.empty()) return found;
        }
    }
    return found;
}

void draw_lanes(Diagram& diagram, Area area, int line) {
    const Style& style = diagram.style;
    const std::vector<const inspect::WarpAccess*> accesses = accesses_on(*diagram.snapshot, line);
    if (accesses.empty()) {
        const bool exists =
            std::cmp_less_equal(line, split(diagram.snapshot->survey().sequence().sources.front().text, "\n").size());
        diagram.drawing.write(exists ? fmt::format("In this block's compiled code, line {} touches no array.", line)
                                     : fmt::format("The source has no line {}.", line),
                              {area.left, area.centre().y}, style.text());
        return;
    }
    const std::size_t shown =
        std::clamp<std::size_t>(static_cast<std::size_t>(area.height() / (4.1F * style.em)), 1, accesses.size());
    if (shown < accesses.size()) {
        const Area note = area.cut_bottom(0.8F * style.em);
        diagram.drawing.write(fmt::format("There is no room here for the line's other {}.",
                                          accesses.size() - shown == 1 ? "access" : "accesses"),
                              {note.left, note.centre().y}, style.small());
    }
    const float height = std::min(area.height() / static_cast<float>(shown), 8 * style.em);
    for (const inspect::WarpAccess* access : std::span(accesses).first(shown)) {
        Area own = area.cut_top(height);
        own.cut_bottom(0.2F * style.em);
        AccessFigure(diagram, *access, own).draw(other_step_of(*diagram.snapshot, *access));
    }
}

}  // namespace wf::diagram
