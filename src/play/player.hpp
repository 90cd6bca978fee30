#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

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

/// Paints a program's frames on an executor, which must outlive it. It owns every array, except the picture
/// while that is the one shown.
class Player {
  public:
    /// `module` is `executor.load(program->ptx)`, for a caller that loaded it on another thread. Throws SceneError.
    Player(Executor& executor, std::shared_ptr<const compile::Program> program, std::unique_ptr<Module> module = {});
    Player(Player&&) noexcept;
    Player& operator=(Player&&) noexcept;
    ~Player();

    /// Call before the first paint and after any change; it is cheap unless the size, format or image changed, and a
    /// control's new value keeps the scene's state. Where the channels or the range are unknown, it makes a trial run
    /// and calls `Executor::finish`: once for a picture, and after each change for another array. Throws SceneError or
    /// Error, and then keeps the old configuration.
    const Layout& configure(const scene::Settings& settings, const View& view, const std::stop_token& stop = {});

    /// Launches a frame, with no allocation, and no wait unless it has `Scene::carries`; `Executor::finish` gives its
    /// faults. `picture` holds `Layout::picture_bytes()`, and is zeroed before the first frame of a launch shape.
    /// `heights`, of `Layout::height_bytes()`, gets a field's values (a colour field's mean), and is ignored by a
    /// kernel scene. If another array is shown, it waits for the launches and copies that array into `picture`.
    ///
    /// A scene with state runs every tick up to the moment's, from 0 if time went back, but at most `max_ticks` of
    /// them. Returns whether it got there.
    bool paint(const Moment& moment, Buffer& picture, Buffer* heights = nullptr, const std::stop_token& stop = {},
               std::int64_t max_ticks = all_ticks);

    /// In the simulator, paints a coarse frame from about one thread in `spacing` squared, each as it runs in the whole
    /// launch. False if the scene can have none, as when it has state or its threads work together; then call `paint`.
    /// It changes nothing that `paint` builds on, but what earlier frames left in the picture is lost.
    bool paint_preview(const Moment& moment, int spacing, Buffer& picture, Buffer* heights = nullptr,
                       const std::stop_token& stop = {});

    /// Whether painting that moment could give another picture than the last paint did.
    bool needs_paint(const Moment& moment) const;
    /// Forgets the state and the last paint, so that the next is a first frame again.
    void restart();

    const std::shared_ptr<const compile::Program>& program() const;
    const scene::Scene& scene() const { return program()->scene; }
    const scene::Plan& plan() const;
    /// That of the shown array.
    const Layout& layout() const;

    /// The picture first, if there is one, and then those of `Scene::buffers`. Valid until the next `configure`.
    const std::vector<Array>& arrays() const;
    /// What a pointer argument points into; null for the heights and the colour map.
    const Array* array_for(const scene::Binding& binding) const;
    /// What `View::buffer` names, else the picture, the first output, the first array that is written or the first.
    const Array* shown() const;
    bool shows_picture() const;
    /// Whether the kernels paint into a buffer of the player's own: while another array is shown, or while the picture
    /// is shown rearranged, as one is that is column-major or a mesh.
    bool holds_picture() const;
    /// What to call the buffer that `paint` is given. Never empty.
    const std::string& shown_name() const;
    /// The bytes of an array that the player owns, after the last paint. Waits for the launches.
    std::vector<std::byte> read(const Array& array) const;

    /// The scene's notes that stand under the settings, and those from the trial run.
    std::vector<scene::Note> notes() const;
    /// The last tick that a scene with state has run, or -1.
    std::int64_t tick() const;

  private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace wf::play
