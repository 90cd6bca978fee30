#include "scene/guesses.hpp"

#include <fmt/format.h>

namespace wf::scene {

std::vector<Note> guesses(const Scene& scene, const Settings& settings) {
    std::vector<Note> notes = standing_notes(scene, settings);
    std::erase_if(notes, [](const Note& note) { return note.origin != Origin::guessed; });
    return notes;
}

std::string settling_option(const Note& note) {
    using enum Note::About;
    // The options act on the main launch alone. A note about another has its kernel's name.
    const auto of_launch = [&](std::string_view key) {
        return note.name.empty() ? fmt::format("--{} XxY", key)
                                 : fmt::format("// @launch kernel={} {}=XxY", note.name, key);
    };
    switch (note.about) {
    case kernel: return "--kernel NAME";
    case launch:
    case loop: return "// @launch";
    case size: return "--size WxH";
    case block: return of_launch("block");
    case grid: return of_launch("grid");
    case shared: return "// @launch shared=BYTES";
    case format: return "--format NAME";
    case order: return "// @options order=rows|columns";
    case flip: return "--flip or --no-flip";
    case image:
    case role: return note.name.empty() ? "" : fmt::format("// @argument {} ROLE", note.name);
    case value: return fmt::format("--set {}=VALUE", note.name);
    case variable: return fmt::format("an initialiser, as in {}[] = {{...}}", note.name);
    case buffer: return fmt::format("// @buffer {}[COUNT]", note.name);
    case contents: return fmt::format("// @buffer {} init=...", note.name);
    case formula:
    case header: break;
    }
    return {};
}

std::string with_settling_option(const Note& note) {
    const std::string option = settling_option(note);
    return option.empty() ? note.text : fmt::format("{} To settle it, use `{}`.", note.text, option);
}

}  // namespace wf::scene
