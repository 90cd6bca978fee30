#include "runner/build/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/files.hpp"
#include "lexer/tokens.hpp"
#include "runner/build/cache.hpp"
#include "runner/build/failures.hpp"
#include "runner/build/nvcc.hpp"

namespace wf::runner {
namespace {

bool is_executable(const std::filesystem::path& file) {
    std::string start(4, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return start == "\177ELF" && file.extension() != ".o" && file.extension() != ".so";
}

void require_our_runtime(const std::filesystem::path& executable) {
    if (read_file(executable, std::size_t{1} << 30).find("libwarpfield_cudart.so") == std::string::npos)
        throw Error(
            fmt::format("{} was not built for the simulator. Build it with `warpfield nvcc` in place of nvcc, or "
                        "name its sources.",
                        executable.string()));
}

/// A program that opens a window gets its libraries without being told, and one that does not is none the worse.
std::vector<std::string> window_libraries(const Toolchain& tools) {
    std::vector<std::string> words{"-Xlinker", "--as-needed"};
    for (const char* name : {"glut", "glfw", "GLEW", "GLU", "GL"}) {
        const auto is_in = [&](const std::filesystem::path& folder) {
            return exists(folder / fmt::format("lib{}.so", name));
        };
        if (is_in(tools.compiler.parent_path().parent_path() / "lib") || is_in("/usr/lib/x86_64-linux-gnu") ||
            is_in("/usr/lib64"))
            words.push_back(fmt::format("-l{}", name));
    }
    return words;
}

/// The objects and libraries that the linker may have read.
std::vector<std::filesystem::path> linked_files(const NvccLine& line) {
    std::vector<std::filesystem::path> files;
    for (const NvccLine::Input& input : line.inputs) {
        if (input.kind != NvccLine::Input::Kind::for_linker) continue;
        if (!input.word.starts_with("-l")) files.emplace_back(input.word);
        for (std::size_t at = 1; input.word.starts_with("-l") && at < line.link_options.size(); ++at)
            for (const char* extension : {".a", ".so"})
                if (line.link_options[at - 1] == "-L")
                    files.push_back(std::filesystem::absolute(line.link_options[at]) /
                                    ("lib" + input.word.substr(2) + extension));
    }
    return files;
}

}  // namespace

BuiltProgram build_program(const Workspace& workspace, const ProgramSources& sources, const std::stop_token& stop) {
    std::vector<std::string> words;
    for (const std::filesystem::path& file : sources.files) {
        const bool in_editor = words.empty() && sources.first_text;
        if (!in_editor && !std::filesystem::is_regular_file(file)) read_file(file, 0);  // Throws with the reason.
        words.push_back(std::filesystem::absolute(file).lexically_normal());
    }
    const std::filesystem::path first = words.at(0);
    if (words.size() == 1 && !sources.first_text && is_executable(first)) {
        require_our_runtime(first);
        return {first};
    }
    words.insert(words.end(), sources.options.begin(), sources.options.end());
    const std::vector<std::string> libraries = window_libraries(workspace.tools());
    words.insert(words.end(), libraries.begin(), libraries.end());

    std::filesystem::create_directory(workspace.folder() / "bin");
    BuiltProgram built{workspace.folder() / "bin" / first.stem()};
    const BuildCache cache(workspace.tools(), words, sources.first_text);
    if (!workspace.is_confined() && cache.fetch(built.executable))
        return {.executable = built.executable, .reused = true};

    const std::filesystem::path edited = workspace.folder() / "tmp" / "edited.cu";
    if (sources.first_text) {
        write_file(edited, fmt::format("#line 1 {:?}\n{}", first.string(), normalized(*sources.first_text)));
        words.front() = edited;
        words.insert(words.end(), {"-I", first.parent_path()});
    }
    NvccLine line = parse_nvcc_line(words);
    line.output = workspace.folder() / "tmp" / "program";
    NvccResult result = run_nvcc(workspace, line, stop, ListSources::yes);
    built.log = result.text;
    if (result.status != 0) return {.log = result.text, .failures = failures_in(result.text, workspace.tools())};
    std::filesystem::rename(line.output, built.executable);

    std::erase_if(result.sources, [&](const std::filesystem::path& file) {
        return !workspace.tools().is_users(file) || file == edited || (sources.first_text && file == first);
    });
    const std::vector<std::filesystem::path> linked = linked_files(line);
    result.sources.insert(result.sources.end(), linked.begin(), linked.end());
    if (!workspace.is_confined()) cache.store(built.executable, result.sources);
    return built;
}

bool has_main(std::string_view text) {
    const std::string plain = normalized(text);
    const std::vector<Token> all = without_directives(tokenize(plain));
    const Tokens tokens(all);
    for (std::size_t at = 0; at < tokens.size(); ++at)
        if (tokens[at] == "main" && tokens[at + 1] == "(" && tokens[at - 1].is_any({"int", "void", "auto"}))
            return true;
    return false;
}

}  // namespace wf::runner
