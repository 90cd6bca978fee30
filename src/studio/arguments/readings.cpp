#include "studio/arguments/readings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "core/compile_limits.hpp"
#include "export/flat.hpp"
#include "play/offscreen_player.hpp"
#include "sim/executor.hpp"
#include "studio/arguments/corrections.hpp"

namespace wf::studio {
namespace {

using scene::ArgumentRole;

constexpr std::size_t most_readings = 8;

/// The formats that a pointer to that type may well be meant in.
std::vector<PixelFormat> likely_formats(const ElementType& type) {
    const std::vector<scene::NumberSlot> slots = scene::number_slots(type);
    const Scalar scalar = slots.empty() || bytes_of(slots[0].scalar) == 1 ? Scalar::u8 : slots[0].scalar;
    const auto channels = static_cast<int>(slots.size());
    if (channels == 3 || channels == 4) return {{scalar, channels}, {scalar, channels, true}};
    if (scalar == Scalar::u8) return {{scalar, 4}, {scalar, 4, true}, {scalar, 3}, {scalar, 3, true}, {scalar, 1}};
    std::vector<PixelFormat> formats{{scalar, 1}, {scalar, 3}, {scalar, 4}};
    if (scalar == Scalar::u32 || scalar == Scalar::i32)
        formats.insert(formats.begin() + 1, {{Scalar::u8, 4}, {Scalar::u8, 4, true}});
    return formats;
}

class ReadingList {
  public:
    ReadingList(const scene::Settings& settings, std::span<const KernelArgument> all, const KernelArgument& argument)
        : settings_(settings), all_(all), argument_(argument) {}

    std::vector<ArgumentReading> take() {
        if (argument_.is_pointer()) {
            add_pointer_readings();
        } else {
            add_number_readings();
        }
        if (readings_.size() > most_readings) readings_.resize(most_readings);
        if (std::ranges::none_of(readings_, &ArgumentReading::is_current)) {
            readings_.insert(readings_.begin(), {summary_of(argument_), settings_, true});
            if (readings_.size() > most_readings) readings_.pop_back();
        }
        return std::move(readings_);
    }

  private:
    /// The new reading's settings, for more to be stated in them.
    scene::Settings& add(std::string label, ArgumentRole role, bool otherwise_the_same = true) {
        readings_.push_back({std::move(label), settings_, role == argument_.role && otherwise_the_same});
        correct_role(readings_.back().settings, all_, argument_, role);
        return readings_.back().settings;
    }

    void add_formats(ArgumentRole role, std::size_t most) {
        KernelArgument changed = argument_;
        changed.role = role;
        std::vector<PixelFormat> formats = likely_formats(argument_.type);
        if (formats.size() > most) formats.resize(most);
        for (const PixelFormat format : formats) {
            const std::string label = fmt::format("{}, {}", to_string(role), to_string(format));
            correct_format(add(label, role, argument_.format() == format), changed, format);
        }
    }

    void add_arrays() {
        const ArgumentRole role = argument_.role == ArgumentRole::output ? ArgumentRole::output : ArgumentRole::array;
        for (const char* contents : {"zeros", "random", "index"}) {
            const std::string label = fmt::format("{}, {}", to_string(role), contents);
            correct_contents(add(label, role, argument_.contents == contents), argument_, contents);
        }
    }

    void add_pointer_readings() {
        if (argument_.role == ArgumentRole::picture) {
            add_formats(ArgumentRole::picture, most_readings);
            correct_contents(add("output, zeros", ArgumentRole::output), argument_, "zeros");
            return;
        }
        if (argument_.role != ArgumentRole::image) add_arrays();
        if (argument_.writable) add_formats(ArgumentRole::picture, 1);
        add_formats(ArgumentRole::image, most_readings);
        if (argument_.role == ArgumentRole::image) add_arrays();
    }

    /// With only one side, a picture shows next to nothing. So a neighbour that has no role yet becomes the other.
    void add_side(ArgumentRole role, ArgumentRole other_role) {
        const auto at = std::ranges::find(all_, argument_.name, &KernelArgument::name) - all_.begin();
        const KernelArgument* partner = nullptr;
        for (const auto index : {at - 1, at + 1}) {
            if (index < 0 || index >= std::ssize(all_)) continue;
            const KernelArgument& neighbour = all_[static_cast<std::size_t>(index)];
            const bool is_open = neighbour.role == ArgumentRole::value && neighbour.origin == Origin::guessed;
            if (is_open && neighbour.type == argument_.type) partner = &neighbour;
        }
        if (partner == nullptr || std::ranges::count(all_, other_role, &KernelArgument::role) > 0) {
            add(std::string(to_string(role)), role);
            return;
        }
        const std::string label = fmt::format("{}, {} as {}", to_string(role), partner->name, to_string(other_role));
        correct_role(add(label, role, false), all_, *partner, other_role);
    }

    void add_value(const std::string& text) {
        readings_.push_back({text, settings_, argument_.role == ArgumentRole::value && argument_.value == text});
        correct_value(readings_.back().settings, argument_, text);
    }

    void add_number_readings() {
        const Member& number = argument_.type.members.front();
        if (number.components == 2) {
            add("size", ArgumentRole::size);
            add("mouse", ArgumentRole::mouse);
        }
        if (number.components != 1) return;
        if (number.scalar == Scalar::boolean) {
            for (const char* text : {"false", "true"}) add_value(text);
        } else if (is_real(number.scalar)) {
            add("seconds", ArgumentRole::seconds);
            for (const char* text : {"0", "0.01", "0.1", "1", "10", "100"}) add_value(text);
        } else {
            add_side(ArgumentRole::width, ArgumentRole::height);
            add_side(ArgumentRole::height, ArgumentRole::width);
            add("count", ArgumentRole::count);
            add("ticks", ArgumentRole::ticks);
            for (const char* text : {"1", "3", "16", "100"}) add_value(text);
        }
    }

    const scene::Settings& settings_;
    std::span<const KernelArgument> all_;
    const KernelArgument& argument_;
    std::vector<ArgumentReading> readings_;
};

/// Cells stay crisp where they are enlarged, and are averaged where they are many.
Image fitted_into(Image image, Size size) {
    const double scale = std::min(1.0 * size.width / image.size.width, 1.0 * size.height / image.size.height);
    const auto scaled = [scale](int side) { return std::max(1, static_cast<int>(side * scale)); };
    if (scale < 1) image = resized(image, {scaled(image.size.width), scaled(image.size.height)});
    return output::draw_flat(image, nullptr, false, Placement::fit(image.size, size), size);
}

}  // namespace

std::vector<ArgumentReading> likely_readings(const scene::Settings& settings, std::span<const KernelArgument> all,
                                             const KernelArgument& argument) {
    return ReadingList(settings, all, argument).take();
}

ReadingPreview preview_reading(const std::shared_ptr<const compile::Program>& program, const scene::Settings& settings,
                               View view, Size size, const std::stop_token& stop) try {
    // A wrong reading often makes a loop endless, and the next should not have to wait for long.
    const auto executor = sim::make_executor({.instruction_limit = sim::usual_instruction_limit / 20});
    const CompileScope compiles({.stop = stop});
    const bool reusable =
        program->options.architecture == executor->ptx_architecture() && !compile::needs_rebuild(*program, settings);
    play::OffscreenPlayer offscreen(*executor, reusable ? program : compile::build(program->scene.source, settings));
    view.buffer.clear();
    offscreen.configure(settings, view, stop);
    // Not 0, at which the time cannot be told from a value of 0.
    const Frame& frame = offscreen.paint({.time = Time(2, 5)}, stop);
    const std::vector<Fault>& faults = offscreen.report().faults;
    return {fitted_into(to_image(frame, view), size), faults.empty() ? "" : faults.front().message};
} catch (const Cancelled&) {
    throw;
} catch (const SceneError& error) {
    return {.trouble = error.diagnostics().empty() ? error.what() : error.diagnostics().front().message};
} catch (const std::exception& error) {
    return {.trouble = error.what()};
}

}  // namespace wf::studio
