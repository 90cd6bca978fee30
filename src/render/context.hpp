#pragma once

#include <string>
#include <string_view>

namespace wf::render {

/// An OpenGL 3.3 core context that needs no display: on an NVIDIA card if there is one, else on what Mesa offers.
/// It is current on the thread that made it, which must have no other context and must also destroy it. Every GL
/// object in this module dies before its context.
class HeadlessContext {
  public:
    /// Throws an Error that says what to install.
    HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

  private:
    bool open(void* display);

    void* display_ = nullptr;
    void* context_ = nullptr;
};

using GlFunction = void (*)();
/// Looks up the GL functions, once for the process. Call it with `glfwGetProcAddress` when a window's context is
/// current.
void load_gl(GlFunction (*find)(const char*));

/// Whether the name is that of a renderer in which the CPU draws.
bool is_software_renderer(std::string_view name);

struct GlInfo {
    std::string renderer;
    std::string version;
    bool software = false;  ///< Drawn by the CPU.
};

/// About the current context.
GlInfo gl_info();
/// Waits for the current context's work.
void finish_gl();

}  // namespace wf::render
