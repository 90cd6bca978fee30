#include "widgets/toasts.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "widgets/context.hpp"
#include "widgets/theme.hpp"

namespace wf::ui {

void toast(std::string message, Severity severity) {
    WidgetContext::current().toasts.add(std::move(message), severity);
}

bool attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const Cancelled&) {
        return false;
    } catch (const std::exception& error) {
        toast(error.what(), Severity::error);
        return false;
    }
}

void Toasts::add(std::string message, Severity severity) {
    constexpr std::size_t most_shown = 3;
    std::erase_if(toasts_, [&](const Toast& shown) { return shown.message == message; });
    if (toasts_.size() == most_shown) toasts_.erase(toasts_.begin());
    const double reading_seconds = (severity == Severity::note ? 2.5 : 5) + static_cast<double>(message.size()) / 25;
    toasts_.push_back({std::move(message), severity, ImGui::GetTime() + reading_seconds});
}

void Toasts::draw(float centre_x, float bottom) {
    std::erase_if(toasts_, [](const Toast& shown) { return shown.until < ImGui::GetTime(); });
    ImDrawList& draw = *ImGui::GetForegroundDrawList();
    const float wrap = em(30);
    for (const Toast& shown : toasts_ | std::views::reverse) {
        const ImVec2 words = ImGui::CalcTextSize(shown.message.c_str(), nullptr, false, wrap);
        const ImVec2 min(std::round(centre_x - words.x / 2 - em(1.5F)), std::round(bottom - words.y - em(1.25F)));
        const ImVec2 max(min.x + words.x + em(3), bottom);
        const ImU32 signal = colour::of(shown.severity);
        draw.AddRectFilled(min, max, colour::raised, em(0.5F));
        draw.AddRect(min, max, colour::faded(signal, 0.7F), em(0.5F));
        draw.AddText({min.x + em(0.75F), min.y + em(0.6F)}, signal, symbol(shown.severity));
        draw.AddText(nullptr, 0, {min.x + em(2), min.y + em(0.6F)}, colour::text, shown.message.c_str(), nullptr, wrap);
        landmark_at("toast", min, {max.x - min.x, max.y - min.y}, shown.message);
        bottom = min.y - em(0.4F);
    }
}

}  // namespace wf::ui
