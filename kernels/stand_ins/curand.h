// Stands in for the usual part of cuRAND's device header. The numbers have the same distributions as cuRAND's, but are
// not the same numbers. Each state is as large as cuRAND's, so that the host's allocations fit.
#pragma once

namespace warpfield {

template <int bytes>
struct RandomState {
    unsigned long long counter;
    unsigned unused[(bytes - 8) / 4];
};

// The last step of SplitMix64.
__device__ inline unsigned long long scrambled(unsigned long long bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ull;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBull;
    return bits ^ (bits >> 31);
}

constexpr unsigned long long random_step = 0x9E3779B97F4A7C15ull;

}  // namespace warpfield

typedef warpfield::RandomState<48> curandState, curandState_t, curandStateXORWOW, curandStateXORWOW_t;
typedef warpfield::RandomState<64> curandStatePhilox4_32_10, curandStatePhilox4_32_10_t;

template <int bytes>
__device__ void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                            warpfield::RandomState<bytes>* state) {
    *state = {warpfield::scrambled(warpfield::scrambled(seed) + sequence) + offset * warpfield::random_step, {}};
}

template <int bytes>
__device__ unsigned curand(warpfield::RandomState<bytes>* state) {
    return warpfield::scrambled(state->counter += warpfield::random_step) >> 32;
}

// Above 0, and at most 1.
template <int bytes>
__device__ float curand_uniform(warpfield::RandomState<bytes>* state) {
    return ((curand(state) >> 8) + 1) * 0x1p-24f;
}

template <int bytes>
__device__ double curand_uniform_double(warpfield::RandomState<bytes>* state) {
    return (curand(state) + 1.0) * 0x1p-32;
}

template <int bytes>
__device__ float curand_normal(warpfield::RandomState<bytes>* state) {
    const float radius = sqrtf(-2 * logf(curand_uniform(state)));
    return radius * cospif(2 * curand_uniform(state));
}

template <int bytes>
__device__ double curand_normal_double(warpfield::RandomState<bytes>* state) {
    const double radius = sqrt(-2 * log(curand_uniform_double(state)));
    return radius * cospi(2 * curand_uniform_double(state));
}
