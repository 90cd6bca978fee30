#include "studio/files/new_scenes.hpp"

#include <algorithm>

#include "core/compile_limits.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "lexer/tokens.hpp"
#include "reader/formula/formula.hpp"
#include "reader/read_scene.hpp"

namespace wf::studio {

scene::Source starter_source(scene::Kind kind) {
    if (kind == scene::Kind::formula) return scene::formula_source("amp * sin(20 r - 4 t)");
    const char* const path = kind == scene::Kind::field ? "kernels/starters/field.cu" : "kernels/starters/kernel.cu";
    return {.name = "untitled.cu", .text = std::string(resource(path))};
}

bool looks_like_cuda(std::string_view text) {
    const std::string clean = normalized(text);
    return std::ranges::any_of(tokenize(clean),
                               [](const Token& token) { return token.is_any({"__global__", "__device__"}); });
}

scene::Source pasted_source(std::string_view text) {
    if (text.size() > scene::max_source_bytes) throw Error("The clipboard holds more than the limit of 1 MB.");
    if (looks_like_cuda(text)) return {.name = "pasted.cu", .text = std::string(text)};
    text = trim(text);
    if (text.empty()) throw Error("The clipboard holds no text.");
    const auto defines = [](const reader::SheetLine& line) { return !line.name.empty(); };
    if (text.find('\n') != std::string_view::npos && std::ranges::none_of(reader::sheet_lines(text), defines)) {
        throw Error("The clipboard holds neither a formula nor a __global__ or __device__ function.");
    }
    return scene::formula_source(text);
}

std::string formula_in_file(const scene::Source& source) {
    if (source.text.find("@formula") == std::string::npos) return {};
    try {
        const CompileScope compiles({.time = std::chrono::seconds(3)});  // The window waits for this.
        return reader::read_scene(source).formula;
    } catch (const Error&) {
        return {};
    }
}

}  // namespace wf::studio
