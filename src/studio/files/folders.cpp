#include "studio/files/folders.hpp"

#include <cstdlib>

namespace wf::studio {
namespace {

std::filesystem::path xdg_folder(const char* variable, const char* under_home) {
    const auto named = [](const char* name) {
        const char* value = std::getenv(name);
        return std::filesystem::path(value ? value : "");
    };
    // The specification says to ignore a relative path.
    const auto folder = (named(variable).is_absolute() ? named(variable) : named("HOME") / under_home) / "warpfield";
    std::error_code reported_when_written;
    std::filesystem::create_directories(folder, reported_when_written);
    return folder;
}

}  // namespace

std::filesystem::path config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }
std::filesystem::path state_folder() { return xdg_folder("XDG_STATE_HOME", ".local/state"); }

}  // namespace wf::studio
