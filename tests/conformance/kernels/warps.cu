constexpr u32 ALL = 0xFFFFFFFF;

CASE(shuffles, "") {
    u32 v = io.noise(0);
    io.put(__shfl_sync(ALL, v, 3), __shfl_sync(ALL, v, io.noise(1)), __shfl_up_sync(ALL, v, 5), __shfl_down_sync(ALL, v, 9),
           __shfl_xor_sync(ALL, v, 21), __shfl_down_sync(ALL, v, io.noise(1) & 31));
}
CASE(shuffles_in_segments, "") {
    u32 v = io.noise(0);
    io.put(__shfl_sync(ALL, v, 11, 8), __shfl_up_sync(ALL, v, 3, 4), __shfl_down_sync(ALL, v, 5, 16), __shfl_xor_sync(ALL, v, 9, 8));
}
CASE(wide_shuffles, "grid=4 block=8x4x4") {
    io.put(__shfl_xor_sync(ALL, io.precise(0), 7), __shfl_up_sync(ALL, io.wide(1), 1), __shfl_sync(ALL, io.unit(2), 31));
}
CASE(warp_reduction, "") {
    float sum = io.unit(0);
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(ALL, sum, step);
    io.put(sum);
}
CASE(votes, "") {
    u32 v = io.noise(0);
    io.put(__ballot_sync(ALL, v & 1), __all_sync(ALL, v % 40), __any_sync(ALL, v % 40 == 0), __uni_sync(ALL, v % 50 == 0));
}
CASE(votes_in_a_partial_warp, "grid=6 block=45") {
    u32 members = threadIdx.x < 32 ? ALL : 0x1FFF;
    io.put(__ballot_sync(members, io.noise(0) & 1), __all_sync(members, 1), __shfl_sync(members, io.noise(1), 12));
}
CASE(matches, "") {
    int same;
    u32 all = __match_all_sync(ALL, io.noise(0) % 40 == 0, &same);
    io.put(__match_any_sync(ALL, io.noise(0) % 5), __match_any_sync(ALL, u64(io.noise(1) % 3) << 40), all, same);
}
CASE(collectives_under_divergence, "") {
    bool chosen = io.noise(0) % 3 == 0;
    u32 members = __ballot_sync(ALL, chosen), v = io.noise(1);
    if (chosen) {
        v = __shfl_sync(members, v, __ffs(members) - 1) + __ballot_sync(members, v & 1);
    } else {
        v = __match_any_sync(~members, v & 3);
    }
    io.put(v);
}
CASE(reconvergence_after_a_loop, "") {
    u32 v = 0;
    for (u32 i = 0; i < io.noise(0) % 17; ++i) v += io.noise(i);
    io.put(__shfl_xor_sync(ALL, v, 1));
}
CASE(warp_barrier_in_both_branches, "") {
    __shared__ u32 slots[256];
    if (threadIdx.x & 1) {
        slots[threadIdx.x] = io.noise(0) / (io.noise(1) | 1);
        __syncwarp();
        io.put(slots[threadIdx.x - 1]);
    } else {
        slots[threadIdx.x] = io.noise(2);
        __syncwarp();
        io.put(slots[threadIdx.x + 1] + 1);
    }
}
