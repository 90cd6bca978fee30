#include "reader/callers.hpp"

#include <memory>
#include <set>
#include <string>

#include "reader/cuda/outline.hpp"
#include "scene/directives.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_callers = 3;
constexpr std::size_t max_sources_searched = 100;

using FunctionNames = std::set<std::string_view>;

/// A kernel is only ever launched: a plain call is of the CPU's version, which often has the same name.
bool calls_any(const Item& function, const FunctionNames& names, const FunctionNames& kernels) {
    const Tokens body = function.body;
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (!names.contains(body[at].text) || (body[at + 1] == "(" && kernels.contains(body[at].text))) continue;
        // A function may also be handed to a library that calls it.
        if (body[at + 1].is_any({"(", "<<<", "<<", "<", ")", ","})) return true;
    }
    return false;
}

FunctionNames kernel_names(const Outline& outline) {
    FunctionNames names;
    for (const Item* kernel : outline.kernels()) names.insert(kernel->name.text);
    return names;
}

/// The kernels, and the functions that lead to them, which nothing here calls. None if `main` is here.
FunctionNames uncalled_entries(const Outline& outline) {
    if (std::ranges::any_of(outline.named("main"), &Item::has_body)) return {};
    const FunctionNames kernels = kernel_names(outline);
    FunctionNames level = kernels;
    FunctionNames seen = level;
    FunctionNames uncalled;
    constexpr std::size_t most_functions = 64;
    while (!level.empty() && seen.size() <= most_functions) {
        const std::string_view name = level.extract(level.begin()).value();
        bool called = false;
        for (const Item* function : outline.functions()) {
            if (function->on_device || function->name == name || !calls_any(*function, {name}, kernels)) continue;
            called = true;
            if (seen.insert(function->name.text).second) level.insert(function->name.text);
        }
        if (!called) uncalled.insert(name);
    }
    return uncalled;
}

std::set<std::filesystem::path> sources_beside(const Code& code) {
    std::set<std::filesystem::path> sources;
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::absolute(code.files()[0].path, error).parent_path();
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        const std::filesystem::path& path = entry->path();
        const std::string extension = path.extension().string();
        std::error_code ignored;
        const auto is_it = [&](const CodeFile& file) { return std::filesystem::equivalent(file.path, path, ignored); };
        if (Token{.text = extension}.is_any({".cu", ".cpp", ".cc", ".cxx", ".c"}) && entry->is_regular_file(ignored) &&
            std::ranges::none_of(code.files(), is_it))
            sources.insert(path);
    }
    while (sources.size() > max_sources_searched) sources.erase(std::prev(sources.end()));
    return sources;
}

/// Null unless the source calls one of the functions. One that has its own of that name is another program.
std::unique_ptr<Code> as_caller(const std::filesystem::path& path, const FunctionNames& names,
                                const FunctionNames& kernels, const Code& callee, const Constants& defines) {
    try {
        const Source source = read_source(path);
        const auto is_mentioned = [&](std::string_view name) { return source.text.find(name) != std::string::npos; };
        if (std::ranges::none_of(names, is_mentioned)) return nullptr;
        auto caller = std::make_unique<Code>(source, source.text, defines);
        bool calls = false;
        const Outline outline(caller->tokens());
        for (const Item* function : outline.functions()) {
            if (callee.has_file(caller->files()[function->name.file].path)) continue;
            const bool is_in_class = outline.around(function->tokens.begin()) != function;
            if (names.contains(function->name.text) && !is_in_class) return nullptr;
            calls = calls || calls_any(*function, names, kernels);
        }
        return calls ? std::move(caller) : nullptr;
    } catch (const Error&) {
        return nullptr;
    }
}

}  // namespace

std::vector<std::filesystem::path> add_callers(Code& code, const Constants& defines) {
    std::vector<std::filesystem::path> added;
    const std::vector<Directive> directives = find_directives(code.comments());
    if (code.files()[0].path.empty() || std::ranges::count(directives, "launch", &Directive::name) > 0) return added;
    while (added.size() < max_callers) {
        const Outline outline(code.tokens(), code.own_files());
        const FunctionNames names = uncalled_entries(outline);
        const FunctionNames kernels = kernel_names(outline);
        if (names.empty()) break;
        std::unique_ptr<Code> caller;
        for (const std::filesystem::path& path : sources_beside(code)) {
            auto other = as_caller(path, names, kernels, code, defines);
            if (other && (!caller || (other->tokens().mentions("main") && !caller->tokens().mentions("main"))))
                caller = std::move(other);
        }
        if (!caller) break;
        added.push_back(caller->files()[0].path);
        code.append_caller(std::move(caller));
    }
    return added;
}

}  // namespace wf::reader
