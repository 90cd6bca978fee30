#pragma once

#include "inspect/kernels.hpp"

namespace wf::test {

inline std::string edited(std::string text, std::string_view from, std::string_view to) {
    if (text.find(from) == std::string::npos) throw Error(fmt::format("There is no '{}' to replace.", from));
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

inline inspect::Report held_to(const std::string& reference, const std::string& work, check::CheckOptions options = {},
                               const scene::Settings& settings = {}) {
    options.reference = scene::Source{.name = "solution.cu", .text = reference};
    return check::check_scene(source_of(work), settings, options);
}

/// Whether the report has that verdict, for a reason that has those words in it.
inline ::testing::AssertionResult gets(std::string_view verdict, const inspect::Report& report,
                                       std::string_view words = {}) {
    const inspect::Finding* reason = report.decisive();
    const std::string said = reason == nullptr ? "" : reason->message + " " + reason->fix;
    if (to_string(report.verdict()) == verdict && said.find(words) != std::string::npos)
        return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "\n" << check::to_text(report, check::Graded::yes);
}

}  // namespace wf::test
