#include "runner/toolchain.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <tbb/version.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "check/grading/roster.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "nvrtc/nvrtc.hpp"

namespace wf::runner {
namespace {

namespace fs = std::filesystem;

fs::path own_environment() {
    Dl_info library{};
    dladdr(TBB_runtime_version(), &library);
    return fs::canonical(library.dli_fname).parent_path().parent_path();
}

fs::path required_program(const std::string& name, std::string_view remedy) {
    // conda's programs for the host have a prefix, and only some of them a second name without it.
    for (const std::string& spelling : {"x86_64-conda-linux-gnu-" + name, name})
        if (fs::path found = find_program(spelling); !found.empty()) return found;
    throw Error(fmt::format("Cannot find {}, which whole programs need. {}", name, remedy));
}

/// The runtime library has the layout of one major version's structs.
void check_version(const fs::path& nvcc, std::string_view remedy) {
    const std::string ours = nvrtc::version();
    const std::string major = ours.substr(0, ours.find('.'));
    for (const char* folder : {"include", "targets/x86_64-linux/include"}) {
        const fs::path header = nvcc.parent_path().parent_path() / folder / "cuda_runtime_api.h";
        if (!fs::exists(header)) continue;
        const std::string text = read_file(header, 16 << 20);
        constexpr std::string_view definition = "#define CUDART_VERSION";
        const std::size_t at = text.find(definition);
        if (at == std::string::npos || trim(std::string_view(text).substr(at + definition.size())).starts_with(major))
            return;
        throw Error(fmt::format("{} is not from CUDA {}, which this Warpfield was built for. {}", nvcc.string(), major,
                                remedy));
    }
}

fs::path find_runtime() {
    const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
    for (const fs::path& place : {folder, folder.parent_path() / "lib"})
        if (fs::path library = place / "libwarpfield_cudart.so"; fs::exists(library)) return library;
    throw Error(fmt::format("Cannot find libwarpfield_cudart.so beside {}. Install Warpfield again.", folder.string()));
}

}  // namespace

fs::path find_program(const std::string& name) {
    std::vector<fs::path> folders{own_environment() / "bin"};
    const char* const path = std::getenv("PATH");
    for (const std::string_view folder : split(path != nullptr ? path : "", ":")) folders.emplace_back(folder);
    folders.emplace_back("/usr/local/cuda/bin");
    for (const fs::path& folder : folders)
        if (folder.is_absolute() && ::access((folder / name).c_str(), X_OK) == 0) return folder / name;
    return {};
}

bool Toolchain::is_users(const fs::path& source) const {
    if (!source.is_absolute() || source.filename().string().starts_with("tmpxft_")) return false;
    const fs::path place = source.lexically_normal();
    for (const fs::path& root : {cuda(), environment, fs::path("/usr"), fs::path("/usr/local")})
        for (const char* folder : {"include", "lib", "targets", "x86_64-conda-linux-gnu"})
            if (check::lies_in(place, root / folder)) return false;
    return true;
}

Toolchain find_toolchain() {
    const std::string cuda_remedy = fmt::format(
        "Install NVIDIA's CUDA Toolkit {0}, which needs no card or driver, or make a conda environment with "
        "`cuda-nvcc={0}` from conda-forge, and put its bin on PATH.",
        nvrtc::version());
    constexpr std::string_view system_remedy = "On Debian and Ubuntu: sudo apt install g++";
    const fs::path nvcc = fs::canonical(required_program("nvcc", cuda_remedy));
    check_version(nvcc, cuda_remedy);
    return {nvcc,
            required_program("g++", system_remedy),
            required_program("objcopy", system_remedy),
            required_program("addr2line", system_remedy),
            find_runtime(),
            own_environment()};
}

}  // namespace wf::runner
