__constant__ short primes[8] = {2, -3, 5, -7, 11, 13, 17, 19};
__constant__ double halves[2] = {0.5, -0.25};
__device__ int initialised[4] = {10, 20, -30};
__device__ int* second = &initialised[1];

CASE(narrow_loads, "") {
    u32 at = io.noise(0) % 4000;
    io.put(((const signed char*)io.in)[at], ((const unsigned char*)io.in)[at], ((const short*)io.in)[at],
           ((const unsigned short*)io.in)[at], ((const s64*)io.in)[at], __ldg(io.in + at));
}
CASE(narrow_stores, "") {
    io.scratch<unsigned char>(0)[io.id() ^ 5] = io.noise(0);
    io.scratch<short>(512)[2047 - io.id()] = io.noise(1);
}
CASE(vector_accesses, "grid=2") {
    uint4 q = ((const uint4*)io.in)[io.noise(0) % 1000];
    uchar4 b = ((const uchar4*)io.in)[io.id()];
    short2 s = ((const short2*)io.in)[io.id() + 99];
    io.scratch<uint4>(0)[io.id()] = make_uint4(q.w, q.x, q.z, q.y);
    io.scratch<uchar4>(1024)[io.id()] = make_uchar4(b.z, b.w + 1, s.x, b.x);
    io.scratch<uchar3>(1500)[io.id()] = make_uchar3(b.y, s.y, 3);
}
CASE(constant_memory, "") { io.put(primes[io.noise(0) & 7], primes[blockIdx.x], halves[io.id() & 1]); }
CASE(global_variables, "") { io.put(initialised[io.id() & 3], second[io.id() & 1], "warpfield"[io.id() % 10]); }
CASE(local_sort, "") {
    u32 list[9];
    for (int i = 0; i < 9; ++i) {
        int j = i;
        for (u32 v = io.noise(i); ; --j) {
            if (j == 0 || list[j - 1] <= v) { list[j] = v; break; }
            list[j] = list[j - 1];
        }
    }
    io.put(list[0], list[io.id() % 9], list[8]);
}
CASE(local_bytes, "") {
    union { u64 words[3]; unsigned char bytes[24]; float floats[6]; } mix;
    memset(&mix, 7, sizeof mix);
    memcpy(mix.bytes + io.noise(0) % 8, io.in + io.id(), io.noise(1) % 16);
    io.put(mix.words[io.id() % 3], mix.bytes[io.noise(2) % 24]);
}
CASE(shared_transpose, "grid=2x4 block=16x16") {
    __shared__ float tile[16][17];
    tile[threadIdx.y][threadIdx.x] = io.unit(0);
    __syncthreads();
    io.put(tile[threadIdx.x][threadIdx.y]);
}
CASE(dynamic_shared, "grid=3 block=200 shared=1600") {
    extern __shared__ double dynamic[];
    __shared__ char fixed[203];
    dynamic[threadIdx.x] = io.unit(0);
    fixed[threadIdx.x] = io.noise(1);
    __syncthreads();
    io.put(dynamic[199 - threadIdx.x], fixed[(threadIdx.x + 50) % 200]);
}
__device__ __noinline__ u32 bump(u32* anywhere) { return *anywhere += 5; }
CASE(generic_addresses, "") {
    __shared__ u32 common[256];
    u32 mine = io.noise(1);
    common[threadIdx.x] = io.noise(2);
    u32 which = io.noise(0) % 3;
    u32* place = which == 0 ? &mine : which == 1 ? &common[threadIdx.x] : io.scratch<u32>(io.id());
    u32 result = bump(place);
    io.put(result, mine, common[threadIdx.x], __isShared(place), __isGlobal(place), __isLocal(place));
}
CASE(tree_reduction, "grid=2 block=1024") {
    __shared__ float sums[1024];
    sums[threadIdx.x] = io.unit(0);
    for (u32 step = 512; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
    }
    __syncthreads();
    io.put(sums[0]);
}
CASE(prefix_sum, "grid=9 block=75") {
    __shared__ u32 rows[2][75];
    int from = 0;
    rows[0][threadIdx.x] = io.noise(0);
    for (u32 step = 1; step < 75; step *= 2, from ^= 1) {
        __syncthreads();
        rows[from ^ 1][threadIdx.x] = rows[from][threadIdx.x] + (threadIdx.x >= step ? rows[from][threadIdx.x - step] : 0);
    }
    io.put(rows[from][threadIdx.x]);
}
CASE(counting_barriers, "grid=5 block=150") {
    io.put(__syncthreads_count(io.noise(0) & 1));
    io.put(__syncthreads_and(io.noise(1) % 200) != 0);
    io.put(__syncthreads_or(io.noise(2) % 200 == 0) != 0);
}
CASE(barrier_after_warps_left, "") {
    __shared__ u32 values[96];
    if (threadIdx.x >= 96) return;
    values[threadIdx.x] = io.noise(0);
    __syncthreads();
    io.put(values[95 - threadIdx.x]);
}
CASE(global_atomics, "") {
    u32 v = io.noise(0), bin = io.noise(1) % 13;
    atomicAdd(io.scratch<u32>(bin), v);
    atomicSub(io.scratch<int>(16 + bin), int(v));
    atomicMin(io.scratch<int>(32 + bin), int(v));
    atomicMax(io.scratch<u32>(48 + bin), v);
    atomicOr(io.scratch<u32>(64 + bin), v & io.noise(2) & io.noise(3) & io.noise(4) & 0x11111111);
    atomicXor(io.scratch<u32>(80 + bin), v);
    atomicInc(io.scratch<u32>(96 + bin), 50);
    atomicDec(io.scratch<u32>(112 + bin), 50);
    atomicAdd(io.scratch<u64>(128 + bin), io.wide(0));
    atomicMin(io.scratch<s64>(144 + bin), s64(io.wide(0)));
    atomicAdd(io.scratch<float>(160 + bin), float(v & 255));  // Whole numbers add exactly in any order.
    atomicAdd(io.scratch<double>(176 + bin), double(v));
}
CASE(atomic_results, "") {
    u32* mine = io.scratch<u32>(io.id());
    io.put(atomicExch(mine, io.word(0)));
    io.put(atomicCAS(mine, io.word(1), 77));
    io.put(atomicAnd(mine, io.noise(2)));
    io.put(atomicAdd(mine, 1));
}
CASE(shared_histogram, "") {
    __shared__ u32 bins[16];
    if (threadIdx.x < 16) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[io.noise(0) & 15], 1);
    __syncthreads();
    io.put(bins[threadIdx.x & 15]);
}
CASE(atomic_tickets, "") { *io.scratch<u32>(1 + atomicAdd(io.scratch<u32>(0), 1) / 2) = 9; }
CASE(compare_and_swap_loop, "grid=2") {
    u32* product = io.scratch<u32>(io.id() & 3);
    for (u32 seen = 0, assumed = 1; seen != assumed;) {
        assumed = seen;
        seen = atomicCAS(product, assumed, (assumed + 1) * (io.noise(0) | 1) - 1);
    }
}
CASE(lock_within_a_warp, "grid=2 block=64") {
    __shared__ u32 lock;
    __shared__ volatile u32 total;
    if (threadIdx.x == 0) lock = total = 0;
    __syncthreads();
    u32 tries = 0;
    while (atomicCAS(&lock, 0, 1) != 0 && ++tries < 3000000) {}  // Bounded, so that no mistake can hang a GPU.
    total = total + io.noise(0);
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    io.put(total);
}
