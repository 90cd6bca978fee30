CASE(int32_arithmetic, "") {
    u32 a = io.word(0), b = io.word(1), c = io.word(2);
    io.put(a + b, a - b, a * b, a * b + c, 0u - a, __umulhi(a, b), __mulhi(a, b), u64(a) * b, s64(int(a)) * int(b) + c);
}
CASE(int32_division, "") {
    u32 a = io.word(0), b = io.word(1) ? io.word(1) : 3;
    int d = int(b) == -1 ? -5 : int(b);
    io.put(a / b, a % b, int(a) / d, int(a) % d, a / 7, int(a) / 7, int(a) % 16, int(a) / -8);
}
CASE(int32_division_by_zero, "") {
    u32 a = io.word(0), zero = io.word(1) & (blockDim.z - 1);
    io.put(a / zero);  // The remainder is left out: the GPU gives one value optimised and another with -G.
}
CASE(int32_order, "") {
    u32 a = io.word(0), b = io.word(1);
    io.put(min(a, b), max(a, b), min(int(a), int(b)), max(int(a), int(b)), abs(int(a) | 1), a < b, int(a) < int(b),
           a >= b, int(a) <= int(b), a == b, __sad(a, b, 1), __usad(a, b, 1), __hadd(int(a), int(b)), __urhadd(a, b));
}
CASE(int32_logic, "") {
    u32 a = io.word(0), b = io.word(1), c = io.word(2), table;
    asm("lop3.b32 %0, %1, %2, %3, 0xB4;" : "=r"(table) : "r"(a), "r"(b), "r"(c));
    io.put(a & b, a | b, a ^ b, ~a, !a, (a && b) != (c > 5), (a > 9) ^ (b > 9), table);
}
CASE(int32_shifts, "") {
    u32 a = io.word(0), b = io.word(1), c = io.word(2), left, right, sign;
    asm("shl.b32 %0, %3, %4; shr.u32 %1, %3, %4; shr.s32 %2, %3, %4;" : "=&r"(left), "=&r"(right), "=&r"(sign) : "r"(a), "r"(b));
    io.put(a << (b & 31), a >> (b & 31), int(a) >> (b & 31), left, right, sign, __funnelshift_l(a, c, b),
           __funnelshift_r(a, c, b), __funnelshift_lc(a, c, b), __funnelshift_rc(a, c, b));
}
CASE(bit_counts, "") {
    u32 a = io.word(0);
    u64 w = io.wide(1);
    io.put(__popc(a), __clz(a), __ffs(a), __brev(a), __popcll(w), __clzll(w), __ffsll(w), __brevll(w));
}
CASE(bit_fields, "") {
    u32 a = io.word(0), b = io.word(1), start = io.noise(2) % 40, length = io.noise(3) % 40, u, s, inserted, top, signed_top;
    asm("bfe.u32 %0, %1, %2, %3;" : "=r"(u) : "r"(a), "r"(start), "r"(length));
    asm("bfe.s32 %0, %1, %2, %3;" : "=r"(s) : "r"(a), "r"(start), "r"(length));
    asm("bfi.b32 %0, %1, %2, %3, %4;" : "=r"(inserted) : "r"(a), "r"(b), "r"(start), "r"(length));
    asm("bfind.u32 %0, %1;" : "=r"(top) : "r"(a));
    asm("bfind.shiftamt.s32 %0, %1;" : "=r"(signed_top) : "r"(a));
    io.put(u, s, inserted, top, signed_top, (a >> 5) & 0x3FF);
}
CASE(byte_permutes, "") {
    u32 a = io.word(0), b = io.word(1), with_signs;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(with_signs) : "r"(a), "r"(b), "r"(io.noise(2)));
    io.put(__byte_perm(a, b, io.noise(2)), __byte_perm(a, b, 0x5140), with_signs);
}
CASE(int24_and_dot_products, "") {
    u32 a = io.word(0), b = io.word(1), c = io.word(2);
    io.put(__mul24(a, b), __umul24(a, b), __dp4a(a, b, c), __dp4a(int(a), int(b), int(c)), __dp2a_lo(a, b, c),
           __dp2a_hi(int(a), int(b), int(c)));
}
CASE(packed_bytes, "") {
    u32 a = io.word(0), b = io.word(1);
    io.put(__vadd4(a, b), __vaddus4(a, b), __vsubss2(a, b), __vabsdiffu4(a, b), __vavgu4(a, b), __vmaxu4(a, b),
           __vcmpgts2(a, b), __vsadu4(a, b));
}
CASE(int8, "") {
    unsigned char a = io.word(0), b = io.word(1);
    signed char c = io.word(0), d = io.word(1);
    io.put((unsigned char)(a + b), (signed char)(c * d), c >> 2, a / (b | 1), c % (d | 1), c < d, a < b);
}
CASE(int16, "") {
    unsigned short a = io.word(0), b = io.word(1);
    short c = io.word(0), d = io.word(1);
    io.put((unsigned short)(a - b), short(c * d), short(c >> (b & 15)), (unsigned short)(a / (b | 1)), short(c / 5),
           short(c < d ? c : d), u32(a) * b, short(-c));
}
CASE(int64_arithmetic, "") {
    u64 a = io.wide(0), b = io.wide(1);
    io.put(a + b, a - b, a * b, a * b + 77, __umul64hi(a, b), __mul64hi(a, b), min(a, b), max(s64(a), s64(b)),
           s64(a) < s64(b), llabs(s64(a) | 1));
}
CASE(int64_division_and_shifts, "") {
    u64 a = io.wide(0), b = (io.wide(1) >> (io.noise(2) & 63)) | 2;
    s64 d = s64(b) == -1 ? 9 : s64(b);
    u32 by = io.word(1) & 63;
    io.put(a / b, a % b, s64(a) / d, s64(a) % d, a << by, a >> by, s64(a) >> by, a << by | a >> (-by & 63));
}
CASE(carry_chains, "") {
    u32 a = io.word(0), b = io.word(1), c = io.word(2), low, high, less, borrow;
    asm("add.cc.u32 %0, %2, %3; addc.u32 %1, %4, 0;" : "=&r"(low), "=&r"(high) : "r"(a), "r"(b), "r"(c));
    asm("sub.cc.u32 %0, %2, %3; subc.u32 %1, %4, 0;" : "=&r"(less), "=&r"(borrow) : "r"(a), "r"(b), "r"(c));
    io.put(low, high, less, borrow);
    asm("mad.lo.cc.u32 %0, %2, %3, %4; madc.hi.u32 %1, %2, %3, 0;" : "=&r"(low), "=&r"(high) : "r"(a), "r"(b), "r"(c));
    io.put(low, high);
}
CASE(integer_conversions, "") {
    u32 a = io.word(0), byte, half, positive;
    asm("cvt.sat.u8.s32 %0, %1;" : "=r"(byte) : "r"(a));
    asm("cvt.sat.s16.s32 %0, %1;" : "=r"(half) : "r"(a));
    asm("cvt.sat.u32.s64 %0, %1;" : "=r"(positive) : "l"(io.wide(1)));
    io.put(s64(int(a)), s64(short(a)), s64((signed char)a), u32(io.wide(1)), byte & 255, half & 65535, positive);
}
