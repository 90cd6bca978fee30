// The Run tab: a file's main() on the simulator.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_stdlib.h>

#include <iomanip>
#include <iterator>
#include <sstream>

#include "core/text.hpp"
#include "studio/studio.hpp"
#include "ui/inspect/finding_card.hpp"
#include "ui/inspect/findings_panel.hpp"
#include "ui/inspect/page.hpp"
#include "ui/keys.hpp"
#include "ui/program/timeline.hpp"
#include "ui/tool.hpp"
#include "widgets/texture.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// Words are set apart by spaces, and double quotes keep one together.
std::vector<std::string> words_of(const std::string& line) {
    std::vector<std::string> words;
    std::istringstream in(line);
    for (std::string word; in >> std::quoted(word);) words.push_back(word);
    return words;
}

std::string line_of(const std::vector<std::string>& words) {
    std::ostringstream out;
    for (const std::string& word : words) {
        if (out.tellp() > 0) out << ' ';
        if (word.empty() || word.find_first_of(" \t\"") != std::string::npos)
            out << std::quoted(word);
        else
            out << word;
    }
    return out.str();
}

class ProgramTool final : public Tool {
  public:
    ProgramTool(studio::Studio& studio, WindowState& state, CommandQueue& commands)
        : document_(studio.document), state_(state), commands_(commands), run_(studio.document, studio.wake) {}

    void update() override {
        if (std::exchange(identity_, document_.identity()) != document_.identity()) take_request({});
        attempt([&] {
            if (run_.update()) take_outcome();
        });
        if (run_.outcome() == nullptr) {
            pictures_.clear();
            state_.program_findings = {};
        }
        if (!tab() && state_.tab == Tab::run) state_.tab = Tab::scene;
        if (run_.offered() && pressed(ImGuiMod_Ctrl | ImGuiKey_F5)) start();
    }

    void handle(const Command& sent) override {
        const auto* asked = std::get_if<command::RunProgram>(&sent);
        if (asked == nullptr) return;
        take_request(*asked->request);
        start();
    }

    bool busy() const override { return running(); }
    std::optional<Tab> tab() const override {
        return run_.offered() || running() || run_.outcome() != nullptr ? std::optional(Tab::run) : std::nullopt;
    }
    int badge() const override {
        return run_.outcome() == nullptr || run_.outdated()
                   ? 0
                   : static_cast<int>(run_.outcome()->report.report.findings.size());
    }
    bool has_error() const override { return run_.outcome() != nullptr && run_.outcome()->report.report.has_error(); }
    std::vector<Shortcut> shortcuts() const override { return {{"Ctrl+F5", "Run the file's main()"}}; }

    void above_picture() override {
        if (!tab()) return;
        run_button("Run program##run/above");
        ImGui::SameLine();
        if (run_.opened() != 0) return launch_row();
        ImGui::AlignTextToFramePadding();
        text(running() ? state_in_words() : "Shown: the kernel alone, without main()", colour::muted);
    }

    void page_switch() override { segmented("run page", page_, {"Output##run/Output", "Timeline##run/Timeline"}); }

    void side_panel() override {
        const studio::ProgramRun::Outcome* outcome = run_.outcome();
        if (page_ == timeline_page) {
            if (outcome == nullptr || !outcome->report.run)
                return caption("Run the program to see its allocations, copies and launches.");
            return timeline_list(run_, commands_);
        }
        ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.5F), 0});
        const bool visible = ImGui::BeginTable("run", is_wide_page() ? 2 : 1, ImGuiTableFlags_SizingStretchSame);
        ImGui::PopStyleVar();
        if (!visible) return;
        ImGui::TableNextColumn();
        request_rows();
        if (outcome != nullptr) finding_list(outcome->report.report.findings);
        caption(state_in_words());
        landmark("run state", state_in_words());
        ImGui::TableNextColumn();
        console_box();
        for (const auto& [name, texture] : pictures_) picture_box(name, texture);
        ImGui::EndTable();
    }

  private:
    using Stage = studio::ProgramRun::Stage;
    static constexpr int timeline_page = 1;

    bool running() const { return run_.stage() != Stage::idle; }

    void take_request(const studio::RunRequest& request) {
        request_ = request;
        arguments_ = line_of(request.arguments);
        nvcc_options_ = line_of(request.nvcc_options);
    }

    void start() {
        request_.arguments = words_of(arguments_);
        request_.nvcc_options = words_of(nvcc_options_);
        run_.start(request_);
        request_.launch = 0;
        console_text_.clear();
        console_revision_ = 0;
        page_ = 0;
        commands_.send(command::ShowTab{Tab::run});
    }

    void take_outcome() {
        const studio::ProgramRun::Outcome& outcome = *run_.outcome();
        pictures_.clear();
        for (const studio::WrittenPicture& picture : outcome.pictures)
            pictures_.emplace_back(picture.name, texture_of(picture.image));
        state_.program_findings = {notes_of(outcome.report.report), outcome.text};
        open_finding_ = 0;
    }

    std::string state_in_words() const {
        switch (run_.stage()) {
        case Stage::building: return "Building with nvcc…";
        case Stage::running: return "Running in the simulator…";
        case Stage::watching: return "Watching its launches…";
        case Stage::idle: break;
        }
        const studio::ProgramRun::Outcome* outcome = run_.outcome();
        if (outcome == nullptr)
            return "This runs the file's own main(), which can do all that you can on this computer. Its launches go "
                   "to the simulator, and the host's mistakes are found too.";
        const runner::ProgramReport& report = outcome->report;
        const std::string edited = run_.outdated() ? " The code has changed since." : "";
        if (!report.run) return "It could not be built." + edited;
        const std::string ending =
            report.run->interrupted ? "Stopped." : fmt::format("Ended with status {}.", report.run->exit_status);
        return fmt::format("{} {}{}", ending, runner::coverage_of(report), edited);
    }

    void run_button(const char* label) {
        if (!running()) {
            if (button(label, "Build the file with nvcc, and run its main() (Ctrl+F5)", Look::primary, em(7))) start();
        } else if (button("Stop##run/stop", "End the program. What it has done so far is kept.", Look::plain, em(7))) {
            run_.stop();
        }
    }

    void launch_row() {
        for (const bool after : {false, true}) {
            const std::uint64_t other = run_.launch_beside(after);
            ImGui::BeginDisabled(other == 0);
            if (icon_button(after ? "Next launch" : "Launch before", after ? Icon::step : Icon::step_back,
                            after ? "The next launch" : "The launch before"))
                run_.open(other);
            ImGui::EndDisabled();
            ImGui::SameLine(0, em(0.2F));
        }
        ImGui::AlignTextToFramePadding();
        text(fmt::format("After launch {} of {}", run_.opened(), format_count(run_.outcome()->report.launch_count)));
        landmark("opened launch", std::to_string(run_.opened()));
        same_line_if_fits(em(7));
        if (button("Kernel alone", "Back to the kernel without main(), which follows every edit", Look::quiet))
            run_.open(0);
    }

    void request_rows() {
        const auto field = [&](const char* label, const char* hint, std::string& words) {
            row(label, "Words with spaces between them. Double quotes keep a word together. No shell reads them.");
            if (ImGui::InputTextWithHint(fmt::format("##{}", label).c_str(), hint, &words,
                                         ImGuiInputTextFlags_EnterReturnsTrue))
                start();
            landmark(fmt::format("run/{}", label), words);
        };
        field("Arguments", "None", arguments_);
        field("For nvcc", "Such as -DN=64 other.cu", nvcc_options_);
    }

    void finding_list(const std::vector<inspect::Finding>& findings) {
        if (findings.empty()) {
            paragraph("✔ No findings in this run.", colour::good);
            landmark("run/no findings");
        }
        ImGui::BeginDisabled(run_.outdated());
        for (std::size_t index = 0; index < findings.size(); ++index) {
            ImGui::PushID(static_cast<int>(index));
            if (finding_card(findings[index], {.open = index == open_finding_, .follows = false}, commands_))
                open_finding_ = index;
            ImGui::PopID();
        }
        ImGui::EndDisabled();
    }

    void console_box() {
        studio::Console& console = run_.console();
        const std::size_t revision = console.revision();
        const bool grown = std::exchange(console_revision_, revision) != revision;
        if (grown) console_text_ = console.text();
        if (!console_text_.empty()) {
            if (heading("Console", "Copy##run/copy")) ImGui::SetClipboardText(console_text_.c_str());
            const Font font(Face::mono, 0.85F);
            const auto lines =
                static_cast<float>(std::min<std::ptrdiff_t>(std::ranges::count(console_text_, '\n'), 12));
            ImGui::BeginChild("console", {0, (lines + 1) * ImGui::GetTextLineHeight() + em(0.6F)},
                              ImGuiChildFlags_FrameStyle, ImGuiWindowFlags_HorizontalScrollbar);
            text(console_text_);
            if (grown) ImGui::SetScrollHereY(1);
            ImGui::EndChild();
            landmark("run/console", console_text_.substr(0, 1000));
        }
        if (run_.stage() != Stage::running) return;
        ImGui::SetNextItemWidth(-em(5.5F));
        if (ImGui::InputTextWithHint("##input", "A line for its input", &input_,
                                     ImGuiInputTextFlags_EnterReturnsTrue)) {
            console.type(std::exchange(input_, {}));
            ImGui::SetKeyboardFocusHere(-1);
        }
        landmark("run/input");
        ImGui::SameLine();
        if (button("End input", "As Ctrl+D does in a terminal", Look::quiet)) console.end_input();
    }

    static void picture_box(const std::string& name, const render::RenderTarget& texture) {
        const Size size = texture.size();
        heading(fmt::format("{}, {}", name, to_string(size)));
        const float zoom =
            std::min(ImGui::GetContentRegionAvail().x / static_cast<float>(size.width),
                     std::max(ImGui::GetWindowHeight() - em(3), em(6)) / static_cast<float>(size.height));
        ImGui::Image(static_cast<ImTextureID>(texture.texture()),
                     {zoom * static_cast<float>(size.width), zoom * static_cast<float>(size.height)});
        landmark("run/picture", name);
    }

    const studio::Document& document_;
    WindowState& state_;
    CommandQueue& commands_;
    std::uint64_t identity_ = document_.identity();
    int page_ = 0;
    studio::RunRequest request_;
    std::string arguments_;
    std::string nvcc_options_;
    std::string input_;
    std::string console_text_;
    std::size_t console_revision_ = 0;
    std::size_t open_finding_ = 0;
    std::vector<std::pair<std::string, render::RenderTarget>> pictures_;
    studio::ProgramRun run_;
};

}  // namespace

std::unique_ptr<Tool> make_program_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands) {
    return std::make_unique<ProgramTool>(studio, state, commands);
}

}  // namespace wf::ui
