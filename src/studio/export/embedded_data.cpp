#include "studio/export/embedded_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "reader/arrays/buffer_directive.hpp"
#include "reader/read_scene.hpp"
#include "scene/plan.hpp"

namespace wf::studio {
namespace {

/// Writes the contents of a file as a C initialiser, whose braces give the shape where the directive leaves it out.
class ListWriter {
  public:
    ListWriter(const Array& array, const scene::Contents& contents)
        : array_(array), contents_(contents), slots_(scene::number_slots(array.element)) {
        write_axis(0);
    }

    const std::string& text() const { return text_; }

  private:
    template <typename Write>
    void write_braced(std::size_t count, const Write& write) {
        text_ += '{';
        for (std::size_t index = 0; index < count; ++index) {
            write(index);
            text_ += index + 1 < count ? ',' : '}';
        }
    }

    void write_axis(std::size_t axis) {
        if (axis < array_.shape.size())
            return write_braced(array_.shape[axis], [&](std::size_t /*index*/) { write_axis(axis + 1); });
        if (slots_.size() == 1) {
            write_number(slots_[0]);
        } else {
            write_braced(slots_.size(), [&](std::size_t index) { write_number(slots_[index]); });
        }
        ++element_;
        if (text_.size() > scene::max_source_bytes)
            refuse("its numbers pass the limit of 1 MB when they are written out");
    }

    /// With the fewest digits that give the same bits again.
    void write_number(scene::NumberSlot slot) {
        const std::byte* const place = &contents_.table.at(element_ * array_.element.bytes + slot.offset);
        const double value = load(slot.scalar, place);
        if (!std::isfinite(value))
            refuse(fmt::format("{} is {}, which a list cannot hold",
                               array_.element_name(static_cast<std::int64_t>(element_)), value));
        if (slot.scalar == Scalar::i64 || slot.scalar == Scalar::u64) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, place, sizeof bits);
            text_ += value < 0 ? fmt::format("-{}", 0 - bits) : fmt::to_string(bits);
        } else if (value == 0 && std::signbit(value)) {
            text_ += "-0.0";
        } else if (slot.scalar == Scalar::f32 || slot.scalar == Scalar::f16) {
            text_ += fmt::to_string(static_cast<float>(value));
        } else {
            text_ += fmt::to_string(value);
        }
    }

    [[noreturn]] void refuse(const std::string& cause) const {
        throw Error(fmt::format("A PNG cannot carry {}, because {}. Export it without the scene.",
                                contents_.file.filename().string(), cause));
    }

    const Array& array_;
    const scene::Contents& contents_;
    std::vector<scene::NumberSlot> slots_;
    std::size_t element_ = 0;
    std::string text_;
};

}  // namespace

scene::Scene with_data_written_out(const scene::Scene& scene, const scene::Settings& settings) {
    if (scene::data_files(scene).empty()) return scene;
    const std::vector<Array> arrays = scene::make_plan(scene, settings).arrays;
    const reader::Code code(scene.source, scene.text);
    std::vector<Replacement> lists;
    for (const scene::Directive& directive : scene::find_directives(code.comments())) {
        const auto file = reader::file_option(directive, scene.source);
        const auto buffer = std::ranges::find(scene.buffers, directive.comment.line, &scene::BufferSpec::line);
        if (!file || buffer == scene.buffers.end()) continue;
        const std::string_view name = file->option.written;
        const auto begin = static_cast<std::size_t>(name.data() - code.files()[0].text.data());
        const Array& array = arrays.at(static_cast<std::size_t>(buffer - scene.buffers.begin()));
        lists.push_back({begin, begin + name.size(), ListWriter(array, buffer->contents).text()});
    }
    scene::Source source = scene.source;
    source.text = replaced(scene.text, std::move(lists));
    check_embedded_size(source.text);
    scene::Scene written = reader::read_scene(source, settings);

    // The reader has the last word on what a list means.
    bool same = scene::make_plan(written, settings).arrays == arrays;
    for (std::size_t index = 0; same && index < arrays.size(); ++index) {
        const scene::Contents& original = scene.buffers[index].contents;
        same = original.file.empty() ||
               first_bytes(original, arrays[index]) == first_bytes(written.buffers[index].contents, arrays[index]);
    }
    if (!same) throw Error("A PNG cannot carry this scene's .npy files exactly. Export it without the scene.");
    return written;
}

void check_embedded_size(std::string_view text) {
    if (text.size() <= scene::max_source_bytes) return;
    throw Error(
        "A PNG cannot carry this scene, because it passes the limit of 1 MB with its headers and data written out. "
        "Export it without the scene.");
}

}  // namespace wf::studio
