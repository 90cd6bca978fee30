#pragma once

#include <gtest/gtest.h>
#include <imgui.h>
#include <initializer_list>
#include <memory>
#include <utility>
#include "editor/typing.hpp"
#include "widgets/context.hpp"
#include "widgets/theme.hpp"

namespace wf::ui {

/// Draws a widget in an ImGui context with no screen, and feeds it input as a window would.
class WidgetTest : public ::testing::Test {
  protected:
    WidgetTest() {
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {1280, 720};
        io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
        io.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
        load_fonts();
        ImGui::GetStyle().FontSizeBase = 16;
    }

    virtual void draw() = 0;

    void frames(int count = 3) {
        while (count-- > 0) {
            batch_typed_characters();
            ImGui::NewFrame();
            ImGui::SetNextWindowPos({0, 0});
            ImGui::SetNextWindowSize({400, 300});
            ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
            ImGui::Begin("test", nullptr, ImGuiWindowFlags_NoDecoration);
            ImGui::PopStyleVar();
            draw();
            ImGui::End();
            ImGui::Render();
        }
    }

    void hold(ImGuiKeyChord chord, bool down) {
        for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt}) {
            if ((chord & modifier) != 0) ImGui::GetIO().AddKeyEvent(modifier, down);
        }
        if (const int key = chord & ~ImGuiMod_Mask_) ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(key), down);
        frames(2);
    }

    void keys(std::initializer_list<ImGuiKeyChord> chords) {
        for (const ImGuiKeyChord chord : chords) {
            hold(chord, true);
            hold(chord, false);
        }
    }

    void type(const char* text) {
        ImGui::GetIO().AddInputCharactersUTF8(text);
        frames();
    }

    void drag(ImVec2 from, ImVec2 to) {
        for (const auto& [place, down] : {std::pair(from, true), std::pair(to, false)}) {
            ImGui::GetIO().AddMousePosEvent(place.x, place.y);
            frames(2);
            ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, down);
            frames(2);
        }
    }

  private:
    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_{ImGui::CreateContext(), ImGui::DestroyContext};
    WidgetContext widgets_;
};

}  // namespace wf::ui
