#include "compile/undefined_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace wf::compile {
namespace {

/// Whether it comes with the compiler or with CUDA, as against a library that must be installed.
bool is_system_header(std::string_view header) {
    constexpr auto starts = std::to_array<std::string_view>(
        {"std",      "sys/",     "bits/",     "math.h",  "time.h",  "string",     "unistd.h", "assert.h",
         "float.h",  "limits.h", "ctype.h",   "errno.h", "fcntl.h", "inttypes.h", "malloc.h", "memory.h",
         "getopt.h", "omp.h",    "pthread.h", "cuda",    "device_", "vector_",    "driver_",  "math_functions.h",
         "cub/",     "thrust/",  "curand"});
    return header.find_first_of("./") == std::string_view::npos ||
           std::ranges::any_of(starts, [&](std::string_view start) { return header.starts_with(start); });
}

/// The line of a `//` comment that runs on, after a backslash, into a line that has the name; or 0.
int comment_taking_in(std::string_view name, const std::vector<Token>& comments) {
    for (const Token& comment : comments) {
        const std::size_t line_end = comment.text.find('\n');
        if (comment.file != 0 || !comment.text.starts_with("//") || line_end == std::string_view::npos) continue;
        if (Tokens(tokenize(comment.text.substr(line_end))).mentions(name)) return comment.line;
    }
    return 0;
}

std::optional<UndefinedNames::Reason> reason_in_cuda(std::string_view name) {
    const auto is_any = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, name) > 0;
    };
    if (is_any({"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__any", "__all", "__ballot"}))
        return {
            {fmt::format("Today's cards need {}_sync, with a mask such as 0xffffffff as its first argument.", name)}};
    if (is_any({"rand", "srand", "drand48", "random", "std::rand"}))
        return {{"This is a host function. Hash the pixel's index for random numbers."}};
    if (is_any({"std::cout", "std::cerr", "std::endl", "cout", "cerr", "fprintf", "stderr"}))
        return {{"This is for the host. A kernel prints with printf."}};
    if (is_any({"std::vector", "std::string"}))
        return {{"Device code cannot use this type. Pass a pointer and a length."}};
    if (name.starts_with("curand"))
        return {
            {"Of cuRAND, only curandState, curand_init, curand, curand_uniform and curand_normal are available here.",
             true}};
    if (name.starts_with("thrust::"))
        return {{"Of Thrust, only complex numbers, pair, tuple, min, max and swap are available here.", true}};
    if (name.starts_with("cub::")) return {{"Of CUB, only the block and warp classes are available here.", true}};
    if (name.starts_with("std::")) {
        return {{"Only a part of the host's standard library is available here. The <cuda/std/...> headers have more.",
                 true}};
    }
    return std::nullopt;
}

}  // namespace

UndefinedNames::UndefinedNames(const scene::Scene& scene)
    : scene_(scene), code_(scene.source, scene.text), outline_(code_.tokens()) {}

std::optional<UndefinedNames::Reason> UndefinedNames::reason_for(std::string_view name) const {
    if (auto reason = reason_in_file(name)) return reason;
    if (auto reason = reason_in_cuda(name)) return reason;
    if (const std::string absent = absent_headers(); name.ends_with("::") && !absent.empty()) return {{absent, true}};
    return std::nullopt;
}

std::optional<UndefinedNames::Reason> UndefinedNames::reason_in_file(std::string_view name) const {
    const auto is_reference = [](std::string_view type) { return type == "texture" || type == "surface"; };
    const auto declares_reference = [&](const reader::Item* item) {
        return !item->declarators.empty() && item->tokens.mentions("<") &&
               std::ranges::any_of(item->declarators[0].type, is_reference, &Token::text);
    };
    if (std::ranges::any_of(outline_.named(name), declares_reference)) {
        return {{fmt::format("{} is a texture or surface reference, which CUDA 12 removed. Pass a cudaTextureObject_t "
                             "or a pointer.",
                             name),
                 true}};
    }
    if (const auto hint = scene_.undefined_hints.find(std::string(name)); hint != scene_.undefined_hints.end())
        return {{hint->second}};
    if (const int line = comment_taking_in(name, code_.comments())) {
        return {{fmt::format(
            "The comment on line {} ends in a backslash, so the next line is a part of it. Delete that.", line)}};
    }
    return std::nullopt;
}

std::string UndefinedNames::absent_headers() const {
    std::vector<std::string> headers = code_.left_out_headers();
    std::erase_if(headers, [&](const std::string& header) {
        return is_system_header(header) && std::ranges::count(scene_.missing_headers, header) == 0;
    });
    const auto large = std::ranges::find(code_.missing_headers(), true, &reader::MissingHeader::too_large);
    if (large != code_.missing_headers().end())
        return fmt::format("It may be declared in {}, which is larger than the limit of 1 MB.", large->name);
    if (headers.empty()) return {};
    return fmt::format("It may be declared in a header that is missing: {}.", fmt::join(headers, ", "));
}

}  // namespace wf::compile
