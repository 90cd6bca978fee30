// Axis lines and glyphs, already projected into the whole picture's device coordinates.
layout(location = 0) in vec3 device;
layout(location = 1) in vec4 shape_in;
layout(location = 2) in vec4 colour_in;

uniform mat4 to_tile;

out vec4 shape;
out vec4 colour;

void main() {
    shape = shape_in;
    colour = colour_in;
    gl_Position = to_tile * vec4(device, 1.0);
}
