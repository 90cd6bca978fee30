#include "play/memory.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "play/shown_picture.hpp"
#include "play/test_card.hpp"

namespace wf::play {

namespace {

/// In the middle of that size, with the pixels at its edges repeated outwards.
Image with_margin(const Image& image, Size size) {
    Image padded(size);
    const int margin = (size.width - image.size.width) / 2;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x)
            padded.at(x, y) = image.at(std::clamp(x - margin, 0, image.size.width - 1),
                                       std::clamp(y - margin, 0, image.size.height - 1));
    }
    return padded;
}

std::vector<std::byte> image_bytes(const Image& image, const scene::Scene& scene, const scene::BufferSpec& spec,
                                   const Array& array) {
    const PixelFormat format = spec.planar ? spec.format : array.pixels.value();
    std::vector<std::byte> bytes = spec.is_per_pixel() ? encode_pixels(image, format)
                                                       : encode_pixels(with_margin(image, view_size(array)), format);
    if (scene.floats_to_255 && format.element == Scalar::f32) {
        for (std::size_t at = 0; at < bytes.size(); at += sizeof(float))
            store(Scalar::f32, std::round(255 * load(Scalar::f32, &bytes[at])), &bytes[at]);
    }
    if (spec.planar) return as_planes(bytes, format.element_bytes());
    return bytes;
}

}  // namespace

SceneMemory::SceneMemory(Executor& executor, const scene::Scene& scene, Needs needs) : needs_(std::move(needs)) {
    using Use = scene::BufferSpec::Use;
    const std::span<const Array> arrays = std::span(needs_.arrays).last(scene.buffers.size());
    Image image;
    if (scene.uses_image)
        image = needs_.image.empty() ? test_card(needs_.size) : resized(read_image(needs_.image), needs_.size);
    if (scene.in_place) unfiltered_ = encode_pixels(image, needs_.arrays.front().pixels.value());
    for (const scene::BufferSpec& spec : scene.buffers) {
        const Array& array = arrays[entries_.size()];
        Entry& entry =
            entries_.emplace_back(Entry{&spec, executor.allocate_as(array.name, array.bytes(), array.placement)});
        if (spec.use == Use::state) entry.second = executor.allocate(array.name, array.bytes());
        std::vector<std::byte> contents = first_bytes(spec.contents, array);
        // What a simulation's host makes is a table, which fits only its own size, and yields to the user's image.
        const bool from_host = needs_.image.empty() && needs_.size == scene.size && !contents.empty();
        if (spec.use == Use::image && !from_host) contents = image_bytes(image, scene, spec, array);
        // Copying an input again for each frame would take longer than most kernels do.
        entry.keeps_contents =
            spec.use == Use::image || (spec.use == Use::scratch && spec.read_only && !contents.empty());
        if (entry.keeps_contents) {
            entry.first->write(contents);
        } else {
            entry.contents = std::move(contents);
        }
    }
    for (const scene::Carry& carry : scene.carries) {
        const bool of_picture = carry.to.role == scene::Binding::Role::picture;
        const Array& array = of_picture ? needs_.arrays.front() : arrays[index_of(carry.to.buffer)];
        carried_.push_back(
            {&carry, executor.allocate(array.name, array.bytes()), std::vector<std::byte>(array.bytes())});
    }
}

std::size_t SceneMemory::index_of(const std::string& buffer) const {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& it) { return it.spec->name == buffer; });
    return static_cast<std::size_t>(found - entries_.begin());
}

Buffer* SceneMemory::bound_to(const scene::Binding& binding) const {
    const Entry& entry = entries_[index_of(binding.buffer)];
    const bool second = entry.second && (binding.role == scene::Binding::Role::next) != swapped_;
    return second ? entry.second.get() : entry.first.get();
}

Buffer* SceneMemory::carried_to(const scene::Binding& binding) const {
    if (!binding.carried || !carrying_) return nullptr;
    return std::ranges::find_if(carried_, [&](const Carried& it) { return it.spec->to.buffer == binding.buffer; })
        ->buffer.get();
}

const Buffer* SceneMemory::newest(const Array& array) const {
    const auto entry =
        std::ranges::find_if(entries_, [&](const Entry& it) { return it.spec->array_name == array.name; });
    if (entry == entries_.end()) return nullptr;
    for (const Carried& carried : carried_) {
        if (carrying_ && !entry->spec->written && carried.spec->to.buffer == entry->spec->name)
            return carried.buffer.get();
    }
    return entry->second && !swapped_ ? entry->second.get() : entry->first.get();
}

void SceneMemory::keep_results(const Buffer* picture) {
    for (Carried& carried : carried_) {
        const scene::Binding& from = carried.spec->from;
        const Buffer* source = carried_to(from);
        if (source == nullptr) source = from.role == scene::Binding::Role::picture ? picture : bound_to(from);
        source->read(std::span(carried.result).first(std::min(carried.result.size(), source->size())));
    }
}

void SceneMemory::swap_state() {
    swapped_ = !swapped_;
    carrying_ = true;
    for (Carried& carried : carried_) carried.buffer->write(carried.result);
}

void SceneMemory::reset(scene::BufferSpec::Use use) {
    if (use == scene::BufferSpec::Use::state) carrying_ = swapped_ = false;
    for (const Entry& entry : entries_) {
        if (entry.spec->use != use || entry.keeps_contents) continue;
        if (entry.contents.size() < entry.first->size()) entry.first->fill(std::byte{0});
        if (entry.second) entry.second->fill(std::byte{0});
        if (!entry.contents.empty()) entry.first->write(entry.contents);
    }
}

}  // namespace wf::play
