#include "runtime/streams.hpp"

#include <algorithm>

#include "runtime/refusal.hpp"

namespace wf::runtime {

cudaStream_t Streams::create(unsigned flags, int priority) {
    return reinterpret_cast<cudaStream_t>(&streams_.add({++created_, flags, priority}));
}

void Streams::destroy(cudaStream_t handle) {
    if (stream(handle).id == 0) refuse(cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed.");
    streams_.remove(handle);
}

Stream& Streams::stream(cudaStream_t handle) {
    if (handle == nullptr || handle == cudaStreamLegacy || handle == cudaStreamPerThread) return default_;
    if (Stream* const found = streams_.find(handle)) return *found;
    refuse(cudaErrorInvalidResourceHandle, "its stream was never created, or has been destroyed.",
           "Make the stream with cudaStreamCreate, and destroy it only after its last use.");
}

Event& Streams::event(cudaEvent_t handle) const {
    if (Event* const found = events.find(handle)) return *found;
    refuse(cudaErrorInvalidResourceHandle, "its event was never created, or has been destroyed.",
           "Make the event with cudaEventCreate, and destroy it only after its last use.");
}

void Streams::learn(Precedence& known, const Precedence& more) const {
    for (const auto& [stream, number] : more) known[stream] = std::max(known[stream], number);
    std::erase_if(known, [&](const auto& entry) { return entry.second <= all_done_; });
}

Ticket Streams::enqueue(Stream& stream) {
    const bool blocking = (stream.flags & cudaStreamNonBlocking) == 0;
    if (blocking) learn(stream.before, stream.id == 0 ? blocking_ : default_.before);
    stream.before[stream.id] = ++issued_;
    if (blocking && stream.id != 0) learn(blocking_, stream.before);
    return {stream.id, issued_};
}

void Streams::finish(const Precedence& work) { learn(done_, work); }

bool Streams::is_done(Ticket ticket) const {
    const auto found = done_.find(ticket.stream);
    return ticket.number <= all_done_ || (found != done_.end() && ticket.number <= found->second);
}

}  // namespace wf::runtime
