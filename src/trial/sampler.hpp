#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scene/plan.hpp"
#include "trial/trial.hpp"

namespace wf::trial {

inline constexpr int widest_pixel = 32;  ///< In bytes.

/// The moment of every sample. At time 0, many an animation is blank.
inline constexpr int sampled_tick = 30;

/// A thread's place in the whole grid.
struct Place {
    std::int64_t x = 0;
    std::int64_t y = 0;

    auto operator<=>(const Place&) const = default;
};

/// The bytes of an array from the lowest that a thread used to just past the highest, in bounds or not.
struct Span {
    std::int64_t begin = 0;
    std::int64_t end = 0;
};

using Spans = std::map<Place, Span>;

/// What some blocks of a frame did. The stores are the main launch's, to the picture.
struct Sample {
    Size size;
    LaunchShape shape;  ///< Of the main launch.
    Spans stores;
    std::set<std::int64_t> stored;  ///< Where each store starts.
    std::uint32_t store_bytes = 0;  ///< The widest.
    bool stores_floats = false;
    bool reads_picture = false;          ///< A thread loaded from it before anything was stored there.
    std::map<std::string, Spans> loads;  ///< By `BufferSpec::name`, in the first launch that reads the array.
    std::set<std::string> changed;       ///< The arrays that any launch stored to.
    bool complete = true;                ///< If not, the work allowed for it ran out.
    std::unique_ptr<Buffer> picture;

    /// The bytes of the picture there; null if no store starts among them.
    const std::byte* written(std::int64_t offset, std::int64_t bytes) const;
};

/// What a sample is for.
enum class Purpose {
    addresses,  ///< Only the main launch runs, with no room in the arrays, so that any size costs the same.
    values,     ///< Every launch runs. Input images are one colour.
};

/// The blocks of a launch that are to run. Those outside its grid are passed over.
using BlockChoice = std::function<std::vector<Dim3>(const LaunchShape&)>;

/// Runs chosen blocks of a scene's frames in the simulator. It must outlive its samples.
class Sampler {
  public:
    explicit Sampler(const Code& code);
    ~Sampler();

    /// Nothing if the frame cannot be launched, or if earlier samples have used up the work.
    std::optional<Sample> take(const scene::Scene& scene, const scene::Settings& settings, Purpose purpose,
                               const BlockChoice& blocks);

  private:
    class Watcher;

    void run(const scene::Scene& scene, const scene::Settings& settings, Purpose purpose, const BlockChoice& blocks,
             Sample& sample);

    Code code_;
    std::unique_ptr<Watcher> watcher_;
    std::unique_ptr<Executor> executor_;
    std::unique_ptr<Module> module_;
};

}  // namespace wf::trial
