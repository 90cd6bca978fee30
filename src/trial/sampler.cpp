#include "trial/sampler.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "scene/argument_bytes.hpp"
#include "sim/executor.hpp"
#include "sim/observer.hpp"

namespace wf::trial {
namespace {

// Work is counted in instructions of one warp, so that it runs out at the same point on every machine.
constexpr std::int64_t work_of_a_sample = 3'000'000;
constexpr std::int64_t work_of_a_trial = 8'000'000;
constexpr std::int64_t work_of_an_access = 40;

constexpr std::size_t most_picture_bytes = std::size_t{1} << 30;
/// A dark grey as a byte, and a small number as a float.
constexpr std::byte image_filling{0x3C};

struct OutOfWork {};

void widen(Spans& spans, Place place, std::int64_t offset, std::uint32_t bytes) {
    Span& span = spans.try_emplace(place, Span{offset, offset}).first->second;
    span = {std::min(span.begin, offset), std::max(span.end, offset + bytes)};
}

std::unique_ptr<Buffer> filled_array(Executor& executor, const scene::BufferSpec& spec, const Array& array) {
    if (spec.use == scene::BufferSpec::Use::image) {
        auto image = executor.allocate_as(spec.name, array.bytes() * (array.pixels ? 1 : 4), array.placement);
        image->fill(image_filling);
        return image;
    }
    auto buffer = executor.allocate_as(spec.name, array.bytes(), array.placement);
    buffer->write(first_bytes(spec.contents, array));
    return buffer;
}

}  // namespace

class Sampler::Watcher final : public sim::Observer {
  public:
    Sample* sample = nullptr;
    std::vector<Dim3> blocks;
    bool is_main = false;
    bool has_stored = false;  ///< To the picture, in any launch.
    std::int64_t work = 0;
    std::int64_t work_limit = 0;

    sim::Interest begin_launch(const sim::LaunchInfo& launch) override {
        regions_ = launch.regions;
        block_ = launch.shape.block;
        read_earlier_.clear();
        for (const auto& [name, spans] : sample->loads) read_earlier_.insert(name);
        sim::Interest interest{.lines = true, .accesses = true};
        const Dim3 grid = launch.shape.grid;
        for (const Dim3 at : blocks) {
            const std::uint64_t number = std::uint64_t{at.y} * grid.x + at.x;
            if (at.x < grid.x && at.y < grid.y && std::ranges::count(interest.sampled_blocks, number) == 0)
                interest.sampled_blocks.push_back(number);
        }
        // Choosing no block would run them all.
        if (interest.sampled_blocks.empty()) throw OutOfWork();
        return interest;
    }

    void on_line(const sim::Step& /*step*/, std::uint32_t count) override { spend(count); }

    void on_access(const sim::Step& step, const sim::Access& access) override {
        for (sim::LaneMask lanes = step.lanes; lanes != 0; lanes &= lanes - 1) {
            const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
            if (access.region[lane] == sim::Access::no_region) continue;
            const sim::Region& region = regions_[access.region[lane]];
            if (region.buffer == nullptr) return;
            const std::uint64_t thread = std::uint64_t{step.warp} * warp_size + lane;
            const Place place{
                static_cast<std::int64_t>(std::uint64_t{step.block.x} * block_.x + thread % block_.x),
                static_cast<std::int64_t>(std::uint64_t{step.block.y} * block_.y + thread / block_.x % block_.y)};
            record(step, access, region, place, access.offset[lane]);
        }
        spend(work_of_an_access);
    }

  private:
    void spend(std::int64_t amount) {
        work += amount;
        if (work > work_limit) throw OutOfWork();
    }

    void record(const sim::Step& step, const sim::Access& access, const sim::Region& region, Place place,
                std::int64_t offset) {
        const bool loads = access.kind == sim::Access::Kind::load;
        if (region.buffer != sample->picture.get()) {
            if (!loads) sample->changed.insert(region.name);
            if (loads && !read_earlier_.contains(region.name))
                widen(sample->loads[region.name], place, offset, access.size);
        } else if (loads) {
            sample->reads_picture = sample->reads_picture || !has_stored;
        } else {
            has_stored = true;
            if (!is_main) return;
            widen(sample->stores, place, offset, access.size);
            sample->stored.insert(offset);
            sample->store_bytes = std::max(sample->store_bytes, access.size);
            sample->stores_floats = sample->stores_floats || step.instruction->type() == ptx::Type::f32;
        }
    }

    std::span<const sim::Region> regions_;
    Dim3 block_;
    std::set<std::string> read_earlier_;
};

const std::byte* Sample::written(std::int64_t offset, std::int64_t bytes) const {
    const auto store = stored.lower_bound(offset);
    if (offset < 0 || std::cmp_greater(offset + bytes, picture->size()) || store == stored.end() ||
        *store >= offset + bytes)
        return nullptr;
    return sim::host_bytes(*picture).data() + offset;
}

Sampler::Sampler(const Code& code) : code_(code), watcher_(std::make_unique<Watcher>()) {}
Sampler::~Sampler() = default;

std::optional<Sample> Sampler::take(const scene::Scene& scene, const scene::Settings& settings, Purpose purpose,
                                    const BlockChoice& blocks) {
    if (watcher_->work >= work_of_a_trial) return std::nullopt;
    watcher_->work_limit = std::min(watcher_->work + work_of_a_sample, work_of_a_trial);
    Sample sample;
    try {
        run(scene, settings, purpose, blocks, sample);
    } catch (const OutOfWork&) {
        sample.complete = false;
    } catch (const Error&) {
        // The frame itself meets the same refusal, and reports it.
        return std::nullopt;
    }
    return sample;
}

void Sampler::run(const scene::Scene& scene, const scene::Settings& settings, Purpose purpose,
                  const BlockChoice& blocks, Sample& sample) {
    if (!executor_) executor_ = sim::make_executor({.threads = 1, .observer = watcher_.get()});
    if (!module_) module_ = executor_->load(code_.ptx);
    const scene::Plan plan = scene::make_plan(scene, settings);
    const bool roomy = purpose == Purpose::values;
    sample.size = plan.size;
    sample.shape = plan.main_launch().shape;
    sample.picture = executor_->allocate(
        "picture", roomy ? std::min(plan.size.area() * widest_pixel, most_picture_bytes) : widest_pixel);
    std::map<std::string, std::unique_ptr<Buffer>> arrays;
    for (std::size_t index = 0; index < scene.buffers.size(); ++index) {
        const scene::BufferSpec& spec = scene.buffers[index];
        arrays[spec.name] = roomy || spec.texture ? filled_array(*executor_, spec, plan.arrays[index])
                                                  : executor_->allocate(spec.name, spec.element.bytes);
    }

    // A pitch must leave room for any pixel that the pointer's type may turn out to hide.
    const PixelFormat format = scene.format.channels == 0 ? PixelFormat{Scalar::f32, 4} : scene.format;
    scene::FixedInputs inputs{scene, settings, plan, {}, format, {}};
    for (std::size_t index = 0; index < scene.variables.size(); ++index) {
        std::vector<std::byte> bytes = scene.variables[index].initial;
        fill_fixed(scene.variables[index].value, inputs, bytes.data());
        module_->write_variable(code_.variables[index], bytes);
    }
    watcher_->sample = &sample;
    watcher_->has_stored = false;
    const Point centre{static_cast<float>(plan.size.width) / 2, static_cast<float>(plan.size.height) / 2};
    for (std::size_t index = roomy ? 0 : plan.main_index; index <= plan.main_index; ++index) {
        const scene::Launch& launch = plan.launches[index];
        inputs.shape = launch.shape;
        std::vector<std::vector<std::byte>> values;
        std::vector<Argument> arguments;
        for (const scene::Binding& binding : launch.arguments) {
            if (binding.is_pointer()) {
                const bool paints = binding.role == scene::Binding::Role::picture;
                arguments.emplace_back(paints ? sample.picture.get() : arrays.at(binding.buffer).get());
                continue;
            }
            std::vector<std::byte>& value = values.emplace_back(binding.bytes);
            fill_fixed(binding, inputs, value.data());
            fill_moment(binding, Time::from_ticks(sampled_tick), centre, value.data());
            arguments.emplace_back(std::span<const std::byte>(value));
        }
        watcher_->blocks = blocks(launch.shape);
        watcher_->is_main = index == plan.main_index;
        module_->launch(code_.entries[index], launch.shape, arguments);
    }
}

}  // namespace wf::trial
