#include "check/grading/own_work.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "check/grading/roster.hpp"
#include "reader/reference/survey.hpp"

namespace wf::check {
namespace {

bool holds_reference(const reader::IncludedFile& file, const Solution& solution) {
    if (!solution.has_scene()) return false;
    const scene::Scene& scene = solution.scene();
    std::error_code missing;
    if (std::filesystem::equivalent(file.path, scene.source.path, missing)) return true;
    // Its other headers may have been handed out to the class.
    const bool kernel_in_header = std::ranges::count(scene.launches, 0, &scene::LaunchSpec::kernel_line) > 0;
    return kernel_in_header && file.has_kernel &&
           std::ranges::count(scene.headers, file.path, &scene::Header::path) > 0;
}

bool is_anothers(const std::filesystem::path& file, const CheckOptions& options) {
    return std::ranges::any_of(options.others, [&](const auto& other) { return lies_in(file, other); });
}

inspect::Finding borrowed(int line, std::string message) {
    return {.kind = inspect::Kind::unsupported,
            .line = line,
            .message = std::move(message),
            .fix = "Hand in the kernel itself, with its own headers in a folder of its own."};
}

std::optional<inspect::Finding> find_link(const scene::Source& source, const Solution& solution,
                                          const CheckOptions& options) {
    std::error_code unknown;
    if (!std::filesystem::is_symlink(source.path, unknown)) return std::nullopt;
    const std::filesystem::path target = std::filesystem::weakly_canonical(source.path, unknown);
    if (holds_reference({.path = target}, solution) && source.path != solution.scene().source.path)
        return borrowed(0, "It is a link to the reference.");
    if (is_anothers(target, options)) return borrowed(0, "It is a link to another submission.");
    return std::nullopt;
}

}  // namespace

std::optional<inspect::Finding> find_borrowed_work(const scene::Source& source, const Solution& solution,
                                                   const CheckOptions& options) {
    if (auto link = find_link(source, solution, options)) return link;
    const std::optional<reader::Survey> survey = reader::survey(source);
    if (!survey) return std::nullopt;
    for (const reader::IncludedFile& file : survey->includes) {
        const std::string name = std::filesystem::proximate(file.path, source.path.parent_path() / ".").string();
        if (holds_reference(file, solution))
            return borrowed(file.line, fmt::format("It includes the reference, {}.", name));
        if (is_anothers(file.path, options))
            return borrowed(file.line, fmt::format("It includes {}, which belongs to another submission.", name));
        const bool is_own = !options.own_folder.empty() && lies_in(file.path, options.own_folder);
        if (file.has_kernel && is_cuda_source(file.path) && !survey->launches && !is_own)
            return borrowed(file.line,
                            fmt::format("It includes the kernel of {}, which may be another submission.", name));
    }
    if (survey->include_by_macro != 0)
        return borrowed(survey->include_by_macro, "A macro names a file to #include, which may be anyone's.");
    return std::nullopt;
}

std::optional<inspect::Finding> find_borrowed_caller(const scene::Scene& scene, const Solution& solution,
                                                     const CheckOptions& options) {
    for (const std::filesystem::path& caller : scene.callers) {
        if (auto finding = find_borrowed_work(scene::read_source(caller), solution, options)) {
            finding->file = caller.string();
            return finding;
        }
    }
    return std::nullopt;
}

}  // namespace wf::check
