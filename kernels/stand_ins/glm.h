// Stands in for the vectors and matrices of GLM, whose own headers need the host's standard library.
#pragma once

#define WARPFIELD_GLM __device__ inline

namespace glm {

enum qualifier { defaultp };

// The reader knows this name, and takes such a vector as it does a float3.
template <int N, class T> struct wf_components;
template <class T> struct wf_components<2, T> { union { T x, r, s; }; union { T y, g, t; }; };
template <class T> struct wf_components<3, T> { union { T x, r, s; }; union { T y, g, t; }; union { T z, b, p; }; };
template <class T> struct wf_components<4, T> {
    union { T x, r, s; }; union { T y, g, t; }; union { T z, b, p; }; union { T w, a, q; };
};

template <int N, class T, qualifier = defaultp> struct vec : wf_components<N, T> {
    using value_type = T;

    vec() = default;
    __device__ explicit vec(T all) { for (int i = 0; i < N; ++i) (*this)[i] = all; }
    template <int M, class U> __device__ vec(const vec<M, U>& other) { put(0, other); }
    template <class A, class B, class... Rest> __device__ vec(const A& a, const B& b, const Rest&... rest) {
        int at = put(put(0, a), b);
        ((at = put(at, rest)), ...);
    }

    __device__ static constexpr int length() { return N; }
    __device__ T& operator[](int i) { return (&this->x)[i]; }
    __device__ const T& operator[](int i) const { return (&this->x)[i]; }

  private:
    template <class U> __device__ int put(int at, const U& value) { (*this)[at] = static_cast<T>(value); return at + 1; }
    template <int M, class U> __device__ int put(int at, const vec<M, U>& part) {
        for (int i = 0; i < M && at + i < N; ++i) (*this)[at + i] = static_cast<T>(part[i]);
        return at + M;
    }
};

#define WARPFIELD_GLM_V template <int N, class T> WARPFIELD_GLM
#define WARPFIELD_GLM_EACH(value) { vec<N, T> made; for (int i = 0; i < N; ++i) made[i] = value; return made; }
#define WARPFIELD_GLM_NUMBER typename vec<N, T>::value_type

#define WARPFIELD_GLM_OPERATOR(op)                                                                                  \
    WARPFIELD_GLM_V vec<N, T> operator op(vec<N, T> a, vec<N, T> b) WARPFIELD_GLM_EACH(a[i] op b[i])                \
    WARPFIELD_GLM_V vec<N, T> operator op(vec<N, T> a, WARPFIELD_GLM_NUMBER b) WARPFIELD_GLM_EACH(a[i] op b)        \
    WARPFIELD_GLM_V vec<N, T> operator op(WARPFIELD_GLM_NUMBER a, vec<N, T> b) WARPFIELD_GLM_EACH(a op b[i])        \
    template <int N, class T, class U> WARPFIELD_GLM vec<N, T>& operator op##=(vec<N, T>& a, const U& b) {          \
        return a = a op vec<N, T>(b);                                                                               \
    }
WARPFIELD_GLM_OPERATOR(+) WARPFIELD_GLM_OPERATOR(-) WARPFIELD_GLM_OPERATOR(*) WARPFIELD_GLM_OPERATOR(/)
WARPFIELD_GLM_V vec<N, T> operator-(vec<N, T> a) WARPFIELD_GLM_EACH(-a[i])
WARPFIELD_GLM_V bool operator==(const vec<N, T>& a, const vec<N, T>& b) {
    for (int i = 0; i < N; ++i) if (a[i] != b[i]) return false;
    return true;
}
WARPFIELD_GLM_V bool operator!=(const vec<N, T>& a, const vec<N, T>& b) { return !(a == b); }

#define WARPFIELD_GLM_OF_ONE(name) WARPFIELD_GLM_V vec<N, T> name(vec<N, T> a) WARPFIELD_GLM_EACH(name(a[i]))
#define WARPFIELD_GLM_OF_TWO(name)                                                                      \
    WARPFIELD_GLM_V vec<N, T> name(vec<N, T> a, vec<N, T> b) WARPFIELD_GLM_EACH(name(a[i], b[i]))       \
    WARPFIELD_GLM_V vec<N, T> name(vec<N, T> a, WARPFIELD_GLM_NUMBER b) { return name(a, vec<N, T>(b)); }
#define WARPFIELD_GLM_CUDAS(name) using ::name; WARPFIELD_GLM_OF_ONE(name)
WARPFIELD_GLM_CUDAS(abs) WARPFIELD_GLM_CUDAS(floor) WARPFIELD_GLM_CUDAS(ceil) WARPFIELD_GLM_CUDAS(round)
WARPFIELD_GLM_CUDAS(sqrt) WARPFIELD_GLM_CUDAS(exp) WARPFIELD_GLM_CUDAS(log) WARPFIELD_GLM_CUDAS(log2)
WARPFIELD_GLM_CUDAS(sin) WARPFIELD_GLM_CUDAS(cos) WARPFIELD_GLM_CUDAS(tan) WARPFIELD_GLM_CUDAS(asin)
WARPFIELD_GLM_CUDAS(acos) WARPFIELD_GLM_CUDAS(atan)
using ::isinf, ::isnan, ::max, ::min, ::pow;
WARPFIELD_GLM_OF_TWO(min) WARPFIELD_GLM_OF_TWO(max) WARPFIELD_GLM_OF_TWO(pow)

template <class T> WARPFIELD_GLM constexpr T pi() { return T(3.14159265358979323846); }
template <class T> WARPFIELD_GLM constexpr T two_pi() { return 2 * pi<T>(); }
template <class T> WARPFIELD_GLM constexpr T half_pi() { return pi<T>() / 2; }
template <class T> WARPFIELD_GLM constexpr T one_over_pi() { return 1 / pi<T>(); }
template <class T> WARPFIELD_GLM constexpr T epsilon() { return T(sizeof(T) == 4 ? 0x1p-23 : 0x1p-52); }
template <class T> WARPFIELD_GLM T radians(T degrees) { return degrees * T(0.01745329251994329577); }
template <class T> WARPFIELD_GLM T degrees(T radians) { return radians * T(57.2957795130823208768); }
template <class T> WARPFIELD_GLM T fract(T a) { return a - floor(a); }
template <class T> WARPFIELD_GLM T atan(T y, T x) { return ::atan2(y, x); }
template <class T> WARPFIELD_GLM T inversesqrt(T a) { return T(1) / sqrt(a); }
template <class T> WARPFIELD_GLM T sign(T a) { return T(a > 0) - T(a < 0); }
WARPFIELD_GLM_OF_ONE(sign)
template <class T, class U> WARPFIELD_GLM T mod(T a, U b) { return a - b * floor(a / b); }
template <class T, class U> WARPFIELD_GLM T clamp(T a, U low, U high) { return min(max(a, T(low)), T(high)); }
template <class T, class U> WARPFIELD_GLM T mix(T a, T b, U share) { return a + (b - a) * share; }
template <class T> WARPFIELD_GLM T step(T edge, T a) { return T(a >= edge); }
template <class T, class U> WARPFIELD_GLM T smoothstep(U low, U high, T a) {
    const T share = clamp((a - low) / (high - low), T(0), T(1));
    return share * share * (T(3) - T(2) * share);
}

WARPFIELD_GLM_V T dot(vec<N, T> a, vec<N, T> b) {
    T sum = 0;
    for (int i = 0; i < N; ++i) sum += a[i] * b[i];
    return sum;
}
WARPFIELD_GLM_V T length2(vec<N, T> a) { return dot(a, a); }
WARPFIELD_GLM_V T length(vec<N, T> a) { return sqrt(dot(a, a)); }
WARPFIELD_GLM_V T distance(vec<N, T> a, vec<N, T> b) { return length(a - b); }
WARPFIELD_GLM_V vec<N, T> normalize(vec<N, T> a) { return a / length(a); }
WARPFIELD_GLM_V vec<N, T> reflect(vec<N, T> ray, vec<N, T> normal) { return ray - 2 * dot(normal, ray) * normal; }
WARPFIELD_GLM_V vec<N, T> refract(vec<N, T> ray, vec<N, T> normal, WARPFIELD_GLM_NUMBER ratio) {
    const T cosine = dot(normal, ray), rest = 1 - ratio * ratio * (1 - cosine * cosine);
    return rest < 0 ? vec<N, T>(0) : ratio * ray - (ratio * cosine + sqrt(rest)) * normal;
}
template <class T> WARPFIELD_GLM vec<3, T> cross(vec<3, T> a, vec<3, T> b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Square ones only. They are stored a column at a time.
template <int N, class T> struct wf_matrix {
    vec<N, T> value[N];

    wf_matrix() = default;
    __device__ explicit wf_matrix(T diagonal) {
        for (int i = 0; i < N * N; ++i) value[i / N][i % N] = i / N == i % N ? diagonal : 0;
    }
    template <int M> __device__ wf_matrix(const wf_matrix<M, T>& other) : wf_matrix(T(1)) {
        for (int i = 0; i < N * N; ++i) if (i / N < M && i % N < M) value[i / N][i % N] = other[i / N][i % N];
    }
    template <class... Rest> __device__ wf_matrix(vec<N, T> first, Rest... rest) : value{first, rest...} {}
    template <class... Rest> __device__ wf_matrix(T first, T second, Rest... rest) {
        const T all[N * N]{first, second, static_cast<T>(rest)...};
        for (int i = 0; i < N * N; ++i) value[i / N][i % N] = all[i];
    }

    __device__ vec<N, T>& operator[](int column) { return value[column]; }
    __device__ const vec<N, T>& operator[](int column) const { return value[column]; }
};

WARPFIELD_GLM_V vec<N, T> operator*(vec<N, T> a, const wf_matrix<N, T>& m) WARPFIELD_GLM_EACH(dot(a, m[i]))
WARPFIELD_GLM_V wf_matrix<N, T> transpose(const wf_matrix<N, T>& m) {
    wf_matrix<N, T> made;
    for (int i = 0; i < N * N; ++i) made[i / N][i % N] = m[i % N][i / N];
    return made;
}
WARPFIELD_GLM_V vec<N, T> operator*(const wf_matrix<N, T>& m, vec<N, T> a) { return a * transpose(m); }
WARPFIELD_GLM_V wf_matrix<N, T> operator*(const wf_matrix<N, T>& a, wf_matrix<N, T> b) {
    for (int i = 0; i < N; ++i) b[i] = a * b[i];
    return b;
}

#define WARPFIELD_GLM_NAMES(name, T) using name##2 = vec<2, T>; using name##3 = vec<3, T>; using name##4 = vec<4, T>;
WARPFIELD_GLM_NAMES(vec, float) WARPFIELD_GLM_NAMES(fvec, float) WARPFIELD_GLM_NAMES(dvec, double)
WARPFIELD_GLM_NAMES(ivec, int) WARPFIELD_GLM_NAMES(uvec, unsigned) WARPFIELD_GLM_NAMES(u8vec, unsigned char)
WARPFIELD_GLM_NAMES(bvec, bool)
using mat2 = wf_matrix<2, float>;
using mat3 = wf_matrix<3, float>;
using mat4 = wf_matrix<4, float>;
using mat3x3 = mat3;
using mat4x4 = mat4;

}  // namespace glm
