// Put before a scene whose picture is a cudaSurfaceObject_t. The object is then the address of the picture's pixels.

__constant__ int2 warpfield_surface_size;

// `x` counts bytes. Outside the surface, the default mode traps, so that access is sent outside the picture.
template <class T>
__device__ T* warpfield_surface_pixel(cudaSurfaceObject_t surface, int x, int y, cudaSurfaceBoundaryMode mode) {
    const int width = warpfield_surface_size.x, height = warpfield_surface_size.y;
    int column = x / (int)sizeof(T);
    if (x < 0 || y < 0 || column >= width || y >= height) {
        if (mode == cudaBoundaryModeZero) return nullptr;
        column = mode == cudaBoundaryModeClamp ? min(max(column, 0), width - 1) : 0;
        y = mode == cudaBoundaryModeClamp ? min(max(y, 0), height - 1) : height;
    }
    return (T*)surface + ((long long)y * width + column);
}

template <class T>
__device__ void warpfield_surf2Dwrite(T value, cudaSurfaceObject_t surface, int x, int y,
                                      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    if (T* pixel = warpfield_surface_pixel<T>(surface, x, y, mode)) *pixel = value;
}

template <class T>
__device__ T warpfield_surf2Dread(cudaSurfaceObject_t surface, int x, int y,
                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    const T* pixel = warpfield_surface_pixel<T>(surface, x, y, mode);
    return pixel ? *pixel : T{};
}

template <class T>
__device__ void warpfield_surf2Dread(T* value, cudaSurfaceObject_t surface, int x, int y,
                                     cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    *value = warpfield_surf2Dread<T>(surface, x, y, mode);
}

#define surf2Dwrite warpfield_surf2Dwrite
#define surf2Dread warpfield_surf2Dread
