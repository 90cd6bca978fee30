#include "ui/scene_tab/arguments_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "studio/arguments/corrections.hpp"
#include "ui/scene_tab/origin_words.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

using scene::ArgumentRole;
using studio::KernelArgument;

constexpr const char* arguments_title = "Arguments";

/// One line: the name, what it gets, and how far that can be trusted. Returns whether it was clicked.
bool argument_line(const KernelArgument& argument, std::string_view list, bool chosen) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const std::string name = fmt::format("{}/{}", list, argument.name);
    const std::string summary = studio::summary_of(argument);
    const OriginWords origin = origin_words(argument.origin);
    const bool clicked = ImGui::Selectable(("##" + name).c_str(), chosen, ImGuiSelectableFlags_NoAutoClosePopups);
    landmark(name, summary);
    titled_tooltip(fmt::format("{} {}", argument.declared, argument.name),
                   fmt::format("{} {}", studio::meaning_of(argument.role), origin.meaning));

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float column = std::round(std::min(width * 0.36F, em(10)));
    draw.AddText(at, colour::text, shortened(argument.name, column - em(0.4F)).c_str());
    const float mark = argument.origin <= Origin::observed ? width_of(origin.word) : 0;
    draw.AddText({at.x + column, at.y}, colour::muted, shortened(summary, width - column - mark - em(0.4F)).c_str());
    if (mark > 0) draw.AddText({at.x + width - mark, at.y}, origin.ink, origin.word);
    return clicked;
}

void role_field(std::span<const KernelArgument> all, const KernelArgument& argument, scene::Settings& settings) {
    std::vector<ArgumentRole> roles = argument.possible_roles();
    if (std::ranges::count(roles, argument.role) == 0) roles.push_back(argument.role);
    std::vector<std::string> names;
    names.reserve(roles.size());
    for (const ArgumentRole role : roles) names.emplace_back(to_string(role));
    int chosen = static_cast<int>(std::ranges::find(roles, argument.role) - roles.begin());
    if (choice_row("Role", chosen, names, "What the kernel expects to get here."))
        studio::correct_role(settings, all, argument, roles[chosen]);
}

void type_field(const KernelArgument& argument, scene::Settings& settings) {
    std::vector<std::string> names;
    for (const NamedFormat& named : pixel_formats()) names.emplace_back(named.name);
    const std::optional<PixelFormat> format = argument.format();
    if (!format) names.push_back(argument.array ? to_string(argument.array->element) : "");
    int chosen = static_cast<int>((format ? std::ranges::find(names, to_string(*format)) : std::prev(names.end())) -
                                  names.begin());
    if (choice_row("Type", chosen, names, "What one pixel or element is. The pointer's own type need not say it all."))
        studio::correct_format(settings, argument, pixel_formats()[chosen].format);
}

void pointer_fields(const KernelArgument& argument, scene::Settings& settings) {
    static const std::vector<std::string> sizes{"256x256", "512x512", "640x480", "800x600", "1024x1024", "1280x720"};
    static const std::vector<std::string> fillings{"zeros", "random", "index"};
    const bool has_pixels = argument.role == ArgumentRole::picture || argument.role == ArgumentRole::image;
    type_field(argument, settings);
    ImGui::TableNextColumn();
    const auto shape =
        has_pixels ? field_row("Shape", argument.array ? to_string(view_size(*argument.array)) : "", sizes,
                               "The picture's width and height in pixels.")
                   : field_row("Shape", argument.shape, {}, "As in C, such as [20][12], [n] or [height][width].");
    if (shape) attempt([&] { studio::correct_shape(settings, argument, *shape); });
    ImGui::TableNextColumn();
    if (has_pixels) return ImGui::Dummy({1, ImGui::GetFrameHeight()});
    if (const auto contents =
            field_row("Starts as", argument.contents, fillings,
                      "zeros, random, random(1..6), index, a list such as {2, 7, 1}, or a .npy file."))
        studio::correct_contents(settings, argument, *contents);
}

void value_field(const KernelArgument& argument, scene::Settings& settings) {
    const auto value = field_row("Value", argument.value, {}, "A number, in place of any other role.");
    if (value) attempt([&] { studio::correct_value(settings, argument, *value); });
    ImGui::TableNextColumn();
    ImGui::Dummy({1, ImGui::GetFrameHeight()});
}

}  // namespace

void ArgumentsPanel::draw() {
    const auto& program = live_.program();
    if (!program || program->scene.recorded) return;
    const studio::ShownFrame& shown = live_.shown();
    const Arguments all = studio::list_arguments(program->scene, document_.settings,
                                                 shown.program == program ? shown.arrays : std::span<const Array>());
    if (all.empty()) return;
    bool opens = heading(arguments_title, "Correct…##Correct arguments");
    const KernelArgument& least_sure = *std::ranges::min_element(all, {}, &KernelArgument::origin);
    if (opens) chosen_ = least_sure.name;
    const bool all_known = least_sure.origin >= Origin::read;
    if (all_known) caption("The file says what each one is.");
    for (const KernelArgument& argument : all) {
        if (all_known || !argument_line(argument, "argument", false)) continue;
        chosen_ = argument.name;
        opens = true;
    }
    if (opens) ImGui::OpenPopup(arguments_title);
    if (!begin_dialog(arguments_title, 64)) return cards_.clear();
    draw_dialog(all);
    ImGui::EndPopup();
}

void ArgumentsPanel::draw_dialog(const Arguments& all) {
    const bool typing = ImGui::GetIO().WantTextInput;
    auto argument = std::ranges::find(all, chosen_, &KernelArgument::name);
    if (argument == all.end()) argument = all.begin();
    if (std::exchange(carded_, argument->name) != argument->name) cards_.clear();
    // While a correction is being built, the list is still the old one.
    const auto& program = live_.program();
    const bool is_shown = live_.shown().program == program && !compile::needs_rebuild(*program, document_.settings);
    if (is_shown || live_.settled())
        cards_.show(program, document_.view, studio::likely_readings(document_.settings, all, *argument));
    const ImVec2 corner = ImGui::GetCursorPos();
    const float list_width = std::round(ImGui::GetContentRegionAvail().x * 0.3F);
    ImGui::SetCursorPosX(corner.x + list_width + em(1));
    ImGui::BeginChild("chosen", {0, 0}, ImGuiChildFlags_AutoResizeY);
    draw_fields(all, *argument);
    heading("Likely readings");
    if (auto picked = cards_.draw()) document_.settings = std::move(*picked);
    ImGui::EndChild();
    const float height = ImGui::GetItemRectSize().y;

    ImGui::SetCursorPos(corner);
    ImGui::BeginChild("list", {list_width, height});
    for (const KernelArgument& each : all)
        if (argument_line(each, "choose", &each == &*argument)) chosen_ = each.name;
    ImGui::EndChild();

    if (const studio::Failure* failure = live_.failure(); failure != nullptr && !failure->diagnostics.empty())
        notice(Severity::error, failure->diagnostics.front().message);
    if (draw_buttons(all) || (!typing && ImGui::IsKeyPressed(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
}

void ArgumentsPanel::draw_fields(const Arguments& all, const KernelArgument& argument) {
    {
        const Font font(Face::mono);
        text(fmt::format("{} {}", argument.declared, argument.name));
    }
    const OriginWords origin = origin_words(argument.origin);
    ImGui::SameLine(0, em(0.8F));
    text(origin.word, origin.ink);
    tooltip(origin.meaning);
    caption(studio::meaning_of(argument.role));
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.6F), em(0.15F)});
    ImGui::PushID(argument.name.c_str());
    if (ImGui::BeginTable("fields", 2, ImGuiTableFlags_SizingStretchSame)) {
        ImGui::TableNextColumn();
        role_field(all, argument, document_.settings);
        ImGui::TableNextColumn();
        (argument.is_pointer() ? pointer_fields : value_field)(argument, document_.settings);
        ImGui::EndTable();
    }
    ImGui::PopID();
    ImGui::PopStyleVar();
}

bool ArgumentsPanel::draw_buttons(const Arguments& all) {
    scene::Settings& settings = document_.settings;
    bool closes = false;
    ImGui::Spacing();
    ImGui::BeginDisabled(studio::corrections_in(settings, all) == scene::Settings());
    if (button("Write as directives", "Adds the comments that say this to the code. Saving the file does so too.",
               Look::primary)) {
        closes = attempt([&] {
            commands_.send(command::ReplaceText{studio::corrected_text(document_.source(), settings, all)});
            commands_.send(command::GoToLine{1});
            settings = studio::without_corrections(settings, all);
        });
    }
    ImGui::SameLine();
    if (button("Reset##Reset arguments", "Takes every argument as the file says."))
        settings = studio::without_corrections(settings, all);
    ImGui::EndDisabled();
    ImGui::SameLine();
    return button("Close", {}, Look::plain, em(6)) || closes;
}

}  // namespace wf::ui
