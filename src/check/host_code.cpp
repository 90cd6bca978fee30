#include "check/host_code.hpp"

#include <algorithm>

#include "inspect/source/statements.hpp"

namespace wf::check {
namespace {

/// Whether the expression ends in the last word of the host's name for an array, as `frame->pixels` does.
bool names_buffer(Tokens expression, const std::string& buffer) {
    const std::vector<Token> name = tokenize(buffer);
    const auto last = std::find_if(name.rbegin(), name.rend(), [](const Token& token) { return token.is_name(); });
    return last != name.rend() && expression.mentions(last->text);
}

/// The name of the function that has this body.
const Token* name_before(Tokens file, Tokens body) {
    for (const Token* token = body.begin(); token != file.begin();)
        if (--token; *token == "(" && token + token->reach + 3 >= body.begin() && token != file.begin())
            return token - 1;
    return nullptr;
}

}  // namespace

bool has_host_code(const scene::Scene& scene) {
    const auto bodies = [](const std::string& text) {
        const std::vector<Token> tokens = without_directives(tokenize(text));
        return inspect::occurrences(tokens, ") {").size();
    };
    return scene.kind == scene::Kind::kernel && bodies(scene.text) > bodies(scene.device_code);
}

std::vector<WrittenLaunch> written_launches(Tokens file) {
    std::vector<WrittenLaunch> launches;
    // Some editors reformat `<<<` as `<< <`.
    const auto chevrons = [&](std::size_t at, std::string_view three) -> std::size_t {
        return file[at] == three ? 1 : file[at] == three.substr(1) && file[at + 1] == three.substr(2) ? 2 : 0;
    };
    for (std::size_t at = 0; at < file.size(); ++at) {
        const std::size_t start = at + chevrons(at, "<<<");
        if (start == at) continue;
        std::size_t end = start;
        while (end < file.size() && file[end] != ";" && chevrons(end, ">>>") == 0) end = file.after(end);
        const std::size_t open = end + chevrons(end, ">>>");
        launches.push_back({file[at].line, file.slice(start, end).list(),
                            file[open] == "(" ? file.inside(open).list() : std::vector<Tokens>()});
        at = end;
    }
    return launches;
}

HostCode::HostCode(const scene::Scene& scene) : scene_(scene), file_(SourceText{.text = scene.text}) {}

int HostCode::filling_line(std::string_view array) const { return filling_line(array, false); }

int HostCode::copying_line(std::string_view array) const { return filling_line(array, true); }

int HostCode::filling_line(std::string_view array, bool only_copies) const {
    std::vector<std::string> own;
    std::vector<std::string> others;
    for (const scene::LaunchSpec& launch : scene_.launches)
        for (const scene::Binding& argument : launch.arguments)
            if (argument.is_pointer()) (argument.name == array ? own : others).push_back(argument.buffer);
    const Tokens tokens = file_.tokens();
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const bool clears = tokens[at].text.starts_with("cudaMemset") || tokens[at] == "memset";
        if ((!clears && !tokens[at].text.starts_with("cudaMemcpy")) || tokens[at + 1] != "(") continue;
        const Tokens arguments = tokens.inside(at + 1);
        // A function may well call the host's copy of the result by the array's name.
        if ((clears && only_copies) || arguments.mentions("cudaMemcpyDeviceToHost")) continue;
        const Tokens target = arguments.slice(0, arguments.find(","));
        const auto is_target = [&](const std::string& buffer) { return names_buffer(target, buffer); };
        // A function that clears may have a name of its own for the array.
        if (std::ranges::any_of(own, is_target) ||
            (clears && tokens[at] != "memset" && std::ranges::none_of(others, is_target)))
            return tokens[at].line;
    }
    return 0;
}

int HostCode::offset_line(std::string_view array) const {
    const Tokens tokens = file_.tokens();
    const auto is_offset = [](Tokens value) {
        return value.find("+") < value.size() || (value.mentions("&") && value.back() == "]");
    };
    for (const WrittenLaunch& written : written_launches(tokens)) {
        const auto launch = std::ranges::find(scene_.launches, written.line, &scene::LaunchSpec::line);
        if (launch == scene_.launches.end()) continue;
        const auto at = static_cast<std::size_t>(std::ranges::find(launch->arguments, array, &scene::Binding::name) -
                                                 launch->arguments.begin());
        if (at >= std::min(written.arguments.size(), launch->arguments.size())) continue;
        const Tokens passed = inspect::unbracketed(written.arguments[at]);
        if (is_offset(passed)) return written.line;
        for (const inspect::WrittenAssignment& given : inspect::assignments_in(file_.function_body(written.line)))
            if (passed.size() == 1 && given.name->text == passed[0].text && is_offset(given.value)) return written.line;
    }
    return 0;
}

bool HostCode::repeats(int line, int depth) const {
    constexpr int deepest_call = 4;
    const Tokens body = file_.function_body(line);
    if (body.empty() || depth == deepest_call) return false;
    if (!inspect::loops_around(body, line).empty()) return true;
    const Token* name = name_before(file_.tokens(), body);
    if (name == nullptr) return false;
    std::vector<Tokens> calls = inspect::occurrences(file_.tokens(), std::string(name->text) + "(");
    // After a type, it is a declaration.
    std::erase_if(calls, [&](Tokens call) {
        return call.begin() == name || call.begin() == file_.tokens().begin() || call.begin()[-1] == "void";
    });
    return calls.size() > 1 || (calls.size() == 1 && repeats(calls[0][0].line, depth + 1));
}

int HostCode::unrun_launch_line() const {
    if (!scene_.own_launch) return 0;
    for (const WrittenLaunch& launch : written_launches(file_.tokens()))
        if (std::ranges::count(scene_.launches, launch.line, &scene::LaunchSpec::line) == 0 || repeats(launch.line))
            return launch.line;
    return 0;
}

}  // namespace wf::check
