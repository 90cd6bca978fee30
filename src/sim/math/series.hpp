#pragma once

#include <array>

/// The constants of the approximate instructions. Each series starts with its lowest power.
namespace wf::sim::series {

/// 1 / 2π, as a float and what that leaves over.
inline constexpr std::array turns_a_radian{0.15915494F, 6.4206383e-9F};
/// sin(2πt) / t, in powers of t².
inline constexpr std::array sine{6.2831853F, -41.341702F, 81.605249F, -76.705860F, 42.058694F, -15.094643F, 3.8199526F};
inline constexpr std::array power_of_two{1.0F,          0.69314718F,   0.24022651F,    0.055504109F,
                                         0.0096181291F, 0.0013333558F, 0.00015403530F, 1.5252734e-5F};

/// log2(m) / s, in powers of s², where s is (m - 1) / (m + 1).
inline constexpr std::array logarithm{2.8853901F, 0.96179669F, 0.57707802F, 0.41219858F, 0.32059890F};

}  // namespace wf::sim::series
