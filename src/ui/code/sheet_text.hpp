#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "editor/code_layout.hpp"
#include "editor/known_names.hpp"
#include "reader/formula/formula.hpp"
#include "scene/scene.hpp"

// What the editor shows about a sheet, and what the pane's buttons write into it.
namespace wf::ui {

struct SheetReading {
    std::vector<reader::SheetLine> lines;
    std::vector<Diagnostic> diagnostics;  ///< Their columns count bytes, as the editor's do.
    bool sound = false;                   ///< It has no mistake.
    std::vector<KnownName> names;         ///< The sheet's own, then the built-in ones.
};

SheetReading read_sheet(const TextModel& sheet);

/// Whether the caret ends a name that has no value yet: the start of a longer one, or a function that lacks its
/// bracket.
bool ends_unfinished_name(const SheetReading& reading, const TextModel& sheet);

/// The names of the definitions that can be drawn alone, of which `alone` is on.
std::vector<EditorLink> alone_links(const SheetReading& reading, std::string_view sheet, std::string_view alone);

/// By line: where a slider or a point now stands, if that is not where the sheet says.
std::map<int, std::string> moved_controls(const SheetReading& reading, const scene::Scene& scene,
                                          const scene::Settings& settings);

/// Adds a slider or a point with an unused name, after those that the sheet starts with, and selects its name.
void add_control_line(TextModel& sheet, reader::SheetLine::Kind kind);

}  // namespace wf::ui
