uniform sampler2D glyphs;  // Distance fields, with the outline at one half.

// A line: the pixels from its middle, its half width, and 0. A glyph: its place in the atlas, and how many screen
// pixels the atlas's values 0 and 1 lie apart. Last come the pixels by which the shape is grown.
in vec4 shape;
in vec4 colour;

out vec4 result;

void main() {
    float inside = shape.z > 0.0 ? (textureLod(glyphs, shape.xy, 0.0).r - 0.5) * shape.z : shape.y - abs(shape.x);
    result = vec4(colour.rgb, colour.a * clamp(inside + shape.w + 0.5, 0.0, 1.0));
}
