#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/geometry.hpp"
#include "launch/bad_access.hpp"
#include "launch/shuffle.hpp"
#include "launch/texture.hpp"

namespace wf {

enum class Backend { gpu, sim };

/// Global memory of one executor, which must outlive it. Operations take effect in order with its launches.
class Buffer {
  public:
    virtual ~Buffer() = default;

    /// What fault messages call it: the kernel's name for the argument.
    virtual std::string_view name() const = 0;
    virtual std::size_t size() const = 0;
    /// What the kernel's pointer holds, aligned to 256 bytes; or the handle of its texture.
    virtual std::uint64_t address() const = 0;
    /// Null for plain memory.
    virtual const Texture* texture() const { return nullptr; }
    virtual void fill(std::byte value) = 0;
    virtual void write(std::span<const std::byte> bytes, std::size_t offset = 0) = 0;
    /// Waits for the launches before it.
    virtual void read(std::span<std::byte> bytes, std::size_t offset = 0) const = 0;
};

/// A pointer to a whole buffer, or the bytes of a value.
using Argument = std::variant<Buffer*, std::span<const std::byte>>;

struct LaunchShape {
    Dim3 grid;
    Dim3 block;
    std::uint32_t shared_bytes = 0;  ///< Dynamic shared memory.

    bool operator==(const LaunchShape&) const = default;
};

/// Something a thread did that real CUDA would punish. A bad access is dropped (a load gives 0); the other kinds
/// end the thread or the launch. Either way the executor stays usable.
struct Fault {
    enum class Kind { out_of_bounds, misaligned, timeout, deadlock, stack_overflow, assertion, trap, unsupported };

    Kind kind = Kind::out_of_bounds;
    int line = 0;  ///< In the user's source; 0 if unknown.
    Dim3 block{0, 0, 0};
    Dim3 thread{0, 0, 0};
    std::uint64_t count = 1;          ///< How often it happened; `block` and `thread` name one of them.
    std::string message;              ///< What happened, as a sentence, without the line and the thread.
    std::optional<BadAccess> access;  ///< For `out_of_bounds` and `misaligned`, unless it is of a surface.
};

/// What the launches since the last `Executor::finish` came to.
struct RunReport {
    std::vector<Fault> faults;
    std::string printed;     ///< Device `printf` output, capped.
    std::uint64_t work = 0;  ///< In the simulator, about a warp's instructions. Unlike a time, it is repeatable.
    std::uint64_t longest_batch = 0;  ///< The most of that which threads did that ran together.
    double seconds = 0;  ///< Between CUDA events on the GPU; wall time in the simulator, which is never GPU time.
};

/// Loaded PTX with its own `__constant__` and `__device__` variables. Its executor must outlive it.
class Module {
  public:
    virtual ~Module() = default;

    /// Sets a variable, by its PTX name, for later launches.
    virtual void write_variable(std::string_view name, std::span<const std::byte> bytes) = 0;
    /// Starts the kernel with that PTX name; it may still be running on return. Throws SceneError for an illegal
    /// launch, and Cancelled if `stop` is triggered while it waits.
    virtual void launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                        const std::stop_token& stop = {}) = 0;
};

/// Runs PTX: the CUDA driver or the simulator. One thread at a time uses an executor and what it made, except that
/// `load` may run on any thread meanwhile. Work that runs side by side takes an executor each.
class Executor {
  public:
    virtual ~Executor() = default;

    virtual Backend backend() const = 0;
    /// For the status bar: the card's name, or the simulator's instruction set and threads.
    virtual std::string description() const = 0;
    /// The compute capability to compile for, as in `compute_75`.
    virtual int ptx_architecture() const = 0;

    /// Zeroed.
    std::unique_ptr<Buffer> allocate(std::string_view name, std::size_t bytes) { return allocate_as(name, bytes, {}); }
    virtual std::unique_ptr<Buffer> allocate_as(std::string_view name, std::size_t bytes,
                                                const BufferPlace& placement) = 0;
    /// Throws SceneError.
    virtual std::unique_ptr<Module> load(std::string_view ptx) = 0;
    /// Sets the order of later launches. Only the simulator can shuffle: any other throws a SceneError for a seed.
    virtual void set_shuffle(Shuffle shuffle);
    /// Waits for every launch so far.
    virtual RunReport finish() = 0;
};

/// A block's shared memory, unless its host asks for more.
inline constexpr std::uint32_t usual_shared_limit = 48 * 1024;

/// Throws a SceneError that names the CUDA limit which the shape breaks, if it breaks one.
void check_launch(const LaunchShape& shape, const std::string& file = {}, int line = 0,
                  std::uint32_t shared_limit = usual_shared_limit);

/// The fault for an access, with its message. `array` is as for `describe`.
Fault fault_of(BadAccess access, int line, const Array* array = nullptr);

/// `thread (3, 4, 0) of block (1, 0, 0), line 7: message`, with how often it happened.
std::string to_string(const Fault& fault);

}  // namespace wf
