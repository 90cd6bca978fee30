// Streams and events. All work is done by the time its call returns, so a query always finds it finished.

#include <ctime>

#include "runtime/runtime.hpp"

using namespace wf;
using namespace wf::runtime;

namespace {

/// Puts a mark in the stream, and returns all the work before it.
const Precedence& work_so_far(Runtime& runtime, cudaStream_t handle) {
    Stream& stream = runtime.streams.stream(handle);
    runtime.streams.enqueue(stream);
    return stream.before;
}

cudaError_t wait_for_stream(const char* name, cudaStream_t stream) {
    return answer(name, [&](Call& call) {
        call.runtime.wait(&work_so_far(call.runtime, stream));
        call.add_step({.kind = recording::Step::Kind::wait, .stream = call.runtime.streams.stream(stream).id});
    });
}

cudaError_t wait_for_event(const char* name, cudaEvent_t event) {
    return answer(name, [&](Call& call) {
        call.runtime.wait(&call.runtime.streams.event(event).before);
        call.add_step({.kind = recording::Step::Kind::wait});
    });
}

}  // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return answer("cudaStreamCreate",
                  [&](Call& call) { required(stream) = call.runtime.streams.create(flags, priority); });
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return answer(__func__, [&](Call& call) { call.runtime.streams.destroy(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return answer(__func__, [&](Call& call) { required(flags) = call.runtime.streams.stream(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return answer(__func__, [&](Call& call) { required(priority) = call.runtime.streams.stream(stream).priority; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t /*stream*/, int* device) { return cudaGetDevice(device); }

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return answer(__func__, [&](Call& /*call*/) {
        if (least != nullptr) *least = 0;
        if (greatest != nullptr) *greatest = -5;
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* status) {
    return answer(__func__, [&](Call& /*call*/) { required(status) = cudaStreamCaptureStatusNone; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return wait_for_stream(__func__, stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return wait_for_stream(__func__, stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return answer(__func__, [&](Call& call) {
        Streams& streams = call.runtime.streams;
        streams.make_wait(streams.stream(stream), streams.event(event).before);
    });
}

// The callbacks run on the caller's thread, and without the runtime's lock.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    const cudaError_t status = wait_for_stream(__func__, stream);
    if (status == cudaSuccess) function(data);
    return status;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned /*flags*/) {
    const cudaError_t status = wait_for_stream(__func__, stream);
    if (status == cudaSuccess) function(stream, status, data);
    return status;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return answer("cudaEventCreate", [&](Call& call) {
        required(event) = reinterpret_cast<cudaEvent_t>(&call.runtime.streams.events.add({flags}));
    });
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return answer(__func__,
                  [&](Call& call) { call.runtime.streams.events.remove(&call.runtime.streams.event(event)); });
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t stream) {
    return answer(__func__, [&](Call& call) {
        Event& event = call.runtime.streams.event(handle);
        event.before = work_so_far(call.runtime, stream);
        timespec now{};
        ::clock_gettime(CLOCK_MONOTONIC, &now);
        event.seconds = static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
        event.recorded = true;
    });
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
    return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_for_event(__func__, event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_for_event(__func__, event); }

/// The time that the simulator took, which says nothing of a card's.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t first, cudaEvent_t second) {
    return answer("cudaEventElapsedTime", [&](Call& call) {
        const Event& start = call.runtime.streams.event(first);
        const Event& stop = call.runtime.streams.event(second);
        if (!start.recorded || !stop.recorded)
            refuse(cudaErrorInvalidResourceHandle, "one of its events has not been recorded.",
                   "Call cudaEventRecord for both, and then cudaEventSynchronize for the later one.");
        if (((start.flags | stop.flags) & cudaEventDisableTiming) != 0)
            refuse(cudaErrorInvalidResourceHandle, "one of its events was made with cudaEventDisableTiming.");
        required(milliseconds) = static_cast<float>(1000 * (stop.seconds - start.seconds));
        call.runtime.wait(&stop.before);
    });
}
