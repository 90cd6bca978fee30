#include "inspect/run/observed_run.hpp"

#include <fmt/format.h>

namespace wf::inspect {
namespace {

sim::Options observed_by(ProbeDispatcher& dispatcher, sim::Options options) {
    options.observer = &dispatcher;
    return options;
}

}  // namespace

void check_watchable(const scene::Plan& plan) {
    if (plan.size.area() > ObservedRun::largest_picture.area()) {
        throw SceneError(SceneError::Kind::unsupported,
                         {{.message = fmt::format("A picture of {} has more pixels than can be watched, which is {}.",
                                                  to_string(plan.size), to_string(ObservedRun::largest_picture)),
                           .fix = "Check it at a smaller size."}});
    }
    std::ignore = Numbering(plan);
}

ObservedRun::ObservedRun(const play::FrameRequest& request, std::stop_token stop, sim::Options options)
    : moment_(request.moment),
      stop_(std::move(stop)),
      executor_(sim::make_executor(observed_by(dispatcher_, options))),
      player_(*executor_, request.program) {
    check_watchable(scene::make_plan(request.program->scene, request.settings));
    player_.configure(request.settings, request.view, stop_);
    picture_ = executor_->allocate("picture", layout().picture_bytes());
    numbering_ = Numbering(player_.plan());
}

RunReport ObservedRun::watch(std::initializer_list<Probe*> probes) {
    dispatcher_.rest();
    player_.restart();
    if (const std::int64_t ticks = moment_.time.ticks(); player_.scene().stateful && ticks > 0) {
        player_.paint({Time::from_ticks(ticks - 1), moment_.mouse}, *picture_, nullptr, stop_);
        executor_->finish();
    }
    dispatcher_.prepare(probes, numbering_, layout(), *picture_);
    player_.paint(moment_, *picture_, nullptr, stop_);
    dispatcher_.rest();
    return executor_->finish();
}

}  // namespace wf::inspect
