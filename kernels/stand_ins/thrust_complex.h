// Stands in for Thrust's header, which needs the host's standard library. The last digits of what calls exp, log or a
// trigonometric function may differ from Thrust's.
#pragma once

#define WARPFIELD_COMPLEX __device__ __forceinline__

namespace thrust {

template <class T>
class alignas(2 * sizeof(T)) complex {
  public:
    using value_type = T;

    complex() = default;
    WARPFIELD_COMPLEX constexpr complex(const T& real, const T& imag = T()) : re(real), im(imag) {}
    template <class U> WARPFIELD_COMPLEX constexpr complex(const complex<U>& z) : re(T(z.real())), im(T(z.imag())) {}

    WARPFIELD_COMPLEX constexpr T real() const { return re; }
    WARPFIELD_COMPLEX constexpr T imag() const { return im; }
    WARPFIELD_COMPLEX void real(T value) { re = value; }
    WARPFIELD_COMPLEX void imag(T value) { im = value; }

    template <class U> WARPFIELD_COMPLEX complex& operator+=(const U& other) { return *this = *this + other; }
    template <class U> WARPFIELD_COMPLEX complex& operator-=(const U& other) { return *this = *this - other; }
    template <class U> WARPFIELD_COMPLEX complex& operator*=(const U& other) { return *this = *this * other; }
    template <class U> WARPFIELD_COMPLEX complex& operator/=(const U& other) { return *this = *this / other; }

  private:
    T re, im;
};

template <class A, class B> using wider_complex = complex<decltype(A() + B())>;

// A function of two complex numbers, or of one and a real number, in the wider of their types.
#define WARPFIELD_MIXED(name, Left, Right, ...)                                                            \
    template <class A, class B> WARPFIELD_COMPLEX wider_complex<A, B> name(const Left& a, const Right& b) { \
        using Z = wider_complex<A, B>;                                                                     \
        return __VA_ARGS__;                                                                                \
    }

template <class T> WARPFIELD_COMPLEX complex<T> quotient(const complex<T>& a, const complex<T>& b) {
    // Scaled, so that the squares do not overflow.
    const T scale = T(1) / (::fabs(b.real()) + ::fabs(b.imag()));
    const T ar = a.real() * scale, ai = a.imag() * scale, br = b.real() * scale, bi = b.imag() * scale;
    const T inverse = T(1) / (br * br + bi * bi);
    return {(ar * br + ai * bi) * inverse, (ai * br - ar * bi) * inverse};
}

WARPFIELD_MIXED(operator+, complex<A>, complex<B>, Z(a.real() + b.real(), a.imag() + b.imag()))
WARPFIELD_MIXED(operator+, complex<A>, B, Z(a.real() + b, a.imag()))
WARPFIELD_MIXED(operator+, A, complex<B>, Z(a + b.real(), b.imag()))
WARPFIELD_MIXED(operator-, complex<A>, complex<B>, Z(a.real() - b.real(), a.imag() - b.imag()))
WARPFIELD_MIXED(operator-, complex<A>, B, Z(a.real() - b, a.imag()))
WARPFIELD_MIXED(operator-, A, complex<B>, Z(a - b.real(), -b.imag()))
WARPFIELD_MIXED(operator*, complex<A>, complex<B>,
                Z(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()))
WARPFIELD_MIXED(operator*, complex<A>, B, Z(a.real() * b, a.imag() * b))
WARPFIELD_MIXED(operator*, A, complex<B>, Z(a * b.real(), a * b.imag()))
WARPFIELD_MIXED(operator/, complex<A>, complex<B>, quotient(Z(a), Z(b)))
WARPFIELD_MIXED(operator/, complex<A>, B, Z(a.real() / b, a.imag() / b))
WARPFIELD_MIXED(operator/, A, complex<B>, quotient(Z(a), Z(b)))

#define WARPFIELD_EQUALITY(Left, Right, ...)                                                                   \
    template <class A, class B> WARPFIELD_COMPLEX bool operator==(const Left& a, const Right& b) { return __VA_ARGS__; } \
    template <class A, class B> WARPFIELD_COMPLEX bool operator!=(const Left& a, const Right& b) { return !(__VA_ARGS__); }

WARPFIELD_EQUALITY(complex<A>, complex<B>, a.real() == b.real() && a.imag() == b.imag())
WARPFIELD_EQUALITY(complex<A>, B, a.real() == b && a.imag() == 0)
WARPFIELD_EQUALITY(A, complex<B>, a == b.real() && b.imag() == 0)

#define WARPFIELD_OF_Z(Result, name) template <class T> WARPFIELD_COMPLEX Result name(const complex<T>& z)

WARPFIELD_OF_Z(complex<T>, operator+) { return z; }
WARPFIELD_OF_Z(complex<T>, operator-) { return {-z.real(), -z.imag()}; }
WARPFIELD_OF_Z(complex<T>, conj) { return {z.real(), -z.imag()}; }
WARPFIELD_OF_Z(T, abs) { return ::hypot(z.real(), z.imag()); }
WARPFIELD_OF_Z(T, arg) { return ::atan2(z.imag(), z.real()); }
WARPFIELD_OF_Z(T, norm) { return z.real() * z.real() + z.imag() * z.imag(); }

template <class A, class B = A> WARPFIELD_COMPLEX wider_complex<A, B> polar(const A& length, const B& angle = B()) {
    return wider_complex<A, B>(length * ::cos(angle), length * ::sin(angle));
}

WARPFIELD_OF_Z(complex<T>, exp) { return polar(::exp(z.real()), z.imag()); }
WARPFIELD_OF_Z(complex<T>, log) { return {::log(abs(z)), arg(z)}; }
WARPFIELD_OF_Z(complex<T>, log10) { return log(z) / T(2.302585092994046); }
WARPFIELD_OF_Z(complex<T>, sqrt) { return polar(::sqrt(abs(z)), arg(z) / 2); }
WARPFIELD_OF_Z(complex<T>, sinh) { return {::sinh(z.real()) * ::cos(z.imag()), ::cosh(z.real()) * ::sin(z.imag())}; }
WARPFIELD_OF_Z(complex<T>, cosh) { return {::cosh(z.real()) * ::cos(z.imag()), ::sinh(z.real()) * ::sin(z.imag())}; }
WARPFIELD_OF_Z(complex<T>, sin) { return {::sin(z.real()) * ::cosh(z.imag()), ::cos(z.real()) * ::sinh(z.imag())}; }
WARPFIELD_OF_Z(complex<T>, cos) { return {::cos(z.real()) * ::cosh(z.imag()), -::sin(z.real()) * ::sinh(z.imag())}; }
WARPFIELD_OF_Z(complex<T>, tanh) { return ::fabs(z.real()) > 22 ? ::copysign(T(1), z.real()) : sinh(z) / cosh(z); }
WARPFIELD_OF_Z(complex<T>, tan) {
    const complex<T> turned = tanh(complex<T>(-z.imag(), z.real()));
    return {turned.imag(), -turned.real()};
}

// Zero has no logarithm.
WARPFIELD_MIXED(pow, complex<A>, complex<B>, a == 0 && b.real() > 0 ? Z(0) : exp(log(Z(a)) * Z(b)))
WARPFIELD_MIXED(pow, complex<A>, B, a == 0 && b > 0 ? Z(0) : exp(log(Z(a)) * b))
WARPFIELD_MIXED(pow, A, complex<B>, pow(Z(a), b))

}  // namespace thrust
