// Stands in for the views of an image that OpenCV hands to kernels.
#pragma once

namespace cv::cuda {

template <class T> struct PtrStep {
    T* data;
    size_t step;  // Bytes from one row to the next.

    __device__ T* ptr(int y = 0) { return reinterpret_cast<T*>((char*)data + y * step); }
    __device__ const T* ptr(int y = 0) const { return reinterpret_cast<const T*>((const char*)data + y * step); }
    __device__ T& operator()(int y, int x) { return ptr(y)[x]; }
    __device__ const T& operator()(int y, int x) const { return ptr(y)[x]; }
    __device__ operator T*() { return data; }
    __device__ operator const T*() const { return data; }
    __device__ size_t elemSize() const { return sizeof(T); }
};

template <class T> struct PtrStepSz : PtrStep<T> {
    int cols;
    int rows;
};

using PtrStepb = PtrStep<unsigned char>;
using PtrStepi = PtrStep<int>;
using PtrStepf = PtrStep<float>;
using PtrStepSzb = PtrStepSz<unsigned char>;
using PtrStepSzi = PtrStepSz<int>;
using PtrStepSzf = PtrStepSz<float>;

}  // namespace cv::cuda

// The name that OpenCV 2 had for it.
namespace cv {
namespace gpu = cuda;
}
