#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <stop_token>

#include "compile/program.hpp"
#include "core/time.hpp"
#include "launch/executor.hpp"
#include "picture/frame.hpp"
#include "picture/view.hpp"
#include "scene/plan.hpp"

namespace wf::play {

/// What changes from frame to frame.
struct Moment {
    Time time;
    std::optional<Point> mouse;  ///< Unset: the picture's centre.

    bool operator==(const Moment&) const = default;
};

inline constexpr std::int64_t all_ticks = std::numeric_limits<std::int64_t>::max();

/// Paints a program's frames on an executor, which must outlive it. It owns every buffer but the picture's.
class Player {
  public:
    /// `module` is `executor.load(program->ptx)`, for a caller that loaded it on another thread. Throws SceneError.
    Player(Executor& executor, std::shared_ptr<const compile::Program> program, std::unique_ptr<Module> module = {});
    Player(Player&&) noexcept;
    Player& operator=(Player&&) noexcept;
    ~Player();

    /// Call before the first paint and after any change; it is cheap unless the size, format or image changed, and a
    /// control's new value keeps the scene's state. Where the channels or the range are unknown, the first call makes
    /// a trial run and calls `Executor::finish`. Throws SceneError or Error, and then keeps the old configuration.
    const Layout& configure(const scene::Settings& settings, const View& view, const std::stop_token& stop = {});

    /// Launches a frame, with no allocation, and no wait unless it has `Scene::carries`; `Executor::finish` gives its
    /// faults. `picture` holds `Layout::picture_bytes()`, and is zeroed before the first frame of a launch shape.
    /// `heights`, of `Layout::height_bytes()`, gets a field's values (a colour field's mean), and is ignored by a
    /// kernel scene.
    ///
    /// A scene with state runs every tick up to the moment's, from 0 if time went back, but at most `max_ticks` of
    /// them. Returns whether it got there.
    bool paint(const Moment& moment, Buffer& picture, Buffer* heights = nullptr, const std::stop_token& stop = {},
               std::int64_t max_ticks = all_ticks);

    /// Whether painting that moment could give another picture than the last paint did.
    bool needs_paint(const Moment& moment) const;
    /// Forgets the state and the last paint, so that the next is a first frame again.
    void restart();

    const std::shared_ptr<const compile::Program>& program() const;
    const scene::Scene& scene() const { return program()->scene; }
    const scene::Plan& plan() const;
    const Layout& layout() const;
    /// The scene's notes that stand under the settings, and those from the trial run.
    std::vector<scene::Note> notes() const;
    /// The last tick that a scene with state has run, or -1.
    std::int64_t tick() const;

  private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace wf::play
