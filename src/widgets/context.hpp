#pragma once

#include <imgui.h>
#include <filesystem>
#include <utility>
#include "widgets/landmarks.hpp"
#include "widgets/toasts.hpp"

namespace wf::ui {

/// Where `toast` and `landmark` put what they are given. It belongs to the current ImGui context while it lives.
struct WidgetContext {
    explicit WidgetContext(std::filesystem::path landmark_file = {}) : landmarks(std::move(landmark_file)) {
        ImGui::GetIO().UserData = this;
    }
    WidgetContext(const WidgetContext&) = delete;
    WidgetContext& operator=(const WidgetContext&) = delete;
    ~WidgetContext() { ImGui::GetIO().UserData = nullptr; }

    static WidgetContext& current() { return *static_cast<WidgetContext*>(ImGui::GetIO().UserData); }

    Toasts toasts;
    LandmarkFile landmarks;
};

}  // namespace wf::ui
