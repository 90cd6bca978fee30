#include "support/window_screen.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <cstring>
#include <memory>

#include "core/error.hpp"

namespace wf::test {
namespace {

auto open_display(const std::string& display) {
    std::unique_ptr<Display, decltype(&XCloseDisplay)> server(XOpenDisplay(display.c_str()), XCloseDisplay);
    if (!server) throw Error("Cannot open the display " + display + ".");
    XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });  // Xlib's own ends the process.
    return server;
}

}  // namespace

void request_close(const std::string& display, unsigned long window) {
    const auto server = open_display(display);
    XEvent event{};
    event.xclient.type = ClientMessage;
    event.xclient.window = window;
    event.xclient.message_type = XInternAtom(server.get(), "WM_PROTOCOLS", False);
    event.xclient.format = 32;
    event.xclient.data.l[0] = static_cast<long>(XInternAtom(server.get(), "WM_DELETE_WINDOW", False));
    XSendEvent(server.get(), window, False, NoEventMask, &event);
}

std::string window_class(const std::string& display, unsigned long window) {
    const auto server = open_display(display);
    XClassHint hint{};
    if (!XGetClassHint(server.get(), window, &hint)) return {};
    std::string name = hint.res_class;
    XFree(hint.res_name);
    XFree(hint.res_class);
    return name;
}

Image window_icon(const std::string& display, unsigned long window) {
    const auto server = open_display(display);
    Atom type = 0;
    int format = 0;
    unsigned long count = 0;
    unsigned long rest = 0;
    unsigned char* bytes = nullptr;
    XGetWindowProperty(server.get(), window, XInternAtom(server.get(), "_NET_WM_ICON", False), 0, 1 << 20, False,
                       AnyPropertyType, &type, &format, &count, &rest, &bytes);
    const std::unique_ptr<unsigned char, decltype(&XFree)> owner(bytes, XFree);
    if (count < 2) return {};
    // The width, the height, and then each pixel as ARGB.
    const auto* word = reinterpret_cast<const unsigned long*>(bytes);
    Image icon({static_cast<int>(word[0]), static_cast<int>(word[1])});
    for (std::size_t i = 0; i < icon.pixels.size(); ++i) {
        const auto byte = [&](int shift) { return static_cast<std::uint8_t>(word[2 + i] >> shift); };
        icon.pixels[i] = {byte(16), byte(8), byte(0), byte(24)};
    }
    return icon;
}

Image read_screen(const std::string& display, unsigned long window, int x, int y, Size size) {
    const auto server = open_display(display);
    XImage* read = XGetImage(server.get(), window, x, y, size.width, size.height, AllPlanes, ZPixmap);
    if (!read) throw Error("That rectangle is not on the screen.");
    Image image(size);
    for (int row = 0; row < size.height; ++row) {
        for (int column = 0; column < size.width; ++column) {
            const unsigned long rgb = read->f.get_pixel(read, column, row);
            image.at(column, row) = {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                                     static_cast<std::uint8_t>(rgb)};
        }
    }
    read->f.destroy_image(read);
    return image;
}

}  // namespace wf::test
