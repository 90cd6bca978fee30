#include "check/assumptions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "check/host_code.hpp"
#include "scene/guesses.hpp"

namespace wf::check {
namespace {

using inspect::Finding;
using About = scene::Note::About;

/// Finds the guesses that one finding rests on.
class GuessCollector {
  public:
    GuessCollector(const play::FrameRequest& request, Finding& finding)
        : scene_(request.program->scene),
          settings_(request.settings),
          notes_(scene::guesses(scene_, settings_)),
          host_(scene_),
          finding_(finding),
          basis_(finding.basis) {}

    void collect(std::span<const Array> arrays) {
        // Anything may change a result, and a comparison does not say what did.
        if (finding_.kind == inspect::Kind::mismatch) {
            add_notes([](const scene::Note& note) { return note.about != About::header; });
            return;
        }
        add_inputs();
        // A stray pointer belongs to no array, and may be one that the host would have put into any of them.
        if (finding_.kind == inspect::Kind::out_of_bounds && finding_.array.empty())
            add_notes([](const scene::Note& note) {
                return note.about == About::contents || (note.about == About::role && note.name.empty());
            });
        for (const Array& array : arrays) {
            if (basis_.contents.contains(array.name)) add_copied_contents(array);
            if (array.name != finding_.array) continue;
            add_layout(array);
            if (finding_.kind == inspect::Kind::out_of_bounds || basis_.extent) add_start(array);
        }
        if (basis_.launch) add_launches();
        if (basis_.shared_bytes) add_notes_about(About::shared);
        if (basis_.only_writer && !finding_.names_slip) add_other_writers();
    }

  private:
    void add(std::string text, std::string remedy) {
        if (std::ranges::count(finding_.guesses, text, &inspect::Guess::text) == 0)
            finding_.guesses.push_back({std::move(text), std::move(remedy)});
    }

    /// Returns whether there were any.
    template <typename Bears>
    bool add_notes(Bears&& bears) {
        bool any = false;
        for (const scene::Note& note : notes_) {
            if (!bears(note)) continue;
            add(note.text, scene::settling_option(note));
            any = true;
        }
        return any;
    }

    bool add_notes_about(About about) {
        return add_notes([&](const scene::Note& note) { return note.about == about; });
    }

    /// The names that the notes may have for a value: its own, its members' and its controls'.
    void add_names(const scene::Binding& binding, std::set<std::string>& names) const {
        names.insert(binding.name);
        for (const scene::Binding& member : binding.members) add_names(member, names);
        for (const scene::ControlSlot& slot : binding.slots) names.insert(scene_.controls[slot.control].name);
    }

    void add_inputs() {
        std::set<std::string> values = basis_.values;
        for (const scene::LaunchSpec& launch : scene_.launches)
            for (const scene::Binding& argument : launch.arguments)
                if (basis_.values.contains(argument.name)) add_names(argument, values);
        for (const scene::ConstantVariable& variable : scene_.variables)
            if (basis_.values.contains(variable.name)) add_names(variable.value, values);
        add_notes([&](const scene::Note& note) {
            if (note.about == About::value || note.about == About::variable) return values.contains(note.name);
            if (note.about == About::role) return values.contains(note.name) || basis_.contents.contains(note.name);
            return (note.about == About::contents || note.about == About::buffer) &&
                   basis_.contents.contains(note.name);
        });
    }

    /// The reader has a note for an array that kernels only read, but none for one that they work on in place.
    void add_copied_contents(const Array& array) {
        const auto buffer = std::ranges::find(scene_.buffers, array.name, &scene::BufferSpec::array_name);
        const bool starts_empty = buffer == scene_.buffers.end()
                                      ? !scene_.in_place && scene_.picture_start.empty()
                                      : buffer->written && buffer->use != scene::BufferSpec::Use::image &&
                                            buffer->contents.kind == scene::Contents::Kind::zeros;
        const auto is_noted = [&](const scene::Note& note) {
            return note.about == About::contents && note.name == array.name;
        };
        if (!starts_empty || !scene_.own_launch || std::ranges::any_of(scene_.notes, is_noted)) return;
        if (const int line = host_.copying_line(array.name); line != 0)
            add(fmt::format("The host fills '{}' on line {}, but host code is not run, so it starts as zeros.",
                            array.name, line),
                scene::settling_option({.about = About::contents, .name = array.name}));
    }

    /// A pointer is always given the start of its array, where a program may leave room before it for a halo.
    void add_start(const Array& array) {
        if (const int line = host_.offset_line(array.name); line != 0)
            add(fmt::format("On line {}, the host passes '{}' with an offset, which was left out.", line, array.name),
                "a pointer to its start, and the offset in the kernel's index");
        else if (!basis_.extent && !scene_.own_launch && array.shape_origin == Origin::guessed)
            add(fmt::format("Nothing states where '{}' starts or ends.", array.name),
                scene::settling_option({.about = array.pixels ? About::size : About::buffer, .name = array.name}));
    }

    void add_layout(const Array& array) {
        const auto is_about_it = [&](const scene::Note& note) {
            return (note.about == About::buffer || note.about == About::role) && note.name == array.name;
        };
        const bool is_picture = array.pixels && array.output;
        // What a trial run made of the kernel's writes cannot also be what shows them to be wrong.
        const Origin least_trusted = finding_.names_slip ? Origin::observed : Origin::read;
        if (basis_.extent && !add_notes(is_about_it) && array.shape_origin < least_trusted &&
            !add_notes_about(About::size)) {
            if (array.pixels)
                add(fmt::format("Nothing states the picture's size, so it is {}.", to_string(view_size(array))),
                    scene::settling_option({.about = About::size}));
            else
                add(fmt::format("Nothing states the shape of '{}'.", array.name),
                    scene::settling_option({.about = About::buffer, .name = array.name}));
        }
        if (basis_.extent && is_picture) add_notes_about(About::order);
        if (basis_.extent && array.pixels) add_run_time_size();
        if (basis_.format && array.pixels && array.format_origin < least_trusted)
            add(fmt::format("Nothing states the format of '{}', so it is taken to be {}.", array.name,
                            to_string(*array.pixels)),
                scene::settling_option({.about = is_picture ? About::format : About::buffer, .name = array.name}));
    }

    /// A host that learns its size as it runs may never meet ours, and may allow only sizes that its grid fits.
    void add_run_time_size() {
        if (scene_.own_launch && scene_.has_picture && !settings_.size && scene_.size_origin == Origin::stated &&
            scene_.size_is_default)
            add(fmt::format("The host learns the size as it runs, so {} stands in for it.", to_string(scene_.size)),
                scene::settling_option({.about = About::size}));
    }

    void add_launches() {
        const bool has_block_note = add_notes_about(About::block);
        add_notes_about(About::grid);
        add_notes_about(About::launch);
        if (finding_.kind == inspect::Kind::launch && !add_notes_about(About::size)) add_run_time_size();
        // A kernel that is told the size, and gives each thread an element, has to be right in the default blocks.
        if (has_block_note || settings_.block || (!basis_.particular_launch && scene_.sizing != scene::Sizing::fixed))
            return;
        for (const scene::LaunchSpec& launch : scene_.launches)
            if (launch.block_origin == Origin::guessed)
                add(fmt::format("Nothing gives the block, so it is {}.", to_string(scene::usual_block(launch))),
                    scene::settling_option({.about = About::block, .name = launch.adjustable ? "" : launch.kernel}));
    }

    void add_other_writers() {
        if (const int line = host_.filling_line(finding_.array); line != 0) {
            finding_.may_be_meant = true;
            finding_.message +=
                fmt::format(" The host fills it on line {}, so they may be meant to stay as they are.", line);
            finding_.fix = "Nothing need change if they are. Otherwise: " + finding_.fix;
            finding_.proposals.clear();
            return;
        }
        add_notes_about(About::kernel);
        if (const int line = host_.unrun_launch_line(); line != 0)
            add(fmt::format("The host makes launches that were not run, as on line {}, and they may write the rest.",
                            line),
                "one // @launch line for each launch");
    }

    const scene::Scene& scene_;
    const scene::Settings& settings_;
    std::vector<scene::Note> notes_;
    HostCode host_;
    Finding& finding_;
    const inspect::Basis& basis_;
};

}  // namespace

void add_assumptions(const play::FrameRequest& request, Finding& finding, std::span<const Array> arrays) {
    if (request.program->scene.kind != scene::Kind::kernel || finding.rests_on_guess() || finding.may_be_meant) return;
    GuessCollector(request, finding).collect(arrays);
    if (!finding.rests_on_guess()) return;
    finding.message += " " + finding.assumption();
    if (finding.may_be_meant || finding.fix.empty()) return;
    finding.fix = finding.kind == inspect::Kind::flat ? "Settle what was assumed first: the kernel may well be right."
                                                      : "Only if what was assumed is right: " + finding.fix;
}

std::vector<inspect::Guess> guesses_behind(const play::FrameRequest& request) {
    std::vector<inspect::Guess> guesses;
    for (const scene::Note& note : scene::guesses(request.program->scene, request.settings))
        if (note.about != About::header && note.about != About::formula)
            guesses.push_back({note.text, scene::settling_option(note)});
    return guesses;
}

}  // namespace wf::check
