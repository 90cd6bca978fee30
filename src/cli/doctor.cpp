#include <fmt/format.h>

#include <array>
#include <functional>
#include <optional>

#include "cli/commands.hpp"
#include "export/ffmpeg.hpp"
#include "gpu/gl_buffers.hpp"
#include "nvrtc/nvrtc.hpp"
#include "render/context.hpp"
#include "render/picture.hpp"
#include "runner/workspace.hpp"
#include "sim/executor.hpp"
#include "ui/shell/window.hpp"

namespace wf::cli {
namespace {

void tell(std::string_view part, std::string_view finding) { fmt::print("{:<13} {}\n", part, finding); }

/// Tells what `look` finds, or else what it throws, which names the remedy. Returns whether it found it.
bool examine(std::string_view part, const std::function<std::string()>& look) {
    try {
        tell(part, look());
        return true;
    } catch (const Error& missing) {
        tell(part, fmt::format("missing: {}", missing.what()));
        return false;
    }
}

std::string describe_gl() {
    const render::GlInfo gl = render::gl_info();
    return fmt::format("{}, OpenGL {}{}", gl.renderer, gl.version,
                       gl.software ? " (the CPU draws, so 3D is coarser: a graphics driver would help)" : "");
}

/// Shares a picture with the current GL context, as the window would.
std::string try_path(const std::shared_ptr<gpu::Device>& device) {
    const auto executor = gpu::make_executor(device);
    render::Picture picture({.size = {16, 16}});
    const std::array<gpu::GlBuffer, 1> buffers{
        {{"picture", picture.picture_buffer(), picture.layout().picture_bytes()}}};
    const auto shared = gpu::share(*executor, buffers, [&](unsigned, auto bytes) { picture.upload(bytes); });
    if (shared->path() == gpu::Path::interop) return "interop: kernels write straight into the OpenGL buffer";
    return fmt::format("copy through pinned host memory. {}{}", shared->reason(),
                       device->owns_gl_context() ? ""
                                                 : " Interop needs NVIDIA's own OpenGL driver to draw the window: see "
                                                   "\"A laptop with two cards\" in docs/getting-started.md.");
}

void examine_cuda(bool has_gl) {
    std::shared_ptr<gpu::Device> device;
    examine("Driver", [&] {
        device = gpu::Device::open(has_gl ? gpu::Device::Choice::of_gl_context : gpu::Device::Choice::first);
        return "NVIDIA, for CUDA up to " + gpu::cuda_version_text(device->info().cuda_version);
    });
    if (!device) return tell("Path", "simulator: kernels run on the CPU");
    const gpu::DeviceInfo& card = device->info();
    tell("CUDA device", fmt::format("{}, compute capability {:.1f}, {} multiprocessors, {} MB", card.name,
                                    card.architecture / 10.0, card.multiprocessors, card.memory_bytes >> 20));
    examine("Path", [&] { return has_gl ? try_path(device) : "the GPU, for exports that need no OpenGL"; });
}

/// Returns whether there is a window, and then has examined CUDA in its context.
bool examine_window() {
    std::optional<ui::Window::DisplayConnection> display;
    std::optional<ui::Window> window;
    const bool opened = examine("Window", [&] {
        window.emplace(display.emplace(ui::Window::Card::nvidia), Size{640, 400}, ui::Window::Visibility::hidden);
        return describe_gl() +
               (display->offloading ? ". This computer has two cards, and Warpfield asked for NVIDIA's." : "");
    });
    if (opened) examine_cuda(true);
    return opened;
}

Exit run_doctor() {
    tell("Warpfield", fmt::format("{}, with NVRTC {}", WARPFIELD_VERSION, nvrtc::version()));
    examine("CUDA headers", [] {
        const std::filesystem::path folder = nvrtc::cuda_include_folder();
        if (folder.empty()) throw Error("Scenes cannot include cuda_fp16.h and the like: install cuda-cudart-dev.");
        return folder.string();
    });
    const bool has_window = examine_window();
    std::optional<render::HeadlessContext> context;
    const bool has_egl = examine("3D export", [&] {
        context.emplace();
        return describe_gl();
    });
    if (!has_window) examine_cuda(has_egl);
    tell("Simulator", sim::make_executor()->description());
    examine("ffmpeg", [] { return output::find_ffmpeg().string(); });
    if (examine("Programs", [] {
            const runner::Toolchain tools = runner::find_toolchain();
            return fmt::format("{}, with {}", tools.nvcc.string(), tools.compiler.filename().string());
        })) {
        examine("Sandbox", [] {
            runner::require_sandbox();
            return "bubblewrap, for grading whole programs";
        });
    }
    return Exit::done;
}

}  // namespace

Action doctor_command(CLI::App& /*command*/) { return run_doctor; }

}  // namespace wf::cli
