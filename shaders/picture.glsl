// Reads a scene's buffers in place, as 32-bit words. The program defines the pixel format (BITS, REAL, SIGNED, CHANNELS,
// BGR, FULL_SCALE), HEIGHTS if there is a buffer of them, PAGED if the words are in a 2D texture, SHORT_ROW if the last
// row is short, and SHIFTED if numbers are measured from `number_origin`.

#if PAGED
#define Words usampler2D
uint word_at(Words words, int index) {
    int width = textureSize(words, 0).x;
    int texel = index >> 2;
    return texelFetch(words, ivec2(texel % width, texel / width), 0)[index & 3];
}
#else
#define Words usamplerBuffer
uint word_at(Words words, int index) { return texelFetch(words, index).r; }
#endif

uniform Words picture_words;
uniform Words height_words;
uniform sampler2D colormap;
uniform ivec2 picture_size;
uniform int element_count;
uniform uvec2 number_origin;  // This and the next are a NumberScale.
uniform int number_unit;
uniform bool flip;
uniform vec2 colour_range;  // The low end, and one over the span.

int index_of(ivec2 shown) { return (flip ? picture_size.y - 1 - shown.y : shown.y) * picture_size.x + shown.x; }

bool holds_data(int index) { return SHORT_ROW == 0 || index < element_count; }

float element_at(int index) {
#if BITS == 64
    uvec2 bits = uvec2(word_at(picture_words, 2 * index), word_at(picture_words, 2 * index + 1));
#elif BITS == 32
    uint bits = word_at(picture_words, index);
#elif BITS == 16
    uint bits = word_at(picture_words, index >> 1) >> uint(16 * (index & 1)) & 65535u;
#else
    uint bits = word_at(picture_words, index >> 2) >> uint(8 * (index & 3)) & 255u;
#endif

#if REAL && BITS == 64
    return SHIFTED == 1 ? double_difference(bits, number_origin, number_unit) : double_value(bits, number_unit);
#elif REAL && BITS == 32
    return uintBitsToFloat(bits);
#elif REAL
    return half_value(bits);
#elif BITS == 64
    return SIGNED == 1 ? signed_difference(bits, number_origin) : unsigned_difference(bits, number_origin);
#elif SHIFTED
    return signed_difference(uvec2(bits, SIGNED == 1 ? uint(int(bits) >> 31) : 0u), number_origin);
#elif SIGNED
    return float(int(bits << uint(32 - BITS)) >> (32 - BITS));
#else
    return float(bits);
#endif
}

// Red, green and blue in their own units. One channel comes three times.
vec3 channels_at(int index) {
#if CHANNELS == 1
    vec3 values = vec3(element_at(index));
#elif BITS == 8 && !SIGNED && CHANNELS == 4
    vec3 values = vec3(uvec3(word_at(picture_words, index)) >> uvec3(0, 8, 16) & 255u);
#else
    int first = CHANNELS * index;
    vec3 values = vec3(element_at(first), element_at(first + 1), element_at(first + 2));
#endif
    return BGR == 1 ? values.bgr : values;
}

// Unlike clamp, this is defined for NaN.
float saturated(float value) { return value > 0.0 ? min(value, 1.0) : 0.0; }

vec3 colour_at(int index) {
    vec3 values = channels_at(index);
#if CHANNELS == 1
    float fraction = saturated((values.r - colour_range.x) * colour_range.y);
    return texelFetch(colormap, ivec2(roundEven(fraction * float(textureSize(colormap, 0).x - 1)), 0), 0).rgb;
#elif BITS == 8 && !SIGNED
    return values / 255.0;
#else
    values /= float(FULL_SCALE);
    return roundEven(255.0 * vec3(saturated(values.r), saturated(values.g), saturated(values.b))) / 255.0;
#endif
}

// What a height can come from: red, green, blue and luma, or the field's value four times.
vec4 heights_at(int index) {
#if HEIGHTS
    return vec4(uintBitsToFloat(word_at(height_words, index)));
#elif CHANNELS == 1
    return vec4(element_at(index));
#else
    vec3 values = channels_at(index);
    return vec4(values, dot(values, vec3(0.2126, 0.7152, 0.0722)));
#endif
}

bool all_finite(vec4 values) { return all(notEqual(floatBitsToUint(values) & 0x7F800000u, uvec4(0x7F800000u))); }
