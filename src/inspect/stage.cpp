#include "inspect/stage.hpp"

#include <fmt/format.h>

namespace wf::inspect {
namespace {

sim::Options observed_by(Relay& relay, sim::Options options) {
    options.observer = &relay;
    return options;
}

}  // namespace

void check_watchable(const scene::Plan& plan) {
    if (plan.size.area() > Stage::largest_picture.area()) {
        throw SceneError(SceneError::Kind::unsupported,
                         {{.message = fmt::format("A picture of {} has more pixels than can be watched, which is {}.",
                                                  to_string(plan.size), to_string(Stage::largest_picture)),
                           .fix = "Check it at a smaller size."}});
    }
    std::ignore = Numbering(plan);
}

Stage::Stage(const play::Subject& subject, std::stop_token stop, sim::Options options)
    : moment_(subject.moment),
      stop_(std::move(stop)),
      executor_(sim::make_executor(observed_by(relay_, options))),
      player_(*executor_, subject.program) {
    check_watchable(scene::make_plan(subject.program->scene, subject.settings));
    player_.configure(subject.settings, subject.view, stop_);
    picture_ = executor_->allocate("picture", layout().picture_bytes());
    numbering_ = Numbering(player_.plan());
}

RunReport Stage::watch(std::initializer_list<Probe*> probes) {
    relay_.rest();
    player_.restart();
    if (const std::int64_t ticks = moment_.time.ticks(); player_.scene().stateful && ticks > 0) {
        player_.paint({Time::from_ticks(ticks - 1), moment_.mouse}, *picture_, nullptr, stop_);
        executor_->finish();
    }
    relay_.prepare(probes, numbering_, layout(), *picture_);
    player_.paint(moment_, *picture_, nullptr, stop_);
    relay_.rest();
    return executor_->finish();
}

}  // namespace wf::inspect
