// Decodes every kind of number from 32-bit words, since GL 3.3 has no doubles, halves or 64-bit integers. A 64-bit
// number is a uvec2 with its low word first.

// Exact from 2^-126 to 2^127, and the nearer of those beyond them.
float power_of_two(int exponent) { return intBitsToFloat((clamp(exponent, -126, 127) + 127) << 23); }

// Infinity if the fraction is zero, and otherwise NaN.
float not_finite(bool negative, bool fraction) {
    return uintBitsToFloat(fraction ? 0x7FC00000u : negative ? 0xFF800000u : 0x7F800000u);
}

float half_value(uint bits) {
    int exponent = int(bits >> 10 & 31u);
    uint fraction = bits & 1023u;
    bool negative = bits >= 0x8000u;
    float magnitude = float(exponent == 0 ? fraction : fraction + 1024u) * power_of_two(max(exponent, 1) - 25);
    return exponent == 31 ? not_finite(negative, fraction != 0u) : negative ? -magnitude : magnitude;
}

// a - b for unsigned numbers, rounded only after the subtraction.
float unsigned_difference(uvec2 a, uvec2 b) {
    bool negative = a.y < b.y || (a.y == b.y && a.x < b.x);
    uvec2 larger = negative ? b : a;
    uvec2 smaller = negative ? a : b;
    uint borrow = uint(larger.x < smaller.x);
    float magnitude = float(larger.y - smaller.y - borrow) * 4294967296.0 + float(larger.x - smaller.x);
    return negative ? -magnitude : magnitude;
}

float signed_difference(uvec2 a, uvec2 b) {
    const uvec2 sign_bit = uvec2(0u, 0x80000000u);
    return unsigned_difference(a ^ sign_bit, b ^ sign_bit);
}

int double_exponent(uvec2 bits) { return int(bits.y >> 20 & 2047u); }

uvec2 double_significand(uvec2 bits) {
    return uvec2(bits.x, (bits.y & 0xFFFFFu) | (double_exponent(bits) == 0 ? 0u : 0x100000u));
}

uvec2 doubled(uvec2 number) { return uvec2(number.x << 1, number.y << 1 | number.x >> 31); }

// A significand with that exponent field, in units of 2^unit. One that is too large for a float stays finite.
float in_units(float significand, int exponent, int unit) {
    return significand * power_of_two(-52) * power_of_two(min(max(exponent, 1) - 1023 - unit, 120));
}

// In units of 2^unit.
float double_value(uvec2 bits, int unit) {
    bool negative = bits.y >= 0x80000000u;
    int exponent = double_exponent(bits);
    float magnitude = in_units(unsigned_difference(double_significand(bits), uvec2(0u)), exponent, unit);
    return exponent == 2047 ? not_finite(negative, (bits.x | bits.y << 12) != 0u) : negative ? -magnitude : magnitude;
}

// a - b for a finite b, in units of 2^unit. Only numbers that are close would lose their difference as floats.
float double_difference(uvec2 a, uvec2 b, int unit) {
    ivec2 exponents = max(ivec2(double_exponent(a), double_exponent(b)), 1);
    if ((a.y ^ b.y) >= 0x80000000u || abs(exponents.x - exponents.y) > 1 || exponents.x == 2047) {
        return double_value(a, unit) - double_value(b, unit);
    }
    uvec2 first = double_significand(a);
    uvec2 second = double_significand(b);
    float gap = unsigned_difference(exponents.x > exponents.y ? doubled(first) : first,
                                    exponents.y > exponents.x ? doubled(second) : second);
    return in_units(a.y >= 0x80000000u ? -gap : gap, min(exponents.x, exponents.y), unit);
}
