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
#include "reader/kernel/picture.hpp"
#include "reader/kernel/surfaces.hpp"

namespace wf::reader {
namespace {

bool any_mentions(const Items& kept, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(kept, [&](const Item* item) {
        return std::ranges::any_of(item->tokens, [&](const Token& token) { return token.is_any(words); });
    });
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
        const Tokens tokens = item->tokens;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            // The words of a declaration come in any order.
            for (std::size_t word = at; tokens[at].is_any({"extern", "__shared__"}) && tokens[word].is_name(); ++word) {
                if (tokens[word].is_any({"extern", "__shared__"}) && tokens[word].text != tokens[at].text) return true;
            }
        }
        return false;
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

std::vector<const Item*> read_kernels(const Reading& reading, const Settings& settings, OpenQuestions* open) {
    const std::vector<Call> calls = choose_calls(reading, settings);
    const Call& main = *std::find_if(calls.rbegin(), calls.rend(), std::mem_fn(&Call::adjustable));
    OpenQuestions questions;
    if (reading.scene.has_picture) {
        questions = read_picture(reading, calls, main);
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
    if (reading.scene.has_picture) finish_picture(reading, calls, main, questions);
    if (reading.scene.own_launch && reading.scene.has_picture) read_carries(reading, calls);
    if (reading.scene.own_launch && reading.scene.has_picture && !reading.scene.stateful)
        note_painting_in_parts(reading, main, reading.scene.launches[main_launch_index(reading.scene)]);
    if (reading.scene.has_picture) shrink_to_limit(reading, main);
    add_surface_code(reading, calls);
    if (open != nullptr) *open = std::move(questions);
    return needed;
}

}  // namespace wf::reader
