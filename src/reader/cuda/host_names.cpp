#include "reader/cuda/host_names.hpp"

#include <fmt/format.h>

#include <functional>
#include <set>

#include "core/resources.hpp"
#include "core/text.hpp"

namespace wf::reader {
namespace {

/// The names that code takes from outside the file, each with the namespace that it is looked for in.
struct OutsideNames {
    std::set<std::string, std::less<>> spelled;
    std::set<std::string, std::less<>> through_using;  ///< Templates, once for each `using namespace`.
};

OutsideNames find_outside_names(const Outline& outline, const Items& kept, const std::vector<Tokens>& code) {
    std::vector<std::string_view> opened;
    const auto find_opened = [&](Tokens tokens) {
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (tokens[at] == "using" && tokens[at + 1] == "namespace") opened.push_back(tokens[at + 2].text);
        }
    };
    for (const Item& item : outline.items()) find_opened(item.tokens.slice(0, 3));
    std::ranges::for_each(code, find_opened);

    OutsideNames names;
    for (const Tokens part : code) {
        std::set<std::string_view> declared;
        for (std::size_t at = 0; at < part.size(); ++at) {
            const std::string_view name = part[at].text;
            if (!part[at].is_name() || part[at - 1].is_any({".", "->"})) continue;
            if (part[at - 1] == "::" && part[at - 2].is_name() && !(part[at - 3] == "::" && part[at - 4] == "cuda"))
                names.spelled.insert(fmt::format("{}::{}", part[at - 2].text, name));
            if (part[at - 1] == "::" && part[at - 2].is_any({"std", "cub", "thrust"})) continue;
            if (is_type_word(part[at - 1])) declared.insert(name);
            const auto is_kept = [&](const Item* item) { return kept.contains(item); };
            if (declared.contains(name) || std::ranges::any_of(outline.named(name), is_kept)) continue;
            names.spelled.emplace(name);
            if (part[at + 1] == "::") names.spelled.insert(fmt::format("{}::", name));
            for (const std::string_view space : opened) {
                names.through_using.insert(fmt::format("{}::", space));
                if (part[at + 1] == "<") names.through_using.insert(fmt::format("{}::{}", space, name));
            }
        }
    }
    return names;
}

}  // namespace

std::string host_names_for(const Outline& outline, const Items& kept) {
    std::vector<Tokens> code;
    for (const Item* item : kept) {
        for (const Tokens part : device_parts(*item)) code.push_back(part);
    }
    return host_names_for(outline, kept, code);
}

std::string host_names_for(const Outline& outline, const Items& kept, const std::vector<Tokens>& code) {
    constexpr std::string_view marker = "  // for ";
    const OutsideNames names = find_outside_names(outline, kept, code);
    std::string lines;
    std::set<std::string> last_lines;
    for (const std::string_view line : split(resource("kernels/host_names.cuh"), "\n")) {
        const auto comment = line.find(marker);
        if (comment == std::string_view::npos) continue;
        bool needed = false;
        for (const std::string_view name : split(trim(line.substr(comment + marker.size())), " ")) {
            needed = needed || names.spelled.contains(name) || names.through_using.contains(name);
            if (names.through_using.contains(name))
                last_lines.insert(fmt::format("using namespace {};\n", split(name, "::")[0]));
        }
        if (!needed) continue;
        lines.append(line.substr(0, comment)).append("\n");
        if (line.starts_with("#include <cuda/std/"))
            last_lines.insert("namespace std { using namespace cuda::std; }\n");
        // The file's own `using namespace` lines are left out with the headers that they refer to.
        if (line.starts_with("#include <warpfield/opencv.h>"))
            last_lines.insert("using namespace cv; using namespace cv::cuda;\n");
    }
    for (const std::string& line : last_lines) lines += line;
    return lines;
}

}  // namespace wf::reader
