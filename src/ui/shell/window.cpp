#include "ui/shell/window.hpp"

// GLAD comes before GLFW, which would else include the system's GL header.
#include <glad/glad.h>

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <span>
#include <thread>
#include <utility>

#include "core/error.hpp"
#include "core/resources.hpp"
#include "editor/typing.hpp"
#include "gpu/render_offload.hpp"
#include "picture/image.hpp"
#include "render/context.hpp"
#include "widgets/theme.hpp"

namespace wf::ui {
namespace {

constexpr Size smallest_window{640, 400};

std::string glfw_complaint() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

void connect_to_display() {
    // Asked for a display that is not there, Wayland's library prints an error of its own.
    const char* wayland = std::getenv("WAYLAND_DISPLAY");
    if ((wayland == nullptr || *wayland == '\0') && glfwPlatformSupported(GLFW_PLATFORM_X11))
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (!glfwInit()) {
        throw Error(
            "There is no display to open a window on: start Warpfield from a desktop, or use `warpfield render`, "
            "which needs none.");
    }
}

GLFWwindow* try_window(Size size, Window::Visibility visibility) {
    glfwWindowHint(GLFW_VISIBLE, visibility == Window::Visibility::shown ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    // A lecturer clicks on the laptop's screen while the projector's stays full.
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "warpfield");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "warpfield");
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "warpfield");
    return glfwCreateWindow(size.width, size.height, "Warpfield", nullptr, nullptr);
}

GLFWwindow* create_window(Window::DisplayConnection& display, Size size, Window::Visibility visibility) {
    GLFWwindow* window = try_window(size, visibility);
    if (!window && std::exchange(display.offloading, false)) {
        // A connection keeps the GL driver that it first chose.
        glfwTerminate();
        gpu::withdraw_render_offload();
        connect_to_display();
        window = try_window(size, visibility);
    }
    if (!window) {
        throw Error(
            fmt::format("The window needs OpenGL 3.3, which this display does not offer ({}): install or update its "
                        "graphics driver.",
                        glfw_complaint()));
    }
    return window;
}

/// Wayland has no such call: it finds the desktop entry by the app id, and takes that icon.
void set_icon(GLFWwindow* window) {
    if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) return;
    Image icon = decode_png(resource("assets/warpfield.png"));
    const GLFWimage image{icon.size.width, icon.size.height, reinterpret_cast<unsigned char*>(icon.pixels.data())};
    glfwSetWindowIcon(window, 1, &image);
}

std::span<GLFWmonitor*> monitors() {
    int count = 0;
    GLFWmonitor** first = glfwGetMonitors(&count);
    return {first, static_cast<std::size_t>(count)};
}

/// A little above the fastest monitor's rate, so that where vsync works it is what sets the pace.
double frame_cap_seconds() {
    int rate = 60;
    for (GLFWmonitor* monitor : monitors()) {
        if (const GLFWvidmode* mode = glfwGetVideoMode(monitor)) rate = std::max(rate, mode->refreshRate);
    }
    return 0.95 / rate;
}

/// When frames are slow, ImGui takes a key's press and the release of Ctrl in one frame, and the chord is lost. This
/// cuts the queue at such a release, and returns the rest for the next frame.
ImVector<ImGuiInputEvent> hold_back_modifier_release() {
    ImVector<ImGuiInputEvent>& queue = ImGui::GetCurrentContext()->InputEventsQueue;
    const auto is_modifier = [](const ImGuiInputEvent& event) {
        return event.Type == ImGuiInputEventType_Key && (event.Key.Key & ImGuiMod_Mask_) != 0;
    };
    ImGuiInputEvent* const press = std::find_if(queue.begin(), queue.end(), [&](const ImGuiInputEvent& event) {
        if (event.Type == ImGuiInputEventType_MouseButton) return event.MouseButton.Down;
        return event.Type == ImGuiInputEventType_Key && event.Key.Down && !is_modifier(event);
    });
    ImVector<ImGuiInputEvent> rest;
    for (const ImGuiInputEvent& event : std::span(std::find_if(press, queue.end(), is_modifier), queue.end()))
        rest.push_back(event);
    queue.shrink(queue.size() - rest.size());
    return rest;
}

/// ImGui does so only with its keyboard navigation, which would take Space and the arrows from us.
void close_menu_on_escape() {
    const auto& open = ImGui::GetCurrentContext()->OpenPopupStack;
    if (open.empty() || !open.back().Window || (open.back().Window->Flags & ImGuiWindowFlags_Modal) != 0) return;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::ClosePopupToLevel(open.size() - 1, true);
}

}  // namespace

Window::DisplayConnection::DisplayConnection(Card card)
    : offloading(card == Card::nvidia && gpu::request_render_offload()) {
    connect_to_display();
}

Window::DisplayConnection::~DisplayConnection() { glfwTerminate(); }

Window::Window(DisplayConnection& display, Size size, Visibility visibility)
    : window_(create_window(display, size, visibility)), windowed_size_(size), shortest_frame_(frame_cap_seconds()) {
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    render::load_gl(glfwGetProcAddress);
    glfwSetWindowSizeLimits(window_, smallest_window.width, smallest_window.height, GLFW_DONT_CARE, GLFW_DONT_CARE);
    set_icon(window_);
    glfwSetWindowUserPointer(window_, this);
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
    });
    glfwSetWindowRefreshCallback(
        window_, [](GLFWwindow* window) { static_cast<Window*>(glfwGetWindowUserPointer(window))->woken_ = true; });
    glfwSetWindowIconifyCallback(window_, [](GLFWwindow* window, int iconified) {
        static_cast<Window*>(glfwGetWindowUserPointer(window))->minimised_ = iconified != 0;
    });

    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigErrorRecoveryEnableAssert = false;
    ImGui::GetCurrentContext()->ConfigNavWindowingKeyNext = ImGui::GetCurrentContext()->ConfigNavWindowingKeyPrev = 0;
    load_fonts();
    ImGui_ImplGlfw_InitForOpenGL(window_, true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
    glfwDestroyWindow(window_);
}

Size Window::DisplayConnection::screen_size() const {
    Size size;
    float scale = 1;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &size.width, &size.height);
        glfwGetMonitorContentScale(monitor, &scale, nullptr);
    }
    if (size.width < smallest_window.width || size.height < smallest_window.height) return {1280, 720};
    scale = std::max(scale, 1.0F);
    return {static_cast<int>(size.width / scale), static_cast<int>(size.height / scale)};
}

void Window::wait(bool animating, bool ticking) {
    // ImGui takes a few frames to lay out what an event has changed, and shows tooltips after a delay.
    constexpr int frames_after_input = 3;
    constexpr double linger_seconds = 0.7;
    const auto& events = ImGui::GetCurrentContext()->InputEventsQueue;
    if ((animating || frames_owed_ > 0 || woken_) && !minimised_) {
        std::this_thread::sleep_for(std::chrono::duration<double>(shortest_frame_ - since_frame_.seconds()));
        glfwPollEvents();
    } else if (animating || ticking || ImGui::GetIO().WantTextInput || ImGui::IsAnyMouseDown() ||
               since_activity_.seconds() < linger_seconds) {
        glfwWaitEventsTimeout(0.15);
    } else {
        glfwWaitEvents();
    }
    since_frame_.lap();
    if (woken_.exchange(false) || !events.empty() || animating) since_activity_.lap();
    frames_owed_ = events.empty() ? std::max(frames_owed_ - 1, 0) : frames_after_input - 1;
}

void Window::wake() {
    woken_ = true;
    glfwPostEmptyEvent();
}

float Window::display_scale() const {
    // Wayland scales the framebuffer and leaves the window's units alone; X11 leaves all of it to us.
    int window_width = 0;
    int framebuffer_width = 0;
    float content = 1;
    glfwGetWindowSize(window_, &window_width, nullptr);
    glfwGetFramebufferSize(window_, &framebuffer_width, nullptr);
    glfwGetWindowContentScale(window_, &content, nullptr);
    return framebuffer_width > window_width ? 1 : std::max(content, 1.0F);
}

float Window::widget_scale(float zoom) const {
    const ImVec2 room = ImGui::GetIO().DisplaySize;
    // A projector seldom reports its scale, so a large window implies one.
    const float wanted = zoom * std::max(display_scale(), std::min(room.x / 1706, room.y / 960));
    const float fitting = std::min(room.x / 800, room.y / 450);
    return std::max(std::round(std::min(wanted, fitting) * 16) / 16, 0.5F);
}

void Window::begin_frame(float zoom, Theme theme) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    if (const float scale = widget_scale(zoom); scale != scale_ || theme != current_theme())
        apply_theme(theme, scale_ = scale);
    batch_typed_characters();
    const ImVector<ImGuiInputEvent> later = hold_back_modifier_release();
    ImGui::NewFrame();
    for (const ImGuiInputEvent& event : later) ImGui::GetCurrentContext()->InputEventsQueue.push_back(event);
    close_menu_on_escape();
}

void Window::end_frame() {
    ImGui::Render();
    if (minimised_) return;
    const ImVec4 clear = ImGui::ColorConvertU32ToFloat4(colour::panel);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(clear.x, clear.y, clear.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
}

Size Window::size() const {
    Size size = windowed_size_;
    if (!full_screen()) glfwGetWindowSize(window_, &size.width, &size.height);
    const float scale = display_scale();
    return {static_cast<int>(std::lround(size.width / scale)), static_cast<int>(std::lround(size.height / scale))};
}

bool Window::take_close_request() {
    const bool requested = glfwWindowShouldClose(window_) != 0;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    return requested;
}

std::vector<std::filesystem::path> Window::take_dropped() { return std::exchange(dropped_, {}); }

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

bool Window::full_screen() const { return glfwGetWindowMonitor(window_) != nullptr; }

std::vector<Screen> Window::screens() const {
    std::vector<Screen> found;
    for (GLFWmonitor* monitor : monitors()) {
        Screen& screen = found.emplace_back(Screen{.name = glfwGetMonitorName(monitor)});
        if (screen.name.empty()) screen.name = "Screen";
        glfwGetMonitorPos(monitor, &screen.left, &screen.top);
        if (const GLFWvidmode* mode = glfwGetVideoMode(monitor)) screen.size = {mode->width, mode->height};
    }
    return named_apart(std::move(found));
}

bool Window::knows_its_screen() const { return glfwGetPlatform() != GLFW_PLATFORM_WAYLAND; }

std::optional<Point> Window::windowed_centre() const {
    if (!knows_its_screen()) return std::nullopt;
    return Point{static_cast<float>(windowed_x_) + static_cast<float>(windowed_size_.width) / 2,
                 static_cast<float>(windowed_y_) + static_cast<float>(windowed_size_.height) / 2};
}

std::string Window::screen_after(const std::string& screen) const {
    const std::vector<Screen> all = screens();
    return all.empty() ? screen : all[(screen_to_fill(all, screen, windowed_centre()) + 1) % all.size()].name;
}

void Window::set_full_screen(bool full, const std::string& screen) {
    const bool moves = std::exchange(asked_screen_, screen) != screen && full;
    if (full == full_screen() && !moves) return;
    Size& size = windowed_size_;
    // A Wayland desktop may not move a window that stays full, so it is a plain one until the next frame's call.
    if (!full || (full_screen() && glfwGetPlatform() == GLFW_PLATFORM_WAYLAND)) {
        glfwSetWindowMonitor(window_, nullptr, windowed_x_, windowed_y_, size.width, size.height, GLFW_DONT_CARE);
        wake();
        return;
    }
    if (!full_screen()) {
        if (knows_its_screen()) glfwGetWindowPos(window_, &windowed_x_, &windowed_y_);
        glfwGetWindowSize(window_, &size.width, &size.height);
    }
    const std::vector<Screen> all = screens();
    if (all.empty()) return;
    GLFWmonitor* monitor = monitors()[screen_to_fill(all, screen, windowed_centre())];
    if (const GLFWvidmode* mode = glfwGetVideoMode(monitor)) {
        glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    }
}

}  // namespace wf::ui
