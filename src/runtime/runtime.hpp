#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "runtime/allocations.hpp"
#include "runtime/code.hpp"
#include "runtime/host_guard.hpp"
#include "runtime/recorder.hpp"
#include "runtime/refusal.hpp"
#include "runtime/streams.hpp"
#include "sim/launch.hpp"

namespace wf::runtime {

/// What a `cudaArray_t` stands for.
struct CudaArray {
    Allocation* memory = nullptr;
    Texture layout;
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    unsigned flags = 0;
};

/// A buffer or a texture of OpenGL's. CUDA has a copy of it while it is mapped.
struct GraphicsResource {
    unsigned name = 0;
    unsigned target = 0;  ///< Of a texture; 0 for a buffer.
    unsigned flags = 0;
    bool mapped = false;
    Allocation* buffer = nullptr;
    CudaArray* image = nullptr;
};

/// The simulated card, as one program sees it.
struct Runtime {
    /// Made at the first call and never destroyed, since a program's own destructors may still call CUDA.
    static Runtime& get();
    Runtime();

    /// The host has waited for that work or, with null, for all. Prints what kernels have printed.
    void wait(const Precedence* work = nullptr);
    void free(Allocation& allocation, SiteId site);
    /// Says what can only be said at the end.
    void finish();

    std::recursive_mutex mutex;
    Recorder recorder;
    sim::SimulatorState simulator;
    Allocations memory;
    DeviceCode code;
    Streams streams;
    HostGuard guard;
    Handles<CudaArray> arrays;
    Handles<GraphicsResource> graphics;

    /// What a kernel failed with. Nearly every later call does too.
    cudaError_t sticky = cudaSuccess;
    std::string printed;
    SiteId printed_at = 0;
    std::uint64_t launches = 0;
    /// By site and kernel, the shapes that have been launched.
    std::map<std::pair<SiteId, const Symbol*>, std::vector<LaunchShape>> shapes_seen;
    std::uint64_t kept_launches = 0;
    bool anything_fetched = false;
    bool anything_failed = false;
    std::uint64_t results_recorded = 0;
    int dawdled = 0;
    std::map<cudaLimit, std::size_t> limits;
    unsigned device_flags = cudaDeviceMapHost;
};

/// One call of the API, while it holds the runtime's lock.
class Call {
  public:
    Call(Runtime& called, const char* function) : runtime(called), name(function) {}

    /// Where the program makes it.
    SiteId site() { return site_ ? *site_ : site_.emplace(runtime.recorder.site()); }
    void set_site(SiteId site) { site_ = site; }
    /// Adds itself to the timeline.
    void add_step(recording::Step step);

    Runtime& runtime;
    const char* const name;

  private:
    std::optional<SiteId> site_;
};

/// Whether a call still works once a kernel has failed.
enum class AfterFault { fails, works };

/// Does the work of a call. If that throws a Refusal, it reports it, and its code becomes the thread's last error.
cudaError_t answer(const char* name, const std::function<void(Call&)>& work, AfterFault after = AfterFault::fails);

/// What `cudaGetLastError` gives this thread.
cudaError_t& last_error();

/// Takes a little longer, if the request is for that.
void dawdle(Runtime& runtime);

/// Refuses an address that is ours but in no allocation, with what it was probably meant for.
void refuse_if_stale(const Runtime& runtime, const void* pointer, std::string_view role);

}  // namespace wf::runtime
