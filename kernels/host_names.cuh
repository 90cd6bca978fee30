// What device code takes from host headers, which NVRTC does not have. A line is put before a scene only if the scene
// uses a name after "for" and does not define it; "glm::" is any name of that namespace.
// Each of the libraries' headers takes a second or two to read.

#include <cuda/std/limits>  // for std::numeric_limits
#include <cuda/std/array>  // for std::array
#include <cuda/std/complex>  // for std::complex
#include <cuda/std/utility>  // for std::pair std::make_pair std::exchange
#include <cuda/std/tuple>  // for std::tuple std::make_tuple std::tie
#include <cuda/std/type_traits>  // for std::is_same std::is_same_v std::enable_if std::enable_if_t
#include <cuda/std/type_traits>  // for std::conditional std::conditional_t std::common_type std::common_type_t
#include <cuda/std/type_traits>  // for std::is_integral std::is_integral_v std::is_arithmetic std::is_arithmetic_v
#include <cuda/std/type_traits>  // for std::is_floating_point std::is_floating_point_v std::is_signed std::is_signed_v
#include <cub/block/block_adjacent_difference.cuh>  // for cub::BlockAdjacentDifference
#include <cub/block/block_discontinuity.cuh>  // for cub::BlockDiscontinuity
#include <cub/block/block_exchange.cuh>  // for cub::BlockExchange
#include <cub/block/block_histogram.cuh>  // for cub::BlockHistogram
#include <cub/block/block_load.cuh>  // for cub::BlockLoad cub::LoadDirectBlocked cub::LoadDirectStriped
#include <cub/block/block_merge_sort.cuh>  // for cub::BlockMergeSort
#include <cub/block/block_radix_sort.cuh>  // for cub::BlockRadixSort
#include <cub/block/block_reduce.cuh>  // for cub::BlockReduce
#include <cub/block/block_scan.cuh>  // for cub::BlockScan
#include <cub/block/block_store.cuh>  // for cub::BlockStore cub::StoreDirectBlocked cub::StoreDirectStriped
#include <cub/thread/thread_load.cuh>  // for cub::ThreadLoad
#include <cub/thread/thread_operators.cuh>  // for cub::ArgMin cub::ArgMax cub::KeyValuePair
#include <cub/thread/thread_reduce.cuh>  // for cub::ThreadReduce
#include <cub/thread/thread_store.cuh>  // for cub::ThreadStore
#include <cub/warp/warp_exchange.cuh>  // for cub::WarpExchange
#include <cub/warp/warp_load.cuh>  // for cub::WarpLoad
#include <cub/warp/warp_merge_sort.cuh>  // for cub::WarpMergeSort
#include <cub/warp/warp_reduce.cuh>  // for cub::WarpReduce
#include <cub/warp/warp_scan.cuh>  // for cub::WarpScan
#include <cub/warp/warp_store.cuh>  // for cub::WarpStore
#include <thrust/pair.h>  // for thrust::pair thrust::make_pair
#include <thrust/tuple.h>  // for thrust::tuple thrust::make_tuple thrust::tie
#include <warpfield/curand.h>  // for curandState curandState_t curandStateXORWOW curandStateXORWOW_t
#include <warpfield/curand.h>  // for curandStatePhilox4_32_10 curandStatePhilox4_32_10_t
#include <warpfield/glm.h>  // for glm::
#include <warpfield/opencv.h>  // for PtrStep PtrStepb PtrStepi PtrStepf
#include <warpfield/opencv.h>  // for PtrStepSz PtrStepSzb PtrStepSzi PtrStepSzf
#include <warpfield/thrust_complex.h>  // for thrust::complex thrust::polar
namespace thrust { template <class T> __device__ T min(T a, T b) { return b < a ? b : a; } }  // for thrust::min
namespace thrust { template <class T> __device__ T max(T a, T b) { return a < b ? b : a; } }  // for thrust::max
namespace thrust { template <class T> __device__ void swap(T& a, T& b) { T c = a; a = b; b = c; } }  // for thrust::swap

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
typedef unsigned char stbi_uc;  // for stbi_uc
typedef unsigned char JSAMPLE;  // for JSAMPLE
typedef unsigned char* png_bytep;  // for png_bytep
typedef unsigned long pthread_t;  // for pthread_t
typedef unsigned char BYTE;  // for BYTE
typedef long long intptr_t;  // for intptr_t
typedef long ssize_t;  // for ssize_t
typedef unsigned char u_char;  // for u_char
typedef unsigned int u_int;  // for u_int
typedef unsigned char u_int8_t;  // for u_int8_t
typedef unsigned short u_int16_t;  // for u_int16_t
typedef unsigned int u_int32_t;  // for u_int32_t
typedef unsigned long long u_int64_t;  // for u_int64_t
typedef unsigned char uint_fast8_t;  // for uint_fast8_t
typedef unsigned long uint_fast16_t;  // for uint_fast16_t
typedef unsigned long uint_fast32_t;  // for uint_fast32_t
typedef unsigned long uint_fast64_t;  // for uint_fast64_t
typedef long int_fast16_t;  // for int_fast16_t
typedef long int_fast32_t;  // for int_fast32_t
typedef long int_fast64_t;  // for int_fast64_t
typedef float float_t;  // for float_t
typedef double double_t;  // for double_t
typedef double GLdouble;  // for GLdouble
typedef unsigned short GLushort;  // for GLushort
typedef int GLsizei;  // for GLsizei
typedef unsigned char png_byte;  // for png_byte
typedef unsigned char Uint8;  // for Uint8
typedef unsigned short Uint16;  // for Uint16
typedef unsigned int Uint32;  // for Uint32
typedef unsigned short WORD;  // for WORD
typedef unsigned int DWORD;  // for DWORD
typedef unsigned int UINT;  // for UINT
typedef float2 cufftComplex;  // for cufftComplex
typedef double2 cufftDoubleComplex;  // for cufftDoubleComplex
typedef float cufftReal;  // for cufftReal
namespace sf { typedef unsigned char Uint8; }  // for sf::Uint8
namespace sf { typedef unsigned int Uint32; }  // for sf::Uint32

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
#define M_PIf 3.14159265358979323846f  // for M_PIf
#define M_PIf32 3.14159265358979323846f  // for M_PIf32
#define M_PI_2f 1.57079632679489661923f  // for M_PI_2f
#define M_PI_2f32 1.57079632679489661923f  // for M_PI_2f32
#define M_PI_4f 0.78539816339744830962f  // for M_PI_4f
#define M_PI_4f32 0.78539816339744830962f  // for M_PI_4f32
#define M_1_PIf 0.31830988618379067154f  // for M_1_PIf
#define M_1_PIf32 0.31830988618379067154f  // for M_1_PIf32
#define M_2_PIf 0.63661977236758134308f  // for M_2_PIf
#define M_2_PIf32 0.63661977236758134308f  // for M_2_PIf32
#define M_Ef 2.7182818284590452354f  // for M_Ef
#define M_Ef32 2.7182818284590452354f  // for M_Ef32
#define M_SQRT2f 1.41421356237309504880f  // for M_SQRT2f
#define M_SQRT2f32 1.41421356237309504880f  // for M_SQRT2f32
#define M_2_SQRTPI 1.12837916709551257390  // for M_2_SQRTPI
#define M_LOG2E 1.4426950408889634074  // for M_LOG2E
#define M_LOG10E 0.43429448190325182765  // for M_LOG10E
#define DBL_MIN 2.2250738585072014e-308  // for DBL_MIN
#define __FLT_MAX__ 3.402823466e+38f  // for __FLT_MAX__
#define __DBL_MAX__ 1.7976931348623158e+308  // for __DBL_MAX__
#define __INT_MAX__ 2147483647  // for __INT_MAX__
template <class = void> __device__ float saturate(float value) { return __saturatef(value); }  // for saturate
#define CHAR_BIT 8  // for CHAR_BIT
#define CHAR_MAX 127  // for CHAR_MAX
#define INT8_MAX 127  // for INT8_MAX
#define SHRT_MAX 32767  // for SHRT_MAX
#define SHRT_MIN (-32768)  // for SHRT_MIN
#define INT16_MAX 32767  // for INT16_MAX
#define INT16_MIN (-32768)  // for INT16_MIN
#define USHRT_MAX 65535  // for USHRT_MAX
#define UINT16_MAX 65535  // for UINT16_MAX
#define INT32_MAX 2147483647  // for INT32_MAX
#define INT32_MIN (-2147483647 - 1)  // for INT32_MIN
#define LONG_MAX 9223372036854775807l  // for LONG_MAX
#define LLONG_MAX 9223372036854775807ll  // for LLONG_MAX
#define INT64_MAX 9223372036854775807ll  // for INT64_MAX
#define ULONG_MAX 18446744073709551615ul  // for ULONG_MAX
#define SIZE_MAX 18446744073709551615ul  // for SIZE_MAX
#define ULLONG_MAX 18446744073709551615ull  // for ULLONG_MAX
#define UINT64_MAX 18446744073709551615ull  // for UINT64_MAX
#define UINT32_C(n) n##u  // for UINT32_C
#define UINT64_C(n) n##ull  // for UINT64_C
#define MIN(a, b) ((a) < (b) ? (a) : (b))  // for MIN
#define MAX(a, b) ((a) > (b) ? (a) : (b))  // for MAX
#define INFINITY __builtin_bit_cast(float, 0x7f800000u)  // for INFINITY
#define HUGE_VALF __builtin_bit_cast(float, 0x7f800000u)  // for HUGE_VALF
#define HUGE_VAL double(__builtin_bit_cast(float, 0x7f800000u))  // for HUGE_VAL
#define NAN __builtin_bit_cast(float, 0x7fffffffu)  // for NAN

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
namespace std { using ::ptrdiff_t; }  // for std::ptrdiff_t
namespace std { using ::memcpy; }  // for std::memcpy
namespace std { using ::memset; }  // for std::memset
namespace std { using ::expm1; }  // for std::expm1
namespace std { using ::log1p; }  // for std::log1p
namespace std { using ::erf; }  // for std::erf
namespace std { using ::rint; }  // for std::rint
namespace std { using ::lrint; }  // for std::lrint
namespace std { using ::nearbyint; }  // for std::nearbyint
namespace std { using ::ldexp; }  // for std::ldexp
namespace std { using ::frexp; }  // for std::frexp
namespace std { using ::modf; }  // for std::modf
namespace std { using ::remainder; }  // for std::remainder
namespace std { using ::signbit; }  // for std::signbit
namespace std { using ::fabsf; }  // for std::fabsf
namespace std { using ::floorf; }  // for std::floorf
namespace std { using ::ceilf; }  // for std::ceilf
namespace std { using ::roundf; }  // for std::roundf
namespace std { using ::truncf; }  // for std::truncf
namespace std { using ::fmodf; }  // for std::fmodf
namespace std { using ::fminf; }  // for std::fminf
namespace std { using ::fmaxf; }  // for std::fmaxf
namespace std { using ::logf; }  // for std::logf
namespace std { using ::log2f; }  // for std::log2f
namespace std { using ::log10f; }  // for std::log10f
namespace std { using ::tanf; }  // for std::tanf
namespace std { using ::asinf; }  // for std::asinf
namespace std { using ::acosf; }  // for std::acosf
namespace std { using ::atanf; }  // for std::atanf
namespace std { using ::atan2f; }  // for std::atan2f
namespace std { using ::tanhf; }  // for std::tanhf
namespace std { using ::hypotf; }  // for std::hypotf
namespace std { using ::cbrtf; }  // for std::cbrtf
namespace std { template <class T> __device__ T clamp(T v, T a, T b) { return min(max(v, a), b); } }  // for std::clamp
namespace std { template <class T> __device__ void swap(T& a, T& b) { T c = a; a = b; b = c; } }  // for std::swap
