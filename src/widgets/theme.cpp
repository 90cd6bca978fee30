#include "widgets/theme.hpp"

#include <implot.h>

#include <cmath>
#include <initializer_list>
#include <string>
#include <string_view>

namespace wf::ui {
namespace {

constexpr float body_pixels = 16;

void add_font(std::string_view bytes, bool merge) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.MergeMode = merge;
    // ImGui only reads the bytes.
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()), static_cast<int>(bytes.size()),
                                               body_pixels, &config);
}

void set_sizes(ImGuiStyle& style) {
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 6};
    style.ItemInnerSpacing = {6, 4};
    style.CellPadding = {6, 3};
    style.IndentSpacing = 16;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 10;
    style.WindowBorderSize = 0;
    style.PopupBorderSize = 1;
    style.WindowRounding = style.PopupRounding = 8;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.ScrollbarRounding = 5;
    style.SeparatorTextBorderSize = 1;
    style.SeparatorTextPadding = {0, 4};
    style.DisabledAlpha = 0.45F;
    style.HoverDelayNormal = style.HoverDelayShort = 0.35F;
}

void set_colours(ImGuiStyle& style) {
    const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(value);
    };
    set(colour::text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
    set(colour::muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    set(colour::panel, {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg, ImGuiCol_Tab});
    set(colour::floating, {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    set(colour::raised,
        {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TableHeaderBg, ImGuiCol_TabSelected, ImGuiCol_TableBorderLight});
    set(colour::line,
        {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
         ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_TableBorderStrong});
    set(colour::in_use.pushed, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered});
    set(colour::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram, ImGuiCol_PlotLines,
                         ImGuiCol_SeparatorActive, ImGuiCol_SeparatorHovered, ImGuiCol_NavCursor, ImGuiCol_TextLink,
                         ImGuiCol_TabSelectedOverline});
    set(colour::faded(colour::accent, 0.6F), {ImGuiCol_SliderGrab});
    set(colour::faded(colour::accent, 0.35F), {ImGuiCol_TextSelectedBg});
    set(colour::faded(colour::accent, 0.18F), {ImGuiCol_Header});
    set(colour::faded(colour::text, 0.03F), {ImGuiCol_TableRowBgAlt});
    set(colour::in_use.veil, {ImGuiCol_ModalWindowDimBg});
    set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_BorderShadow, ImGuiCol_ResizeGrip});
}

void set_plot_style(Theme theme, float scale) {
    ImPlotStyle& style = ImPlot::GetStyle();
    style.PlotPadding = style.LabelPadding = style.LegendPadding = style.LegendInnerPadding = {4 * scale, 4 * scale};
    style.LineWeight = 1.5F * scale;
    style.MarkerSize = 3 * scale;
    style.PlotBorderSize = 0;
    style.Colors[ImPlotCol_FrameBg] = {0, 0, 0, 0};
    style.Colors[ImPlotCol_PlotBg] = ImGui::ColorConvertU32ToFloat4(colour::canvas);
    style.Colors[ImPlotCol_AxisText] = ImGui::ColorConvertU32ToFloat4(colour::muted);
    style.Colors[ImPlotCol_AxisGrid] = ImGui::ColorConvertU32ToFloat4(colour::line);

    const std::string name = "series " + std::string(to_string(theme));
    const auto& series = colour::in_use.series;
    const ImPlotColormap known = ImPlot::GetColormapIndex(name.c_str());
    style.Colormap = known >= 0 ? known : ImPlot::AddColormap(name.c_str(), series.data(), series.size());
    ImPlot::BustColorCache();  // A line keeps the colour that it was first given.
}

}  // namespace

float em(float count) { return std::round(count * body_pixels * ImGui::GetStyle().FontScaleMain); }

Font::Font(Face face, float scale) {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)], body_pixels * scale);
}

Font::~Font() { ImGui::PopFont(); }

void load_fonts() {
    // In the order of Face.
    for (const Face face : {Face::regular, Face::medium, Face::mono}) {
        add_font(font_file(face), false);
        add_font(symbols_font_file(), true);
    }
}

Theme current_theme() { return colour::in_use.theme; }

void apply_theme(Theme theme, float scale) {
    colour::in_use = palette_of(theme);
    ImGuiStyle& style = ImGui::GetStyle();
    style = ImGuiStyle();
    if (theme == Theme::light) ImGui::StyleColorsLight(&style);
    set_sizes(style);
    set_colours(style);
    style.ScaleAllSizes(scale);
    style.FontSizeBase = body_pixels;
    style.FontScaleMain = scale;
    set_plot_style(theme, scale);
}

}  // namespace wf::ui
