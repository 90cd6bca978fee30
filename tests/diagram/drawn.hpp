#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "diagram/pointing.hpp"
#include "play/record.hpp"

namespace wf::test {

inline std::shared_ptr<const inspect::Survey> survey_of(const scene::Source& source,
                                                        const scene::Settings& settings = {}) {
    return std::make_shared<const inspect::Survey>(
        play::record({compile::build(source, settings, {}), settings}).sequence);
}

inline std::shared_ptr<const inspect::Survey> gallery_survey(std::string_view name) {
    return survey_of(scene::built_in_source(name));
}

/// A diagram, with its parts looked up by name.
struct Drawn : diagram::Diagram {
    Drawn(const std::shared_ptr<const inspect::Survey>& survey, const MemoryView& view, Size size = {1280, 720},
          Theme theme = Theme::dark)
        : Diagram(diagram::draw_diagram(diagram::take_snapshot(survey, view),
                                        {.size = size, .backdrop = Backdrop::of(theme), .view = view})) {}

    const diagram::ArrayState& state(std::string_view name) const {
        for (const diagram::ArrayState& any : snapshot->arrays())
            if (any.array->name == name) return any;
        throw Error("No array " + std::string(name));
    }

    const diagram::Sheet& sheet(std::string_view name, std::optional<std::size_t> step = {}) const {
        for (const diagram::PlacedSheet& placed : sheets)
            if (placed.sheet.name == name && placed.step == step) return placed.sheet;
        throw Error("No sheet " + std::string(name));
    }

    /// Those that are written with their place in that area.
    std::vector<std::string> words(std::optional<Area> area = {}) const {
        std::vector<std::string> found;
        for (const Drawing::Shape& shape : drawing.shapes())
            if (const auto* any = std::get_if<Drawing::Words>(&shape);
                any != nullptr && (!area || area->contains(any->pen)))
                found.push_back(any->text);
        return found;
    }
};

inline std::set<std::uint32_t> with_mark(const diagram::Marks& marks, diagram::Mark mark) {
    std::set<std::uint32_t> found;
    for (const std::uint32_t index : marks.marked())
        if (marks.at(index) == mark) found.insert(index);
    return found;
}

}  // namespace wf::test
