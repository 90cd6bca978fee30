#include <fmt/format.h>

#include "core/files.hpp"
#include "diagram/diagram.hpp"
#include "studio/export/exporter.hpp"
#include "studio/studio.hpp"
#include "ui/export/export_form.hpp"
#include "ui/files/file_dialog.hpp"
#include "ui/keys.hpp"
#include "ui/tool.hpp"
#include "web/page_file.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr const char* unfinished_export = "An export is still running";

std::string recorded_time(const studio::Exporter& exporter) {
    const auto seconds = static_cast<int>(exporter.elapsed(ImGui::GetTime()));
    return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

void export_progress(const studio::Exporter& exporter) {
    const std::string words = studio::describe_progress(exporter.fraction(), exporter.elapsed(ImGui::GetTime()));
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, colour::accent);
    ImGui::ProgressBar(static_cast<float>(exporter.fraction()), {-1, em(0.5F)}, "");
    ImGui::PopStyleColor();
    text(words, colour::muted);
    landmark("Export progress", words);
}

class ExportTool final : public Tool {
  public:
    ExportTool(studio::Studio& studio, WindowState& state, CommandQueue& commands)
        : document_(studio.document),
          shown_(studio.live.shown()),
          backend_choice_(studio.backend_choice),
          state_(state),
          commands_(commands),
          exporter_(studio.wake) {
        if (state.background == no_background) form_.background = ExportForm::Background::transparent;
    }

    std::optional<Tab> tab() const override { return Tab::exports; }
    bool busy() const override { return exporter_.recording() || closing_; }
    std::vector<Shortcut> shortcuts() const override { return {{"Ctrl+R", "Start or stop recording"}}; }

    void update() override {
        if (pressed(ImGuiMod_Ctrl | ImGuiKey_R)) toggle_recording();
        if (const auto path = dialog_.draw()) attempt([&] { begin(*path); });
        if (const auto path = printed_dialog_.draw()) attempt([&] { save_printed(*path); });
        state_.recording = exporter_.recording();
        exporter_.capture(shown_, document_.view, state_.overlay, document_.identity(), ImGui::GetTime());
        if (state_.diagram)
            exporter_.capture(state_.diagram->snapshot, document_.view, document_.identity(), ImGui::GetTime());
        collect();
        closing_dialog();
    }

    void side_panel() override {
        if (exporter_.busy()) return running_panel();
        if (shown_.prints_only()) return printed_panel();
        if (!shown_.picture) return caption("There is nothing to export until the scene has run.");
        draw_export_form(form_, shown_, document_.view);
        ImGui::Spacing();
        export_button(form_);

        heading("Record");
        caption("Films the view as you use it: sliders, pointer, camera and edits.");
        if (button("● Record…##Record", "Ctrl+R. It takes the film's format, rate and background.", Look::plain, -1))
            toggle_recording();
    }

    void file_menu() override {
        ImGui::Separator();
        if (menu_item("Export…")) commands_.send(command::ShowTab{Tab::exports});
        const bool recording = exporter_.recording();
        if (menu_item(recording ? "Stop recording" : "Record…", "Ctrl+R", false, recording || may_start()))
            toggle_recording();
    }

    void status() override {
        if (!exporter_.busy()) return;
        if (exporter_.recording()) {
            text("● Recording " + recorded_time(exporter_), colour::error);
            landmark("Recording");
        } else {
            text(fmt::format("Exporting {:.0f}%", 100 * exporter_.fraction()), colour::accent);
        }
        if (ImGui::IsItemClicked()) commands_.send(command::ShowTab{Tab::exports});
        ImGui::SameLine();
    }

    bool may_close() override {
        exporter_.stop_recording(ImGui::GetTime());
        closing_ = exporter_.busy();
        return !closing_;
    }

  private:
    struct Outcome {
        Severity severity;
        std::string message;
    };

    Backdrop backdrop() const { return form_.backdrop(state_.backdrop(current_theme())); }
    bool may_start() const { return shown_.picture && !exporter_.busy() && !dialog_.is_open(); }

    void ask_for_name(const char* title, output::Format format) {
        const std::string extension(extension_of(format));
        dialog_.open({FileDialogOptions::Purpose::save, title, {extension}, offered_path(extension)});
    }

    std::filesystem::path offered_path(const std::string& extension) const {
        std::string stem = std::filesystem::path(document_.source().name).stem().string();
        if (shown_.array && !shown_.array->pixels && extension != ".html") stem += "-" + shown_.array->name;
        return path_.parent_path() / (stem + extension);
    }

    void export_button(const ExportForm& form) {
        ImGui::BeginDisabled(form.kind == ExportForm::Kind::page && !web::find_player());
        if (button("Export…##Start export", {}, Look::primary, -1)) {
            attempt([&] {
                request_ = to_request(form, shown_, document_.view);
                request_->backdrop = backdrop();
                ask_for_name("Export", form.format());
            });
        }
        ImGui::EndDisabled();
        if (outcome_) {
            notice(outcome_->severity, outcome_->message);
            landmark("Export outcome", outcome_->message);
        }
    }

    void printed_panel() {
        caption("What the kernel printed can be saved as a text file.");
        ImGui::BeginDisabled(shown_.report.printed.empty());
        if (button("Save the text…##Save printed text", {}, Look::primary, -1)) {
            printed_ = shown_.report.printed;
            printed_dialog_.open({FileDialogOptions::Purpose::save, "Save the text", {".txt"}, offered_path(".txt")});
        }
        ImGui::EndDisabled();
        heading("Web page");
        draw_page_form(form_, shown_.program->scene);
        export_button({.kind = ExportForm::Kind::page, .whole_folder = form_.whole_folder});
    }

    void save_printed(const std::filesystem::path& path) {
        write_file(path, printed_);
        path_ = path;
        toast("Saved " + path.filename().string());
    }

    void toggle_recording() {
        if (exporter_.recording()) return exporter_.stop_recording(ImGui::GetTime());
        if (!may_start()) return;
        request_.reset();
        ask_for_name("Record", form_.film_format);
    }

    void begin(std::filesystem::path path) {
        // The dialog has asked about replacing exactly this name, so it is not changed here.
        const output::Format format = output::format_of(path);
        const output::Format chosen = request_ ? request_->format : form_.film_format;
        if (format != chosen && !(is_video(format) && is_video(chosen))) {
            throw Error(fmt::format("End the name with {}.", extension_of(chosen)));
        }
        path_ = std::move(path);
        outcome_.reset();
        if (request_) {
            request_->path = path_;
            request_->format = format;
            exporter_.start(*request_, backend_choice_.target(), ImGui::GetTime());
        } else {
            if (!shown_.picture) throw Error("The scene has changed, and now shows nothing that can be recorded.");
            const Size size = recording_size(shown_, document_.view, state_.overlay != nullptr);
            exporter_.start_recording({path_, format, size, form_.frame_rate()}, backdrop(), ImGui::GetTime());
        }
    }

    void collect() {
        try {
            const std::optional<studio::ExportResult> result = exporter_.take();
            if (!result) return;
            outcome_ = {Severity::note, fmt::format("Wrote {}.", describe(*result))};
            for (const std::string& note : result->notes)
                outcome_ = {Severity::warning, outcome_->message + " " + note};
            if (!result->faults.empty()) {
                outcome_ = {Severity::warning,
                            outcome_->message + " Bad accesses were left out: " + to_string(result->faults.front())};
            }
        } catch (const std::bad_alloc&) {
            outcome_ = {Severity::error, "There is not enough memory. Try a smaller size."};
        } catch (const std::exception& error) {
            outcome_ = {Severity::error, error.what()};
        }
        if (outcome_->severity == Severity::error) closing_ = false;  // Stay, so that the failure is seen.
        if (state_.presenting || !state_.showing(Tab::exports)) toast(outcome_->message, outcome_->severity);
    }

    void running_panel() {
        heading(exporter_.recording() ? "Recording" : "Exporting");
        paragraph(path_.filename().string());
        if (exporter_.recording()) {
            text("● " + recorded_time(exporter_), colour::error);
            if (button("Stop and save##Stop recording", "Ctrl+R", Look::primary, -1)) toggle_recording();
        } else {
            export_progress(exporter_);
        }
        if (button("Cancel##Cancel export", "Nothing is written, and an older file of that name stays.", Look::plain,
                   -1)) {
            exporter_.cancel();
            outcome_ = {Severity::note, "Cancelled. Nothing was written."};
        }
    }

    void closing_dialog() {
        if (closing_ && !exporter_.busy()) commands_.send(command::ContinueClosing{});
        if (closing_ && !ImGui::IsPopupOpen(unfinished_export)) ImGui::OpenPopup(unfinished_export);
        if (!begin_dialog(unfinished_export)) return;
        paragraph(fmt::format("Warpfield will close when {} is complete.", path_.filename().string()));
        export_progress(exporter_);
        if (button("Keep working", {}, Look::primary)) closing_ = false;
        ImGui::SameLine();
        if (button("Cancel it and close")) exporter_.cancel();
        if (!closing_) ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }

    const studio::Document& document_;
    const studio::ShownFrame& shown_;
    const studio::BackendChoice& backend_choice_;
    WindowState& state_;
    CommandQueue& commands_;
    ExportForm form_;
    FileDialog dialog_;
    FileDialog printed_dialog_;
    std::string printed_;                           ///< As it was at the click.
    std::optional<studio::ExportRequest> request_;  ///< The moment of the click. Unset for a recording.
    std::filesystem::path path_;
    std::optional<Outcome> outcome_;
    bool closing_ = false;
    studio::Exporter exporter_;
};

}  // namespace

std::unique_ptr<Tool> make_export_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands) {
    return std::make_unique<ExportTool>(studio, state, commands);
}

}  // namespace wf::ui
