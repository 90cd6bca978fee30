#include "compile/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "compile/program.hpp"
#include "compile/typos.hpp"
#include "compile/undefined_names.hpp"
#include "core/text.hpp"
#include "reader/cuda/code.hpp"
#include "reader/kernel/roles.hpp"

namespace wf::compile {
namespace {

/// Whether the name is spelled like a constant and is only ever used as a number would be.
bool could_be_constant(std::string_view name, Tokens code) {
    const bool capitals = std::ranges::none_of(name, [](char byte) { return byte >= 'a' && byte <= 'z'; });
    if (!capitals && reader::meaning_of(name) != reader::Meaning::width &&
        reader::meaning_of(name) != reader::Meaning::height) {
        return false;
    }
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (code[at] == name && (code[at + 1].is_name() || code[at + 1].is_any({"(", "[", ".", "="}))) return false;
    }
    return true;
}

std::string likely_value(const std::string& name) {
    const std::string lower = lowercase(name);
    const auto has = [&](std::string_view part) { return lower.find(part) != std::string::npos; };
    if (lower == "pi") return "3.14159265f";
    if (has("tile") || has("block") || has("thread")) return "16";
    if (has("radius") || has("channel") || has("mask") || has("blur")) return "3";
    if (has("iter")) return "256";
    return reader::meaning_of(name) == reader::Meaning::none ? "1" : "512";
}

/// The compiler does not name a namespace that it does not know, but it points at it.
void name_unknown_scopes(std::vector<Diagnostic>& diagnostics, const scene::Scene& scene) {
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.cause != Diagnostic::Cause::undefined_name || !diagnostic.subject.empty()) continue;
        const auto header = std::ranges::find(scene.headers, diagnostic.file, &scene::Header::name);
        const bool own = diagnostic.file == nvrtc::user_file;
        diagnostic.subject = "::";
        if (!own && header == scene.headers.end()) continue;
        const auto lines = split(own ? scene.device_code : header->device_code, "\n");
        if (diagnostic.line < 1 || diagnostic.line > std::ssize(lines) || diagnostic.column < 1) continue;
        const std::string_view line = lines[static_cast<std::size_t>(diagnostic.line) - 1];
        const Token name = Lexer(line.substr(std::min<std::size_t>(diagnostic.column - 1, line.size()))).next();
        diagnostic.subject.insert(0, name.text);
    }
}

bool is_own(const Diagnostic& diagnostic, const scene::Scene& scene) {
    return diagnostic.file == nvrtc::user_file && !scene.source.is_formula;
}

/// A note belongs to the diagnostic before it.
template <typename Unwanted>
void erase_with_notes(std::vector<Diagnostic>& diagnostics, const Unwanted& unwanted) {
    bool erasing = false;
    for (Diagnostic& diagnostic : std::exchange(diagnostics, {})) {
        if (diagnostic.severity != Severity::note) erasing = unwanted(diagnostic);
        if (!erasing) diagnostics.push_back(std::move(diagnostic));
    }
}

}  // namespace

std::vector<Diagnostic> in_users_terms(std::vector<Diagnostic> diagnostics, const scene::Scene& scene) {
    erase_with_notes(diagnostics,
                     [&](const Diagnostic& it) { return it.severity == Severity::warning && !is_own(it, scene); });
    std::vector<Diagnostic> kept;
    for (Diagnostic& diagnostic : diagnostics) {
        const auto header = std::ranges::find(scene.headers, diagnostic.file, &scene::Header::name);
        if (is_own(diagnostic, scene)) {
            diagnostic.file = scene.source.name;
        } else if (header != scene.headers.end()) {
            diagnostic.file = header->path.string();
            diagnostic = reader::seen_from_scene(diagnostic, scene.source.name, header->line);
        } else if (diagnostic.file.find('/') != std::string::npos) {
            // It is in one of CUDA's headers.
            diagnostic = reader::seen_from_scene(diagnostic, scene.source.name, scene.launches.back().kernel_line);
        } else {
            // It is in what we wrote around the user's code, so the nearest thing of theirs is the kernel or field.
            diagnostic.file = scene.source.name;
            diagnostic.line = scene.source.is_formula ? 1 : scene.launches.back().kernel_line;
            diagnostic.column = 0;
        }
        if (std::ranges::count(kept, diagnostic) == 0) kept.push_back(std::move(diagnostic));
    }
    return kept;
}

void throw_explained(const SceneError& error, const scene::Scene& scene) {
    std::vector<Token> code = tokenize(scene.device_code);
    std::erase_if(code, [](const Token& token) { return token.kind == Token::Kind::comment; });
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    // Warnings beside an error are mostly its echoes.
    erase_with_notes(diagnostics,
                     [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::warning; });
    place_missing_semicolons(diagnostics, scene.device_code, code);
    name_unknown_scopes(diagnostics, scene);
    diagnostics = in_users_terms(std::move(diagnostics), scene);
    const UndefinedNames undefined(scene);
    std::vector<MissingConstant> constants;
    std::set<std::string> explained;
    SceneError::Kind kind = error.kind();
    bool lacks_header = false;
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.cause == Diagnostic::Cause::stray_character) {
            diagnostic.fix = "Retype this character: pasted text often has curly quotes or long dashes.";
        }
        const std::string& name = diagnostic.subject;
        if (diagnostic.cause != Diagnostic::Cause::undefined_name || !explained.insert(name).second) continue;
        if (const auto reason = undefined.reason_for(name)) {
            diagnostic.fix = reason->text;
            if (reason->unsupported) kind = SceneError::Kind::unsupported;
        } else if (name.ends_with("::")) {
            continue;
        } else if (could_be_constant(name, code)) {
            constants.push_back({name, likely_value(name), diagnostic.line});
            diagnostic.fix =
                fmt::format("Give it a value: #define {0} {1}, or --set {0}={1}.", name, likely_value(name));
        } else if (const std::string_view meant = likely_meant(name, code); !meant.empty() && !lacks_header) {
            // After a type that is unknown, the names that were declared with it are unknown too, and no typos.
            diagnostic.fix = fmt::format("Did you mean {}?", meant);
        } else {
            diagnostic.fix = undefined.absent_headers();
            lacks_header = lacks_header || !diagnostic.fix.empty();
        }
    }
    // Without a type from a missing header or from an older CUDA, the compiler misreads the right code that uses it.
    if (lacks_header || kind != error.kind()) {
        explained.clear();
        erase_with_notes(diagnostics, [&](const Diagnostic& it) {
            return it.cause != Diagnostic::Cause::undefined_name || !explained.insert(it.subject).second;
        });
    }
    if (!constants.empty() && kind == error.kind())
        throw MissingConstants(std::move(diagnostics), std::move(constants));
    throw SceneError(kind, std::move(diagnostics));
}

}  // namespace wf::compile
