#include "reader/cuda/code.hpp"

#include <fmt/format.h>

#include <set>

#include <array>
#include <utility>

#include "core/files.hpp"
#include "nvrtc/nvrtc.hpp"
#include "reader/cuda/hidden_backslash.hpp"
#include "reader/cuda/predefined.hpp"
#include "scene/expression.hpp"
#include "scene/unreadable_source.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_headers = 200;

/// Whether it is one of CUDA's headers for device code. The rest are for the host, or are built into NVRTC.
bool nvrtc_has(std::string_view header) {
    constexpr auto prefixes = std::to_array<std::string_view>(
        {"cuda_fp", "cuda_bf16.h", "cuComplex.h", "cooperative_groups", "math_constants.h", "cuda/", "cub/block/",
         "cub/warp/", "mma.h", "cuda_pipeline", "cuda_awbarrier"});
    if (header == "warpfield.cuh") return true;
    if (std::ranges::none_of(prefixes, [&](std::string_view prefix) { return header.starts_with(prefix); }))
        return false;
    // A project may have a folder called `cuda` too. If CUDA's headers are not installed, the compiler will say so.
    const std::filesystem::path folder = nvrtc::cuda_include_folder();
    std::error_code ignored;
    return folder.empty() || std::filesystem::exists(folder / header, ignored) ||
           std::filesystem::exists(folder / "cccl" / header, ignored);
}

/// Projects keep their headers in a folder such as `include` or `include/PROJECT`, beside the source or beside its
/// folder. Not just any folder is searched, since the one beside a student's may be another student's.
std::filesystem::path header_in_include_folder(const std::filesystem::path& folder, const std::string& name) {
    namespace fs = std::filesystem;
    std::vector<fs::path> includes;
    for (const fs::path& parent : {folder, folder.parent_path()}) {
        for (const char* usual : {"include", "inc", "includes", "headers", "common"})
            includes.push_back(parent / usual);
    }
    for (const fs::path& include : includes) {
        std::set<fs::path> places{include};
        std::error_code error;
        for (fs::directory_iterator entry(include, error), end; !error && entry != end; entry.increment(error))
            places.insert(entry->path());
        for (const fs::path& place : places) {
            if (fs::is_regular_file(place / name, error)) return fs::weakly_canonical(place / name, error);
        }
    }
    return {};
}

Replacement replacing(Tokens directive, std::string text) {
    text.append(static_cast<std::size_t>(directive.back().line - directive[0].line), '\n');
    return {directive[0].begin, directive.back().end, std::move(text)};
}

}  // namespace

Diagnostic seen_from_scene(Diagnostic in_header, const std::string& scene, int line) {
    const std::string place = in_header.line > 0 ? fmt::format(", line {}", in_header.line) : "";
    const std::string header = std::filesystem::path(in_header.file).filename().string();
    in_header.message = fmt::format("In {}{}: {}", header, place, in_header.message);
    in_header.file = scene;
    in_header.line = line;
    in_header.column = 0;
    return in_header;
}

Code::Code(const Source& source, std::string_view text, Constants defines) : defines_(std::move(defines)) {
    for (const std::string_view macro : predefined_macros()) macros_.define(std::string(macro));
    for (const auto& [name, value] : defines_) macros_.define(fmt::format("{} {}", name, value));
    files_.push_back({.path = source.path, .name = source.name, .text = normalized(text)});
    read(0);
    const BracketFault fault = match_brackets(tokens_);
    if (const auto comment = find_hidden_backslash(comments_, fault.token == nullptr ? tokens() : Tokens())) {
        const Diagnostic words = hidden_backslash_diagnostic();
        throw scene::UnreadableSource(placed(*comment, words.message, words.fix));
    }
    if (fault.token != nullptr) fail(*fault.token, fault.message);
}

void Code::fail(const Token& at, std::string message, std::string fix, SceneError::Kind kind) const {
    throw SceneError(kind, {placed(at, std::move(message), std::move(fix))});
}

Diagnostic Code::placed(const Token& at, std::string message, std::string fix) const {
    const CodeFile& file = files_[at.file];
    const auto line_start = at.begin == 0 ? 0 : file.text.rfind('\n', at.begin - 1) + 1;
    const Diagnostic diagnostic{.file = at.file == 0 ? file.name : file.path.string(),
                                .line = at.line,
                                .column = at.line > 0 ? static_cast<int>(at.begin - line_start) + 1 : 0,
                                .message = std::move(message),
                                .fix = std::move(fix)};
    return at.file == 0 ? diagnostic : seen_from_scene(diagnostic, files_[0].name, file.included_at);
}

bool Code::has_file(const std::filesystem::path& path) const {
    std::error_code ignored;
    return std::ranges::any_of(
        files_, [&](const CodeFile& file) { return std::filesystem::equivalent(file.path, path, ignored); });
}

void Code::append_caller(std::unique_ptr<Code> caller) {
    std::vector<std::uint16_t> places;  // Of its files among ours; 0 for those that were here.
    for (const CodeFile& file : caller->files_) {
        places.push_back(has_file(file.path) ? 0 : static_cast<std::uint16_t>(files_.size()));
        if (places.back() == 0) continue;
        files_.push_back({.path = file.path, .name = file.name, .text = file.text});
        ++callers_files_;
    }
    std::vector<Token> added;
    for (Token token : caller->tokens_) {
        token.file = places[token.file];
        if (token.file != 0) added.push_back(token);
    }
    if (match_brackets(added).token == nullptr) tokens_.insert(tokens_.end(), added.begin(), added.end());
    callers_.push_back(std::move(caller));
}

void Code::read(std::uint16_t file) {
    if (files_[file].text.find('\0') != std::string::npos) {
        throw scene::UnreadableSource(
            placed({.file = file}, "This is not UTF-8 text: it holds zero bytes, as UTF-16 and binary files do.",
                   "Save the CUDA source as UTF-8."));
    }
    std::vector<Token> code;
    for (const Token& token : tokenize(files_[file].text, file)) {
        const bool comment = token.kind == Token::Kind::comment;
        if (comment && token.text.starts_with("/*") && !token.text.ends_with("*/")) {
            fail(token, "This comment is never closed.", "End it with */.");
        }
        if (token.text.starts_with('\x1b')) {
            fail(token, "This is a terminal's colour code, not CUDA.",
                 "Copy the source itself, or print it without colours.");
        }
        (comment ? comments_ : code).push_back(token);
    }

    const Tokens all(code);
    std::vector<Branch> branches;
    for (std::size_t at = 0; at < all.size();) {
        // A notebook's cell starts with a line such as `%%writefile a.cu`.
        const bool directive = (all[at] == "#" && all[at].starts_line) || (at == 0 && all[at] == "%");
        std::size_t end = at + 1;
        while (end < all.size() && !(all[end].starts_line && (directive || all[end] == "#"))) ++end;
        const Tokens run = all.slice(at, end);
        at = end;
        if (directive && follow_branch(run, branches)) continue;
        if (!branches.empty() && !branches.back().active) continue;
        if (directive) {
            obey(run);
        } else {
            expand(run, tokens_);
        }
    }
}

void Code::expand(Tokens tokens, std::vector<Token>& output) {
    const std::size_t before = output.size();
    try {
        macros_.expand(tokens, output);
    } catch (const Error& error) {
        // The last token that came straight from the text is the one before the macro at fault.
        const auto plain = std::find_if(output.rbegin(), output.rend() - static_cast<std::ptrdiff_t>(before),
                                        [&](const Token& token) { return token.begin >= tokens[0].begin; });
        const bool found = plain != output.rend() - static_cast<std::ptrdiff_t>(before);
        fail(found && plain->file == tokens[0].file ? *plain : tokens[0], error.what());
    }
}

bool Code::follow_branch(Tokens directive, std::vector<Branch>& branches) {
    const Token& word = directive[1];
    if (word.is_any({"if", "ifdef", "ifndef"})) {
        branches.push_back({.settled = !branches.empty() && !branches.back().active});
        if (std::ssize(branches) > max_nesting)
            fail(word, fmt::format("#if is nested more than {} deep.", max_nesting));
    } else if (!word.is_any({"elif", "else", "endif"})) {
        return false;
    } else if (branches.empty()) {
        fail(word, fmt::format("This #{} has no #if before it.", word.text));
    } else if (word == "endif") {
        branches.pop_back();
        return true;
    }
    Branch& branch = branches.back();
    if (branch.settled) {
        branch.active = false;
    } else if (word.is_any({"ifdef", "ifndef"})) {
        branch.active = is_defined(directive[2].text) == (word == "ifdef");
    } else {
        branch.active = word == "else" || holds(directive.slice(2));
    }
    if (!branch.settled && word != "else") {
        Replacement outcome =
            replacing(directive, fmt::format("#{} {:d}", word == "elif" ? "elif" : "if", branch.active));
        if (std::ranges::any_of(directive, differs_in_nvrtc, &Token::text)) {
            files_[word.file].edits.push_back(std::move(outcome));
        } else {
            conditions_.push_back({std::move(outcome), word.file, tokens_.size()});
        }
    }
    branch.settled = branch.settled || branch.active;
    return true;
}

bool Code::is_defined(std::string_view name) const { return macros_.all().contains(name) || is_predefined_flag(name); }

bool Code::holds(Tokens condition) {
    std::vector<Token> plain;
    const auto answer = [&](bool yes) {
        plain.back().kind = Token::Kind::number;
        plain.back().text = yes ? "1" : "0";
    };
    for (std::size_t at = 0; at < condition.size(); ++at) {
        plain.push_back(condition[at]);
        if (condition[at] == "defined") {
            const bool bracketed = condition[at + 1] == "(";
            answer(is_defined(condition[at + (bracketed ? 2 : 1)].text));
            at += bracketed ? 3 : 1;
        } else if (condition[at] == "__has_include" && at + 2 < condition.size()) {
            // The standard headers are those with no extension.
            const std::string name = included_name(condition[at + 2]);
            answer(!find_header(condition[at + 2]).empty() || nvrtc_has(name) || name.starts_with("cuda") ||
                   name.find('.') == std::string::npos);
            at = condition.find(")", at);
        }
    }
    std::vector<Token> expanded;
    expand(plain, expanded);
    if (match_brackets(expanded).token != nullptr) return false;
    const Names undefined{.value = [](const std::string&) { return Expression::number(0); }};
    return evaluate(parse_expression(expanded, undefined)).value_or(0) != 0;
}

void Code::obey(Tokens directive) {
    const Token& word = directive[1];
    const bool overridden = word.is_any({"define", "undef"}) && defines_.contains(std::string(directive[2].text));
    if (overridden || directive[0] == "%" ||
        (word == "pragma" && directive[2].is_any({"once", "comment", "warning", "GCC", "omp"}))) {
        rewrite(directive, "");
    } else if (word == "define") {
        macros_.define(directive.slice(2));
    } else if (word == "undef") {
        macros_.undefine(directive[2].text);
    } else if (word == "include") {
        include(directive);
    } else if (word == "pragma") {
        pragmas_.push_back({replacing(directive, ""), directive[0].file, tokens_.size()});
    }
}

std::string Code::included_name(const Token& start) const {
    const std::string_view rest = std::string_view(files_[start.file].text).substr(start.begin);
    const bool quoted = start.text.starts_with('"');
    const auto close = rest.find_first_of(quoted ? "\"\n" : ">\n", 1);
    if ((!quoted && start != "<") || close == std::string_view::npos || rest[close] == '\n') return {};
    std::string name(rest.substr(1, close - 1));
    std::ranges::replace(name, '\\', '/');
    return name;
}

std::filesystem::path Code::find_header(const Token& start) const {
    const std::filesystem::path& includer = files_[start.file].path;
    std::error_code ignored;
    auto path = std::filesystem::weakly_canonical(includer.parent_path() / included_name(start), ignored);
    if (includer.empty()) return {};
    if (std::filesystem::is_regular_file(path, ignored)) return path;
    if (start == "<") return {};
    return header_in_include_folder(std::filesystem::absolute(files_[0].path, ignored).parent_path(),
                                    included_name(start));
}

void Code::include_absent(Tokens directive, const std::string& name) {
    if (nvrtc_has(name)) return cuda_headers_.push_back(name);
    if (name.ends_with("helper_math.h") || name.ends_with("cutil_math.h"))
        return rewrite(directive, "#include <warpfield/helper_math.h>");
    if (name == "cuda.h") macros_.define("CUDA_VERSION 13000");
    if (directive[2] != "<" && !name.starts_with("cuda") && !name.starts_with("device_"))
        missing_.push_back({name, scene_line(directive[0])});
    if (std::ranges::count(left_out_, name) == 0) left_out_.push_back(name);
    rewrite(directive, "");
}

void Code::include(Tokens directive) {
    const std::string name = included_name(directive[2]);
    if (name.empty()) return;
    // Even a project's own copy of GLM needs the host's library, so ours stands in where device code uses it.
    if (name.starts_with("glm/") || name.find("/glm/") != std::string::npos) return rewrite(directive, "");
    const std::filesystem::path path = find_header(directive[2]);
    if (path.empty()) return include_absent(directive, name);
    std::error_code ignored;
    // One of that size is a whole library for the host, such as CImg.
    if (std::filesystem::file_size(path, ignored) > max_source_bytes && !ignored) {
        missing_.push_back({name, scene_line(directive[0]), true});
        return rewrite(directive, "");
    }
    // Each header is read once, as if it had a guard.
    if (std::ranges::any_of(
            files_, [&](const CodeFile& file) { return std::filesystem::equivalent(file.path, path, ignored); })) {
        rewrite(directive, "");
        return;
    }
    if (files_.size() > max_headers) fail(directive[0], fmt::format("More than {} headers are included.", max_headers));
    try {
        files_.push_back({.path = path,
                          .name = header_name(path),
                          .text = normalized(read_file(path, max_source_bytes)),
                          .included_at = scene_line(directive[0])});
    } catch (const Error& error) {
        throw scene::UnreadableSource(placed(directive[0], error.what(), {}));
    }
    rewrite(directive, fmt::format("#include \"{}\"", files_.back().name));
    read(static_cast<std::uint16_t>(files_.size() - 1));
}

std::string Code::header_name(const std::filesystem::path& path) const {
    std::string name = path.filename().string();
    std::ranges::replace_if(name, [](char byte) { return byte <= ' ' || byte > '~' || byte == '"'; }, '_');
    if (name.ends_with(".cu")) name += 'h';
    while (std::ranges::count(files_, name, &CodeFile::name) > 0) name.insert(0, "_");
    return name;
}

void Code::rewrite(Tokens directive, std::string text) {
    files_[directive[0].file].edits.push_back(replacing(directive, std::move(text)));
}

}  // namespace wf::reader
