#include "inspect/run/observed_run.hpp"

#include <fmt/format.h>

#include <memory>
#include <tuple>

#include "core/text.hpp"
#include "inspect/run/dispatcher.hpp"

namespace wf::inspect {

void check_watchable(const Array& array) {
    if (!array.output || array.count() <= max_watched_elements) return;
    const std::string message =
        array.pixels ? fmt::format("A picture of {} has more pixels than can be watched, which is {}.",
                                   to_string(view_size(array)), to_string(largest_watched_picture))
                     : fmt::format("'{}' has {}, and at most {} can be watched.", array.name,
                                   counted(array.count(), "element"), fmt::group_digits(max_watched_elements));
    throw SceneError(SceneError::Kind::unsupported, {{.message = message, .fix = "Check it at a smaller size."}});
}

void check_watchable(const LaunchSequence& sequence) {
    for (const Array& array : sequence.arrays) check_watchable(array);
    std::ignore = Numbering(sequence);
}

RunReport observe(const LaunchSequence& sequence, Replay::Code code, std::initializer_list<Probe*> probes,
                  const std::stop_token& stop, sim::Options options) {
    check_watchable(sequence);
    ProbeDispatcher dispatcher(sequence, probes);
    options.observer = &dispatcher;
    const std::unique_ptr<Executor> executor = sim::make_executor(options);
    Replay replay(*executor, sequence, code);
    dispatcher.set_buffers(replay.buffers());
    return replay.run(stop);
}

}  // namespace wf::inspect
