#include "studio/files/new_scenes.hpp"

#include <algorithm>

#include "core/resources.hpp"
#include "core/text.hpp"
#include "reader/formula/formula.hpp"
#include "reader/read_scene.hpp"

namespace wf::studio {

scene::Source starter_source(scene::Kind kind) {
    if (kind == scene::Kind::formula) return scene::formula_source("amp * sin(20 r - 4 t)");
    const char* const path = kind == scene::Kind::field ? "kernels/starters/field.cu" : "kernels/starters/kernel.cu";
    return {.name = "untitled.cu", .text = std::string(resource(path))};
}

bool looks_like_cuda(std::string_view text) {
    return text.find("__global__") != std::string_view::npos || text.find("__device__") != std::string_view::npos;
}

scene::Source pasted_source(std::string_view text) {
    if (text.size() > scene::max_source_bytes) throw Error("The clipboard holds more than the limit of 1 MB.");
    if (looks_like_cuda(text)) return {.name = "pasted.cu", .text = std::string(text)};
    text = trim(text);
    if (text.empty()) throw Error("The clipboard holds no text.");
    if (text.find('\n') != std::string_view::npos) {
        throw Error("The clipboard holds neither a formula nor a __global__ or __device__ function.");
    }
    return scene::formula_source(text);
}

std::string formula_in_file(const scene::Source& source) {
    if (source.text.find("@formula") == std::string::npos) return {};
    try {
        return reader::read_scene(source).formula;
    } catch (const Error&) {
        return {};
    }
}

std::string with_formula(std::string_view file, std::string_view formula) {
    const std::string fresh = reader::formula_scene_text(formula);
    const std::string_view newline = file.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
    std::string result = file.starts_with("\xEF\xBB\xBF") ? "\xEF\xBB\xBF" : "";
    const std::vector<std::string_view> old_lines = split(file.substr(result.size()), newline);
    const std::vector<std::string_view> new_lines = split(trim(fresh), "\n");
    for (const std::string_view line : old_lines) {
        if (line.starts_with("//"))
            result.append(line.starts_with("// @formula") ? new_lines[0] : line).append(newline);
    }
    for (std::string_view line : std::span(new_lines).subspan(1)) {
        if (line.starts_with("__constant__")) {
            const std::string_view declared = line.substr(0, line.find('='));
            const auto kept = std::ranges::find_if(old_lines, [&](auto old) { return old.starts_with(declared); });
            if (kept != old_lines.end()) line = *kept;
        }
        result.append(line).append(newline);
    }
    return result;
}

}  // namespace wf::studio
