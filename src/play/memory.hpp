#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/executor.hpp"
#include "core/frame.hpp"
#include "scene/plan.hpp"

namespace wf::play {

/// A scene's buffers other than the picture, at one size.
class SceneMemory {
  public:
    /// What decides their sizes and contents.
    struct Needs {
        Size size;
        PixelFormat format;
        std::vector<std::size_t> counts;
        std::filesystem::path image;

        bool operator==(const Needs&) const = default;
    };

    /// The scene must outlive it. Throws Error.
    SceneMemory(Executor& executor, const scene::Scene& scene, Needs needs);

    const Needs& needs() const { return needs_; }
    /// For an image, a state or a scratch buffer.
    Buffer* bound_to(const scene::Binding& binding) const;
    /// Back to zeros, or to the host's table.
    void clear(scene::BufferSpec::Use use);
    /// What each frame's picture starts as, for a filter that works in place; otherwise empty.
    const std::vector<std::byte>& unfiltered() const { return unfiltered_; }
    /// What was written as `next` becomes `previous`.
    void swap_state() { swapped_ = !swapped_; }

  private:
    struct Entry {
        const scene::BufferSpec* spec;
        std::unique_ptr<Buffer> first;
        std::unique_ptr<Buffer> second;  ///< For state.
    };

    Needs needs_;
    std::vector<Entry> entries_;
    std::vector<std::byte> unfiltered_;
    bool swapped_ = false;
};

}  // namespace wf::play
