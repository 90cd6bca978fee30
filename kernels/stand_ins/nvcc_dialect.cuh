// What nvcc accepts and NVRTC by itself does not. It is read before a scene, which must stay valid C++17.
#pragma once

#define register

// The host's <cmath> lets these take integers, and a float with a double, as doubles. Each overload here counts only
// for arguments that none of CUDA's own takes, so it changes no call that compiles without it.
namespace warpfield_dialect {
template <bool> struct only_if {};
template <> struct only_if<true> { using type = int; };
template <class... T> using numbers = typename only_if<!((__is_class(T) || __is_union(T)) || ...)>::type;
}  // namespace warpfield_dialect

#define WARPFIELD_PROMOTING(name)                                                                              \
    namespace warpfield_dialect {                                                                              \
    template <class... T> auto lacks_##name(int, T... values) -> decltype(::name(values...), only_if<false>()); \
    template <class... T> only_if<true> lacks_##name(long, T...);                                              \
    }                                                                                                          \
    template <class... T, warpfield_dialect::numbers<T...> = 0,                                                \
              typename decltype(warpfield_dialect::lacks_##name(0, T()...))::type = 0>                         \
    __device__ __forceinline__ auto name(T... values) -> decltype(::name(static_cast<double>(values)...)) {    \
        return ::name(static_cast<double>(values)...);                                                         \
    }

WARPFIELD_PROMOTING(pow) WARPFIELD_PROMOTING(sqrt) WARPFIELD_PROMOTING(cbrt) WARPFIELD_PROMOTING(hypot)
WARPFIELD_PROMOTING(exp) WARPFIELD_PROMOTING(exp2) WARPFIELD_PROMOTING(expm1) WARPFIELD_PROMOTING(log)
WARPFIELD_PROMOTING(log2) WARPFIELD_PROMOTING(log10) WARPFIELD_PROMOTING(log1p) WARPFIELD_PROMOTING(sin)
WARPFIELD_PROMOTING(cos) WARPFIELD_PROMOTING(tan) WARPFIELD_PROMOTING(asin) WARPFIELD_PROMOTING(acos)
WARPFIELD_PROMOTING(atan) WARPFIELD_PROMOTING(atan2) WARPFIELD_PROMOTING(sinh) WARPFIELD_PROMOTING(cosh)
WARPFIELD_PROMOTING(tanh) WARPFIELD_PROMOTING(erf) WARPFIELD_PROMOTING(floor) WARPFIELD_PROMOTING(ceil)
WARPFIELD_PROMOTING(round) WARPFIELD_PROMOTING(lround) WARPFIELD_PROMOTING(trunc) WARPFIELD_PROMOTING(rint)
WARPFIELD_PROMOTING(lrint) WARPFIELD_PROMOTING(nearbyint) WARPFIELD_PROMOTING(fabs) WARPFIELD_PROMOTING(fmod)
WARPFIELD_PROMOTING(fmin) WARPFIELD_PROMOTING(fmax) WARPFIELD_PROMOTING(fma) WARPFIELD_PROMOTING(copysign)
WARPFIELD_PROMOTING(remainder) WARPFIELD_PROMOTING(isnan) WARPFIELD_PROMOTING(isinf) WARPFIELD_PROMOTING(isfinite)
