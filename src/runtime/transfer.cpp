#include "runtime/transfer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/text.hpp"
#include "runtime/results.hpp"

namespace wf::runtime {
namespace {

/// One side of a copy, checked.
struct Side {
    Allocation* allocation = nullptr;  ///< Null for the host's own memory.
    std::byte* start = nullptr;        ///< What `box` counts from.
    Box box;

    bool on_device() const { return allocation != nullptr && !allocation->facts.host_can_touch(); }
    std::uint64_t id() const { return allocation != nullptr ? allocation->facts.id : 0; }
    std::byte* row(std::size_t y, std::size_t z) const { return start + box.row(y, z); }
};

bool is_empty(cudaExtent extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

[[noreturn]] void refuse_overrun(const Side& side, double end, std::string_view role) {
    const recording::Allocation& facts = side.allocation->facts;
    const auto bytes = static_cast<std::uint64_t>(std::min(end, 0x1p62));
    Mistake why{Mistake::Kind::api,
                fmt::format("it reaches {} into its {}, {{memory}}, which has {}.", counted(bytes, "byte"), role,
                            fmt::group_digits(facts.bytes)),
                "Give the allocation and this call the same number of bytes.", facts, facts.made};
    if (const std::uint64_t times = bytes / facts.bytes; bytes % facts.bytes == 0 && times <= 64 && facts.made != 0)
        why.fix +=
            fmt::format(" This one has {} times as many: check that the one on {{cause}} has its sizeof.", times);
    throw Refusal{cudaErrorInvalidValue, why};
}

Side side_of(const Runtime& runtime, Rows rows, cudaExtent extent, std::string_view role) {
    if (rows.first == nullptr)
        refuse(
            cudaErrorInvalidValue, fmt::format("its {} is a null pointer.", role),
            "Allocate the memory first. A function that allocates must take the pointer by reference, or return it.");
    if (runtime.arrays.find(rows.first) != nullptr)
        refuse(cudaErrorInvalidValue, fmt::format("its {} is a CUDA array, which is no plain memory.", role),
               "Use cudaMemcpy2DToArray or cudaMemcpy2DFromArray.");
    refuse_if_stale(runtime, rows.first, role);
    Side side{runtime.memory.find(rows.first),
              static_cast<std::byte*>(const_cast<void*>(rows.first)),
              {0, rows.pitch, rows.slice_pitch, extent}};
    if (side.allocation == nullptr) return side;
    side.start = side.allocation->bytes.data();
    side.box.offset = address_of(rows.first) - side.allocation->address();
    // In doubles, so that a negative size, which comes as a huge one, does not wrap around.
    const auto real = [](std::size_t number) { return static_cast<double>(number); };
    const double end = real(side.box.offset) + real(extent.depth - 1) * real(rows.slice_pitch) +
                       real(extent.height - 1) * real(rows.pitch) + real(extent.width);
    if (end > real(side.allocation->facts.bytes)) refuse_overrun(side, end, role);
    return side;
}

/// CUDA does not mind the direction, so long as what it calls the device's is memory that it knows.
void check_direction(const Side& to, const Side& from, cudaMemcpyKind direction) {
    constexpr std::array names{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                               "cudaMemcpyDeviceToDevice"};
    const auto way = static_cast<unsigned>(direction);
    if (way > cudaMemcpyDefault) refuse(cudaErrorInvalidMemcpyDirection, fmt::format("{} is no direction.", way));
    if (direction == cudaMemcpyDefault) return;
    const bool bad_target = (way & cudaMemcpyHostToDevice) != 0 && to.allocation == nullptr;
    if (!bad_target && ((way & cudaMemcpyDeviceToHost) == 0 || from.allocation != nullptr)) return;
    const unsigned real = (to.allocation != nullptr ? 1U : 0U) | (from.allocation != nullptr ? 2U : 0U);
    refuse(cudaErrorInvalidValue,
           fmt::format("it says {}, but its {} is not the device's memory.", names[way],
                       bad_target ? "destination" : "source"),
           real == 0
               ? "Pass the pointer that cudaMalloc gave, with no &. A __device__ variable needs cudaMemcpyToSymbol "
                 "or cudaMemcpyFromSymbol."
               : fmt::format("The destination comes first, and then the source. Swap them, or say {}.", names[real]));
}

/// Within the device, results stay results, and what was never written stays so.
void copy_history(const Side& to, const Side& from) {
    if (!to.on_device() || !from.on_device() || !to.allocation->is_tracked()) return;
    if (const History& source = from.allocation->history; !source.results.empty()) {
        History& target = to.allocation->history;
        target.results.add(to.box.range());
        target.last_launch = source.last_launch;
        target.ever_loaded = true;
    }
    if (from.allocation->facts.kind != MemoryKind::device || from.allocation == to.allocation) return;
    to.box.for_each_row([&](std::size_t y, std::size_t z) {
        std::memmove(&to.allocation->usage.marks[to.box.row(y, z)], &from.allocation->usage.marks[from.box.row(y, z)],
                     to.box.extent.width);
    });
}

/// Takes its place in the stream, and waits if a card would.
void order(Call& call, const Side& to, const Side& from, Queue queue, recording::Step::Kind kind) {
    Runtime& runtime = call.runtime;
    Stream& stream = runtime.streams.stream(queue.value_or(nullptr));
    const Ticket ticket = runtime.streams.enqueue(stream);
    const cudaExtent extent = to.box.extent;
    call.add_step({.kind = kind,
                   .bytes = extent.width * extent.height * extent.depth,
                   .from = from.id(),
                   .stream = stream.id,
                   .to = to.id()});
    dawdle(runtime);
    // Even an asynchronous copy waits if it goes to memory that is not pinned.
    if (!queue || to.allocation == nullptr) return runtime.wait(&stream.before);
    // Between the rows there may be bytes that are the host's to use.
    if (!runtime.recorder.request().check || to.box.range().size() != extent.width * extent.height * extent.depth)
        return;
    runtime.guard.add(*to.allocation, {ticket, {}, to.box.range(), call.site(), true});
    if (from.allocation != nullptr && from.box.range().size() == to.box.range().size())
        runtime.guard.add(*from.allocation, {ticket, from.box.range(), {}, call.site(), true});
}

}  // namespace

void copy(Call& call, Rows to_rows, Rows from_rows, cudaExtent extent, cudaMemcpyKind direction, Queue queue) {
    call.runtime.streams.stream(queue.value_or(nullptr));
    if (is_empty(extent)) return;
    if (const std::size_t pitch = std::min(to_rows.pitch, from_rows.pitch); pitch < extent.width && extent.height > 1)
        refuse(
            cudaErrorInvalidPitchValue,
            fmt::format("its rows have {}, but one of its pitches is only {}.", counted(extent.width, "byte"), pitch),
            "A pitch is the bytes from one row to the next. For packed rows, that is the width times sizeof.");
    const Side to = side_of(call.runtime, to_rows, extent, "destination");
    const Side from = side_of(call.runtime, from_rows, extent, "source");
    check_direction(to, from, direction);

    if (from.on_device() && to.on_device()) from.allocation->history.passed_on = true;
    if (from.on_device() && !to.on_device()) note_fetch(call, *from.allocation, from.box);
    to.box.for_each_row(
        [&](std::size_t y, std::size_t z) { std::memmove(to.row(y, z), from.row(y, z), extent.width); });
    if (to.allocation != nullptr) note_fill(call, *to.allocation, to.box, !from.on_device());
    copy_history(to, from);
    order(call, to, from, queue, recording::Step::Kind::copy);
}

void fill(Call& call, Rows rows, int value, cudaExtent extent, Queue queue) {
    call.runtime.streams.stream(queue.value_or(nullptr));
    if (is_empty(extent)) return;
    if (rows.pitch < extent.width && extent.height > 1)
        refuse(cudaErrorInvalidValue,
               fmt::format("its rows have {}, but its pitch is only {}.", counted(extent.width, "byte"), rows.pitch));
    const Side to = side_of(call.runtime, rows, extent, "destination");
    if (to.allocation == nullptr)
        refuse(cudaErrorInvalidValue, "its destination is not the device's memory.",
               "Pass the pointer that cudaMalloc gave, with no &. For the host's own memory, use memset.");
    to.box.for_each_row([&](std::size_t y, std::size_t z) { std::memset(to.row(y, z), value, extent.width); });
    note_fill(call, *to.allocation, to.box, false);
    order(call, to, {}, queue, recording::Step::Kind::fill);
}

}  // namespace wf::runtime
