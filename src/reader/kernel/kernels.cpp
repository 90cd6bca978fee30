#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>

#include "reader/arrays/open_shapes.hpp"
#include "reader/context.hpp"
#include "reader/cuda/device_code.hpp"
#include "reader/kernel/arguments.hpp"
#include "reader/kernel/calls.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/host_loop.hpp"
#include "reader/kernel/roles.hpp"

namespace wf::reader {
namespace {

void read_size(const Reading& reading, const Call& painter, const Items& kept) {
    Scene& scene = reading.scene;
    const SizeArguments arguments = size_arguments(reading, painter);
    scene.sizing = arguments.sizing;
    std::optional<ImpliedSize> size;
    if (arguments.size) {
        size = {*arguments.size};
        reading.found(painter.place, fmt::format("The size, {}, is what the launch passes.", to_string(size->size)),
                      Note::About::size);
    }
    if (!scene.own_launch) {
        const auto stated = reading.directives.stated(&Settings::size);
        size = stated ? std::optional(ImpliedSize{*stated, Origin::stated}) : std::nullopt;
    }
    if (!size && (scene.own_launch || scene.sizing == Sizing::fixed)) {
        size = implied_size(reading, painter, kept);
        if (!size && scene.sizing != Sizing::fixed) {
            reading.found(painter.place,
                          "The host learns the size as it runs and tells the kernel, so any size will do.",
                          Note::About::size);
        } else if (!size && (scene.own_launch || !painter.kernel->body.mentions("gridDim"))) {
            reading.assume(painter.kernel->name, "Nothing gives the picture's size, so the default is used.",
                           Note::About::size);
        }
    }
    scene.size = size ? size->size : default_size;
    scene.size_origin = size ? size->origin : Origin::guessed;
    if (scene.size_origin == Origin::guessed && scene.sizing != Sizing::fixed) scene.size_origin = Origin::stated;
    if (scene.own_launch) supply_size(reading, painter);
}

bool any_mentions(const Items& kept, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(kept, [&](const Item* item) {
        return std::ranges::any_of(item->tokens, [&](const Token& token) { return token.is_any(words); });
    });
}

/// Whether a program's `unsigned` picture holds numbers, such as iterations: nothing in it packs or copies a colour.
bool holds_counts(const Call& painter, const Parameter& picture, const Items& kept) {
    const auto has_hexadecimal = [](const Item* item) {
        return std::ranges::any_of(item->tokens, [](const Token& token) { return token.text.starts_with("0x"); });
    };
    return !picture.argument.empty() && picture.type.is_plain() && picture.type.fields[0].scalar == Scalar::u32 &&
           picture.type.fields[0].components == 1 &&
           std::ranges::count_if(painter.parameters, [](const Parameter& it) { return it.type.pointers > 0; }) == 1 &&
           !any_mentions(kept,
                         {"<<", "<<=", "65536", "65793", "uchar4", "char", "uint8_t", "__constant__", "__byte_perm"}) &&
           std::ranges::none_of(kept, has_hexadecimal);
}

void read_format(const Reading& reading, const Call& painter, const Items& kept) {
    const Parameter& picture = *std::ranges::find(painter.parameters, true, &Parameter::is_picture);
    auto format = reading.directives.stated(&Settings::format);
    if (!format && holds_counts(painter, picture, kept)) {
        format = PixelFormat{Scalar::i32, 0};
        reading.scene.format_origin = Origin::guessed;
        reading.assume(picture.declarator.name,
                       fmt::format("Nothing packs a colour, so '{}' is shown as numbers.", picture.name),
                       Note::About::format);
    }
    if (!format) format = format_of(picture.type);
    if (!format) reading.scene.format_origin = Origin::guessed;
    reading.scene.format = format.value_or(PixelFormat{});
}

bool asks_for_depth(const Items& kept) {
    return std::ranges::any_of(kept, [](const Item* item) {
        for (std::size_t at = 0; at < item->body.size(); ++at) {
            if (item->body[at].is_any({"threadIdx", "blockIdx"}) && item->body[at + 2] == "z") return true;
        }
        return false;
    });
}

/// Whether the code asks for a thread's place along x and never along y.
bool is_one_dimensional(const Items& kept) {
    bool along_x = false;
    for (const Item* item : kept) {
        const Tokens body = item->body;
        for (std::size_t at = 0; at < body.size(); ++at) {
            if (!body[at].is_any({"threadIdx", "blockIdx"})) continue;
            if (body[at + 2] != "x") return false;
            along_x = true;
        }
    }
    return along_x;
}

bool has_dynamic_shared_memory(const Items& kept) {
    return std::ranges::any_of(kept, [](const Item* item) {
        return std::ranges::adjacent_find(item->tokens, [](const Token& first, const Token& second) {
                   return first == "extern" && second == "__shared__";
               }) != item->tokens.end();
    });
}

/// What a kernel's code says about the launch that it expects.
struct KernelTraits {
    bool one_dimensional;
    bool three_dimensional;
    bool one_thread;  ///< It never asks which thread it is.
    bool block_per_pixel;
    bool dynamic_shared_memory;

    explicit KernelTraits(const Items& kept)
        : one_dimensional(is_one_dimensional(kept)),
          three_dimensional(asks_for_depth(kept)),
          one_thread(!any_mentions(
              kept, {"threadIdx", "blockIdx", "cooperative_groups", "this_grid", "this_thread_block", "asm"})),
          block_per_pixel(any_mentions(kept, {"blockIdx"}) &&
                          !any_mentions(kept, {"threadIdx", "blockDim", "cooperative_groups"})),
          dynamic_shared_memory(has_dynamic_shared_memory(kept)) {}
};

/// Fills in the block and the grid that a scene with no picture leaves open.
void complete_array_launch(const Reading& reading, const Call& call, const KernelTraits& traits, LaunchSpec& launch) {
    constexpr int small_block = 8;
    const auto guess = [&](std::string text, Note::About about) {
        // The file's own launch has its own notes.
        if (call.configuration.empty()) reading.assume(call.kernel->name, std::move(text), about, note_name(call));
    };
    launch.covered = covered_array(reading.scene, call);
    if (traits.three_dimensional) launch.dimensions = 3;
    if (launch.covered && traits.one_thread && launch.block.empty() && launch.grid.empty()) {
        launch.block = launch.grid = "1";
        guess("The kernel never asks which thread it is, so one thread runs it.", Note::About::block);
    }
    if (launch.block.empty() && !launch.covered) {
        launch.block = fmt::to_string(small_block);
        guess(fmt::format("Nothing gives the block, so it has {} threads.", small_block), Note::About::block);
    } else if (launch.block.empty()) {
        guess(fmt::format("Nothing gives the block, so it is {}.", to_string(usual_block(launch))), Note::About::block);
    }
    if (!launch.grid.empty()) return;
    guess(launch.covered ? fmt::format("Nothing gives the grid, so it has a thread for each element of '{}'.",
                                       reading.scene.buffers[*launch.covered].array_name)
                         : "Nothing gives the grid, so it is one block.",
          Note::About::grid);
}

LaunchSpec describe_launch(const Reading& reading, const Call& call, const KernelTraits& traits) {
    LaunchSpec launch{.kernel = call.kernel->full_name(),
                      .kernel_line = Reading::line_of(call.kernel->name),
                      .line = Reading::line_of(call.place),
                      .block = call.stated.block,
                      .grid = call.stated.settings.grid,
                      .shared = call.stated.shared,
                      .block_origin = stated_unless_empty(call.stated.block),
                      .grid_origin = stated_unless_empty(call.stated.settings.grid),
                      .dimensions = traits.one_dimensional ? 1 : 2,
                      .adjustable = call.adjustable};
    if (!call.template_arguments.empty())
        launch.kernel += fmt::format("<{}>", fmt::join(call.template_arguments, ", "));
    if (!call.configuration.empty()) read_configuration(reading, call, launch);
    if (launch.block.empty() && traits.block_per_pixel) {
        launch.block = "1";
        reading.assume(call.kernel->name, "The kernel never asks for threadIdx, so each block is one thread.",
                       Note::About::block, note_name(call));
    }
    if (!reading.scene.has_picture) complete_array_launch(reading, call, traits, launch);
    if (launch.shared.empty() && reading.directives.launches.empty() && traits.dynamic_shared_memory) {
        launch.shared = "16 * block.x * block.y * block.z";
        reading.assume(call.kernel->name, "Nothing gives the dynamic shared memory's size, so it is 16 bytes a thread.",
                       Note::About::shared);
    }
    return launch;
}

}  // namespace

std::vector<const Item*> read_kernels(const Reading& reading, const Settings& settings) {
    const std::vector<Call> calls = choose_calls(reading, settings);
    const Call& main = *std::find_if(calls.rbegin(), calls.rend(), std::mem_fn(&Call::adjustable));
    if (reading.scene.has_picture) {
        const Items kept = reached_from(reading.outline, {main.kernel});
        if (reading.scene.own_launch) supply_channels(reading);
        read_size(reading, main, kept);
        read_format(reading, main, kept);
    } else {
        read_arrays(reading, calls, main);
    }
    std::vector<const Item*> needed;
    std::map<const Item*, KernelTraits> traits;
    for (std::size_t index = 0; index < calls.size(); ++index) {
        const Call& call = calls[index];
        bind_template(reading, call);
        if (!traits.contains(call.kernel)) traits.emplace(call.kernel, reached_from(reading.outline, {call.kernel}));
        LaunchSpec launch = describe_launch(reading, call, traits.at(call.kernel));
        launch.arguments = bind_arguments(reading, calls, index);
        needed.push_back(call.kernel);
        // A type or a constant may be named nowhere but in the template arguments.
        for (const Token& word : tokenize(launch.kernel)) {
            for (const Item* item : reading.outline.named(word.text)) {
                if (item->kind == Item::Kind::type || item->is_constant) needed.push_back(item);
            }
        }
        reading.scene.launches.push_back(std::move(launch));
    }
    if (reading.scene.own_launch && reading.scene.has_picture) read_carries(reading, calls);
    // A filter's one channel is a brightness, which false colours would hide.
    if (reading.scene.uses_image && reading.scene.format.channels <= 1 && !reading.directives.names_colormap)
        reading.scene.view.colormap = "gray";
    return needed;
}

}  // namespace wf::reader
