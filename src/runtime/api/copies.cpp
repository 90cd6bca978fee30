// Every form of copy and memset.

#include <fmt/format.h>

#include "runtime/arrays.hpp"
#include "runtime/transfer.hpp"

using namespace wf;
using namespace wf::runtime;

namespace {

cudaError_t copy_bytes(const char* name, void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction,
                       Queue queue) {
    return answer(name, [&](Call& call) { copy(call, {to}, {from}, {bytes, 1, 1}, direction, queue); });
}

cudaError_t copy_rows(const char* name, Rows to, Rows from, cudaExtent extent, cudaMemcpyKind direction, Queue queue) {
    return answer(name, [&](Call& call) { copy(call, to, from, extent, direction, queue); });
}

cudaError_t fill_rows(const char* name, Rows to, int value, cudaExtent extent, Queue queue) {
    return answer(name, [&](Call& call) { fill(call, to, value, extent, queue); });
}

Rows rows_at(const void* first, std::size_t pitch, std::size_t slice_pitch, cudaPos place) {
    return {static_cast<const std::byte*>(first) + place.z * slice_pitch + place.y * pitch + place.x, pitch,
            slice_pitch};
}

Rows rows_at(const cudaPitchedPtr& pitched, cudaPos place = {}) {
    return rows_at(pitched.ptr, pitched.pitch, pitched.pitch * pitched.ysize, place);
}

/// The place's x and the extent's width are in bytes.
Rows rows_at(const CudaArray& array, cudaPos place, cudaExtent extent) {
    const Texture& layout = array.layout;
    if (place.x + extent.width > layout.row_bytes() || place.y + extent.height > layout.size.y ||
        place.z + extent.depth > layout.size.z)
        refuse(cudaErrorInvalidValue,
               fmt::format("it goes outside the array, whose {} rows have {} bytes each.", layout.size.y,
                           layout.row_bytes()),
               "cudaMemcpy2DToArray counts the width in bytes, and cudaMemcpy3D in texels.");
    return rows_at(array.memory->pointer(), layout.pitch, layout.pitch * layout.size.y, place);
}

void require_direction(cudaMemcpyKind direction, cudaMemcpyKind natural) {
    if (direction != natural && direction != cudaMemcpyDeviceToDevice && direction != cudaMemcpyDefault)
        refuse(cudaErrorInvalidMemcpyDirection, "its direction goes against its name.", "Use cudaMemcpyDefault.");
}

enum class Way { in, out };

/// Between plain memory and a variable or an array, whose rows `find` gives.
cudaError_t copy_special(const char* name, Way way, const std::function<Rows(Runtime&)>& find, Rows plain,
                         cudaExtent extent, cudaMemcpyKind direction, Queue queue) {
    return answer(name, [&](Call& call) {
        const Rows special = find(call.runtime);
        require_direction(direction, way == Way::in ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);
        copy(call, way == Way::in ? special : plain, way == Way::in ? plain : special, extent, direction, queue);
    });
}

cudaError_t copy_symbol(const char* name, Way way, const void* symbol, std::size_t offset, const void* plain,
                        std::size_t bytes, cudaMemcpyKind direction, Queue queue) {
    const auto find = [&](Runtime& runtime) {
        return rows_at(runtime.code.variable(symbol).pointer(), 0, 0, {offset, 0, 0});
    };
    return copy_special(name, way, find, {plain}, {bytes, 1, 1}, direction, queue);
}

cudaError_t copy_array(const char* name, Way way, cudaArray_const_t array, cudaPos place, Rows plain, cudaExtent extent,
                       cudaMemcpyKind direction, Queue queue) {
    const auto find = [&](Runtime& runtime) { return rows_at(array_of(runtime, array), place, extent); };
    return copy_special(name, way, find, plain, extent, direction, queue);
}

/// The older calls take an array as one long row, which its packed rows are here.
cudaError_t copy_flat(const char* name, Way way, cudaArray_const_t array, cudaPos place, const void* plain,
                      std::size_t bytes, cudaMemcpyKind direction, Queue queue) {
    const auto find = [&](Runtime& runtime) { return rows_at(array_of(runtime, array), place, {0, 1, 1}); };
    return copy_special(name, way, find, {plain}, {bytes, 1, 1}, direction, queue);
}

cudaError_t copy_box(const char* name, const cudaMemcpy3DParms* given, Queue queue) {
    return answer(name, [&](Call& call) {
        const cudaMemcpy3DParms& how = required(given);
        if ((how.srcArray == nullptr) == (how.srcPtr.ptr == nullptr) ||
            (how.dstArray == nullptr) == (how.dstPtr.ptr == nullptr))
            refuse(cudaErrorInvalidValue, "each side needs either an array or a pointer.",
                   "Start from cudaMemcpy3DParms p = {}, and set one of the two for each side.");
        cudaExtent extent = how.extent;
        if (cudaArray_const_t array = how.srcArray != nullptr ? how.srcArray : how.dstArray)
            extent.width *= array_of(call.runtime, array).layout.texel_bytes();
        const auto side = [&](cudaArray_const_t handle, const cudaPitchedPtr& pitched, cudaPos place) {
            if (handle == nullptr) return rows_at(pitched, place);
            const CudaArray& array = array_of(call.runtime, handle);
            return rows_at(array, {place.x * array.layout.texel_bytes(), place.y, place.z}, extent);
        };
        copy(call, side(how.dstArray, how.dstPtr, how.dstPos), side(how.srcArray, how.srcPtr, how.srcPos), extent,
             how.kind, queue);
    });
}

}  // namespace

using std::size_t;

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind direction) {
    return copy_bytes(__func__, to, from, bytes, direction, {});
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind direction, cudaStream_t stream) {
    return copy_bytes(__func__, to, from, bytes, direction, stream);
}
cudaError_t cudaMemcpyPeer(void* to, int /*its device*/, const void* from, int /*its device*/, size_t bytes) {
    return copy_bytes(__func__, to, from, bytes, cudaMemcpyDeviceToDevice, {});
}
cudaError_t cudaMemcpyPeerAsync(void* to, int /*its device*/, const void* from, int /*its device*/, size_t bytes,
                                cudaStream_t stream) {
    return copy_bytes(__func__, to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind direction) {
    return copy_rows(__func__, {to, to_pitch}, {from, from_pitch}, {width, height, 1}, direction, {});
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind direction, cudaStream_t stream) {
    return copy_rows(__func__, {to, to_pitch}, {from, from_pitch}, {width, height, 1}, direction, stream);
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* how) { return copy_box(__func__, how, {}); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* how, cudaStream_t stream) {
    return copy_box(__func__, how, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind direction) {
    return copy_symbol(__func__, Way::in, symbol, offset, from, bytes, direction, {});
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind direction, cudaStream_t stream) {
    return copy_symbol(__func__, Way::in, symbol, offset, from, bytes, direction, stream);
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind direction) {
    return copy_symbol(__func__, Way::out, symbol, offset, to, bytes, direction, {});
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind direction, cudaStream_t stream) {
    return copy_symbol(__func__, Way::out, symbol, offset, to, bytes, direction, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind direction) {
    return copy_array(__func__, Way::in, array, {x, y, 0}, {from, pitch}, {width, height, 1}, direction, {});
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t x, size_t y, const void* from, size_t pitch,
                                     size_t width, size_t height, cudaMemcpyKind direction, cudaStream_t stream) {
    return copy_array(__func__, Way::in, array, {x, y, 0}, {from, pitch}, {width, height, 1}, direction, stream);
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t array, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind direction) {
    return copy_array(__func__, Way::out, array, {x, y, 0}, {to, pitch}, {width, height, 1}, direction, {});
}
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t array, size_t x, size_t y,
                                       size_t width, size_t height, cudaMemcpyKind direction, cudaStream_t stream) {
    return copy_array(__func__, Way::out, array, {x, y, 0}, {to, pitch}, {width, height, 1}, direction, stream);
}
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, cudaMemcpyKind direction) {
    return answer(__func__, [&](Call& call) {
        const cudaExtent extent{width, height, 1};
        copy(call, rows_at(array_of(call.runtime, to), {to_x, to_y, 0}, extent),
             rows_at(array_of(call.runtime, from), {from_x, from_y, 0}, extent), extent, direction, {});
    });
}

cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind direction) {
    return copy_flat(__func__, Way::in, array, {x, y, 0}, from, bytes, direction, {});
}
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t array, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind direction, cudaStream_t stream) {
    return copy_flat(__func__, Way::in, array, {x, y, 0}, from, bytes, direction, stream);
}
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t array, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind direction) {
    return copy_flat(__func__, Way::out, array, {x, y, 0}, to, bytes, direction, {});
}
cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t array, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind direction, cudaStream_t stream) {
    return copy_flat(__func__, Way::out, array, {x, y, 0}, to, bytes, direction, stream);
}
cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                   size_t from_y, size_t bytes, cudaMemcpyKind direction) {
    return answer(__func__, [&](Call& call) {
        copy(call, rows_at(array_of(call.runtime, to), {to_x, to_y, 0}, {0, 1, 1}),
             rows_at(array_of(call.runtime, from), {from_x, from_y, 0}, {0, 1, 1}), {bytes, 1, 1}, direction, {});
    });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
    return fill_rows(__func__, {to}, value, {bytes, 1, 1}, {});
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return fill_rows(__func__, {to}, value, {bytes, 1, 1}, stream);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return fill_rows(__func__, {to, pitch}, value, {width, height, 1}, {});
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
    return fill_rows(__func__, {to, pitch}, value, {width, height, 1}, stream);
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return fill_rows(__func__, rows_at(to), value, extent, {});
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
    return fill_rows(__func__, rows_at(to), value, extent, stream);
}
