#include <fmt/format.h>

#include "core/text.hpp"
#include "reader/argument_directive.hpp"
#include "reader/arrays/buffer_directive.hpp"
#include "reader/arrays/names.hpp"
#include "reader/context.hpp"
#include "reader/kernel/textures.hpp"
#include "scene/directives.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_stated_launches = 256;

/// Whether it is column-major.
bool parse_order(const std::string& text) {
    if (text != "rows" && text != "columns")
        throw Error(fmt::format("There is no order '{}'. Choose from rows and columns.", text));
    return text == "columns";
}

void apply_launch_option(StatedLaunch& launch, const DirectiveOption& option) {
    const std::string value = option.value();
    Settings& settings = launch.settings;
    if (option.key == "size") {
        settings.size = parse_size(value);
    } else if (option.key == "block") {
        launch.block = checked_expression(value, option.key, 3, "16x16");
    } else if (option.key == "grid") {
        settings.grid = checked_expression(value, option.key, 3, "((width+15)/16, (height+15)/16)");
    } else if (option.key == "shared") {
        launch.shared = checked_expression(value, option.key, 1, "block.x*block.y*4");
    } else if (option.key == "format") {
        settings.format = parse_pixel_format(value);
    } else if (option.key == "kernel") {
        settings.kernel = value;
    } else if (option.key == "image") {
        settings.image = value;
    } else if (option.key == "fast-math") {
        settings.fast_math = parse_switch(value);
    } else if (option.key == "pixels-per-thread") {
        settings.pixels_per_thread = to_number<int>(value).value_or(0);
        if (settings.pixels_per_thread < 1 || settings.pixels_per_thread > max_pixels_per_thread) {
            throw Error(fmt::format("A thread may paint 1 to {} pixels, not '{}'.", max_pixels_per_thread, value));
        }
    } else {
        throw Error(
            fmt::format("There is no launch setting '{}'. Choose from size, block, grid, shared, format, "
                        "order, kernel, image, pixels-per-thread and fast-math.",
                        option.key));
    }
}

/// Course files also use the word for what a student is to do, so a sentence is left alone.
void read_goal(const Directive& directive, Scene& scene) {
    const std::string_view text = directive.uncommented();
    const std::string_view first_word = text.substr(0, text.find_first_of(" \t<>="));
    const std::string_view rest = trim(text.substr(first_word.size()));
    const bool compares = rest.find_first_of("<>=") == 0 || to_number<double>(rest);
    if (!compares && first_word.find('_') == std::string_view::npos && (!rest.empty() || directive.among_prose)) return;
    scene.goals.emplace_back(parse_goal(text)).line = directive.comment.line;
}

void read_period(const Directive& directive, Scene& scene) {
    for (const DirectiveOption& option : directive.options()) {
        if (option.key != "period")
            throw Error(fmt::format("@time has no setting '{}': it takes period=.", option.key));
        scene.period = parse_time(option.value());
        if (scene.period == Time()) throw Error("The period must be longer than 0 seconds.");
    }
}

/// Documentation comments have their own words after @, so only what was plainly meant for us is refused.
void refuse_near_miss(const Directive& directive) {
    constexpr std::pair<std::string_view, std::string_view> settings[] = {
        {"launch", "size"},   {"launch", "block"},  {"launch", "grid"},  {"launch", "shared"},
        {"launch", "format"}, {"launch", "kernel"}, {"view", "mode"},    {"view", "colormap"},
        {"view", "range"},    {"view", "camera"},   {"view", "overlay"}, {"view", "flip"}};
    const std::string name = lowercase(directive.name);
    const std::string_view rest = directive.rest;
    const auto sides = evaluate_all(parse_expression(rest), {default_size, default_block});
    const bool is_shape = rest.find('x') != std::string_view::npos && !sides.empty() && sides[0];
    // Doxygen's own has a format before the file.
    if (name == "image" && rest.find('.') != std::string_view::npos &&
        rest.find_first_of(" \t") == std::string_view::npos)
        throw Error(fmt::format("There is no directive @{}. Write @options image={}.", directive.name, rest));
    for (const auto& [meant, key] : settings) {
        if (name.starts_with(meant[0]) && rest.starts_with(fmt::format("{}=", key))) {
            throw Error(fmt::format("There is no directive @{}. Did you mean @{}?", directive.name, meant));
        }
        if (name == key && (is_shape || key == "colormap")) {
            throw Error(fmt::format("There is no directive @{}. Write @{} {}={}.", directive.name, meant, key, rest));
        }
    }
}

void read_directive(const Directive& directive, StatedDirectives& directives, Scene& scene) {
    if (directive.name == "title") {
        scene.title = directive.rest;
    } else if (directive.name == "view") {
        for (const DirectiveOption& option : directive.options()) {
            apply(scene.view, {std::string(option.key), option.value()});
            directives.view_keys.emplace(option.key);
        }
    } else if (directive.name == "time") {
        read_period(directive, scene);
    } else if (directive.name == "shuffle") {
        scene.shuffle = parse_shuffle(directive.uncommented());
    } else if (directive.name == "buffer") {
        read_buffer_directive(directive, scene.source, directives);
    } else if (directive.name == "texture") {
        read_texture_directive(directive, directives);
    } else if (directive.name == "argument") {
        read_argument_directive(directive, directives);
    } else if (directive.name == "goal") {
        read_goal(directive, scene);
    } else if (directive.name == "set") {
        for (const DirectiveOption& option : directive.options()) {
            directives.values[std::string(option.key)] = option.value();
            directives.value_places[std::string(option.key)] = directive.comment;
        }
    } else if (directive.name == "launch" || directive.name == "options") {
        if (directives.launches.size() == max_stated_launches) {
            throw Error(fmt::format("A scene may have at most {} launches.", max_stated_launches));
        }
        StatedLaunch& launch = directive.name == "launch" ? directives.launches.emplace_back() : directives.options;
        launch.comment = directive.comment;
        for (const DirectiveOption& option : directive.options()) {
            if (option.key == "order") {
                directives.column_major = parse_order(option.value());
            } else {
                apply_launch_option(launch, option);
            }
        }
    } else {
        refuse_near_miss(directive);
    }
}

}  // namespace

StatedDirectives read_directives(const Code& code, Scene& scene) {
    StatedDirectives directives;
    for (const Directive& directive : find_directives(code.comments())) {
        try {
            read_directive(directive, directives, scene);
        } catch (const Error& error) {
            const bool launch = directive.name == "launch";
            code.fail(directive.comment, error.what(), {},
                      launch ? SceneError::Kind::launch : SceneError::Kind::compile);
        }
    }
    return directives;
}

}  // namespace wf::reader
