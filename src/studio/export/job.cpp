#include "studio/export/job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "core/files.hpp"
#include "core/text.hpp"
#include "export/film_queue.hpp"
#include "export/npy.hpp"
#include "export/png.hpp"
#include "gpu/pinned_range.hpp"
#include "play/arrays.hpp"
#include "play/faults.hpp"
#include "scene/playing.hpp"
#include "studio/export/embedded_scene.hpp"
#include "studio/export/frame_renderer.hpp"
#include "studio/export/memory_export.hpp"
#include "studio/export/web_export.hpp"

namespace wf::studio {
namespace {

constexpr std::size_t max_printed_bytes = 1 << 20;

/// The picture's own size, unless that leaves no room for the view's plots.
Size usual_picture_output(Size picture, const ExportRequest& request) {
    const bool plotted = request.format != output::Format::npy && has_plots(request.view);
    return plotted && output::Page(picture, picture, request.view, {}).plots.empty() ? roomy_output : picture;
}

/// One pixel for each element would be lost in the 3D view, and blurred by a video's compression.
Size usual_array_output(Size cells, const ExportRequest& request) {
    if (request.format == output::Format::npy) return cells;
    if (request.view.mode != ViewMode::flat || has_plots(request.view)) return roomy_output;
    if (!is_video(request.format)) return cells;
    const int zoom = std::max(std::min(roomy_output.width / cells.width, roomy_output.height / cells.height), 1);
    return {cells.width * zoom, cells.height * zoom};
}

/// Paints an export's frames into host memory.
class FrameSource {
  public:
    FrameSource(const ExportRequest& request, const RunTarget& target, std::stop_token stop)
        : request_(request),
          stop_(std::move(stop)),
          executor_(target.make_executor()),
          player_(*executor_, request.program) {
        const scene::Scene& scene = player_.scene();
        const Size own = scene::make_plan(scene, request.settings).size;
        const std::optional<std::size_t> shown = play::shown_index(scene, request.view.buffer);
        const bool of_picture = scene.has_picture && shown == 0;
        result_ = {request.path, request.output_size.value_or(usual_picture_output(own, request)),
                   request.frame_count()};
        const bool data = request.format == output::Format::npy;
        if (!data && shown && (request.view.overlay != Overlay::none || request.slow_motion))
            annotator_ = make_annotator(request.program);
        if (request.view.mode == ViewMode::flat && request.supersampling > 1) {
            if (!of_picture)
                throw UsageError("An array has nothing to supersample in 2D. To enlarge its cells, use --output-size.");
            enlarge(own);
        }

        if (shown && !of_picture) settle_array();
        const Layout& layout = configure(frame_of(request, 0));
        picture_ = executor_->allocate(player_.shown_name(), layout.picture_bytes());
        if (layout.has_heights && (data || needs_heights(request.view))) {
            heights_ = executor_->allocate("heights", layout.height_bytes());
        }
    }

    const Executor& executor() const { return *executor_; }
    const Layout& layout() const { return player_.layout(); }
    const ExportResult& result() const { return result_; }
    const play::Player& player() const { return player_; }

    /// With buffers of the right size, which `paint` never moves.
    PendingFrame blank() const {
        return {{layout(), std::vector<std::byte>(picture_->size()),
                 std::vector<float>(heights_ ? layout().size.area() : 0)}};
    }

    void paint(std::int64_t index, PendingFrame& pending) {
        const ExportFrame frame = frame_of(request_, index);
        RunReport report = run(frame, pending);
        if (result_.faults.empty()) result_.faults = std::move(report.faults);
        if (result_.printed.size() < max_printed_bytes) result_.printed += report.printed;
        const std::span pixels(std::as_const(pending.frame.picture));
        result_.flat = !request_.duration && result_.frames == 1 && player_.scene().kind == scene::Kind::kernel &&
                       player_.shows_picture() && layout().size.area() > 1 &&
                       std::ranges::equal(pixels.subspan(layout().format.bytes()),
                                          pixels.first(pixels.size() - layout().format.bytes()));
        if (!annotator_) return;
        pending.annotation = annotator_->annotate(frame.settings, frame.view, frame.moment, frame.painted, stop_);
        if (!request_.legend) pending.annotation.legend = {};
    }

    /// Shows the renderer the scene's first moments and both ends of the film. The axes of values are then the same
    /// for a still as for a film, and a wave that has faded is drawn as small as it has become.
    void settle_axes(FrameRenderer& renderer, PendingFrame& pending) {
        if (request_.view.mode == ViewMode::flat && !has_plots(request_.view)) return;
        const scene::Scene& scene = player_.scene();
        std::vector<ExportFrame> probes;
        if (scene::changes_with_time(scene, request_.settings)) {
            for (const std::int64_t tick : {0, 17, 43, 79}) {
                probes.push_back(frame_of(request_, 0));
                probes.back().moment.time = Time::from_ticks(tick);
                if (scene.stateful) break;
            }
        }
        if (request_.duration && !scene.stateful) probes.push_back(frame_of(request_, request_.frame_count() - 1));
        for (const ExportFrame& probe : probes) {
            run(probe, pending);
            renderer.include_in_range(pending);
        }
        player_.restart();
    }

    /// Paints the seconds before the first frame, which a plot over time shows. `progress` may throw to stop.
    void watch_earlier_frames(FrameRenderer& renderer, PendingFrame& pending,
                              const std::function<void(double)>& progress) {
        if (!request_.view.watch) return;
        constexpr std::int64_t rate = 30;
        const std::int64_t count = std::min(request_.start.time.floor_times(rate), rate * PlotHistory::watched_seconds);
        ExportFrame frame = frame_of(request_, 0);
        for (std::int64_t before = count; before > 0; --before) {
            frame.moment.time = request_.start.time - Time(before, rate);
            run(frame, pending);
            renderer.remember(pending);
            progress(1 - static_cast<double>(before) / static_cast<double>(count));
        }
    }

  private:
    /// Fixes the array's shape and colours for every frame. The player would fit the colours to each step of a sweep.
    void settle_array() {
        // Numbers need no colours, and so no trial run.
        if (request_.format == output::Format::npy) array_range_ = Range{};
        const Layout first = configure(frame_of(request_, 0));
        array_ = *player_.shown();
        const Range last = configure(frame_of(request_, request_.frame_count() - 1)).range;
        array_range_ = Range{std::min(first.range.low, last.low), std::max(first.range.high, last.high)};
        result_.size = request_.output_size.value_or(usual_array_output(first.size, request_));
        result_.array = fmt::format("{}[{}]", array_->name, fmt::join(array_->shape, "]["));
    }

    /// The 2D view is supersampled by painting a larger picture, which the renderer averages down.
    void enlarge(Size own) {
        scale_ = request_.supersampling;
        larger_ = {own.width * scale_, own.height * scale_};
        if (player_.scene().sizing == scene::Sizing::fixed || annotator_) {
            throw UsageError(
                "Supersampling in 2D paints a larger picture, which does not suit an overlay or a kernel that "
                "is not told its size. To enlarge the pixels, use --output-size.");
        }
        if (std::max(larger_->width, larger_->height) > max_picture_side) {
            throw UsageError(fmt::format("Supersampling in 2D would paint {}, and the limit is {} pixels a side.",
                                         to_string(*larger_), max_picture_side));
        }
    }

    const Layout& configure(const ExportFrame& frame) {
        scene::Settings settings = frame.settings;
        if (larger_) settings.size = larger_;
        if (configured_ == settings) return layout();
        View view = request_.view;
        if (!view.range) view.range = array_range_;
        player_.configure(settings, view, stop_);
        configured_ = std::move(settings);
        if (array_ && array_->shape != player_.shown()->shape)
            throw Error(
                fmt::format("The sweep changes the shape of {}, and a film's frames must all be alike.", array_->name));
        return layout();
    }

    RunReport run(const ExportFrame& frame, PendingFrame& pending) {
        if (stop_.stop_requested()) throw Cancelled();
        pending.frame.layout = configure(frame);
        if (array_range_) pending.frame.layout.range = *array_range_;
        pending.view = frame.view;
        pending.seconds = frame.moment.time.seconds();
        play::Moment moment = frame.moment;
        if (moment.mouse)
            moment.mouse =
                Point{moment.mouse->x * static_cast<float>(scale_), moment.mouse->y * static_cast<float>(scale_)};
        player_.paint(moment, *picture_, heights_.get(), stop_);
        RunReport report = executor_->finish();
        play::name_elements(report, player_);
        check_finished(report, player_.scene());
        picture_->read(pending.frame.picture);
        if (heights_) heights_->read(std::as_writable_bytes(std::span(pending.frame.heights)));
        return report;
    }

    const ExportRequest& request_;
    std::stop_token stop_;
    std::unique_ptr<Executor> executor_;
    play::Player player_;
    std::unique_ptr<Buffer> picture_;
    std::unique_ptr<Buffer> heights_;
    std::unique_ptr<Annotator> annotator_;
    std::optional<scene::Settings> configured_;
    std::optional<Array> array_;  ///< What is exported, unless that is the picture.
    std::optional<Range> array_range_;
    int scale_ = 1;
    std::optional<Size> larger_;
    ExportResult result_;
};

/// Reports the fraction done, and throws Cancelled when it is time to stop.
using Checkpoint = std::function<void(double)>;

void export_still(const ExportRequest& request, FrameSource& source, const Checkpoint& reach) {
    PendingFile file(request.path);
    // First, so that a scene that a PNG cannot carry is refused before any work.
    const std::string scene =
        request.embed_scene ? embed_scene(request.program->scene, request.settings, request.view, request.start) : "";
    FrameRenderer renderer(source.result().size, request.supersampling, request.backdrop);
    PendingFrame pending = source.blank();
    source.settle_axes(renderer, pending);
    const double painted = request.view.watch ? 0.6 : 0.15;
    source.watch_earlier_frames(renderer, pending, [&](double done) { reach(painted * done); });
    source.paint(0, pending);
    const double drawn = request.view.mode == ViewMode::flat ? painted : 0.7;
    reach(painted);
    renderer.prepare(pending, [&](double done) { reach(std::lerp(painted, drawn, done)); });
    const output::PngOptions options{scene, [&](double done) { reach(std::lerp(drawn, 1.0, done)); },
                                     request.backdrop.transparent()};
    output::encode_png(renderer.compose(pending), [&](std::string_view bytes) { file.write(bytes); }, options);
    reach(1);
    file.commit();
}

void export_numbers(const ExportRequest& request, FrameSource& source, const Checkpoint& reach) {
    PendingFile file(request.path);
    const std::int64_t count = request.frame_count();
    const auto frames = request.duration ? std::optional(count) : std::nullopt;
    const play::Player& player = source.player();
    const Array array = *player.shown();
    file.write(player.shows_picture() ? output::npy_header(source.layout(), frames)
                                      : output::npy_header(array, frames));
    PendingFrame pending = source.blank();
    for (std::int64_t index = 0; index < count; ++index) {
        source.paint(index, pending);
        if (player.shows_picture()) {
            file.write(output::npy_data(pending.frame));
        } else {
            file.write(output::npy_data(array, player.read(array)));
        }
        reach(static_cast<double>(index + 1) / static_cast<double>(count));
    }
    file.commit();
}

void export_film(const ExportRequest& request, FrameSource& source, const std::stop_token& stop,
                 const Checkpoint& reach) {
    const Size size = source.result().size;
    const std::int64_t count = request.frame_count();
    const std::unique_ptr<output::Film> film = output::open_film(request.film_spec(size), stop);
    FrameRenderer renderer(size, request.supersampling, request.backdrop);
    const std::size_t slots = output::FilmQueue::slots_for(2 * source.layout().picture_bytes() + 8 * size.area());
    std::deque<PendingFrame> pending_frames;
    std::deque<gpu::PinnedRange> pins;
    for (std::size_t slot = 0; slot < slots; ++slot) {
        Frame& frame = pending_frames.emplace_back(source.blank()).frame;
        pins.emplace_back(source.executor(), frame.picture);
        if (!frame.heights.empty())
            pins.emplace_back(source.executor(), std::as_writable_bytes(std::span(frame.heights)));
    }
    source.settle_axes(renderer, pending_frames.front());
    source.watch_earlier_frames(renderer, pending_frames.front(), [&](double) { reach(0); });

    // A GIF's palette is made, and applied, only after the last frame.
    const double share = request.format == output::Format::gif ? 0.7 : 1.0;
    output::FilmQueue queue(*film, slots);
    for (std::int64_t index = 0; index < count; ++index) {
        const auto reach_within = [&](double done) {
            reach(share * (static_cast<double>(index) + done) / static_cast<double>(count));
        };
        PendingFrame& pending = pending_frames[queue.next_slot()];
        source.paint(index, pending);
        renderer.prepare(pending, reach_within);
        queue.submit([&] { return renderer.compose(pending); });
        reach_within(1);
    }
    queue.finish();
}

}  // namespace

NoArray::NoArray(const std::string& scene, ExportResult result)
    : Error(fmt::format("{} has no array to write, because its kernel takes no pointer. No file was written.", scene)),
      result_(std::move(result)) {}

void check_finished(const RunReport& report, const scene::Scene& scene) {
    for (const Fault& fault : report.faults) {
        if (fault.kind == Fault::Kind::out_of_bounds || fault.kind == Fault::Kind::misaligned) continue;
        throw Error(fmt::format("{}{}: {}\nNothing was written.", report.printed, scene.source.name, to_string(fault)));
    }
}

ExportResult run_export(const ExportRequest& request, const RunTarget& target, const std::stop_token& stop,
                        const std::function<void(double)>& progress) {
    check_request(request);
    clear_abandoned_files(request.path);
    const Checkpoint reach = [&](double fraction) {
        if (stop.stop_requested()) throw Cancelled();
        if (progress) progress(fraction);
    };
    if (request.format == output::Format::html) return export_web_page(request, stop, reach);
    if (request.draws_memory()) return export_memory(request, stop, reach);
    FrameSource source(request, target, stop);
    if (source.player().shown() == nullptr) {
        PendingFrame pending = source.blank();
        source.paint(0, pending);
        throw NoArray(request.program->scene.source.name, source.result());
    }
    if (request.format == output::Format::npy) {
        export_numbers(request, source, reach);
    } else if (request.duration || is_video(request.format)) {
        export_film(request, source, stop, reach);
    } else {
        export_still(request, source, reach);
    }
    ExportResult result = source.result();
    if (request.format == output::Format::png && request.duration) result.path = output::numbered_path(request.path, 0);
    return result;
}

std::string describe_progress(double fraction, double elapsed_seconds) {
    std::string percent = fmt::format("{:.0f}%", std::floor(100 * fraction));
    if (fraction >= 1) return "finishing";
    if (fraction <= 0 || elapsed_seconds < 0.5) return percent;
    const auto left = static_cast<std::int64_t>(std::ceil(elapsed_seconds * (1 - fraction) / fraction));
    if (left < 60) return fmt::format("{}, about {} s left", percent, left);
    if (left < 3600) return fmt::format("{}, about {} min {} s left", percent, left / 60, left % 60);
    return fmt::format("{}, about {} h {} min left", percent, left / 3600, left / 60 % 60);
}

std::string describe(const ExportResult& result) {
    if (result.scenes > 0)
        return fmt::format("{}: {}, {:.1f} MB", result.path.string(), counted(result.scenes, "scene"),
                           static_cast<double>(result.bytes) / 1e6);
    std::string what = to_string(result.size);
    if (!result.array.empty())
        what = lowercase(result.path.extension().string()) == ".npy" ? result.array : result.array + " at " + what;
    return fmt::format("{}: {}{}", result.path.string(), what,
                       result.frames > 1 ? fmt::format(", {} frames", result.frames) : "");
}

}  // namespace wf::studio
