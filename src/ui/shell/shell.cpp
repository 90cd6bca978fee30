#include "ui/shell/shell.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "export/png.hpp"
#include "ui/panels/panels.hpp"
#include "ui/shell/panes.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

Shell::Shell(Window& window, studio::Studio& studio, studio::Preferences& preferences)
    : window_(window),
      studio_(studio),
      preferences_(preferences),
      desk_{.code_open = !studio.document.source().path.empty()},
      gallery_(studio.wake),
      presentation_(studio.document, studio.clock, desk_),
      tools_(studio, desk_) {}

float Shell::zoom() const { return preferences_.zoom * (desk_.presenting ? 1.4F : 1); }

const scene::Scene* Shell::scene() const { return studio_.live.program() ? &studio_.live.program()->scene : nullptr; }

void Shell::draw(Feedback& feedback, double real_seconds) {
    timings_.update(studio_.live.shown(), real_seconds);
    Rect room{{}, ImGui::GetIO().DisplaySize};
    ImGui::SetNextWindowPos(room.min);
    ImGui::SetNextWindowSize(room.max);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
    ImGui::Begin("window", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | no_scrolling);
    ImGui::PopStyleVar();

    attempt([&] { take_events(); });
    std::optional<Command> command = read_window_keys(studio_.document.view, desk_);
    tools_.each(&Tool::update);
    if (desk_.marks.go_to) desk_.code_open = true;

    if (desk_.presenting) {
        tile("header", room.cut_top(em(2.3F)), {em(0.75F), em(0.5F)}, [&] { presentation_.draw_header(scene()); });
    } else {
        if (const auto clicked = top_bar(room.cut_top(em(2.5F)), studio_, desk_, tools_, preferences_))
            command = clicked;
        tile("status bar", room.cut_bottom(em(1.7F)), {em(0.75F), em(0.15F)},
             [&] { status_bar(studio_.live, studio_.clock.now(), studio_.backend_choice, tools_, timings_); });
        divider({room.min.x, room.max.y}, room.max);
    }
    divider({room.min.x, room.min.y - 1}, {room.max.x, room.min.y - 1});
    draw_sides(room);
    draw_centre(room, feedback);
    if (command) attempt([&] { carry_out(*command); });
    attempt([&] { draw_dialogs(); });
    if (std::exchange(desk_.quit, false)) attempt([&] { done_ = tools_.may_go_on_closing(); });
    ImGui::End();

    window_.set_title(scene_title(scene(), studio_.document.source()) + " – Warpfield");
    window_.set_full_screen(full_screen_ || desk_.presenting);
}

void Shell::take_events() {
    if (window_.take_close_request()) carry_out(Command::quit);
    if (studio_.backend_choice.lost() && !std::exchange(told_of_loss_, true)) {
        toast(studio_.backend_choice.target().reason, Severity::error);
    }
    if (!screenshots_.empty() && screenshots_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        attempt([&] { toast("Saved " + screenshots_.front().get().string()); });
        screenshots_.pop_front();
    }
    read_time_keys(studio_.clock);
    presentation_.read_keys();
    const std::vector<std::filesystem::path> dropped = window_.take_dropped();
    if (dropped.empty()) return;
    if (std::filesystem::is_directory(dropped.front())) return present(studio::Slides(dropped.front()));
    tools_.each([&](Tool& tool) { tool.dropped(dropped); });
}

void Shell::carry_out(Command command) {
    const auto change_zoom = [&](float by) {
        preferences_.zoom =
            std::clamp(preferences_.zoom + by, studio::Preferences::min_zoom, studio::Preferences::max_zoom);
    };
    switch (command) {
    case Command::gallery: return ImGui::OpenPopup(Gallery::title);
    case Command::show_keys: return ImGui::OpenPopup(keys_dialog);
    case Command::show_terms: return ImGui::OpenPopup(terms_dialog);
    case Command::reset_view: return viewport_.reset(studio_.live.shown(), studio_.document.view);
    case Command::larger_text: return change_zoom(0.125F);
    case Command::smaller_text: return change_zoom(-0.125F);
    case Command::full_screen: full_screen_ = !full_screen_; return;
    case Command::present: return desk_.presenting ? presentation_.stop() : presentation_.start();
    case Command::present_folder: return folder_dialog_.open({FileRequest::Purpose::folder, "Present a folder"});
    case Command::quit: done_ = tools_.may_close(); return;
    case Command::screenshot: return start_screenshot();
    }
}

void Shell::start_screenshot() {
    // A large picture takes seconds to compress. Each waits for the one before, so that they are numbered in order.
    auto save = [image = viewport_.screenshot(studio_.live.shown(), studio_.document.view),
                 stem = std::filesystem::path(studio_.document.source().name).stem().string(),
                 earlier = screenshots_.empty() ? std::nullopt : std::optional(screenshots_.back())] {
        if (earlier) earlier->wait();
        return output::save_screenshot(std::filesystem::current_path(), stem, image);
    };
    screenshots_.push_back(std::async(std::launch::async, std::move(save)).share());
}

void Shell::draw_dialogs() {
    help_dialogs(tools_);
    if (const auto folder = folder_dialog_.draw()) present(studio::Slides(*folder));
    if (const auto name = gallery_.draw(studio_.backend_choice.target())) {
        desk_.leave_scene([this, name] {
            studio_.document.open({.source = scene::built_in_source(*name)});
            studio_.clock.set_playing(true);
        });
    }
}

void Shell::draw_sides(Rect& room) {
    const float handle = em(0.25F);
    const OpenPanes open{desk_.code_open, desk_.side_open, studio_.document.self_keeping, desk_.presenting};
    const PaneSizes sizes = arrange_panes({room.size().x / em(), room.size().y / em()}, open, preferences_);
    const auto draw_panel = [&](Rect place) { side_panel(place, desk_, tools_, [&] { draw_scene_tab(); }); };
    if (sizes.side_width > 0) {
        const float right = room.max.x;
        draw_panel(room.cut_right(std::round(sizes.side_width * em())));
        if (const auto x = splitter("side splitter", room.cut_right(handle))) {
            preferences_.side_width = std::max((right - *x - handle / 2) / em(), least_side_width);
        }
    }
    if (!open.code) return;
    Rect column = room.cut_left(std::round(sizes.code_width * em()));
    if (sizes.side_height > 0) {
        draw_panel(column.cut_bottom(std::round(sizes.side_height * em())));
        if (const auto y = splitter("side splitter", column.cut_bottom(handle))) {
            preferences_.panel_share =
                std::clamp((room.max.y - *y - handle / 2) / room.size().y, studio::Preferences::min_panel_share,
                           studio::Preferences::max_panel_share);
        }
    }
    tile("code pane", column, {}, [&] { tools_.each(&Tool::code_pane); });
    const Rect edge = room.cut_left(handle);
    divider({edge.max.x - 1, edge.min.y}, {edge.max.x - 1, edge.max.y});
    if (const auto x = splitter("code splitter", edge)) {
        preferences_.code_width = std::max((*x - handle / 2) / em(), least_code_width);
    }
}

void Shell::draw_centre(Rect room, Feedback& feedback) {
    studio::LiveScene& live = studio_.live;
    const bool formula = scene() ? scene()->kind == scene::Kind::formula : studio_.document.source().is_formula;
    if (!desk_.presenting || formula) {
        fitted_tile("above the picture", room, Edge::top, [&] { tools_.each(&Tool::above_picture); });
    }
    const bool still = scene() && !scene()->uses_time && !scene()->stateful;
    if (!desk_.presenting || (!still && (desk_.side_open || !studio_.clock.playing()))) {
        Rect bar = room.cut_bottom(ImGui::GetFrameHeight() + em(0.6F));
        tile("zoom", bar.cut_right(em(3.9F)), {0, em(0.1F)},
             [&] { viewport_.draw_zoom(live.shown(), studio_.document.view); });
        tile("time bar", bar, {em(0.6F), em(0.1F)}, [&] { time_bar_.draw(studio_.clock, still); });
    }
    fitted_tile("below the picture", room, Edge::bottom, [&] {
        messages_panel(live, desk_.marks);
        tools_.each(&Tool::below_picture);
        colour_legend(live.shown(), studio_.document.view);
    });
    tile("stage", room, {}, [&] { viewport_.draw(room.size(), live, studio_.document, desk_, tools_); });
    if (const studio::Failure* failure = live.failure()) {
        // Over the old picture, which would else jump at every half-typed line.
        ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::panel);
        fitted_tile("over the picture", room, Edge::top,
                    [&] { failure_notice(*failure, live.shown().picture != nullptr, desk_.marks); });
        ImGui::PopStyleColor();
    }
    feedback.draw_toasts((room.min.x + room.max.x) / 2, room.max.y - em(1));
}

void Shell::draw_scene_tab() {
    studio::Document& document = studio_.document;
    const studio::ShownFrame& shown = studio_.live.shown();
    // The description is the code's first comment.
    if (scene() && !scene()->description.empty() && !desk_.code_open) caption(scene()->description);
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.6F), 0});
    const int columns = ImGui::GetWindowWidth() > em(30) ? 2 : 1;
    const bool visible = ImGui::BeginTable("sections", columns, ImGuiTableFlags_SizingStretchSame);
    ImGui::PopStyleVar();
    if (!visible) return;
    ImGui::TableNextColumn();
    if (scene()) controls_panel(*scene(), document.settings);
    if (shown.picture) view_panel(shown.picture->layout(), document.view);
    if (columns > 1 && scene()) {
        ImGui::TableNextColumn();
        ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset = 0;  // Or the other column's last row would lower it.
    }
    launch_panel(studio_.live.program().get(), shown, document.settings, viewport_.follow_view);
    ImGui::EndTable();
}

}  // namespace wf::ui
