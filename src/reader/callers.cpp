#include "reader/callers.hpp"

#include <memory>
#include <set>
#include <string>

#include "reader/cuda/outline.hpp"
#include "scene/directives.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_callers = 3;
constexpr std::size_t max_host_libraries = 6;
// A larger one decodes images or the like, which tells nothing of a launch.
constexpr std::size_t largest_host_library = 30'000;
constexpr std::size_t most_library_tokens = 10'000;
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

std::set<std::filesystem::path> sources_beside(const Code& code, std::size_t own_file = 0) {
    std::set<std::filesystem::path> sources;
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::absolute(code.files()[own_file].path, error).parent_path();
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

/// The functions that the device's code calls, or else the host's, and that are only declared.
FunctionNames bodiless_functions(const Outline& outline, bool on_device) {
    FunctionNames used;
    std::set<std::pair<std::string_view, const Item*>> defined;
    for (const Item* function : outline.functions()) {
        defined.emplace(function->name.text, outline.owner(*function));
        if (function->on_device != on_device) continue;
        for (const Token& word : function->body) {
            if (word.is_name()) used.insert(word.text);
        }
    }
    FunctionNames names;
    const auto consider = [&](const Item& item, const Item* owner) {
        const bool is_missing = item.kind == Item::Kind::function && !item.has_body && !item.is_kernel &&
                                item.tokens[item.tokens.size() - 3] != "=" &&
                                !defined.contains({item.name.text, owner});
        if (is_missing && item.on_device == on_device &&
            (used.contains(item.name.text) || (on_device && item.name == "operator")))
            names.insert(item.name.text);
    };
    for (const Item& item : outline.items()) {
        consider(item, nullptr);
        for (const Item& member : outline.members(item)) consider(member, &item);
    }
    return names;
}

/// Null unless the source has the body of one of the functions. One with kernels or a `main` is no mere library.
std::unique_ptr<Code> as_library(const std::filesystem::path& path, const FunctionNames& names, bool on_device,
                                 const Constants& defines) {
    try {
        const Source source = read_source(path);
        if (std::ranges::none_of(names, [&](auto name) { return source.text.find(name) != std::string::npos; }) ||
            (!on_device && source.text.size() > largest_host_library))
            return nullptr;
        auto code = std::make_unique<Code>(source, source.text, defines);
        const Outline outline(code->tokens());
        bool found = false;
        for (const Item* function : outline.functions()) {
            if (function->name.file != 0) continue;
            if (function->is_kernel || function->name == "main") return nullptr;
            found = found || (function->on_device == on_device && names.contains(function->name.text));
        }
        return found ? std::move(code) : nullptr;
    } catch (const Error&) {
        return nullptr;
    }
}

std::set<std::filesystem::path> sources_beside_any(const Code& code) {
    std::set<std::filesystem::path> sources;
    std::set<std::filesystem::path> folders;
    for (std::size_t file = 0; file < code.own_files() && sources.size() < max_sources_searched; ++file) {
        if (folders.insert(code.files()[file].path.parent_path()).second) sources.merge(sources_beside(code, file));
    }
    return sources;
}

}  // namespace

std::vector<std::filesystem::path> find_device_libraries(const Code& code, const Constants& defines) {
    std::vector<std::filesystem::path> found;
    if (code.files()[0].path.empty()) return found;
    const FunctionNames names = bodiless_functions(Outline(code.tokens()), true);
    if (names.empty()) return found;
    for (const std::filesystem::path& path : sources_beside_any(code)) {
        if (path.extension() == ".cu" && as_library(path, names, true, defines)) found.push_back(path);
    }
    return found;
}

std::vector<std::filesystem::path> add_host_libraries(Code& code, const Constants& defines) {
    std::vector<std::filesystem::path> added;
    if (code.files()[0].path.empty()) return added;
    const FunctionNames names = bodiless_functions(Outline(code.tokens(), code.own_files()), false);
    if (names.empty()) return added;
    for (const std::filesystem::path& path : sources_beside_any(code)) {
        auto library = added.size() < max_host_libraries ? as_library(path, names, false, defines) : nullptr;
        if (!library || library->tokens().size() > code.tokens().size() + most_library_tokens) continue;
        added.push_back(path);
        code.append_caller(std::move(library));
    }
    return added;
}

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
