#pragma once

#include <filesystem>
#include <memory>
#include <string>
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
        std::vector<Array> arrays;  ///< As `all_arrays` lists them.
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
    /// What holds the array's latest contents; null if it is not one of these.
    const Buffer* newest(const Array& array) const;
    /// Takes what the scene's carries hold at the end of a tick, for which it waits.
    void keep_results(const Buffer* picture);
    /// Back to their first contents.
    void reset(scene::BufferSpec::Use use);
    /// What each frame's picture starts as, for a filter that works in place; otherwise empty.
    const std::vector<std::byte>& unfiltered() const { return unfiltered_; }
    /// What was written as `next` becomes `previous`, and the kept results are carried over.
    void swap_state();

  private:
    struct Entry {
        const scene::BufferSpec* spec;
        std::unique_ptr<Buffer> first;
        std::unique_ptr<Buffer> second;   ///< For state.
        std::vector<std::byte> contents;  ///< What it starts with, before any zeros.
        bool keeps_contents = false;
    };

    /// It goes by way of the host, since the picture's buffer may be another one at the next tick.
    struct Carried {
        const scene::Carry* spec;
        std::unique_ptr<Buffer> buffer;
        std::vector<std::byte> result;
    };

    std::size_t index_of(const std::string& buffer) const;

    Needs needs_;
    std::vector<Carried> carried_;
    std::vector<Entry> entries_;
    std::vector<std::byte> unfiltered_;
    bool swapped_ = false;
    bool carrying_ = false;
};

}  // namespace wf::play
