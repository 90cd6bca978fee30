// Comes before every conformance file. A kernel reads operands with word(), real() and so on, and records results
// with put(). The first 1024 threads meet every pair of 32 awkward values; the rest get random ones.
typedef unsigned u32;
typedef unsigned long long u64;
typedef long long s64;

struct Io {
    const u32* in;
    u64* out;
    int slot;
    cudaTextureObject_t texture;  // Or a surface, if the case has one.

    __device__ static u32 rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
    __device__ static u32 block() { return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    __device__ static u32 id() { return block() * blockDim.x * blockDim.y * blockDim.z + rank(); }

    __device__ u32 noise(int k) const { return in[128 + (id() * 7 + k * 2053) % 16001]; }
    __device__ u32 pick(int k) const { return (k == 0 ? id() : k == 1 ? id() >> 5 : id() * 5 + (id() >> 5) * 3) & 31; }
    __device__ u32 word(int k) const { return id() < 1024 ? in[pick(k)] : noise(k); }
    __device__ u64 wide(int k) const { return u64(word(k)) << 32 | (id() & 64 ? word(k) : word(k + 3)); }
    __device__ float unit(int k) const { return (noise(k) >> 8) * (1.0f / 16777216.0f); }
    __device__ float real(int k) const {
        if (id() < 1024) return __uint_as_float(in[32 + pick(k)]);
        return id() & 1 ? __uint_as_float(noise(k)) : (unit(k) - 0.5f) * 1000.0f;
    }
    __device__ double precise(int k) const {
        if (id() < 1024) return __hiloint2double(in[65 + 2 * pick(k)], in[64 + 2 * pick(k)]);
        return id() & 1 ? __hiloint2double(noise(k), noise(k + 3)) : int(noise(k)) / 3000007.0;
    }

    __device__ void raw(u64 bits) { out[2048 * slot++ + id()] = bits; }
    // Which NaN comes out is not specified, so all count as one.
    __device__ void put(float value) { raw(value != value ? 0x7FFFFFFFu : __float_as_uint(value)); }
    __device__ void put(double value) { raw(value != value ? 0x7FFFFFFFFFFFFFFFull : __double_as_longlong(value)); }
    template <typename Integer>
    __device__ void put(Integer value) { raw(u64(value)); }
    template <typename First, typename Second, typename... Rest>
    __device__ void put(First first, Second second, Rest... rest) { put(first); put(second, rest...); }

    // Zeroed global memory for atomics. It is compared too.
    template <typename T>
    __device__ T* scratch(int index) const { return reinterpret_cast<T*>(out + 2048 * 47 + index); }
};

// The harness reads the options: grid=, block=, shared=, and for approximate results float= or double= (the relative
// error allowed) with floor= (the absolute one). A texture has texel=, size= and perhaps channels=, filter=, edge=,
// normalised, fractions, plain or surface.
#define CASE(name, options)                                                               \
    __device__ __forceinline__ void name##_body(Io& io);                                  \
    extern "C" __global__ void name(const u32* in, u64* out, cudaTextureObject_t texture) { \
        Io io{in, out, 0, texture};                                                       \
        name##_body(io);                                                                  \
    }                                                                                     \
    __device__ __forceinline__ void name##_body(Io& io)
