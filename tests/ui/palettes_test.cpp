#include "widgets/palettes.hpp"

#include <gtest/gtest.h>

namespace wf::ui {
namespace {

Rgba channels_of(ImU32 colour) {
    const auto level = [&](int shift) { return static_cast<std::uint8_t>(colour >> shift); };
    return {level(IM_COL32_R_SHIFT), level(IM_COL32_G_SHIFT), level(IM_COL32_B_SHIFT)};
}

double legibility(ImU32 ink, ImU32 ground) { return contrast(channels_of(ink), channels_of(ground)); }

// The web's accessibility guidelines ask 4.5 of text, and 3 of lines.
TEST(Palettes, EveryInkCanBeReadOnItsGrounds) {
    for (const Theme theme : {Theme::dark, Theme::light}) {
        SCOPED_TRACE(to_string(theme));
        const Palette& all = palette_of(theme);
        for (const ImU32 ground : {all.canvas, all.panel, all.floating, all.raised}) {
            for (const ImU32 ink : {all.text, all.muted, all.accent, all.good, all.warning, all.error})
                EXPECT_GE(legibility(ink, ground), 4.5) << std::hex << ink << " on " << ground;
        }
        for (const ImU32 ground : {all.accent, all.accent_hovered, all.error})
            EXPECT_GE(legibility(all.on_accent, ground), 4.5) << std::hex << ground;
        const SyntaxColours& code = all.code;
        for (const ImU32 ink : {code.keyword, code.type, code.builtin, code.function, code.number, code.string,
                                code.comment, code.directive, code.sign})
            EXPECT_GE(legibility(ink, all.canvas), 4.5) << std::hex << ink;
        for (const ImU32 line : all.series) EXPECT_GE(legibility(line, all.canvas), 3) << std::hex << line;
    }
}

TEST(Palettes, TheCanvasIsWhatTheViewsDrawAroundThePicture) {
    for (const Theme theme : {Theme::dark, Theme::light})
        EXPECT_EQ(channels_of(palette_of(theme).canvas), Backdrop::of(theme).colour);
}

}  // namespace
}  // namespace wf::ui
