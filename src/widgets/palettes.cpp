#include "widgets/palettes.hpp"

namespace wf::ui {
namespace {

constexpr ImU32 rgb(ImU32 red, ImU32 green, ImU32 blue, ImU32 alpha = 255) { return IM_COL32(red, green, blue, alpha); }

// The series are Okabe and Ito's, starting from the accent.
constexpr Palette dark_palette{
    .theme = Theme::dark,
    .canvas = rgb(11, 13, 18),
    .panel = rgb(21, 24, 32),
    .floating = rgb(28, 32, 42),
    .raised = rgb(35, 40, 52),
    .line = rgb(52, 59, 75),
    .pushed = rgb(66, 75, 95),
    .veil = rgb(11, 13, 18, 165),
    .text = rgb(232, 236, 243),
    .muted = rgb(156, 166, 185),
    .accent = rgb(86, 180, 233),
    .accent_hovered = rgb(135, 205, 245),
    .on_accent = rgb(8, 20, 30),
    .good = rgb(70, 210, 170),
    .warning = rgb(245, 215, 90),
    .error = rgb(255, 120, 95),
    .code = {.keyword = rgb(205, 160, 250),
             .type = rgb(110, 190, 240),
             .builtin = rgb(90, 220, 180),
             .function = rgb(235, 222, 160),
             .number = rgb(255, 180, 110),
             .string = rgb(185, 215, 140),
             .comment = rgb(132, 143, 163),
             .directive = rgb(140, 175, 215),
             .sign = rgb(185, 194, 210)},
    .series = {rgb(86, 180, 233), rgb(230, 159, 0), rgb(0, 158, 115), rgb(204, 121, 167), rgb(240, 228, 66),
               rgb(213, 94, 0), rgb(0, 114, 178)},
};

// The same hues, darkened until they can be read on white.
constexpr Palette light_palette{
    .theme = Theme::light,
    .canvas = rgb(247, 248, 250),
    .panel = rgb(255, 255, 255),
    .floating = rgb(255, 255, 255),
    .raised = rgb(230, 234, 240),
    .line = rgb(202, 209, 220),
    .pushed = rgb(173, 182, 197),
    .veil = rgb(40, 48, 64, 100),
    .text = rgb(17, 22, 32),
    .muted = rgb(76, 86, 105),
    .accent = rgb(0, 94, 170),
    .accent_hovered = rgb(0, 72, 135),
    .on_accent = rgb(255, 255, 255),
    .good = rgb(0, 108, 82),
    .warning = rgb(136, 90, 0),
    .error = rgb(182, 28, 22),
    .code = {.keyword = rgb(124, 40, 190),
             .type = rgb(0, 88, 176),
             .builtin = rgb(0, 112, 88),
             .function = rgb(116, 82, 0),
             .number = rgb(180, 62, 0),
             .string = rgb(56, 112, 16),
             .comment = rgb(98, 108, 126),
             .directive = rgb(52, 96, 150),
             .sign = rgb(56, 65, 82)},
    .series = {rgb(0, 94, 170), rgb(213, 94, 0), rgb(0, 135, 98), rgb(176, 80, 134), rgb(150, 125, 0), rgb(60, 60, 70),
               rgb(40, 146, 206)},
};

}  // namespace

const Palette& palette_of(Theme theme) { return theme == Theme::light ? light_palette : dark_palette; }

}  // namespace wf::ui
