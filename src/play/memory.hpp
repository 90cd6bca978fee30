#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "launch/executor.hpp"
#include "picture/frame.hpp"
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
    /// What the pointer gets in place of its own buffer, once a tick has left it something; otherwise null.
    Buffer* carried_to(const scene::Binding& binding) const;
    /// Takes what the scene's carries hold at the end of a tick, for which it waits.
    void keep_results(const Buffer& picture);
    /// Back to zeros, or to the host's table.
    void clear(scene::BufferSpec::Use use);
    /// What each frame's picture starts as, for a filter that works in place; otherwise empty.
    const std::vector<std::byte>& unfiltered() const { return unfiltered_; }
    /// What was written as `next` becomes `previous`, and the kept results are carried over.
    void swap_state();

  private:
    struct Entry {
        const scene::BufferSpec* spec;
        std::unique_ptr<Buffer> first;
        std::unique_ptr<Buffer> second;  ///< For state.
    };

    /// It goes by way of the host, since the picture's buffer may be another one at the next tick.
    struct Carried {
        const scene::Carry* spec;
        std::unique_ptr<Buffer> buffer;
        std::vector<std::byte> result;
    };

    Needs needs_;
    std::vector<Carried> carried_;
    std::vector<Entry> entries_;
    std::vector<std::byte> unfiltered_;
    bool swapped_ = false;
    bool carrying_ = false;
};

}  // namespace wf::play
