#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "picture/drawing.hpp"
#include "picture/placement.hpp"
#include "web/slide.hpp"

// What the page's own code asks and is told. web/protocol.ts has the form of each message.

namespace wf::browser {

using Json = nlohmann::json;

struct Reply {
    Json json = Json::object();
    std::vector<std::byte> bytes;
};

/// The slide's opening frame with the request's `state` over it. Throws Error.
play::FrameRequest frame_of(const web::Slide& slide, const Json& request);
/// Whether they differ in nothing that a run depends on.
bool runs_alike(const play::FrameRequest& first, const play::FrameRequest& second);
/// Every key of `@view`, with its value.
Json json_of(const View& view);

Backdrop backdrop_of(const Json& request);
Point point_of(const Json& pair);
Size size_of(const Json& pair);
Json json_of(const Area& area);
/// As CSS writes it.
std::string css_of(Rgba colour);
/// Evenly spaced colours along the map of that name.
Json stops_of(const std::string& colormap);

}  // namespace wf::browser
