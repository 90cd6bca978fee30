#include <fmt/format.h>
#include <unistd.h>

#include <memory>

#include "cli/commands.hpp"
#include "scene/gallery.hpp"

namespace wf::cli {
namespace {

void print_by_name() {
    for (const scene::BuiltIn& entry : scene::built_ins()) fmt::print("{:<16} {}\n", entry.name, entry.description);
}

void print_by_topic() {
    const char* gap = "";
    for (const scene::GalleryTopic& topic : scene::gallery_topics()) {
        fmt::print("{}{}\n", gap, topic.title);
        for (const scene::BuiltIn& entry : topic.scenes) fmt::print("  {:<17} {}\n", entry.name, entry.description);
        gap = "\n";
    }
}

}  // namespace

Action list_command(CLI::App& command) {
    // Scripts rely on one scene a line, with its name first.
    const auto by_topic = std::make_shared<bool>(::isatty(STDOUT_FILENO) != 0);
    command.add_flag("--topics,!--no-topics", *by_topic, "Group them in the order of a course, as on a terminal");
    return [by_topic] {
        *by_topic ? print_by_topic() : print_by_name();
        return Exit::done;
    };
}

}  // namespace wf::cli
