CASE(indices_1d, "grid=7 block=100") { io.put(threadIdx.x, blockIdx.x, blockDim.x, gridDim.x, warpSize); }
CASE(indices_3d, "grid=2x3x2 block=5x7x3") {
    u32 lane, before;
    asm("mov.u32 %0, %%laneid; mov.u32 %1, %%lanemask_lt;" : "=r"(lane), "=r"(before));
    io.put(threadIdx.x, threadIdx.y, threadIdx.z, blockIdx.x, blockIdx.y, blockIdx.z, blockDim.z, gridDim.y, lane, before);
}
CASE(blocks_of_one_thread, "grid=40x25 block=1") {
    __shared__ u32 mine;
    mine = io.noise(0);
    __syncthreads();
    io.put(blockIdx.x, blockIdx.y, mine + 1, __ballot_sync(1, true), __syncthreads_count(blockIdx.x & 1));
}
CASE(nested_branches, "") {
    u32 a = io.noise(0), v = 1;
    if (a & 1) {
        v = a & 2 ? io.noise(1) / (a | 1) : io.noise(2) % 1000;
        if (a & 4) io.scratch<u32>(io.id())[0] = v;
    } else if (a & 8 && io.noise(3) > a) {
        v = io.noise(4);
    }
    io.put(v);
}
CASE(divergent_loop, "") {
    u32 n = io.noise(0) % 5000 + 1, steps = 0;
    for (; n != 1; ++steps) n = n & 1 ? 3 * n + 1 : n / 2;
    io.put(steps);
}
CASE(break_and_continue, "") {
    u32 sum = 0;
    for (u32 i = 0; i < io.noise(0) % 20; ++i) {
        if (io.noise(i) % 3 == 0) continue;
        for (u32 j = 0; j < 9; ++j) {
            if (io.noise(i + j) % 7 == 0) break;
            sum = sum * 3 + j;
        }
        if (sum % 11 == 0) break;
    }
    io.put(sum);
}
CASE(early_return, "") {
    for (int k = 0; k < 5; ++k) {
        if (io.noise(k) % 4 == 0) return;
        io.put(k + 1);
    }
}
CASE(jump_into_a_loop, "") {
    u32 v = io.noise(0), turns = 0;
    if (v & 1) goto middle;
top:
    v = v * 5 + io.noise(turns);
middle:
    v ^= v >> 3;
    if (++turns < (v & 15)) goto top;
    io.put(v, turns);
}
CASE(switch_with_fallthrough, "") {
    u32 v = io.noise(1);
    switch (io.noise(0) % 14) {
    case 0: v += io.noise(2); break;
    case 1: v *= 3;
    case 2: v ^= io.noise(3); break;
    case 3: v /= io.noise(4) | 1; break;
    case 4: return;
    case 5: v = __brev(v);
    case 6: v -= 9;
    case 7: v >>= 2; break;
    case 8: v = __popc(v); break;
    case 9: v = io.noise(v & 7); break;
    case 11: v = ~v; break;
    default: v = 42;
    }
    io.put(v);
}
CASE(jump_table, "") {
    u32 v = io.noise(1);
    asm("{ table: .branchtargets one, two, three; brx.idx %1, table;"
        "one: add.u32 %0, %0, 1; bra done; two: mul.lo.u32 %0, %0, 3; three: not.b32 %0, %0; done: }"
        : "+r"(v) : "r"(io.noise(0) % 3));
    io.put(v);
}

struct Mixed { char tag; double weight; short counts[3]; float4 colour; };

__device__ __noinline__ Mixed blend(Mixed m, float by, u32* calls) {
    ++*calls;
    if (by > 0.5f) return m;
    return {char(m.tag + 1), m.weight * by, {m.counts[2], m.counts[0], 7}, {m.colour.w, by, m.colour.x, 1}};
}
CASE(calls_with_structs, "") {
    u32 calls = 0;
    Mixed m{char(io.noise(0)), io.unit(1), {1, short(io.noise(2)), 3}, {io.unit(3), 0, 0, io.unit(4)}};
    for (u32 i = 0; i < io.noise(5) % 4; ++i) m = blend(m, io.unit(i), &calls);
    io.put(m.tag, m.weight, m.counts[0], m.counts[1], m.colour.x, m.colour.z, calls);
}

__device__ __noinline__ u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
CASE(recursion, "grid=2") { io.put(fibonacci(io.noise(0) % 9)); }

__device__ __noinline__ u32 pong(u32 n, u32* outer);
__device__ __noinline__ u32 ping(u32 n, u32* outer) {
    u32 mine[2] = {n, *outer};
    return n == 0 ? *outer : pong(n - 1, &mine[n & 1]) * 3 + mine[0];
}
__device__ __noinline__ u32 pong(u32 n, u32* outer) { return n == 0 ? 1 : ping(n - 1, outer) + ++*outer; }
CASE(mutual_recursion_with_frames, "grid=2") {
    u32 seed = io.noise(1);
    u32 result = ping(io.noise(0) % 7, &seed);
    io.put(result, seed);
}

__device__ u32 twice(u32 v) { return 2 * v; }
__device__ u32 reversed(u32 v) { return __brev(v); }
__device__ u32 digits(u32 v) { u32 n = 0; for (; v; v /= 10) ++n; return n; }
__device__ u32 (*operations[3])(u32) = {twice, reversed, digits};
CASE(function_pointers, "") { io.put(operations[io.noise(0) % 3](io.word(1)), operations[blockIdx.x % 3](io.word(1))); }

struct Shape { __device__ virtual float area() const = 0; };
struct Disc : Shape { float r; __device__ Disc(float v) : r(v) {} __device__ float area() const override { return 3.14f * r * r; } };
struct Box : Shape { float a; __device__ Box(float v) : a(v) {} __device__ float area() const override { return a * 2; } };
__device__ __noinline__ float measure(const Shape& shape) { return shape.area(); }
CASE(virtual_calls, "") {
    Disc disc(io.unit(0));
    Box box(io.unit(1));
    io.put(measure(io.noise(2) & 1 ? static_cast<const Shape&>(disc) : box));
}
CASE(escape_time, "") {
    float cx = 3 * io.unit(0) - 2, cy = 2 * io.unit(1) - 1, x = 0, y = 0;
    int n = 0;
    for (; n < 100 && x * x + y * y < 4; ++n) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    io.put(n, x);
}
