// What device code takes from host headers, which NVRTC does not have. A line is put before a scene only if the scene
// uses the name after "for" and does not define it.

typedef unsigned char uchar;  // for uchar
typedef unsigned short ushort;  // for ushort
typedef unsigned int uint;  // for uint
typedef unsigned long ulong;  // for ulong
typedef signed char int8_t;  // for int8_t
typedef unsigned char uint8_t;  // for uint8_t
typedef short int16_t;  // for int16_t
typedef unsigned short uint16_t;  // for uint16_t
typedef int int32_t;  // for int32_t
typedef unsigned int uint32_t;  // for uint32_t
typedef long long int64_t;  // for int64_t
typedef unsigned long long uint64_t;  // for uint64_t
typedef unsigned long long uintptr_t;  // for uintptr_t
typedef unsigned char GLubyte;  // for GLubyte
typedef int GLint;  // for GLint
typedef unsigned int GLuint;  // for GLuint
typedef float GLfloat;  // for GLfloat
typedef unsigned char BYTE;  // for BYTE

#define M_PI 3.14159265358979323846  // for M_PI
#define M_PI_2 1.57079632679489661923  // for M_PI_2
#define M_PI_4 0.78539816339744830962  // for M_PI_4
#define M_1_PI 0.31830988618379067154  // for M_1_PI
#define M_2_PI 0.63661977236758134308  // for M_2_PI
#define M_E 2.7182818284590452354  // for M_E
#define M_LN2 0.69314718055994530942  // for M_LN2
#define M_LN10 2.30258509299404568402  // for M_LN10
#define M_SQRT2 1.41421356237309504880  // for M_SQRT2
#define M_SQRT1_2 0.70710678118654752440  // for M_SQRT1_2
#define FLT_MAX 3.402823466e+38f  // for FLT_MAX
#define FLT_MIN 1.175494351e-38f  // for FLT_MIN
#define FLT_EPSILON 1.192092896e-07f  // for FLT_EPSILON
#define DBL_MAX 1.7976931348623157e+308  // for DBL_MAX
#define DBL_EPSILON 2.2204460492503131e-16  // for DBL_EPSILON
#define INT_MAX 2147483647  // for INT_MAX
#define INT_MIN (-2147483647 - 1)  // for INT_MIN
#define UINT_MAX 4294967295u  // for UINT_MAX
#define UINT32_MAX 4294967295u  // for UINT32_MAX
#define UCHAR_MAX 255  // for UCHAR_MAX
#define UINT8_MAX 255  // for UINT8_MAX
#define RAND_MAX 2147483647  // for RAND_MAX
#define INFINITY __int_as_float(0x7f800000)  // for INFINITY
#define NAN __int_as_float(0x7fffffff)  // for NAN

namespace std { typedef ::size_t size_t; }  // for std::size_t
namespace std { typedef signed char int8_t; }  // for std::int8_t
namespace std { typedef unsigned char uint8_t; }  // for std::uint8_t
namespace std { typedef short int16_t; }  // for std::int16_t
namespace std { typedef unsigned short uint16_t; }  // for std::uint16_t
namespace std { typedef int int32_t; }  // for std::int32_t
namespace std { typedef unsigned int uint32_t; }  // for std::uint32_t
namespace std { typedef long long int64_t; }  // for std::int64_t
namespace std { typedef unsigned long long uint64_t; }  // for std::uint64_t
namespace std { using ::min; }  // for std::min
namespace std { using ::max; }  // for std::max
namespace std { using ::abs; }  // for std::abs
namespace std { using ::fabs; }  // for std::fabs
namespace std { using ::sqrt; }  // for std::sqrt
namespace std { using ::cbrt; }  // for std::cbrt
namespace std { using ::hypot; }  // for std::hypot
namespace std { using ::pow; }  // for std::pow
namespace std { using ::exp; }  // for std::exp
namespace std { using ::exp2; }  // for std::exp2
namespace std { using ::log; }  // for std::log
namespace std { using ::log2; }  // for std::log2
namespace std { using ::log10; }  // for std::log10
namespace std { using ::sin; }  // for std::sin
namespace std { using ::cos; }  // for std::cos
namespace std { using ::tan; }  // for std::tan
namespace std { using ::asin; }  // for std::asin
namespace std { using ::acos; }  // for std::acos
namespace std { using ::atan; }  // for std::atan
namespace std { using ::atan2; }  // for std::atan2
namespace std { using ::sinh; }  // for std::sinh
namespace std { using ::cosh; }  // for std::cosh
namespace std { using ::tanh; }  // for std::tanh
namespace std { using ::floor; }  // for std::floor
namespace std { using ::ceil; }  // for std::ceil
namespace std { using ::round; }  // for std::round
namespace std { using ::lround; }  // for std::lround
namespace std { using ::trunc; }  // for std::trunc
namespace std { using ::fmod; }  // for std::fmod
namespace std { using ::fmin; }  // for std::fmin
namespace std { using ::fmax; }  // for std::fmax
namespace std { using ::fma; }  // for std::fma
namespace std { using ::copysign; }  // for std::copysign
namespace std { using ::isnan; }  // for std::isnan
namespace std { using ::isinf; }  // for std::isinf
namespace std { using ::isfinite; }  // for std::isfinite
namespace std { using ::sqrtf; }  // for std::sqrtf
namespace std { using ::sinf; }  // for std::sinf
namespace std { using ::cosf; }  // for std::cosf
namespace std { using ::expf; }  // for std::expf
namespace std { using ::powf; }  // for std::powf
namespace std { using ::printf; }  // for std::printf
namespace std { template <class T> __device__ T clamp(T v, T a, T b) { return min(max(v, a), b); } }  // for std::clamp
namespace std { template <class T> __device__ void swap(T& a, T& b) { T c = a; a = b; b = c; } }  // for std::swap
