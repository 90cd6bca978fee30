#include "studio/export/memory_export.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "diagram/pointing.hpp"
#include "export/film_queue.hpp"
#include "export/painting.hpp"
#include "export/png.hpp"
#include "scene/playing.hpp"
#include "studio/export/embedded_scene.hpp"
#include "studio/memory/background_memory.hpp"

namespace wf::studio {
namespace {

class MemoryExport {
  public:
    MemoryExport(const ExportRequest& request, std::stop_token stop)
        : request_(request),
          stop_(std::move(stop)),
          options_{.size = request.output_size.value_or(roomy_output),
                   .backdrop = request.backdrop,
                   .view = request.view.memory,
                   .colours = flat_settings(request.view)},
          result_{request.path, options_.size} {
        const std::shared_ptr<const inspect::Survey> survey = survey_of(frame_of(request, 0));
        try {
            inspect::parse_selection(request.view.memory.select, *survey);
        } catch (const Error& error) {
            throw UsageError(error.what());
        }
        first_ = diagram::take_snapshot(survey, request.view.memory, stop_);
        if (request.view.memory.step > first_->last_step()) {
            throw UsageError(fmt::format("There is no step {}. This block's steps are 0 to {}.",
                                         *request.view.memory.step, first_->last_step()));
        }
    }

    ExportResult write_still() {
        PendingFile file(request_.path);
        const std::string scene = request_.embed_scene ? embed_scene(request_.program->scene, request_.settings,
                                                                     request_.view, request_.start)
                                                       : "";
        output::encode_png(picture_of(first_), [&](std::string_view bytes) { file.write(bytes); },
                           {scene, {}, request_.backdrop.transparent()});
        file.commit();
        return result_;
    }

    ExportResult write_film(const std::function<void(double)>& reach) {
        const diagram::Tour tour(*first_);
        const bool moves = scene::changes_with_time(request_.program->scene, request_.settings) && !request_.hold_time;
        const bool tours = !request_.sweep && !(moves && (request_.view.memory.step || !tour.of_steps()));
        const auto stops = static_cast<std::int64_t>(tour.stops());
        result_.frames = request_.frame_count();
        if (tours && request_.fits_duration)
            result_.frames = request_.rate.frames_in(std::min(Time(3 * stops, 2), Time(60, 1)));

        const std::unique_ptr<output::Film> film = output::open_film(request_.film_spec(options_.size), stop_);
        std::vector<Image> images(output::FilmQueue::slots_for(8 * options_.size.area()));
        output::FilmQueue queue(*film, images.size());
        const auto stop_at = [&](std::int64_t frame) { return frame * stops / result_.frames; };
        for (std::int64_t frame = 0, next = 1; frame < result_.frames; frame = next++) {
            MemoryView view = request_.view.memory;
            if (tours) tour.go_to(static_cast<std::size_t>(stop_at(frame)), view);
            while (tours && next < result_.frames && stop_at(next) == stop_at(frame)) ++next;
            const auto snapshot = diagram::take_snapshot(
                tours ? first_->shared_survey() : survey_of(frame_of(request_, frame)), view, stop_);
            Image& image = images[queue.next_slot()];
            queue.submit([&image, snapshot, this] { return output::ImageView(image = picture_of(snapshot)); },
                         next - frame);
            reach(0.8 * static_cast<double>(next) / static_cast<double>(result_.frames));
        }
        queue.finish();
        if (request_.format == output::Format::png) result_.path = output::numbered_path(request_.path, 0);
        return result_;
    }

  private:
    std::shared_ptr<const inspect::Survey> survey_of(const ExportFrame& frame) {
        std::shared_ptr<const inspect::Survey> survey =
            survey_frame({request_.program, frame.settings, frame.view, frame.moment}, stop_);
        check_finished(survey->report(), request_.program->scene);
        if (result_.faults.empty()) result_.faults = survey->report().faults;
        if (result_.printed.empty()) result_.printed = survey->report().printed;
        return survey;
    }

    Image picture_of(std::shared_ptr<const diagram::Snapshot> snapshot) const {
        return output::paint(diagram::draw_diagram(std::move(snapshot), options_).drawing, request_.backdrop);
    }

    const ExportRequest& request_;
    std::stop_token stop_;
    diagram::DiagramOptions options_;
    ExportResult result_;
    std::shared_ptr<const diagram::Snapshot> first_;
};

}  // namespace

ExportResult export_memory(const ExportRequest& request, const std::stop_token& stop,
                           const std::function<void(double)>& reach) {
    MemoryExport job(request, stop);
    ExportResult result = request.duration || is_video(request.format) ? job.write_film(reach) : job.write_still();
    reach(1);
    return result;
}

}  // namespace wf::studio
