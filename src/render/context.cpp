#include "render/context.hpp"

#include <glad/glad.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace wf::render {
namespace {

template <typename Function>
Function egl_function(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// Best first: NVIDIA's cards, then Mesa's own choice, then any other device, its software renderer among them.
std::vector<EGLDisplay> candidate_displays() {
    const auto get_display = egl_function<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
    const auto query_devices = egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    const auto query_string = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    if (get_display == nullptr) return {};

    std::array<EGLDeviceEXT, 32> devices{};
    EGLint count = 0;
    if (query_devices != nullptr && query_string != nullptr) query_devices(devices.size(), devices.data(), &count);
    std::vector<EGLDisplay> nvidia;
    std::vector<EGLDisplay> others{get_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr)};
    for (EGLint i = 0; i < count; ++i) {
        const char* extensions = query_string(devices[i], EGL_EXTENSIONS);
        const bool cuda =
            extensions != nullptr && std::string_view(extensions).find("EGL_NV_device_cuda") != std::string_view::npos;
        (cuda ? nvidia : others).push_back(get_display(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
    }
    nvidia.insert(nvidia.end(), others.begin(), others.end());
    return nvidia;
}

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

}  // namespace

HeadlessContext::HeadlessContext() {
    if (!std::ranges::any_of(candidate_displays(), [this](EGLDisplay display) { return open(display); })) {
        throw Error(
            "The 3D view needs OpenGL 3.3 through EGL, and no driver here offers it. Install your graphics driver, or "
            "Mesa (on Debian and Ubuntu: sudo apt install libegl-mesa0 libgl1-mesa-dri). The 2D view needs neither.");
    }
    load_gl(eglGetProcAddress);
}

bool HeadlessContext::open(void* display) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
    if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
    constexpr std::array<EGLint, 7> attributes{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context == EGL_NO_CONTEXT) return false;
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
        eglDestroyContext(display, context);
        return false;
    }
    display_ = display;
    context_ = context;
    return true;
}

HeadlessContext::~HeadlessContext() {
    // The display is shared by the whole process, so terminating it would end other threads' contexts too.
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
    eglReleaseThread();
}

void load_gl(GlFunction (*find)(const char*)) {
    // GLX and EGL hand out the same dispatch stubs, and loading again would race with a thread that is drawing.
    static std::once_flag loaded;
    std::call_once(loaded, [find] {
        if (gladLoadGLLoader(reinterpret_cast<GLADloadproc>(find)) == 0 || GLAD_GL_VERSION_3_3 == 0) {
            throw Error("Warpfield needs OpenGL 3.3, which this graphics driver does not offer.");
        }
    });
}

GlInfo gl_info() {
    const std::string renderer = gl_string(GL_RENDERER);
    return {renderer, gl_string(GL_VERSION), is_software_renderer(renderer)};
}

void finish_gl() { glFinish(); }

}  // namespace wf::render
