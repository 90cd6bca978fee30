#include <cooperative_groups.h>
#include <cuComplex.h>

namespace cg = cooperative_groups;

CASE(block_and_tile_groups, "grid=3 block=32x4") {
    __shared__ u32 values[128];
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    values[block.thread_rank()] = io.noise(0);
    block.sync();
    u32 v = values[block.size() - 1 - block.thread_rank()];
    io.put(v, tile.thread_rank(), tile.meta_group_rank(), tile.shfl_down(v, 2), tile.ballot(v & 1), tile.any(v % 9 == 0));
}
CASE(complex_numbers, "") {
    cuFloatComplex a = make_cuFloatComplex(io.unit(0), io.unit(1)), b = make_cuFloatComplex(io.unit(2) + 1, io.unit(3));
    io.put(cuCrealf(cuCmulf(a, b)), cuCimagf(cuCdivf(a, b)), cuCabsf(cuCaddf(a, b)));
}
