// Each thread has a texel of its own, so that no two race.
CASE(surface_edges, "texel=u32 size=7x5 surface") {
    const int x = int(io.noise(0) % 15) - 4, y = int(io.noise(1) % 11) - 3;
    io.put(surf2Dread<u32>(io.texture, 4 * x, y, cudaBoundaryModeClamp),
           surf2Dread<u32>(io.texture, 4 * x, y, cudaBoundaryModeZero));
}
CASE(surface_writes, "texel=u8 channels=4 size=60x32 surface") {
    const int x = io.id() % 64, y = io.id() / 64;
    uchar4 t = surf2Dread<uchar4>(io.texture, 4 * x, y, cudaBoundaryModeZero);
    surf2Dwrite(make_uchar4(t.w, t.x, x, y), io.texture, 4 * x, y, cudaBoundaryModeZero);
    io.put(t.x, t.y, t.z, t.w);
}
