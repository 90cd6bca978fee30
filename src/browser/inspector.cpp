#include "browser/inspector.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "check/frame.hpp"
#include "studio/inspect/chosen_thread.hpp"
#include "studio/inspect/overlays.hpp"
#include "web/picture_parts.hpp"

namespace wf::browser {
namespace {

Json facts_of(const studio::ChosenThread& chosen) {
    const inspect::WarpTrace& trace = *chosen.trace;
    const LaunchShape& shape = trace.grid.shape;
    Json facts = Json::array();
    const auto add = [&](const char* name, const std::string& value) { facts.push_back(Json::array({name, value})); };
    if (trace.sequence->launches.size() > 1) add("Kernel", trace.grid.kernel);
    add("Block", fmt::format("{} of {}", inspect::coordinates(trace.block, shape.grid), to_string(shape.grid)));
    add("Thread",
        fmt::format("{} of {}", inspect::coordinates(trace.thread(chosen.lane), shape.block), to_string(shape.block)));
    add("Warp", fmt::format("{}, lane {}", trace.warp, chosen.lane));
    return facts;
}

}  // namespace

Reply Inspector::overlay(const Json& request) {
    play::FrameRequest frame = frame_of(slide_, request);
    frame.moment = frame.early_moment();
    const studio::Annotation annotation =
        studio::draw_grid_overlay(check::map_shown(check::record_watchable(frame)), frame.view.overlay);
    labels_ = annotation.labels;
    const output::Legend& legend = annotation.legend;
    Json swatches = Json::array();
    for (const auto& [colour, meaning] : legend.swatches) swatches.push_back(Json::array({css_of(colour), meaning}));
    web::Archive archive;
    if (annotation.layer) archive.write(*annotation.layer);
    return {{{"title", legend.title},
             {"stops", legend.colormap.empty() ? Json::array() : stops_of(legend.colormap)},
             {"low", legend.low},
             {"high", legend.high},
             {"swatches", swatches}},
            archive.take_bytes()};
}

Reply Inspector::labels(const Json& request) const {
    Reply reply{Json::array()};
    if (!labels_) return reply;
    const Json& placed = request.at("placement");
    const Point size = point_of(request.at("size"));
    const studio::LabelRoom room{.placement = {placed.at("zoom"), placed.at("left"), placed.at("top")},
                                 .visible = {0, 0, size.x, size.y},
                                 .flip = request.at("flip"),
                                 .em = request.at("em")};
    for (const studio::GridLabel& label : labels_->lay_out(room))
        reply.json.push_back({{"text", label.text},
                              {"plate", json_of(label.plate)},
                              {"em", label.em},
                              {"ink", css_of(label.ink())},
                              {"ground", css_of(label.ground())}});
    return reply;
}

Reply Inspector::thread(const Json& request) const {
    const Size at = size_of(request.at("pixel"));
    const studio::ChosenThread chosen = studio::choose_thread(frame_of(slide_, request), Pixel{at.width, at.height});
    if (!chosen.trace) throw Error(chosen.trouble);
    Json index = Json::array();
    for (const inspect::IndexStep& step : chosen.path.index)
        index.push_back(
            {{"line", step.line}, {"formula", step.formula}, {"numbers", step.numbers}, {"result", step.result}});
    Json values = Json::object();
    for (const inspect::PathLine& line : chosen.path.lines)
        if (line.line != 0) values[std::to_string(line.line)] = fmt::format("{}", fmt::join(line.results, ", "));
    Json warp = Json::array();
    for (const Pixel pixel : chosen.pixels) warp.push_back({pixel.x, pixel.y});
    return {{{"title", chosen.title()},
             {"facts", facts_of(chosen)},
             {"index", index},
             {"values", values},
             {"truncated", chosen.trace->truncated},
             {"warp", warp}}};
}

}  // namespace wf::browser
