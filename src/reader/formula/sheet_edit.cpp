#include "reader/formula/sheet_edit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "lexer/tokens.hpp"
#include "reader/formula/sheet.hpp"

namespace wf::reader {
namespace {

/// The line that states the control, unless an edit has since given the name to something else.
const SheetEntry* entry_of(const Sheet& sheet, const Control& control) {
    const auto index = sheet.find(control.name);
    if (!index) return nullptr;
    const SheetEntry& entry = sheet.entries[*index];
    return entry.has_line() && entry.type == control.type && entry.initial.size() == control.initial.size() ? &entry
                                                                                                            : nullptr;
}

Replacement range_change(const SheetEntry& entry, Range range) {
    const CutLine& line = entry.line;
    if (line.low.empty()) return {line.about.end, line.about.end, fmt::format(" [{}]", to_string(range))};
    return {line.low.front().begin, line.high.back().end, to_string(range)};
}

}  // namespace

std::string sheet_with_values(std::string_view sheet, std::span<const Control> controls, const Settings& settings) {
    std::vector<Replacement> changes;
    const Sheet before = read_sheet(sheet);
    for (const Control& control : controls) {
        const SheetEntry* const entry = entry_of(before, control);
        const std::string value = to_string(control, value_of(control, settings));
        if (entry == nullptr || value == to_string(control, entry->initial)) continue;
        changes.push_back(
            {entry->line.value.front().begin, entry->line.value.back().end,
             control.initial.size() == 1 ? value : fmt::format("({})", fmt::join(split(value, ","), ", "))});
    }
    // A guessed range may follow the value, and is then written down so that the slider keeps its scale.
    const Sheet after = changes.empty() ? before : read_sheet(replaced(sheet, std::move(changes)));
    std::vector<Replacement> ranges;
    for (const Control& control : controls) {
        const SheetEntry* const entry = entry_of(after, control);
        if (entry != nullptr && entry->range && to_string(*entry->range) != to_string(control.range))
            ranges.push_back(range_change(*entry, control.range));
    }
    return replaced(after.text, std::move(ranges));
}

std::string sheet_with_range(std::string_view sheet, const Control& control, Range range, const Settings& settings) {
    const Sheet parsed = read_sheet(sheet);
    if (const SheetEntry* const entry = entry_of(parsed, control))
        return entry->range ? replaced(sheet, {range_change(*entry, range)}) : parsed.text;
    if (control.initial.size() != 1 || control.type == Scalar::boolean) return parsed.text;
    return fmt::format("{} = {} [{}]{}{}", control.name, to_string(control, value_of(control, settings)),
                       to_string(range), sheet.find("\r\n") == std::string_view::npos ? "\n" : "\r\n", sheet);
}

}  // namespace wf::reader
