#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compile/program.hpp"
#include "gpu/gl_buffers.hpp"
#include "launch/array.hpp"
#include "play/player.hpp"
#include "render/picture.hpp"

namespace wf::studio {

/// Why what the user asked for is not what is running.
struct Failure {
    std::vector<Diagnostic> diagnostics;
    std::vector<compile::MissingConstant> missing;

    static Failure of(const std::exception& error);
};

/// The picture on the screen, and what made it. Only `picture` says whether there is one: a scene with no array has
/// a `program` and a `report` but no picture.
struct ShownFrame {
    std::unique_ptr<render::Picture> picture;
    bool heights = false;  ///< Whether the picture's heights belong to this frame. See `LiveScene::wants_heights`.
    bool preview = false;  ///< Only some pixels were painted, and copied to the rest. It must never be saved.
    std::shared_ptr<const compile::Program> program;
    scene::Settings settings;
    scene::Plan plan;
    std::vector<Array> arrays;   ///< All of the scene's, the picture first.
    std::optional<Array> array;  ///< The one that `picture` shows. A scene with no array has neither.
    std::vector<scene::Note> notes;
    play::Moment moment;
    RunReport report;          ///< Of the last frame that has finished, previews aside.
    std::uint64_t serial = 0;  ///< Counts the pictures painted.

    Backend backend = Backend::sim;
    std::string executor;           ///< Its description.
    std::optional<gpu::Path> path;  ///< On the GPU.
    std::string path_reason;        ///< Why it is the copy.
    double transfer_seconds = 0;    ///< The host's time to map and unmap, to copy, or to upload.
    std::int64_t ticks_run = 1;     ///< How many ticks of a scene with state `report` covers.

    /// Whether it is of a scene with no array, which can only print.
    bool prints_only() const { return program && arrays.empty(); }
    bool has_run() const { return picture || prints_only(); }
};

}  // namespace wf::studio
