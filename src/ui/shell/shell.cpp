#include "ui/shell/shell.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "diagram/diagram.hpp"
#include "export/painting.hpp"
#include "export/png.hpp"
#include "scene/playing.hpp"
#include "ui/scene_tab/panels.hpp"
#include "ui/scene_tab/shuffle_controls.hpp"
#include "ui/shell/help_dialogs.hpp"
#include "ui/shell/panes.hpp"
#include "ui/shell/side_panel.hpp"
#include "ui/shell/status_bar.hpp"
#include "ui/shell/top_bar.hpp"
#include "ui/viewport/array_chooser.hpp"
#include "ui/viewport/messages.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// In the order of their tabs, and of their rows under the picture.
ToolList make_tools(studio::Studio& studio, WindowState& state, CommandQueue& commands) {
    std::vector<std::unique_ptr<Tool>> tools;
    for (const auto make : {make_editor_tool, make_plots_tool, make_program_tool, make_inspect_tool, make_memory_tool,
                            make_lessons_tool, make_lab_tool, make_export_tool}) {
        tools.push_back(make(studio, state, commands));
    }
    return ToolList(std::move(tools));
}

}  // namespace

Shell::Shell(Window& window, studio::Studio& studio, studio::Preferences& preferences, std::optional<Rgba> background)
    : window_(window),
      studio_(studio),
      preferences_(preferences),
      state_{.code_open = !studio.document.source().path.empty(), .background = background},
      gallery_(studio.wake),
      arguments_(studio, commands_),
      presentation_(studio.document, studio.clock, state_, commands_),
      tools_(make_tools(studio, state_, commands_)) {}

float Shell::zoom() const { return preferences_.zoom * (state_.presenting ? 1.4F : 1); }

const scene::Scene* Shell::scene() const { return studio_.live.program() ? &studio_.live.program()->scene : nullptr; }

void Shell::draw(Toasts& toasts, double real_seconds) {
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
    read_window_keys(studio_.document.view, state_, commands_);
    tools_.each(&Tool::update);
    dispatch_commands();  // Already here, so that a key takes effect in this frame.

    if (state_.presenting) {
        tile("header", room.cut_top(em(2.3F)), {em(0.75F), em(0.5F)}, [&] { presentation_.draw_header(scene()); });
    } else {
        top_bar(room.cut_top(em(2.5F)), studio_, state_, tools_, window_, preferences_, commands_);
        tile("status bar", room.cut_bottom(em(1.7F)), {em(0.75F), em(0.15F)},
             [&] { status_bar(studio_.live, studio_.clock.now(), studio_.backend_choice, tools_, timings_); });
        divider({room.min.x, room.max.y}, room.max);
    }
    divider({room.min.x, room.min.y - 1}, {room.max.x, room.min.y - 1});
    draw_sides(room);
    draw_centre(room, toasts);
    attempt([&] { draw_dialogs(); });
    dispatch_commands();
    // Nothing that is saved may be a preview.
    for (; screenshots_wanted_ > 0 && !studio_.live.shown().preview; --screenshots_wanted_)
        attempt([&] { start_screenshot(); });
    studio_.live.dragging = ImGui::IsMouseDown(ImGuiMouseButton_Left) && screenshots_wanted_ == 0 && !state_.recording;
    ImGui::End();

    window_.set_title(scene_title(scene(), studio_.document.source()) + " – Warpfield");
    const bool full = full_screen_ || state_.presenting;
    if (full && !window_.full_screen() && window_.screens().size() > 1) toast("Shift+F11 moves to the next screen");
    window_.set_full_screen(full, preferences_.screen);
}

void Shell::take_events() {
    if (window_.take_close_request()) commands_.send(MenuCommand::quit);
    if (studio_.backend_choice.lost() && !std::exchange(told_of_loss_, true)) {
        toast(studio_.backend_choice.target().reason, Severity::error);
    }
    if (!screenshots_.empty() && screenshots_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        attempt([&] { toast("Saved " + screenshots_.front().get().string()); });
        screenshots_.pop_front();
    }
    read_time_keys(studio_.clock, !shows_memory());
    read_shuffle_keys(studio_.live.program().get(), studio_.document.settings);
    if (!shows_memory()) read_array_keys(studio_.live.shown(), studio_.document.view);
    presentation_.read_keys();
    const std::vector<std::filesystem::path> dropped = window_.take_dropped();
    if (dropped.empty()) return;
    if (std::filesystem::is_directory(dropped.front())) return present(studio::Slides(dropped.front()));
    tools_.each([&](Tool& tool) { tool.dropped(dropped); });
}

void Shell::dispatch_commands() {
    dispatch(commands_, state_, tools_, [this](const Command& sent) {
        if (const auto* item = std::get_if<MenuCommand>(&sent)) carry_out(*item);
        if (std::holds_alternative<command::ContinueClosing>(sent)) done_ = tools_.may_continue_closing();
    });
}

void Shell::carry_out(MenuCommand command) {
    const auto change_zoom = [&](float by) {
        preferences_.zoom =
            std::clamp(preferences_.zoom + by, studio::Preferences::min_zoom, studio::Preferences::max_zoom);
    };
    switch (command) {
    case MenuCommand::gallery: return ImGui::OpenPopup(Gallery::title);
    case MenuCommand::show_keys: return ImGui::OpenPopup(keys_dialog);
    case MenuCommand::show_terms: return ImGui::OpenPopup(terms_dialog);
    case MenuCommand::reset_view: return viewport_.reset(studio_.live.shown(), studio_.document.view);
    case MenuCommand::larger_text: return change_zoom(0.125F);
    case MenuCommand::smaller_text: return change_zoom(-0.125F);
    case MenuCommand::switch_theme:
        preferences_.theme = preferences_.theme == Theme::dark ? Theme::light : Theme::dark;
        return;
    case MenuCommand::full_screen: full_screen_ = !full_screen_; return;
    case MenuCommand::next_screen: return fill_next_screen();
    case MenuCommand::present: return state_.presenting ? presentation_.stop() : presentation_.start();
    case MenuCommand::present_folder:
        return folder_dialog_.open({FileDialogOptions::Purpose::folder, "Present a folder"});
    case MenuCommand::quit: done_ = tools_.may_close(); return;
    case MenuCommand::screenshot: ++screenshots_wanted_; return;
    }
}

void Shell::fill_next_screen() {
    if (!window_.full_screen()) {
        full_screen_ = true;
    } else if (window_.screens().size() > 1) {
        preferences_.screen = window_.screen_after(preferences_.screen);
    } else {
        toast("There is only one screen.");
    }
}

Image Shell::screenshot() const {
    if (!shows_memory()) return viewport_.screenshot(studio_.live.shown(), studio_.document.view);
    if (!state_.diagram) throw Error("There is no picture to save yet.");
    return output::paint(state_.diagram->drawing, state_.backdrop(current_theme()));
}

void Shell::start_screenshot() {
    // A large picture takes seconds to compress. Each waits for the one before, so that they are numbered in order.
    auto save = [image = screenshot(), stem = std::filesystem::path(studio_.document.source().name).stem().string(),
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
        commands_.send(command::ChangeScene{[this, name] {
            studio_.document.open({.source = scene::built_in_source(*name)});
            studio_.clock.set_playing(true);
            if (state_.tab == Tab::learn) state_.tab = Tab::scene;
        }});
    }
}

void Shell::draw_sides(Rect& room) {
    using studio::PanelPlace;
    const float handle = em(0.25F);
    const OpenPanes open{.code = state_.code_open,
                         .side = state_.side_open,
                         .lesson = studio_.document.self_keeping,
                         .presenting = state_.presenting,
                         .sheet_rows = state_.sheet_rows,
                         .folded = state_.side_folded};
    const PaneSizes sizes = arrange_panes({room.size().x / em(), room.size().y / em()}, open, preferences_);
    const bool folds = sizes.place != PanelPlace::right;
    if (!folds) state_.side_folded = false;
    const auto draw_panel = [&](Rect place) { side_panel(place, folds, state_, tools_, [&] { draw_scene_tab(); }); };
    // Gives the panel's new height in pixels, while its edge is dragged.
    const auto draw_panel_under = [&](Rect& above) -> std::optional<float> {
        const float bottom = above.max.y;
        draw_panel(above.cut_bottom(std::round(sizes.side_height * em())));
        const Rect edge = above.cut_bottom(open.folded ? 0 : handle);
        divider(edge.min, {edge.max.x, edge.min.y});
        const auto y = open.folded ? std::nullopt : splitter("side splitter", edge);
        return y ? std::optional(bottom - *y - handle / 2) : std::nullopt;
    };
    if (sizes.side_width > 0) {
        const float right = room.max.x;
        draw_panel(room.cut_right(std::round(sizes.side_width * em())));
        const Rect edge = room.cut_right(handle);
        divider(edge.min, {edge.min.x, edge.max.y});
        if (const auto x = splitter("side splitter", edge)) {
            preferences_.side_width = std::max((right - *x - handle / 2) / em(), least_side_width);
        }
    }
    if (!open.code) return;
    Rect column = room.cut_left(std::round(sizes.code_width * em()));
    const bool sheet = open.sheet_rows > 0;
    const auto dragged = sizes.place == PanelPlace::under_code ? draw_panel_under(column) : std::nullopt;
    if (dragged && sheet) {
        preferences_.sheet_height = std::max((room.size().y - *dragged) / em(), least_side_height);
    } else if (dragged) {
        preferences_.panel_share = std::clamp(*dragged / room.size().y, studio::Preferences::min_panel_share,
                                              studio::Preferences::max_panel_share);
    }
    tile("code pane", column, {}, [&] { tools_.each(&Tool::code_pane); });
    const Rect edge = room.cut_left(handle);
    divider({edge.max.x - 1, edge.min.y}, {edge.max.x - 1, edge.max.y});
    if (const auto x = splitter("code splitter", edge)) {
        (sheet ? preferences_.sheet_width : preferences_.code_width) =
            std::max((*x - handle / 2) / em(), least_code_width);
    }
    if (const auto height = sizes.place == PanelPlace::under_picture ? draw_panel_under(room) : std::nullopt) {
        preferences_.panel_height = std::max(*height / em(), least_side_height);
    }
}

void Shell::draw_centre(Rect room, Toasts& toasts) {
    studio::LiveScene& live = studio_.live;
    const bool formula = scene() ? scene()->kind == scene::Kind::formula : studio_.document.source().is_formula;
    if (!state_.presenting || formula) {
        fitted_tile("above the picture", room, Edge::top, [&] { tools_.each(&Tool::above_picture); });
    }
    const bool still = scene() && !scene::changes_with_time(*scene(), studio_.document.settings);
    // Most array scenes run once, and a clock would only puzzle.
    const bool timeless = still && (!scene()->has_picture || shows_memory());
    if (offers_arrays(live.shown()) && !shows_memory()) {
        fitted_tile("arrays", room, Edge::top, [&] { draw_array_row(timeless && !state_.presenting); });
    }
    if (!timeless && (!state_.presenting || (!still && (state_.side_open || !studio_.clock.playing())))) {
        Rect bar = room.cut_bottom(ImGui::GetFrameHeight() + em(0.6F));
        if (!shows_memory()) {
            tile("zoom", bar.cut_right(em(3.9F)), {0, em(0.1F)},
                 [&] { viewport_.draw_zoom(live.shown(), studio_.document.view); });
        }
        tile("time bar", bar, {em(0.6F), em(0.1F)}, [&] { time_bar_.draw(studio_.clock, still); });
    }
    fitted_tile("below the picture", room, Edge::bottom, [&] {
        messages_panel(live, commands_);
        tools_.each(&Tool::below_picture);
        if (!shows_memory()) viewport_.draw_colour_legend(live.shown(), studio_.document.view, !state_.presenting);
    });
    if (!shows_memory()) draw_plots(room);
    viewport_.backdrop = state_.backdrop(current_theme());
    tile("viewport", room, {}, [&] {
        if (shows_memory()) return tools_.each(&Tool::memory_view);
        viewport_.draw(room.size(), live, studio_.document, state_.overlay, tools_);
    });
    if (const studio::Failure* failure = live.failure()) {
        // Over the old picture, which would else jump at every half-typed line.
        ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::panel);
        fitted_tile("over the picture", room, Edge::top,
                    [&] { failure_notice(*failure, live.shown().picture != nullptr, commands_); });
        ImGui::PopStyleColor();
    }
    toasts.draw((room.min.x + room.max.x) / 2, room.max.y - em(1));
}

void Shell::draw_plots(Rect& room) {
    if (std::ranges::none_of(tools_.all(), &Tool::has_plots)) return;
    // A low stage has room to spare at the picture's sides, and none under it.
    const bool beside = room.size().x > 2.1F * room.size().y;
    const Rect place = beside ? room.cut_right(std::round(0.4F * room.size().x))
                              : room.cut_bottom(std::round(std::clamp(0.28F * room.size().y, em(8), em(16))));
    tile("plots", place, {em(0.5F), em(0.3F)}, [&] { tools_.each(&Tool::plots); });
}

void Shell::draw_array_row(bool with_zoom) {
    const ImVec2 start = ImGui::GetCursorPos();
    float width = ImGui::GetContentRegionAvail().x;
    if (with_zoom) {
        width -= em(3.9F);
        ImGui::SetCursorPosX(start.x + width + em(0.4F));
        viewport_.draw_zoom(studio_.live.shown(), studio_.document.view);
        ImGui::SetCursorPos(start);
    }
    array_chooser(studio_.live.shown(), studio_.document.view, width);
}

void Shell::draw_scene_tab() {
    studio::Document& document = studio_.document;
    const studio::ShownFrame& shown = studio_.live.shown();
    // The description is the code's first comment.
    if (scene() && !scene()->description.empty() && !state_.code_open) caption(scene()->description);
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.6F), 0});
    const int columns = ImGui::GetWindowWidth() > em(37) ? 2 : 1;
    const bool visible = ImGui::BeginTable("sections", columns, ImGuiTableFlags_SizingStretchSame);
    ImGui::PopStyleVar();
    if (!visible) return;
    ImGui::TableNextColumn();
    const float top = ImGui::GetCursorPosY();
    if (scene()) controls_panel(*scene(), document, studio_.clock);
    arguments_.draw();
    if (shown.picture) view_panel(shown.picture->layout(), document.view);
    if (columns > 1 && ImGui::GetCursorPosY() > top) {
        ImGui::TableNextColumn();
        ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset = 0;  // Or the other column's last row would lower it.
    }
    if (!document.settings.recorded)
        launch_panel(studio_.live.program().get(), shown, document.settings, viewport_.follow_view);
    ImGui::EndTable();
}

}  // namespace wf::ui
