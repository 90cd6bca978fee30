// Each case fetches from a texture of its own, at random places in and around it, and at texels' corners and centres.
__device__ float place(const Io& io, int k, int texels) {
    const float anywhere = (io.unit(k) * 3 - 1) * texels;
    return io.id() & 1 ? anywhere : floorf(anywhere * 2) / 2;
}
__device__ float fraction(const Io& io, int k) { return io.id() & 1 ? io.unit(k) * 5 - 2 : int(io.noise(k) % 80) / 16.0f - 2; }

CASE(texture_point_clamp, "texel=f32 size=7x5 filter=point edge=clamp") {
    io.put(tex2D<float>(io.texture, place(io, 0, 7), place(io, 1, 5)));
}
CASE(texture_point_border, "texel=f32 size=7x5 filter=point edge=border") {
    io.put(tex2D<float>(io.texture, place(io, 0, 7), place(io, 1, 5)));
}
CASE(texture_point_normalised_wrap, "texel=f32 size=8x5 filter=point edge=wrap normalised") {
    io.put(tex2D<float>(io.texture, fraction(io, 0), fraction(io, 1)));
}
CASE(texture_point_normalised_clamp, "texel=f32 size=8x5 filter=point edge=clamp normalised") {
    io.put(tex2D<float>(io.texture, fraction(io, 0), fraction(io, 1)));
}
CASE(texture_point_normalised_mirror, "texel=f32 size=8x5 filter=point edge=mirror normalised") {
    io.put(tex2D<float>(io.texture, fraction(io, 0), fraction(io, 1)));
}
CASE(texture_point_normalised_border, "texel=f32 size=8x5 filter=point edge=border normalised") {
    io.put(tex2D<float>(io.texture, fraction(io, 0), fraction(io, 1)));
}
CASE(texture_linear_clamp, "texel=f32 size=7x5 filter=linear edge=clamp") {
    io.put(tex2D<float>(io.texture, place(io, 0, 7), place(io, 1, 5)));
}
CASE(texture_linear_border, "texel=f32 size=7x5 filter=linear edge=border") {
    io.put(tex2D<float>(io.texture, place(io, 0, 7), place(io, 1, 5)));
}
CASE(texture_linear_normalised_wrap, "texel=f32 size=8x5 filter=linear edge=wrap normalised") {
    io.put(tex2D<float>(io.texture, fraction(io, 0), fraction(io, 1)));
}
CASE(texture_linear_normalised_clamp, "texel=f32 size=8x5 filter=linear edge=clamp normalised") {
    io.put(tex2D<float>(io.texture, fraction(io, 0), fraction(io, 1)));
}
CASE(texture_linear_normalised_mirror, "texel=f32 size=8x5 filter=linear edge=mirror normalised") {
    io.put(tex2D<float>(io.texture, fraction(io, 0), fraction(io, 1)));
}
CASE(texture_linear_normalised_border, "texel=f32 size=8x5 filter=linear edge=border normalised") {
    io.put(tex2D<float>(io.texture, fraction(io, 0), fraction(io, 1)));
}
CASE(texture_row, "texel=f32 size=37 filter=linear") {
    io.put(tex1D<float>(io.texture, place(io, 0, 37)));
}
CASE(texture_volume, "texel=f32 size=7x5x3 filter=linear") {
    io.put(tex3D<float>(io.texture, place(io, 0, 7), place(io, 1, 5), place(io, 2, 3)));
}
CASE(texture_of_memory, "texel=u32 size=37 edge=border plain") {
    io.put(tex1Dfetch<u32>(io.texture, int(io.noise(0) % 57) - 10));
}
CASE(texture_bytes, "texel=u8 channels=4 size=7x5") {
    uchar4 t = tex2D<uchar4>(io.texture, place(io, 0, 7), place(io, 1, 5));
    io.put(t.x, t.y, t.z, t.w);
}
CASE(texture_u8_fractions, "texel=u8 channels=2 size=7x5 filter=linear fractions") {
    float2 t = tex2D<float2>(io.texture, place(io, 0, 7), place(io, 1, 5));
    io.put(t.x, t.y);
}
CASE(texture_u16_fractions, "texel=u16 channels=2 size=7x5 filter=linear fractions") {
    float2 t = tex2D<float2>(io.texture, place(io, 0, 7), place(io, 1, 5));
    io.put(t.x, t.y);
}
CASE(texture_i16_fractions, "texel=i16 channels=2 size=7x5 filter=linear fractions") {
    float2 t = tex2D<float2>(io.texture, place(io, 0, 7), place(io, 1, 5));
    io.put(t.x, t.y);
}
CASE(texture_gather, "texel=f32 channels=2 size=7x5") {
    float4 t = tex2Dgather<float4>(io.texture, place(io, 0, 7), place(io, 1, 5), 1);
    io.put(t.x, t.y, t.z, t.w);
}
