// These rest on approximate instructions. Each limit is about twice the error that CUDA documents, since the GPU and
// the simulator may err in opposite directions.
#define SPREAD(k, low, high) (low + (high - low) * io.unit(k))

CASE(approximate_sine, "grid=1 block=32 float=0 floor=1.5e-6") {
    float a = SPREAD(0, -3.14f, 3.14f);
    io.put(__sinf(a), __cosf(a));
}
CASE(approximate_powers, "grid=1 block=32 float=6e-7") {
    float a = SPREAD(0, 0.01f, 90.0f), power, inverse, root;
    asm("ex2.approx.f32 %0, %1;" : "=f"(power) : "f"(a - 45.0f));
    asm("rcp.approx.f32 %0, %1;" : "=f"(inverse) : "f"(a));
    asm("sqrt.approx.f32 %0, %1;" : "=f"(root) : "f"(a));
    io.put(power, inverse, root, rsqrtf(a), __fdividef(io.unit(1), a), __expf(a / 45.0f), __log2f(a + 2.0f));
}
CASE(approximate_tanh, "grid=1 block=32 float=1e-3") {
    float result;
    asm("tanh.approx.f32 %0, %1;" : "=f"(result) : "f"(SPREAD(0, -4.0f, 4.0f)));
    io.put(result);
}
CASE(float_library_at_awkward_values, "grid=1 block=32 float=1e-6 floor=3e-45") {
    float a = io.real(0);
    io.put(expf(a), logf(a), powf(a, 3.0f), atanf(a), rsqrtf(a), tanhf(a), cbrtf(a));
}
CASE(float_sine_is_exact, "") {
    float a = io.real(0);
    io.put(sinf(a), cosf(a), sinpif(a), cospif(a), logf(a));
}
CASE(float_trigonometry, "grid=1 block=16 float=1e-6") {
    float a = SPREAD(0, -50.0f, 50.0f), u = SPREAD(1, -1.0f, 1.0f);
    io.put(tanf(a), asinf(u), acosf(u), atanf(a), atan2f(a, u), sinhf(a), coshf(a), tanhf(u), asinhf(a), acoshf(fabsf(a) + 1), atanhf(u));
}
CASE(float_exponentials, "grid=1 block=16 float=1e-6") {
    float a = SPREAD(0, -20.0f, 20.0f), p = SPREAD(1, 0.001f, 40.0f);
    io.put(expf(a), exp2f(a), exp10f(a), expm1f(a), log2f(p), log10f(p), log1pf(p), powf(p, a), cbrtf(a), rcbrtf(a),
           hypotf(a, p), norm3df(a, p, 2.0f), fmodf(a * 100, p), remainderf(a * 100, p), ldexpf(a, int(p)));
}
CASE(float_special_functions, "grid=1 block=16 float=3e-6 floor=2e-6") {
    float a = SPREAD(0, -3.0f, 3.0f), p = SPREAD(1, 0.1f, 20.0f);
    io.put(erff(a), erfcf(a), erfinvf(a / 3.1f), normcdff(a), normcdfinvf(p / 21), tgammaf(p), lgammaf(p), j0f(p), j1f(p),
           y0f(p), jnf(3, p), cyl_bessel_i0f(a));
}
CASE(double_trigonometry, "grid=1 block=8 double=1e-15") {
    double a = SPREAD(0, -50.0, 50.0), u = SPREAD(1, -1.0, 1.0);
    io.put(sin(a), cos(a * 1e12), tan(a), asin(u), atan2(a, u), sinh(a), tanh(u), sinpi(a));
}
CASE(double_exponentials, "grid=1 block=8 double=3e-15") {
    double a = SPREAD(0, -20.0, 20.0), p = SPREAD(1, 0.001, 40.0);
    io.put(exp(a), log(p), log1p(p), pow(p, a), cbrt(a), rsqrt(p), hypot(a, p), fmod(a * 100, p), erf(a / 8), tgamma(p));
}
