#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "picture/plots.hpp"
#include "render/value_reader.hpp"
#include "studio/live/shown_frame.hpp"

namespace wf::studio {

/// Keeps a view's plots in step with the picture on the screen, and never waits for the GPU.
class LivePlots {
  public:
    /// Once a frame, with the GL context current.
    void update(const ShownFrame& shown, const View& view);
    /// Whether values are on their way, which a later update takes.
    bool waiting() const { return !asked_.empty(); }
    const PlotHistory& history() const { return history_; }

  private:
    /// What a reading is of.
    struct Subject {
        std::uint64_t serial = 0;
        View view;
        Layout layout;
        std::shared_ptr<const compile::Program> program;
        std::string array;
        scene::Settings settings;
        Time time;
    };

    void take_readings();

    std::optional<render::ValueReader> reader_;  ///< Made when first needed.
    std::deque<Subject> asked_;
    Subject taken_;  ///< Of the newest reading in `history_`.
    PlotHistory history_;
};

}  // namespace wf::studio
