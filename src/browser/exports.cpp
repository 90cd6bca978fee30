#include <memory>
#include <new>
#include <optional>

#include "browser/description.hpp"
#include "browser/inspector.hpp"
#include "browser/memory_view.hpp"
#include "browser/painter.hpp"
#include "browser/stand_ins.hpp"
#include "browser/viewer.hpp"
#include "core/json.hpp"
#include "render/context.hpp"

// The functions that the page's own code calls. The page and each worker have an instance of the same module.

namespace wf::browser {
namespace {

struct OpenSlide {
    explicit OpenSlide(std::span<const std::byte> packed) : slide(web::unpack(packed)) { use_as_input(slide.input); }

    web::Slide slide;
    std::optional<Painter> painter;
    Inspector inspector{slide};
    MemoryDrawer memory{slide};
    Viewer viewer{slide};
};

/// A message is JSON text, and then any bytes.
struct Instance {
    std::vector<std::byte> request;
    std::string reply_text;
    std::vector<std::byte> reply_bytes;
    std::optional<OpenSlide> open;
};

Instance& instance() {
    static Instance only;
    return only;
}

Reply answer(const Json& request, std::span<const std::byte> bytes) {
    const auto call = request.at("call").get<std::string>();
    if (call == "isSoftware") return {Json(render::is_software_renderer(request.at("renderer").get<std::string>()))};
    if (call == "open") {
        instance().open.emplace(bytes);
        return {};
    }
    OpenSlide& open = instance().open.value();
    if (call == "slide") return {describe(open.slide)};
    if (call == "frame") return {describe(frame_of(open.slide, request))};
    if (call == "paint") return (open.painter ? *open.painter : open.painter.emplace(open.slide)).paint(request);
    if (call == "overlay") return open.inspector.overlay(request);
    if (call == "labels") return open.inspector.labels(request);
    if (call == "thread") return open.inspector.thread(request);
    if (call == "memory") return open.memory.draw(request);
    if (call == "takePatch") return open.viewer.take_patch(request, bytes);
    if (call == "takeOverlay") return open.viewer.take_overlay(bytes);
    if (call == "draw") return open.viewer.draw(request);
    if (call == "image") return open.viewer.image(request);
    if (call == "move") return open.viewer.move(request);
    if (call == "pick") return open.viewer.pick(request);
    throw Error("The player has no call named " + call + ".");
}

/// Answers the request. The result is an object with either `reply` or `error`.
Json outcome(std::size_t text_bytes) {
    Instance& own = instance();
    own.reply_bytes.clear();
    try {
        const std::span<const std::byte> request = own.request;
        Reply reply = answer(Json::parse(std::string_view(reinterpret_cast<const char*>(request.data()), text_bytes)),
                             request.subspan(text_bytes));
        own.reply_bytes = std::move(reply.bytes);
        return {{"reply", std::move(reply.json)}};
    } catch (const std::bad_alloc&) {
        return {{"error", "The browser has too little memory for this."}};
    } catch (const SceneError& error) {
        const Diagnostic& first = error.diagnostics().front();
        return {{"error", first.fix.empty() ? first.message : first.message + " " + first.fix}};
    } catch (const std::exception& error) {
        return {{"error", error.what()}};
    }
}

}  // namespace

extern "C" {

/// Where to put a request of that many bytes.
std::byte* wf_request(std::size_t bytes) {
    instance().request.resize(bytes);
    return instance().request.data();
}

/// Returns the reply's text, which ends in a zero. It and the reply's bytes last until the next call.
const char* wf_call(std::size_t text_bytes) { return (instance().reply_text = json_text(outcome(text_bytes))).c_str(); }

const std::byte* wf_reply_bytes() { return instance().reply_bytes.data(); }

std::size_t wf_reply_size() { return instance().reply_bytes.size(); }
}

}  // namespace wf::browser
