#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "gpu/executor.hpp"

namespace wf::gpu {

/// A GL buffer object that already has its storage.
struct GlBuffer {
    std::string name;  ///< What fault messages call it.
    unsigned object = 0;
    std::size_t bytes = 0;
};

/// Copies bytes to the start of a GL buffer object, as `glBufferSubData` does.
using Upload = std::function<void(unsigned object, std::span<const std::byte> bytes)>;

enum class Path {
    interop,  ///< Kernels write into the GL buffers themselves.
    copy,     ///< Kernels write into CUDA memory, which reaches GL through pinned host memory.
};

/// GL buffers that kernels write. Use it on the thread of their GL context, and destroy it before the executor, and
/// before a buffer is resized or deleted; then share them anew.
class GlBuffers {
  public:
    virtual ~GlBuffers() = default;

    virtual Path path() const = 0;
    /// Why the path is `copy`, as a sentence.
    virtual std::string reason() const = 0;
    /// Takes the buffers from GL, in the order given. They start zeroed and keep their bytes from frame to frame. The
    /// pointers are the same each time, but may be used only until `unmap`.
    virtual std::span<Buffer* const> map() = 0;
    /// Hands them back. Later GL commands see what the launches so far wrote. Only the `copy` path waits for those.
    virtual void unmap() = 0;
    /// Serves another executor from now on, with zeroed buffers and new pointers, which is far quicker than sharing
    /// anew. Call it while they are unmapped. False, with nothing changed, on the `copy` path or for another device.
    virtual bool move_to(Executor& executor) = 0;
};

/// Takes the `copy` path if it is `wanted`, if `WARPFIELD_INTEROP=0` is set, or if the driver refuses interop.
std::unique_ptr<GlBuffers> share(Executor& executor, std::span<const GlBuffer> buffers, Upload upload,
                                 Path wanted = Path::interop);

}  // namespace wf::gpu
