#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace wf {

/// The kinds of number that device memory holds.
enum class Scalar : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

std::size_t bytes_of(Scalar scalar);
inline bool is_real(Scalar scalar) { return scalar >= Scalar::f16; }
/// Writes `value` as the device holds it, clamping an integer to its type.
void store(Scalar scalar, double value, std::byte* place);

/// The reverse. A 64-bit integer above 2^53 is rounded.
double load(Scalar scalar, const std::byte* place);

/// As CUDA spells the type: `unsigned char`.
std::string_view to_string(Scalar scalar);

}  // namespace wf
