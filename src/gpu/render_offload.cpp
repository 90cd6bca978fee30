#include "gpu/render_offload.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <string>

namespace wf::gpu {
namespace {

constexpr const char* offload_variable = "__NV_PRIME_RENDER_OFFLOAD";
constexpr const char* glx_vendor_variable = "__GLX_VENDOR_LIBRARY_NAME";

bool user_chose_a_card() {
    constexpr std::array variables{offload_variable,
                                   glx_vendor_variable,
                                   "__NV_PRIME_RENDER_OFFLOAD_PROVIDER",
                                   "__EGL_VENDOR_LIBRARY_FILENAMES",
                                   "DRI_PRIME",
                                   "LIBGL_ALWAYS_SOFTWARE"};
    return std::ranges::any_of(variables, [](const char* name) { return std::getenv(name) != nullptr; });
}

/// Empty if the device has no such file.
std::string pci_attribute(const std::filesystem::path& device, const char* name) {
    std::string word;
    std::ifstream(device / name) >> word;
    return word;
}

bool is_hybrid(const std::filesystem::path& pci_devices) {
    constexpr const char* display_class = "0x03";
    constexpr const char* intel = "0x8086";
    constexpr const char* amd = "0x1002";
    bool has_nvidia = false;
    bool has_other = false;
    std::error_code absent;
    for (const std::filesystem::path& device : std::filesystem::directory_iterator(pci_devices, absent)) {
        if (!pci_attribute(device, "class").starts_with(display_class)) continue;
        const std::string vendor = pci_attribute(device, "vendor");
        has_other |= vendor == intel || vendor == amd;
        if (std::filesystem::read_symlink(device / "driver", absent).filename() != "nvidia") continue;
        if (pci_attribute(device, "boot_vga") == "1") return false;  // It draws the desktop already.
        has_nvidia = true;
    }
    return has_nvidia && has_other;
}

}  // namespace

bool request_render_offload(const std::filesystem::path& pci_devices) {
    if (user_chose_a_card() || !is_hybrid(pci_devices)) return false;
    setenv(offload_variable, "1", 0);
    setenv(glx_vendor_variable, "nvidia", 0);
    return true;
}

void withdraw_render_offload() {
    unsetenv(offload_variable);
    unsetenv(glx_vendor_variable);
}

}  // namespace wf::gpu
