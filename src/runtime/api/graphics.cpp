// CUDA-GL interop. Mapping copies a buffer or an image from OpenGL, and unmapping copies it back.

#include "runtime/arrays.hpp"
#include "runtime/gl_objects.hpp"

using namespace wf;
using namespace wf::runtime;

namespace {

GraphicsResource& resource_of(const Runtime& runtime, cudaGraphicsResource_t handle) {
    if (GraphicsResource* const resource = runtime.graphics.find(handle)) return *resource;
    refuse(cudaErrorInvalidResourceHandle, "its resource was never registered, or has been unregistered.");
}

GraphicsResource& mapped_resource(const Runtime& runtime, cudaGraphicsResource_t handle) {
    GraphicsResource& resource = resource_of(runtime, handle);
    if (!resource.mapped)
        refuse(cudaErrorNotMapped, "its resource is not mapped.", "Call cudaGraphicsMapResources first.");
    return resource;
}

void release_copy(Call& call, GraphicsResource& resource) {
    if (resource.image != nullptr) destroy_array(call, *std::exchange(resource.image, nullptr));
    if (resource.buffer != nullptr) call.runtime.free(*std::exchange(resource.buffer, nullptr), call.site());
}

/// The copy stays from one mapping to the next, as on a card, so that a surface made on it once goes on working.
Allocation& copy_of(Call& call, GraphicsResource& resource) {
    if (resource.target != 0) {
        const gl::Image image = gl::describe_image(resource.name, resource.target);
        if (resource.image != nullptr && (resource.image->extent.width != image.extent.width ||
                                          resource.image->extent.height != image.extent.height))
            release_copy(call, resource);
        if (resource.image == nullptr)
            resource.image = &make_array(call, image.format, image.extent, 0, MemoryKind::graphics);
        return *resource.image->memory;
    }
    const std::size_t bytes = gl::buffer_size(resource.name);
    if (resource.buffer != nullptr && resource.buffer->facts.bytes != bytes) release_copy(call, resource);
    if (resource.buffer == nullptr) {
        resource.buffer =
            &call.runtime.memory.allocate({.kind = MemoryKind::graphics, .bytes = bytes, .made = call.site()});
        call.add_step({.kind = recording::Step::Kind::allocate, .bytes = bytes, .made = resource.buffer->facts});
    }
    return *resource.buffer;
}

cudaGraphicsResource_t register_resource(Call& call, GraphicsResource wanted) {
    copy_of(call, wanted);
    return reinterpret_cast<cudaGraphicsResource_t>(&call.runtime.graphics.add(wanted));
}

/// The older calls know a resource by its buffer's name.
cudaGraphicsResource_t resource_named(unsigned buffer) {
    const std::scoped_lock lock(Runtime::get().mutex);
    for (const auto& [handle, resource] : Runtime::get().graphics)
        if (resource->name == buffer && resource->target == 0)
            return reinterpret_cast<cudaGraphicsResource_t>(resource.get());
    return nullptr;
}

}  // namespace

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource, GLuint buffer, unsigned flags) {
    return answer(__func__, [&](Call& call) { required(resource) = register_resource(call, {buffer, 0, flags}); });
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t* resource, GLuint image, GLenum target, unsigned flags) {
    return answer(__func__, [&](Call& call) { required(resource) = register_resource(call, {image, target, flags}); });
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t handle) {
    return answer(__func__, [&](Call& call) {
        release_copy(call, resource_of(call.runtime, handle));
        call.runtime.graphics.remove(handle);
    });
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t handle, unsigned flags) {
    return answer(__func__, [&](Call& call) { resource_of(call.runtime, handle).flags = flags; });
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* handles, cudaStream_t /*stream*/) {
    return answer(__func__, [&](Call& call) {
        for (cudaGraphicsResource_t handle :
             std::span(&required(handles), static_cast<std::size_t>(std::max(count, 0)))) {
            GraphicsResource& resource = resource_of(call.runtime, handle);
            if (resource.mapped)
                refuse(cudaErrorAlreadyMapped, "its resource is mapped already.",
                       "Unmap it after each frame's launches.");
            Allocation& copy = copy_of(call, resource);
            copy.saved.reset();
            if ((resource.flags & cudaGraphicsMapFlagsWriteDiscard) == 0)
                resource.target != 0 ? gl::read_image(resource.name, resource.target, copy.bytes)
                                     : gl::read_buffer(resource.name, copy.bytes);
            resource.mapped = true;
        }
    });
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* handles, cudaStream_t /*stream*/) {
    return answer(__func__, [&](Call& call) {
        for (cudaGraphicsResource_t handle :
             std::span(&required(handles), static_cast<std::size_t>(std::max(count, 0)))) {
            GraphicsResource& resource = mapped_resource(call.runtime, handle);
            resource.mapped = false;
            if ((resource.flags & cudaGraphicsMapFlagsReadOnly) != 0) continue;
            const Allocation& copy = resource.target != 0 ? *resource.image->memory : *resource.buffer;
            resource.target != 0 ? gl::write_image(resource.name, resource.target, copy.bytes)
                                 : gl::write_buffer(resource.name, copy.bytes);
            call.runtime.anything_fetched = true;
            call.add_step({.kind = recording::Step::Kind::copy, .bytes = copy.facts.bytes, .from = copy.facts.id});
        }
    });
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** pointer, std::size_t* bytes, cudaGraphicsResource_t handle) {
    return answer(__func__, [&](Call& call) {
        const Allocation* const buffer = mapped_resource(call.runtime, handle).buffer;
        if (buffer == nullptr)
            refuse(cudaErrorNotMappedAsPointer, "its resource is an image.",
                   "Use cudaGraphicsSubResourceGetMappedArray.");
        required(pointer) = buffer->pointer();
        if (bytes != nullptr) *bytes = buffer->facts.bytes;
    });
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, cudaGraphicsResource_t handle, unsigned layer,
                                                  unsigned level) {
    return answer(__func__, [&](Call& call) {
        CudaArray* const image = mapped_resource(call.runtime, handle).image;
        if (image == nullptr)
            refuse(cudaErrorNotMappedAsArray, "its resource is a buffer.", "Use cudaGraphicsResourceGetMappedPointer.");
        if (layer != 0 || level != 0) refuse_unsupported("layers and mipmaps of OpenGL images");
        required(array) = reinterpret_cast<cudaArray_t>(image);
    });
}

cudaError_t cudaGLGetDevices(unsigned* count, int* devices, unsigned room, cudaGLDeviceList /*which*/) {
    return answer(__func__, [&](Call& /*call*/) {
        required(count) = 1;
        if (room > 0) required(devices) = 0;
    });
}

cudaError_t cudaGLSetGLDevice(int device) { return cudaSetDevice(device); }

cudaError_t cudaGLRegisterBufferObject(GLuint buffer) {
    cudaGraphicsResource_t unused = nullptr;
    return cudaGraphicsGLRegisterBuffer(&unused, buffer, cudaGraphicsRegisterFlagsNone);
}

cudaError_t cudaGLUnregisterBufferObject(GLuint buffer) {
    return cudaGraphicsUnregisterResource(resource_named(buffer));
}

cudaError_t cudaGLMapBufferObject(void** pointer, GLuint buffer) {
    cudaGraphicsResource_t resource = resource_named(buffer);
    const cudaError_t mapped = cudaGraphicsMapResources(1, &resource, nullptr);
    return mapped != cudaSuccess ? mapped : cudaGraphicsResourceGetMappedPointer(pointer, nullptr, resource);
}

cudaError_t cudaGLUnmapBufferObject(GLuint buffer) {
    cudaGraphicsResource_t resource = resource_named(buffer);
    return cudaGraphicsUnmapResources(1, &resource, nullptr);
}
