#include "inspect/probes/sightings.hpp"

#include <algorithm>
#include <functional>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "inspect/probes/quotient_probe.hpp"
#include "inspect/run/observed_run.hpp"

namespace wf::inspect {
namespace {

struct Followed {
    RunReport run;
    FlowFacts facts;
};

Followed follow_values(const LaunchSequence& sequence, const Listing& listing, BlockOrder order,
                       FlowProbe::Wrapping wrapping, const std::stop_token& stop, sim::Options options) {
    FlowCode code(listing);
    BufferFlags buffers;
    EachWorker<FlowProbe> flow(order, std::ref(code), std::ref(buffers), wrapping);
    options.instruction_limit *= flow_slowdown;
    RunReport run = observe(sequence, Replay::Code::debug, {&flow}, stop, options);
    return {std::move(run), flow.joined().take()};
}

}  // namespace

const Fault* timeout_in(const RunReport& run) {
    const auto found = std::ranges::find(run.faults, Fault::Kind::timeout, &Fault::kind);
    return found == run.faults.end() ? nullptr : &*found;
}

Sightings watch_warps(const LaunchSequence& sequence, const Listing& listing, BlockOrder order,
                      const std::stop_token& stop, const sim::Options& options) {
    EachWorker<AccessProbe> accesses(order);
    EachWorker<RaceProbe> races(order, order);
    EachWorker<BarrierProbe> barriers(order, std::cref(listing.main_file()));
    EachWorker<QuotientProbe> quotients(order, std::cref(listing), std::cref(sequence));
    // Where the blocks must come in order, the only way to use a second core is a second run.
    std::stop_source following;
    const std::stop_callback pass_on(stop, [&] { following.request_stop(); });
    RunReport run;
    Followed followed;
    run_side_by_side(2, [&](int part) {
        if (part == 0) {
            run = observe(sequence, Replay::Code::debug, {&accesses, &races, &barriers, &quotients}, stop, options);
            if (timeout_in(run) != nullptr) following.request_stop();
            return;
        }
        try {
            followed =
                follow_values(sequence, listing, order, FlowProbe::Wrapping::floats, following.get_token(), options);
        } catch (const Cancelled&) {
            if (stop.stop_requested()) throw;
        }
    });
    if (timeout_in(run) != nullptr) return {std::move(run)};
    if (timeout_in(followed.run) != nullptr) return {std::move(followed.run)};
    Sightings seen{std::move(run),
                   accesses.joined().take(),
                   races.joined().take(),
                   barriers.joined().take(),
                   std::move(followed.facts),
                   {},
                   quotients.joined().finding()};
    if (seen.flow.sums_overflow)
        seen.sums = follow_values(sequence, listing, order, FlowProbe::Wrapping::sums, stop, options).facts;
    return seen;
}

}  // namespace wf::inspect
