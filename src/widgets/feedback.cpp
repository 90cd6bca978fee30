#include "widgets/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <ranges>
#include <utility>

#include "widgets/theme.hpp"

namespace wf::ui {
namespace {

Feedback& current_feedback() { return *static_cast<Feedback*>(ImGui::GetIO().UserData); }

}  // namespace

void toast(std::string message, Severity severity) {
    constexpr std::size_t most_shown = 3;
    auto& toasts = current_feedback().toasts_;
    std::erase_if(toasts, [&](const Feedback::Toast& shown) { return shown.message == message; });
    if (toasts.size() == most_shown) toasts.erase(toasts.begin());
    const double reading_seconds = (severity == Severity::note ? 2.5 : 5) + static_cast<double>(message.size()) / 25;
    toasts.push_back({std::move(message), severity, ImGui::GetTime() + reading_seconds});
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

void landmark(std::string_view name, std::string_view value) {
    landmark_at(name, ImGui::GetItemRectMin(), ImGui::IsItemVisible() ? ImGui::GetItemRectSize() : ImVec2(), value);
}

void landmark_at(std::string_view name, ImVec2 corner, ImVec2 size, std::string_view value) {
    Feedback& feedback = current_feedback();
    if (feedback.landmark_file_.empty()) return;
    std::string line(value);
    std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
    feedback.landmarks_ +=
        fmt::format("{}\t{:.0f}\t{:.0f}\t{:.0f}\t{:.0f}\t{}\n", name, corner.x, corner.y, size.x, size.y, line);
}

Feedback::Feedback(std::filesystem::path landmark_file) : landmark_file_(std::move(landmark_file)) {
    ImGui::GetIO().UserData = this;
}

Feedback::~Feedback() { ImGui::GetIO().UserData = nullptr; }

void Feedback::draw_toasts(float centre_x, float bottom) {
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

void Feedback::publish_landmarks() {
    if (landmark_file_.empty()) return;
    // Renamed into place so that a reader never sees half a frame; not `write_file`, which waits for the disk.
    const std::filesystem::path next = landmark_file_.string() + ".next";
    std::ofstream(next) << std::exchange(landmarks_, {});
    std::error_code ignored;
    std::filesystem::rename(next, landmark_file_, ignored);
}

}  // namespace wf::ui
