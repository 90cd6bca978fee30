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

}  // namespace

std::optional<inspect::Finding> find_borrowed_work(const scene::Source& source, const Solution& solution,
                                                   std::span<const std::filesystem::path> others) {
    const std::optional<reader::Survey> survey = reader::survey(source);
    if (!survey) return std::nullopt;
    const auto refusal = [](int line, std::string message) {
        return inspect::Finding{.kind = inspect::Kind::unsupported,
                                .line = line,
                                .message = std::move(message),
                                .fix = "Hand in the kernel itself, with its own headers in a folder of its own."};
    };
    for (const reader::IncludedFile& file : survey->includes) {
        const std::string name = file.path.lexically_proximate(source.path.parent_path()).string();
        if (holds_reference(file, solution))
            return refusal(file.line, fmt::format("It includes the reference, {}.", name));
        if (std::ranges::any_of(others, [&](const auto& other) { return lies_in(file.path, other); }))
            return refusal(file.line, fmt::format("It includes {}, which belongs to another submission.", name));
        if (file.has_kernel && is_cuda_source(file.path) && !survey->launches)
            return refusal(file.line,
                           fmt::format("It includes the kernel of {}, which may be another submission.", name));
    }
    if (survey->include_by_macro != 0)
        return refusal(survey->include_by_macro, "A macro names a file to #include, which may be anyone's.");
    return std::nullopt;
}

}  // namespace wf::check
