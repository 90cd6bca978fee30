#include "play/memory.hpp"

#include <algorithm>
#include <utility>

#include "play/test_card.hpp"

namespace wf::play {

SceneMemory::SceneMemory(Executor& executor, const scene::Scene& scene, Needs needs) : needs_(std::move(needs)) {
    using Use = scene::BufferSpec::Use;
    Image image;
    if (scene.uses_image)
        image = needs_.image.empty() ? test_card(needs_.size) : resized(read_image(needs_.image), needs_.size);
    if (scene.in_place) unfiltered_ = encode_pixels(image, needs_.format);
    for (const scene::BufferSpec& spec : scene.buffers) {
        const std::size_t bytes = needs_.counts[entries_.size()] * spec.element_bytes;
        Entry& entry = entries_.emplace_back(Entry{&spec});
        if (spec.use == Use::image) {
            PixelFormat format = spec.format;
            if (format.channels == 0) format.channels = needs_.format.channels;
            const std::vector<std::byte> pixels = encode_pixels(image, format);
            entry.first = executor.allocate(spec.name, pixels.size());
            entry.first->write(pixels);
        } else {
            entry.first = executor.allocate(spec.name, bytes);
            if (spec.use == Use::state) entry.second = executor.allocate(spec.name, bytes);
        }
    }
    for (const scene::Carry& carry : scene.carries) {
        const bool of_picture = carry.to.role == scene::Binding::Role::picture;
        const std::size_t bytes = of_picture ? needs_.size.area() * needs_.format.bytes() : bound_to(carry.to)->size();
        carried_.push_back({&carry, executor.allocate(carry.to.buffer, bytes), std::vector<std::byte>(bytes)});
    }
}

Buffer* SceneMemory::bound_to(const scene::Binding& binding) const {
    const Entry& entry =
        *std::ranges::find_if(entries_, [&](const Entry& it) { return it.spec->name == binding.buffer; });
    const bool second = entry.second && (binding.role == scene::Binding::Role::next) != swapped_;
    return second ? entry.second.get() : entry.first.get();
}

Buffer* SceneMemory::carried_to(const scene::Binding& binding) const {
    if (!binding.carried || !carrying_) return nullptr;
    return std::ranges::find_if(carried_, [&](const Carried& it) { return it.spec->to.buffer == binding.buffer; })
        ->buffer.get();
}

void SceneMemory::keep_results(const Buffer& picture) {
    for (Carried& carried : carried_) {
        const scene::Binding& from = carried.spec->from;
        const Buffer* source = carried_to(from);
        if (source == nullptr) source = from.role == scene::Binding::Role::picture ? &picture : bound_to(from);
        source->read(std::span(carried.result).first(std::min(carried.result.size(), source->size())));
    }
}

void SceneMemory::swap_state() {
    swapped_ = !swapped_;
    carrying_ = true;
    for (Carried& carried : carried_) carried.buffer->write(carried.result);
}

void SceneMemory::clear(scene::BufferSpec::Use use) {
    if (use == scene::BufferSpec::Use::state) carrying_ = false;
    for (const Entry& entry : entries_) {
        if (entry.spec->use != use) continue;
        entry.first->fill(std::byte{0});
        if (entry.second) entry.second->fill(std::byte{0});
        const std::span table(entry.spec->table);
        if (!table.empty()) entry.first->write(table.first(std::min(table.size(), entry.first->size())));
    }
}

}  // namespace wf::play
