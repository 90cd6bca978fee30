#include "reader/sliders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "reader/model.hpp"
#include "scene/directives.hpp"
#include "scene/playing.hpp"

namespace wf::reader {
namespace {

std::string_view slider_named_by(const Directive& directive) {
    return directive.rest.substr(0, directive.rest.find_first_of(" \t"));
}

void read_play_directive(const Directive& directive, const Scene& scene, Control& control) {
    if (!can_play(scene, control)) {
        throw Error(
            fmt::format("{} cannot play. Only a slider of one number can, in a scene with a picture, and not "
                        "if the size of a launch or an array depends on it.",
                        control.name));
    }
    Play& play = control.play.emplace();
    for (const DirectiveOption& option : directive.options(control.name.size())) {
        if (option.key != "seconds" && option.key != "start")
            throw Error(fmt::format("@play has no setting '{}': it takes seconds= and start=.", option.key));
        const std::optional<double> number = to_number<double>(option.written);
        if (!number) throw Error(fmt::format("'{}' is not a number of seconds.", option.written));
        (option.key == "start" ? play.start : play.seconds) = *number;
    }
    if (play.seconds < Play::least_seconds)
        throw Error(fmt::format("A slider needs at least {} seconds to cross its range.", Play::least_seconds));
}

void read_range_directive(const Directive& directive, Control& control) {
    for (const DirectiveOption& option : directive.options(control.name.size())) {
        if (option.key != "range")
            throw Error(fmt::format("@slider has no setting '{}': it takes range=.", option.key));
        control.range = parse_range(option.value());
    }
}

Replacement replacing_part(const Code& code, const char* begin, const char* end, std::string text) {
    const char* const file = code.files()[0].text.data();
    return {static_cast<std::size_t>(begin - file), static_cast<std::size_t>(end - file), std::move(text)};
}

/// Leaves one directive `@name CONTROL options` in the file, or with no options, none.
void restate_slider(const Code& code, std::string_view name, const Control& control, const std::string& options,
                    SliderEdits& edits) {
    std::string wanted = options.empty() ? "" : fmt::format("@{} {} {}", name, control.name, options);
    const std::string& text = code.files()[0].text;
    for (const Directive& directive : find_directives(code.comments())) {
        if (directive.name != name || slider_named_by(directive) != control.name) continue;
        const Token& comment = directive.comment;
        if (wanted.empty() && comment.starts_line && comment.text.starts_with("//")) {
            const std::size_t end = std::min(text.find('\n', comment.begin), text.size() - 1) + 1;
            edits.replacements.push_back({comment.begin, end, ""});
            continue;
        }
        const std::string_view rest = trim(directive.rest.substr(0, directive.rest.find("//")));
        edits.replacements.push_back(
            replacing_part(code, directive.name.data() - 1, rest.data() + rest.size(), std::exchange(wanted, "")));
    }
    if (!wanted.empty()) edits.new_lines.push_back("// " + wanted);
}

}  // namespace

void read_slider_directives(const Code& code, Scene& scene) {
    for (const Directive& directive : find_directives(code.comments())) {
        if (directive.name != "play" && directive.name != "slider") continue;
        const auto control = std::ranges::find(scene.controls, slider_named_by(directive), &Control::name);
        if (control == scene.controls.end()) continue;
        try {
            if (directive.name == "play") read_play_directive(directive, scene, *control);
            if (directive.name == "slider") read_range_directive(directive, *control);
        } catch (const Error& error) {
            code.fail(directive.comment, error.what());
        }
    }
}

SliderEdits play_edits(const Code& code, const Scene& scene, const Settings& settings) {
    SliderEdits edits;
    for (const Control& control : scene.controls) {
        const std::optional<Play> play = can_play(scene, control) ? play_of(control, settings) : std::nullopt;
        if (play == control.play) continue;
        std::string options = play ? fmt::format("seconds={}", play->seconds) : "";
        if (play && play->start != 0) options += fmt::format(" start={}", play->start);
        restate_slider(code, "play", control, options, edits);
    }
    return edits;
}

SliderEdits range_edits(const Code& code, const Scene& scene, const Control& control, Range range) {
    constexpr std::string_view mark = "@range ";
    SliderEdits edits;
    const bool alone = std::ranges::count(scene.controls, control.line, &Control::line) == 1;
    for (const Token& comment : code.comments()) {
        const std::string_view words = comment_text(comment);
        const std::size_t at = words.find(mark);
        if (!alone || comment.file != 0 || comment.line != control.line || at == std::string_view::npos) continue;
        const std::string_view rest = trim(words.substr(at + mark.size()));
        const std::string_view old = rest.substr(0, rest.find_first_of(" \t"));
        edits.replacements.push_back(replacing_part(code, old.data(), old.data() + old.size(), to_string(range)));
    }
    restate_slider(code, "slider", control, edits.replacements.empty() ? "range=" + to_string(range) : "", edits);
    return edits;
}

}  // namespace wf::reader
