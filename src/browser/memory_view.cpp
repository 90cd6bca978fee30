#include "browser/memory_view.hpp"

#include <algorithm>

#include "check/frame.hpp"

namespace wf::browser {
namespace {

/// The pixels of its images go into `bytes`.
Json shapes_of(const Drawing& drawing, std::vector<std::byte>& bytes) {
    Json shapes = Json::array();
    for (const Drawing::Shape& shape : drawing.shapes()) {
        if (const auto* fill = std::get_if<Drawing::Fill>(&shape)) {
            shapes.push_back({"fill", json_of(fill->area), css_of(fill->colour)});
        } else if (const auto* words = std::get_if<Drawing::Words>(&shape)) {
            const auto [em, colour, face, align] = words->lettering;
            shapes.push_back({"words", {words->pen.x, words->pen.y}, css_of(colour), words->text, em, face, align});
        } else if (const auto* line = std::get_if<Drawing::Line>(&shape)) {
            shapes.push_back(
                {"line", {line->from.x, line->from.y}, {line->to.x, line->to.y}, css_of(line->colour), line->width});
        } else if (const auto* pixels = std::get_if<Drawing::Pixels>(&shape)) {
            const Image& image = *pixels->image;
            shapes.push_back({"pixels", json_of(pixels->area), {image.size.width, image.size.height}, bytes.size()});
            const auto added = std::as_bytes(std::span(image.pixels));
            bytes.insert(bytes.end(), added.begin(), added.end());
        } else {
            shapes.push_back(Json::array({"clip", json_of(std::get<Drawing::Clip>(shape).area)}));
        }
    }
    return shapes;
}

}  // namespace

void MemoryDrawer::update() {
    const MemoryView wanted{.select = options_.view.select, .step = options_.view.step};
    if (traced_ != wanted) {
        trouble_.clear();
        try {
            inspect::parse_selection(wanted.select, *survey_);
        } catch (const Error& error) {
            trouble_ = error.what();
        }
        snapshot_ = diagram::take_snapshot(survey_, trouble_.empty() ? wanted : MemoryView{.step = wanted.step});
        // A control may have taken the author's selection away, which is no mistake of the reader's.
        if (wanted.select == slide_.opening.view.memory.select) trouble_.clear();
        traced_ = wanted;
    }
    if (diagram_ && diagram_->snapshot == snapshot_ && drawn_ == options_) return;
    diagram_ = draw_diagram(snapshot_, options_);
    drawn_ = options_;
    sent_ = false;
}

void MemoryDrawer::act(const Json& action) {
    const auto kind = action.at("kind").get<std::string>();
    MemoryView& view = options_.view;
    const diagram::Tour tour(*snapshot_);
    const std::size_t last = tour.stops() - 1;
    if (kind == "go") return tour.go_to(std::min(action.at("stop").get<std::size_t>(), last), view);
    if (kind == "on") return tour.go_to(tour.position() ? std::min(*tour.position() + 1, last) : 0, view);
    if (kind == "back")
        return tour.go_to(tour.position() ? std::max<std::size_t>(*tour.position(), 1) - 1 : last, view);
    if (kind == "launch") {
        const bool alone = survey_->numbering().grids().size() == 1;
        view.select = alone ? "" : to_string(inspect::Selection{.launch = action.at("launch")}, *survey_);
        view.step.reset();
        view.line = 0;
        return;
    }
    const Point at = point_of(action.at("at"));
    const diagram::Pointed pointed = point_at(*diagram_, at);
    if (kind == "click") return click(*diagram_, pointed, view);
    if (pointed.sheet == nullptr) return;
    if (kind == "zoom") diagram::set_zoom(view, pointed.sheet->zoomed(action.at("factor"), at, 5 * diagram_->style.em));
    if (kind == "drag") diagram::set_zoom(view, pointed.sheet->panned(point_of(action.at("by"))));
}

Reply MemoryDrawer::draw(const Json& request) {
    play::FrameRequest frame = frame_of(slide_, request);
    if (!runs_alike(frame, surveyed_)) {
        // The old survey goes first, since a tab has little memory.
        surveyed_ = {};
        diagram_.reset();
        snapshot_.reset();
        traced_.reset();
        survey_.reset();
        survey_ = std::make_shared<const inspect::Survey>(check::record_watchable(frame).sequence, std::stop_token());
        surveyed_ = frame;
    }
    options_ = {.size = size_of(request.at("size")),
                .backdrop = backdrop_of(request),
                .least_em = request.at("em"),
                .view = frame.view.memory,
                .colours = flat_settings(frame.view),
                .pointed_line = options_.pointed_line,
                .invites_clicks = true};
    update();
    for (const Json& action : request.at("actions")) {
        act(action);
        update();
    }
    const Json& hover = request.at("hover");
    const diagram::Pointed pointed = hover.is_null() ? diagram::Pointed() : point_at(*diagram_, point_of(hover));
    options_.pointed_line = pointed.line;
    update();

    frame.view.memory = options_.view;
    const diagram::Tour tour(*snapshot_);
    Json launches = Json::array();
    for (const inspect::Grid& grid : survey_->numbering().grids()) launches.push_back(grid.kernel);
    Json faults = Json::array();
    for (const Fault& fault : survey_->report().faults) faults.push_back(to_string(fault));
    Reply reply{
        {{"view", json_of(frame.view)},
         {"headline", diagram_->caption.headline},
         {"detail", diagram_->caption.detail},
         {"trouble", trouble_},
         {"faults", faults},
         {"printed", survey_->report().printed},
         {"ofSteps", tour.of_steps()},
         {"stops", tour.stops()},
         {"position", tour.position() ? Json(*tour.position()) : Json()},
         {"launches", launches},
         {"launch", snapshot_->trace().launch},
         {"lines", active_lines(*snapshot_)},
         {"pointed", pointed.area.empty() ? Json() : Json{{"area", json_of(pointed.area)}, {"words", pointed.words}}}}};
    reply.json["shapes"] = std::exchange(sent_, true) ? Json() : shapes_of(diagram_->drawing, reply.bytes);
    return reply;
}

}  // namespace wf::browser
