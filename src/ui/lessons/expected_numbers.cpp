#include "ui/lessons/expected_numbers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "picture/cell_text.hpp"
#include "scene/contents.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr std::size_t most_rows = 5;
constexpr std::size_t most_columns = 10;

std::string expected_text(const check::Result& result, std::size_t element) {
    const std::byte* start = &result.bytes[result.array.offset_of(element)];
    std::vector<std::string> numbers;
    for (const scene::NumberSlot& slot : scene::number_slots(result.array.element))
        numbers.push_back(number_text(slot.scalar, start + slot.offset));
    return fmt::format("{}", fmt::join(numbers, ", "));
}

/// The part of an array that is shown. A matrix keeps its rows, and a single row is wrapped.
struct NumberTable {
    std::size_t count = 0;
    std::size_t stride = 0;  ///< Elements from one row of the table to the next.
    std::size_t columns = 0;

    NumberTable(const Array& array, std::size_t fitting)
        : count(array.count()),
          stride(array.shape.size() > 1 ? array.shape.back() : std::min(fitting, count)),
          columns(std::min(fitting, stride)) {}

    std::size_t rows() const { return std::min((count + stride - 1) / stride, most_rows); }

    std::vector<std::size_t> elements() const {
        std::vector<std::size_t> shown;
        for (std::size_t row = 0; row < rows(); ++row)
            for (std::size_t column = 0; column < columns && row * stride + column < count; ++column)
                shown.push_back(row * stride + column);
        return shown;
    }
};

/// Null if the array was not seen to differ.
const inspect::ElementSet* differing_elements(const Array& array, const inspect::Report* report) {
    if (report == nullptr) return nullptr;
    for (const inspect::Finding& finding : report->findings) {
        if (finding.kind != inspect::Kind::mismatch || finding.array != array.name) continue;
        for (const auto& [index, elements] : finding.elements)
            if (elements.size() == array.count()) return &elements;
    }
    return nullptr;
}

void draw_number_table(const check::Result& result, const NumberTable& table, ImVec2 cell,
                       const inspect::ElementSet* differing) {
    const ImVec2 origin = ImGui::GetCursorScreenPos();
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    for (const std::size_t element : table.elements()) {
        const std::size_t row = element / table.stride;
        const ImVec2 min(origin.x + cell.x * static_cast<float>(element % table.stride),
                         origin.y + cell.y * static_cast<float>(row));
        const ImVec2 max(min.x + cell.x - em(0.125F), min.y + cell.y - em(0.125F));
        draw.AddRectFilled(min, max, colour::raised, em(0.15F));
        if (differing != nullptr && (*differing)[element]) draw.AddRect(min, max, colour::error, em(0.15F));
        const std::string number = expected_text(result, element);
        const ImVec2 size = ImGui::CalcTextSize(number.c_str());
        draw.AddText({std::round((min.x + max.x - size.x) / 2), std::round((min.y + max.y - size.y) / 2)}, colour::text,
                     number.c_str());
    }
    ImGui::Dummy({cell.x * static_cast<float>(table.columns), cell.y * static_cast<float>(table.rows())});
}

}  // namespace

void expected_numbers(const check::Result& result, const inspect::Report* report) {
    const Array& array = result.array;
    const inspect::ElementSet* differing = differing_elements(array, report);
    const float room = ImGui::GetContentRegionAvail().x;
    const ImVec2 padding(em(0.5F), em(0.35F));
    constexpr float font_scale = 0.9F;
    ImVec2 cell(em(1.6F), 0);
    {
        const Font font(Face::mono, font_scale);
        for (const std::size_t element : NumberTable(array, most_columns).elements())
            cell.x = std::max(cell.x, ImGui::CalcTextSize(expected_text(result, element).c_str()).x + padding.x);
        cell = {std::floor(cell.x), std::floor(ImGui::GetFontSize() + padding.y)};
    }
    const NumberTable table(array, std::clamp(static_cast<std::size_t>(room / cell.x), std::size_t{1}, most_columns));
    const char* part = table.elements().size() == table.count ? ""
                       : array.shape.size() > 1               ? "the top left of "
                                                              : "the start of ";
    caption(fmt::format("The goal for {}{}{}", part, array.name,
                        differing != nullptr ? ". Yours differs where outlined." : ""));
    const Font font(Face::mono, font_scale);
    draw_number_table(result, table, cell, differing);
    landmark("Lesson goal/" + array.name, differing != nullptr ? "differs" : "");
}

}  // namespace wf::ui
