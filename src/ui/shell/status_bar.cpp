#include <fmt/format.h>

#include "core/text.hpp"
#include "ui/shell/status_bar.hpp"
#include "widgets/glossary.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// Left out where the window is too narrow for it.
void status_item(std::string_view name, const std::string& words, std::string_view help, ImU32 ink = colour::muted) {
    if (ImGui::CalcTextSize(words.c_str()).x > ImGui::GetContentRegionAvail().x) return;
    text(words, ink);
    landmark(name, words);
    tooltip(help);
    ImGui::SameLine(0, em(1.4F));
}

void backend_items(const studio::ShownFrame& shown, studio::BackendChoice& backend_choice) {
    const bool on_gpu = (shown.has_run() ? shown.backend : backend_choice.target().backend()) == Backend::gpu;
    const std::string& reason = backend_choice.target().reason;
    std::string name = on_gpu ? "GPU" : "Simulator";
    if (shown.has_run()) name = shown.executor.starts_with(name) ? shown.executor : name + ": " + shown.executor;
    text("●", on_gpu ? colour::good : backend_choice.lost() ? colour::error : colour::accent);
    ImGui::SameLine(0, em(0.3F));
    ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    if (ImGui::Button((name + "###backend").c_str())) ImGui::OpenPopup("back ends");
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    landmark("backend", name);
    tooltip(on_gpu ? "Click to choose where kernels run." : fmt::format("{}\n{}", meaning_of("Simulator"), reason));
    if (ImGui::BeginPopup("back ends")) {
        backend_menu(backend_choice);
        ImGui::EndPopup();
    }
    ImGui::SameLine(0, em(1.4F));

    if (shown.has_run() && shown.plan.shuffle) {
        status_item("shuffle", "Shuffled, seed " + to_string(shown.plan.shuffle), meaning_of("Shuffle"),
                    colour::warning);
    }
    // In a narrow window a finding needs the room, and the tooltip still has the reason.
    if (!on_gpu && !reason.empty() && (backend_choice.lost() || ImGui::GetWindowWidth() > em(60))) {
        status_item("reason", backend_choice.lost() ? "CUDA was lost" : "No usable NVIDIA GPU", reason,
                    backend_choice.lost() ? colour::error : colour::muted);
    }
    if (!on_gpu || !shown.path) return;
    if (shown.picture && shown.path == gpu::Path::interop) {
        status_item("path", "Interop", meaning_of("Interop"));
    } else if (shown.picture) {
        status_item("path", "Host copy", fmt::format("{}\n{}", shown.path_reason, meaning_of("Host copy")),
                    colour::warning);
    }
    if (!backend_choice.target().guards) status_item("guards", "Guards off", meaning_of("Guards"), colour::warning);
}

void launch_item(const studio::ShownFrame& shown) {
    const LaunchShape& shape = shown.plan.main_launch().shape;
    const std::uint64_t warps = shape.grid.count() * divide_up<std::uint64_t>(shape.block.count(), warp_size);
    const auto of_shape = [](Dim3 sides, std::string_view noun) {
        return sides.count() == sides.x ? counted(sides.x, noun) : fmt::format("{} {}s", to_string(sides), noun);
    };
    const scene::Scene& scene = shown.program->scene;
    const std::string words =
        scene.has_picture ? fmt::format("{} blocks of {} threads", to_string(shape.grid), to_string(shape.block))
                          : fmt::format("{} of {}", of_shape(shape.grid, "block"), of_shape(shape.block, "thread"));
    const std::string work = scene.has_picture ? ", for " + counted(shown.plan.size.area(), "pixel") : "";
    status_item("launch", words,
                fmt::format("{} in {}{}.", counted(shape.grid.count() * shape.block.count(), "thread"),
                            counted(warps, "warp"), work));
}

}  // namespace

void backend_menu(studio::BackendChoice& backend_choice) {
    const bool has_card = backend_choice.device() != nullptr;
    const bool on_gpu = backend_choice.target().backend() == Backend::gpu;
    if (menu_item("On the GPU", nullptr, on_gpu, has_card && !backend_choice.shuffled()))
        backend_choice.select(Backend::gpu);
    if (menu_item("In the simulator", nullptr, !on_gpu)) backend_choice.select(Backend::sim);
    if (!has_card || backend_choice.shuffled()) {
        ImGui::PushTextWrapPos(em(20));
        text(has_card ? shuffle_needs_simulator : backend_choice.target().reason, colour::muted);
        ImGui::PopTextWrapPos();
    }
    ImGui::Separator();
    if (menu_item("Interop", nullptr, backend_choice.interop, on_gpu)) backend_choice.interop = !backend_choice.interop;
    if (menu_item("Guards", nullptr, backend_choice.target().guards, on_gpu))
        backend_choice.set_guards(!backend_choice.target().guards);
}

void status_bar(const studio::LiveScene& live, Time now, studio::BackendChoice& backend_choice, const ToolList& tools,
                const studio::Timings& timings) {
    const Font font(Face::regular, 0.9F);
    const studio::ShownFrame& shown = live.shown();
    ImGui::AlignTextToFramePadding();
    backend_items(shown, backend_choice);
    if (shown.has_run()) launch_item(shown);
    // Before the times, which are the first to be left out, and whose width changes all the time.
    tools.each([](Tool& tool) {
        const float left = ImGui::GetCursorPosX();
        tool.status();
        if (ImGui::GetCursorPosX() != left) ImGui::SameLine(0, em(1.4F));
    });
    if (shown.has_run() && !shown.program->scene.recorded) {
        if (shown.program->scene.stateful && !live.settled() && now - shown.moment.time > Time(1, 2)) {
            status_item("replay", fmt::format("Replaying: {:.1f} s", shown.moment.time.seconds()), meaning_of("Tick"),
                        colour::accent);
        }
        if (shown.backend == Backend::gpu) {
            status_item("kernel time", "Kernel " + format_seconds(timings.kernel_seconds()), meaning_of("Kernel time"));
        } else {
            status_item("kernel time", "Simulated in " + format_seconds(timings.kernel_seconds()),
                        "The CPU's time to simulate one frame. It says nothing about a GPU's.");
        }
        if (timings.frame_seconds() > 0 && (live.wants_update() || !live.settled())) {
            status_item("frame time",
                        fmt::format("Frame {} · {:.0f} fps", format_seconds(timings.frame_seconds()),
                                    1 / timings.frame_seconds()),
                        "The time from one frame on the screen to the next, with the wait for the display.");
        }
    }
    if (live.building()) status_item("building", "Compiling…", {}, colour::accent);
}

}  // namespace wf::ui
