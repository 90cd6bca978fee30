#include "inspect/memory/survey.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "inspect/memory/machine.hpp"
#include "inspect/memory/rerunner.hpp"
#include "inspect/memory/survey_probe.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {
namespace {

SavedBytes saved_copy_of(std::span<const std::byte> bytes, MemoryBudget& budget) {
    budget.spend(bytes.size());
    const auto copy = std::make_shared<const std::vector<std::byte>>(bytes.begin(), bytes.end());
    return {*copy, copy};
}

SavedBytes first_bytes(const InitialArray& array, MemoryBudget& budget) {
    const std::size_t size = array.bytes() + array.padding;
    if (array.contents.size() == size) return {array.contents};
    if (!array.contents.empty()) budget.spend(size);
    // calloc's zeros take up no memory until they are written.
    const std::shared_ptr<void> zeros(std::calloc(size, 1), std::free);
    if (!zeros) throw std::bad_alloc();
    const std::span bytes(static_cast<std::byte*>(zeros.get()), size);
    std::ranges::copy(std::span(array.contents).first(std::min(size, array.contents.size())), bytes.begin());
    return {bytes, zeros};
}

void add_report(RunReport& total, const RunReport& more) {
    total.faults.insert(total.faults.end(), more.faults.begin(), more.faults.end());
    if (total.printed.size() < sim::Options().print_limit) total.printed += more.printed;
    total.work += more.work;
    total.seconds += more.seconds;
}

}  // namespace

struct Survey::State {
    explicit State(std::shared_ptr<const LaunchSequence> surveyed)
        : sequence(std::move(surveyed)), numbering(*sequence), catalogue(*sequence), touching(numbering.warps()) {}

    void run(const std::stop_token& stop);
    void run_launch(std::size_t index, const std::stop_token& stop);

    std::shared_ptr<const LaunchSequence> sequence;
    Numbering numbering;
    Catalogue catalogue;
    std::vector<LaneMask> touching;  ///< For each warp.
    MemoryBudget budget;
    std::vector<SurveyedLaunch> launches;
    MemoryState memory;  ///< After the launches so far.
    RunReport report;
    std::unique_ptr<Machine> machine;
    std::unique_ptr<Rerunner> rerunner;
};

void Survey::State::run(const std::stop_token& stop) {
    // The simulator keeps a copy of each array for as long as the survey lives.
    for (const InitialArray& array : sequence->arrays)
        if (!array.numbers_behind) budget.spend(array.bytes() + array.padding);
    machine = std::make_unique<Machine>(catalogue);
    catalogue.add_variables(machine->code());
    for (const InitialArray& array : sequence->arrays) memory.arrays.push_back(first_bytes(array, budget));
    while (memory.arrays.size() < catalogue.arrays().size())
        memory.arrays.push_back(
            saved_copy_of(machine->bytes(static_cast<std::uint32_t>(memory.arrays.size())), budget));
    memory.heap = saved_copy_of(machine->heap(), budget);
    machine->note_held(memory);

    launches.resize(sequence->launches.size());
    for (std::size_t index = 0; index < launches.size(); ++index) run_launch(index, stop);
    rerunner = std::make_unique<Rerunner>(catalogue, launches, *machine);
}

void Survey::State::run_launch(std::size_t index, const std::stop_token& stop) {
    SurveyedLaunch& launch = launches[index];
    launch.before = memory;
    for (const std::size_t spent = budget.spent();; budget.go_back_to(spent)) {
        SurveyProbe probe(catalogue, launch, touching, budget);
        const RunReport ran = machine->run(index, std::array<Probe*, 1>{&probe}, {.in_turn = launch.in_turn}, stop);
        if (launch.in_turn || !probe.order_matters() || numbering.grids()[index].blocks() == 1) {
            add_report(report, ran);
            break;
        }
        // No block could be made to do again what it did among the others, so the launch is made again in order.
        launch.in_turn = true;
        for (const ArrayUse& use : launch.uses)
            if (use.written) machine->note_changed(use.array);
        machine->restore(memory);
    }
    for (const ArrayUse& use : launch.uses)
        if (use.written && catalogue.arrays()[use.array].space == ptx::Space::global)
            memory.arrays[use.array] = saved_copy_of(machine->bytes(use.array), budget);
    memory.heap = saved_copy_of(machine->heap(), budget);
    machine->note_held(memory);
}

Survey::Survey(std::shared_ptr<const LaunchSequence> sequence, const std::stop_token& stop)
    : state_(std::make_unique<State>(std::move(sequence))) {
    state_->run(stop);
}

Survey::~Survey() = default;

const LaunchSequence& Survey::sequence() const { return *state_->sequence; }
const Numbering& Survey::numbering() const { return state_->numbering; }
const RunReport& Survey::report() const { return state_->report; }
std::span<const SurveyedArray> Survey::arrays() const { return state_->catalogue.arrays(); }
std::span<const ArrayUse> Survey::uses(std::size_t launch) const { return state_->launches.at(launch).uses; }
const SurveyedLaunch& Survey::launch(std::size_t index) const { return state_->launches.at(index); }
Rerunner& Survey::rerunner() const { return *state_->rerunner; }

std::span<const std::byte> Survey::before(std::size_t launch, std::uint32_t array) const {
    const MemoryState& memory = launch == state_->launches.size() ? state_->memory : state_->launches.at(launch).before;
    return array < memory.arrays.size() ? memory.arrays[array].bytes : std::span<const std::byte>();
}

std::span<const ThreadId> Survey::writers(std::size_t launch, std::uint32_t array) const {
    const std::vector<LargeArray<ThreadId>>& all = state_->launches.at(launch).writers;
    return array < all.size() ? std::span<const ThreadId>(all[array]) : std::span<const ThreadId>();
}

bool Survey::touches_memory(ThreadId thread) const {
    const ThreadPlace place = state_->numbering.place(thread);
    return (state_->touching[place.warp_id()] & lane_bit(place.lane())) != 0;
}

}  // namespace wf::inspect
