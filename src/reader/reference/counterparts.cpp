#include "reader/reference/counterparts.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "reader/arrays/names.hpp"
#include "reader/reference/signature.hpp"
#include "reader/reference/unlike_reference.hpp"

namespace wf::reader {
namespace {

std::string_view without_templates(std::string_view kernel) { return kernel.substr(0, kernel.find('<')); }

std::string_view bare_kernel_name(std::string_view kernel) {
    kernel = without_templates(kernel);
    return kernel.substr(kernel.rfind(':') + 1);
}

/// The submission's directives, with only the `@launch` line that is for this launch, and none about its arrays.
StatedDirectives directives_for(const Reading& reading, const Scene& reference, std::size_t index,
                                std::string_view kernel) {
    StatedDirectives directives = reading.directives;
    directives.buffers.clear();
    directives.arguments.clear();
    const std::vector<StatedLaunch> lines = std::exchange(directives.launches, {});
    const auto names_it = [&](const StatedLaunch& line) {
        return bare_kernel_name(line.settings.kernel) == bare_kernel_name(kernel);
    };
    if (lines.size() == reference.launches.size() && (lines[index].settings.kernel.empty() || names_it(lines[index]))) {
        directives.launches = {lines[index]};
    } else if (std::ranges::count_if(lines, names_it) == 1) {
        directives.launches = {*std::ranges::find_if(lines, names_it)};
    }
    return directives;
}

enum class Purpose { signature, launch };

Counterpart read_alone(const Reading& reading, const StatedDirectives& directives, const std::string& kernel,
                       Purpose purpose) {
    Counterpart own{.alone = {.source = reading.scene.source, .kernels = reading.scene.kernels}};
    GivenValues given;
    const Reading apart{reading.code, reading.outline, reading.values, directives, given, own.alone};
    const auto bound = reading.values.bound;
    own.needed = read_kernels(apart, {.kernel = kernel});
    reading.values.bound = bound;
    if (purpose == Purpose::launch) resolve_names(apart);
    own.states_size = directives.stated(&Settings::size) || own.alone.size_origin == Origin::read;
    own.states_format = directives.stated(&Settings::format).has_value();
    return own;
}

/// A template is filled in as its own `@launch` or host code says, or else as the reference's is.
Counterpart read_signature(const Reading& reading, const StatedDirectives& directives, const std::string& kernel,
                           const LaunchSpec& theirs) {
    const std::string stated = directives.stated(&Settings::kernel);
    const std::string templates = theirs.kernel.substr(without_templates(theirs.kernel).size());
    try {
        const bool spelled_out = bare_kernel_name(stated) == bare_kernel_name(kernel);
        return read_alone(reading, directives, spelled_out ? stated : kernel, Purpose::signature);
    } catch (const SceneError&) {
        if (templates.empty()) throw;
        return read_alone(reading, directives, kernel + templates, Purpose::signature);
    }
}

ArgumentRole role_to_state(const Binding& theirs, const Scene& reference) {
    switch (theirs.role) {
    case Binding::Role::picture: return ArgumentRole::picture;
    case Binding::Role::width: return reference.sizing == Sizing::square ? ArgumentRole::side : ArgumentRole::width;
    case Binding::Role::height: return ArgumentRole::height;
    case Binding::Role::pitch: return ArgumentRole::pitch;
    case Binding::Role::seconds: return ArgumentRole::seconds;
    case Binding::Role::ticks: return ArgumentRole::ticks;
    case Binding::Role::mouse: return ArgumentRole::mouse;
    default: return theirs.is_pointer() ? ArgumentRole::array : ArgumentRole::value;
    }
}

/// Reads the kernel again, so that its own grid is understood in terms of the reference's sizes.
Counterpart with_roles(const Reading& reading, StatedDirectives directives, const Counterpart& first,
                       const LaunchSpec& theirs, const Scene& reference) {
    for (std::size_t index = 0; index < first.matches.size(); ++index) {
        const Binding& model = theirs.arguments[first.matches[index]];
        const std::string& name = first.launch().arguments[index].name;
        if (!model.members.empty()) continue;
        directives.arguments[name].role = role_to_state(model, reference);
        // Its `@launch` may name a parameter that only the reference gives a value.
        if (!first.alone.own_launch && model.type.members.size() == 1 && model.type.members[0].components == 1 &&
            directives.arguments[name].role == ArgumentRole::value) {
            directives.values[name] = "1";
            directives.value_places[name] = {};
        }
    }
    Counterpart own = read_alone(reading, directives, first.launch().kernel, Purpose::launch);
    own.matches = first.matches;
    return own;
}

class KernelChooser {
  public:
    KernelChooser(const Reading& reading, const Settings& settings)
        : reading_(reading), settings_(settings), reference_(*settings.reference) {}

    Counterpart choose(std::size_t index) {
        const LaunchSpec& theirs = reference_.launches[index];
        const std::vector<std::string> candidates = candidates_for(index);
        std::vector<Counterpart> fitting;
        for (const std::string& kernel : candidates) {
            try {
                fitting.push_back(fitted(index, kernel));
            } catch (const SceneError&) {
                if (candidates.size() == 1) throw;
            }
        }
        if (fitting.size() > 1 && !has_kernels_in_order()) {
            throw UnlikeReference(
                fmt::format("It has no kernel called {}, and {} that could be meant.", bare_kernel_name(theirs.kernel),
                            fitting.size()),
                fmt::format("Call the one that is to be graded {}.", bare_kernel_name(theirs.kernel)));
        }
        if (fitting.empty()) {
            throw UnlikeReference(fmt::format("It has no kernel like the reference's {}.", signature_text(theirs)),
                                  "Give it one with those parameters.");
        }
        const std::string kernel(without_templates(fitting[0].launch().kernel));
        chosen_[theirs.kernel] = kernel;
        return with_roles(reading_, directives_for(reading_, reference_, index, kernel), fitting[0], theirs,
                          reference_);
    }

  private:
    /// With as many kernels as the reference launches, they are taken in the order of the file, as `@launch` does.
    bool has_kernels_in_order() const { return reading_.scene.kernels.size() == reference_.launches.size(); }

    std::vector<std::string> candidates_for(std::size_t index) const {
        const std::string& wanted = reference_.launches[index].kernel;
        if (!settings_.kernel.empty() && index == main_launch_index(reference_)) return {settings_.kernel};
        if (const auto earlier = chosen_.find(wanted); earlier != chosen_.end()) return {earlier->second};
        std::vector<std::string> others;
        for (const std::string& kernel : reading_.scene.kernels) {
            const auto is_namesake = [&](const LaunchSpec& launch) {
                return bare_kernel_name(launch.kernel) == bare_kernel_name(kernel);
            };
            if (is_namesake(reference_.launches[index])) return {kernel};
            const bool taken = std::ranges::any_of(chosen_, [&](const auto& it) { return it.second == kernel; });
            if (!taken && std::ranges::none_of(reference_.launches, is_namesake)) others.push_back(kernel);
        }
        return others;
    }

    Counterpart fitted(std::size_t index, const std::string& kernel) const {
        const LaunchSpec& theirs = reference_.launches[index];
        Counterpart own = read_signature(reading_, directives_for(reading_, reference_, index, kernel), kernel, theirs);
        auto matches = match_parameters(own.launch(), theirs);
        if (!matches) {
            throw UnlikeReference(fmt::format("Its kernel is {}, but the reference's is {}.",
                                              signature_text(own.launch()), signature_text(theirs)),
                                  "Give it the reference's parameters. Their names do not matter.");
        }
        own.matches = std::move(*matches);
        return own;
    }

    const Reading& reading_;
    const Settings& settings_;
    const Scene& reference_;
    std::map<std::string, std::string> chosen_;  ///< By the reference's kernel.
};

}  // namespace

std::vector<Counterpart> find_counterparts(const Reading& reading, const Settings& settings) {
    KernelChooser chooser(reading, settings);
    std::vector<Counterpart> counterparts;
    counterparts.reserve(settings.reference->launches.size());
    for (std::size_t index = 0; index < settings.reference->launches.size(); ++index)
        counterparts.push_back(chooser.choose(index));
    return counterparts;
}

}  // namespace wf::reader
