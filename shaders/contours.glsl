// Contour lines. `level` counts their steps, so a line lies at each whole number, and `change` is how much it changes
// from one screen pixel to the next. src/export/contours.cpp draws the same lines.
vec3 with_contour(vec3 colour, float level, float change, float width) {
    if (!(change > 1e-6 && change < 1.0)) return colour;  // Level ground, a cliff, or NaN.
    float cover = clamp(0.5 * width + 0.5 - abs(fract(level + 0.5) - 0.5) / change, 0.0, 1.0);
    // Lines that crowd together would blot the picture out.
    cover *= 1.0 - smoothstep(0.3, 0.6, change * width);
    bool bright = dot(colour, vec3(0.2126, 0.7152, 0.0722)) > 0.3;
    return mix(colour, vec3(bright ? 0.0 : 1.0), cover * (bright ? 0.65 : 0.5));
}
