#include "runner/build/nvcc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <semaphore>
#include <thread>

#include "core/files.hpp"
#include "core/text.hpp"
#include "runner/build/debug_units.hpp"

namespace wf::runner {
namespace {

using Words = std::vector<std::string>;
using Input = NvccLine::Input;

constexpr std::size_t largest_text = 512 << 20;

Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

/// nvcc puts a path between double quotes, and hands it to a shell.
void require_plain_path(const std::string& path) {
    if (const std::size_t at = path.find_first_of("$`\"\\\n"); at != std::string::npos)
        throw Error(fmt::format("nvcc cannot take the path {}, because of its {:?}. Rename it.", path, path[at]));
}

/// The prerequisites of the one rule that `-MD` writes.
std::vector<std::filesystem::path> prerequisites_in(const std::filesystem::path& file) {
    const std::string rule = read_file(file, largest_text);
    std::vector<std::filesystem::path> paths;
    for (const std::string_view part : split(std::string_view(rule).substr(rule.find(" : ") + 3), " \\\n"))
        paths.push_back(std::filesystem::absolute(with_replaced(trim(part), "\\ ", " ")));
    return paths;
}

class Builder {
  public:
    Builder(const Workspace& workspace, const NvccLine& line, const std::stop_token& stop, ListSources list)
        : workspace_(workspace),
          line_(line),
          stop_(stop),
          list_(list),
          nvcc_(Words{workspace.tools().nvcc, "-ccbin", workspace.tools().compiler, "-Wno-deprecated-gpu-targets"} +
                line.options) {}

    NvccResult build() {
        std::vector<std::future<NvccResult>> compiles;
        Words for_linker;
        for (std::size_t index = 0; index < line_.inputs.size(); ++index) {
            const Input& input = line_.inputs[index];
            require_plain_path(std::filesystem::absolute(input.word));
            for_linker.push_back(input.kind == Input::Kind::for_linker ? input.word : object_for(index));
            if (input.kind != Input::Kind::for_linker)
                compiles.push_back(std::async(std::launch::async, [this, index] { return compile(index); }));
        }
        NvccResult all;
        for (std::future<NvccResult>& compiled : compiles) add(all, compiled.get());
        if (all.status != 0 || line_.goal == NvccLine::Goal::objects) return all;
        add(all, {line_.goal == NvccLine::Goal::device_link ? write_empty_object() : link(for_linker)});
        return all;
    }

  private:
    static void add(NvccResult& all, const NvccResult& part) {
        all.status = std::max(all.status, part.status);
        all.text += part.text;
        all.sources.insert(all.sources.end(), part.sources.begin(), part.sources.end());
    }

    std::string scratch(std::size_t index, std::string_view extension) const {
        return workspace_.folder() / "tmp" / fmt::format("{}.{}", index, extension);
    }

    std::string object_for(std::size_t index) const {
        if (line_.goal != NvccLine::Goal::objects) return scratch(index, "o");
        if (!line_.output.empty()) return line_.output;
        return std::filesystem::path(line_.inputs[index].word).filename().replace_extension(".o");
    }

    Captured run(const Words& words) {
        cores_.acquire();
        const std::unique_ptr<std::counting_semaphore<>, void (*)(std::counting_semaphore<>*)> held(
            &cores_, [](std::counting_semaphore<>* cores) { cores->release(); });
        return workspace_.capture(words, stop_);
    }

    NvccResult compile(std::size_t index) {
        const Input& input = line_.inputs[index];
        const bool is_cuda = input.kind == Input::Kind::cuda;
        const Words device_code{"-x", "cu", "-gencode", "arch=compute_75,code=compute_75",
                                line_.relocatable ? "-rdc=true" : "-rdc=false"};
        std::future<Captured> debugging;
        if (is_cuda) {
            debugging = std::async(std::launch::async, [&] {
                return run(nvcc_ + device_code + Words{"-G", "-ptx", input.word, "-o", scratch(index, "ptx")});
            });
        }
        // A call that became a jump would be missing from the stack, and with it the line to blame.
        Words words = nvcc_ + line_.dependency_options +
                      Words{"-c", input.word, "-o", object_for(index), "-Xcompiler", "-fno-optimize-sibling-calls"};
        if (std::ranges::count(line_.options, "-g") == 0) words = words + Words{"-Xcompiler", "-g1"};
        if (is_cuda) words = words + device_code + Words{"--no-compress", "-lineinfo"};
        if (list_ == ListSources::yes) words = words + Words{"-MD", "-MF", scratch(index, "d")};
        NvccResult result{run(words)};
        if (result.status == 0 && list_ == ListSources::yes) result.sources = prerequisites_in(scratch(index, "d"));
        if (result.status != 0 || !is_cuda) return result;
        // Code that compiles only when it is optimised still runs, though its threads cannot be watched.
        const Captured debug = debugging.get();
        finish_object(
            workspace_, object_for(index),
            {line_.relocatable, debug.text, debug.status == 0 ? read_file(scratch(index, "ptx"), largest_text) : ""},
            scratch(index, "unit"), stop_);
        return result;
    }

    /// The runtime links device code when the program starts.
    Captured write_empty_object() {
        return run({workspace_.tools().compiler, "-x", "c++", "-c", "/dev/null", "-o",
                    line_.output.empty() ? "a_dlink.o" : line_.output});
    }

    Captured link(const Words& inputs) {
        Words words =
            nvcc_ + line_.link_options + inputs + Words{"--no-device-link", "-cudart", "none", "-cudadevrt", "none"};
        if (!line_.output.empty()) words = words + Words{"-o", line_.output};
        if (line_.archive) return run(words);
        // The runtime needs the C++ library that it was built with, which may be newer than the one that the
        // system's linker sees.
        const Toolchain& tools = workspace_.tools();
        // In a file of options, since nvcc would split these paths at their spaces and commas.
        const std::string paths = scratch(0, "paths");
        require_plain_path(tools.runtime);
        write_file(paths, fmt::format(R"(-Wl,--allow-shlib-undefined -Xlinker -rpath -Xlinker "{}:{}")",
                                      tools.runtime.parent_path().string(), (tools.environment / "lib").string()));
        return run(words + Words{"-Xcompiler", "@" + paths, tools.runtime});
    }

    const Workspace& workspace_;
    const NvccLine& line_;
    const std::stop_token& stop_;
    ListSources list_;
    Words nvcc_;
    std::counting_semaphore<> cores_{
        std::clamp<std::ptrdiff_t>(std::thread::hardware_concurrency(), 2, workspace_.is_confined() ? 2 : 8)};
};

}  // namespace

NvccResult run_nvcc(const Workspace& workspace, const NvccLine& line, const std::stop_token& stop, ListSources list) {
    return Builder(workspace, line, stop, list).build();
}

}  // namespace wf::runner
