#include "gpu/gl_buffers.hpp"

#include <cstdlib>
#include <utility>
#include <vector>

#include "gpu/memory.hpp"

namespace wf::gpu {
namespace {

class InteropBuffers final : public GlBuffers {
  public:
    InteropBuffers(Stream& stream, std::span<const GlBuffer> buffers) : stream_(&stream) {
        for (const GlBuffer& buffer : buffers) {
            // Not WRITE_DISCARD: a kernel may read its picture, or leave some of it as it was.
            registered_.emplace_back(stream.device(), "share a GL buffer", &Driver::register_gl_buffer, buffer.object,
                                     CU_GRAPHICS_REGISTER_FLAGS_NONE);
            resources_.push_back(registered_.back().get());
            views_.push_back(std::make_unique<BufferView>(stream, buffer.name, buffer.bytes));
            pointers_.push_back(views_.back().get());
        }
    }

    ~InteropBuffers() override {
        if (mapped_) {
            stream_->device().enter().cuGraphicsUnmapResources(resources_.size(), resources_.data(), stream_->get());
        }
        stream_->drain();
    }

    Path path() const override { return Path::interop; }
    std::string reason() const override { return {}; }

    std::span<Buffer* const> map() override {
        if (mapped_ || resources_.empty()) return pointers_;
        // One call for all, because each call costs more than most kernels do.
        call(stream_->device(), "map the GL buffers", &Driver::cuGraphicsMapResources, resources_.size(),
             resources_.data(), stream_->get());
        mapped_ = true;
        for (std::size_t i = 0; i < resources_.size(); ++i) {
            CUdeviceptr address = 0;
            std::size_t bytes = 0;
            call(stream_->device(), "find a mapped GL buffer", &Driver::cuGraphicsResourceGetMappedPointer, &address,
                 &bytes, resources_[i]);
            if (bytes < views_[i]->size()) throw Error("A GL buffer is smaller than the picture that it should hold.");
            views_[i]->point_at(address);
            if (!zeroed_) views_[i]->fill(std::byte{0});
        }
        zeroed_ = true;
        return pointers_;
    }

    void unmap() override {
        if (!std::exchange(mapped_, false)) return;
        for (const auto& view : views_) view->point_at(0);
        call(stream_->device(), "unmap the GL buffers", &Driver::cuGraphicsUnmapResources, resources_.size(),
             resources_.data(), stream_->get());
    }

    bool move_to(Executor& executor) override {
        if (&executor.stream().device() != &stream_->device()) return false;
        stream_->drain();
        stream_ = &executor.stream();
        for (std::size_t i = 0; i < views_.size(); ++i) {
            views_[i] = std::make_unique<BufferView>(*stream_, views_[i]->name(), views_[i]->size());
            pointers_[i] = views_[i].get();
        }
        zeroed_ = false;
        return true;
    }

  private:
    Stream* stream_;
    std::vector<GraphicsHandle> registered_;
    std::vector<CUgraphicsResource> resources_;
    std::vector<std::unique_ptr<BufferView>> views_;
    std::vector<Buffer*> pointers_;
    bool mapped_ = false;
    bool zeroed_ = false;
};

class CopiedBuffers final : public GlBuffers {
  public:
    CopiedBuffers(Executor& executor, std::span<const GlBuffer> buffers, Upload upload, std::string reason)
        : stream_(executor.stream()), upload_(std::move(upload)), reason_(std::move(reason)) {
        for (const GlBuffer& buffer : buffers) {
            copies_.push_back({buffer.object, PinnedMemory(stream_.device(), buffer.bytes),
                               executor.allocate(buffer.name, buffer.bytes)});
            pointers_.push_back(copies_.back().on_card.get());
        }
    }

    Path path() const override { return Path::copy; }
    std::string reason() const override { return reason_; }
    std::span<Buffer* const> map() override { return pointers_; }
    bool move_to(Executor& /*executor*/) override { return false; }

    void unmap() override {
        for (const Copy& copy : copies_) stream_.download(copy.on_host.bytes(), copy.on_card->address());
        stream_.wait();
        for (const Copy& copy : copies_) upload_(copy.object, copy.on_host.bytes());
    }

  private:
    struct Copy {
        unsigned object;
        PinnedMemory on_host;
        std::unique_ptr<Buffer> on_card;
    };

    Stream& stream_;
    Upload upload_;
    std::string reason_;
    std::vector<Copy> copies_;
    std::vector<Buffer*> pointers_;
};

/// Empty if interop is worth trying.
std::string reason_to_copy(const Device& device, Path wanted) {
    if (wanted == Path::copy) return "Interop is switched off.";
    const char* const setting = std::getenv("WARPFIELD_INTEROP");
    if (setting && std::string_view(setting) == "0") return "WARPFIELD_INTEROP=0 is set.";
    if (!device.owns_gl_context()) return "OpenGL does not draw on the card that runs CUDA.";
    return {};
}

}  // namespace

std::unique_ptr<GlBuffers> share(Executor& executor, std::span<const GlBuffer> buffers, Upload upload, Path wanted) {
    std::string reason = reason_to_copy(*executor.device(), wanted);
    if (reason.empty()) {
        try {
            auto shared = std::make_unique<InteropBuffers>(executor.stream(), buffers);
            // Some drivers accept a buffer and refuse only to map it, so this also tries the whole path.
            shared->map();
            shared->unmap();
            return shared;
        } catch (const Error& refusal) {
            // If CUDA is lost, the other path throws too.
            reason = refusal.what();
        }
    }
    return std::make_unique<CopiedBuffers>(executor, buffers, std::move(upload), std::move(reason));
}

}  // namespace wf::gpu
