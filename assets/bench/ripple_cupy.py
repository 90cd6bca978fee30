"""The gallery's ripple as a CuPy ElementwiseKernel. Takes a width and a height, and prints seconds a launch."""

import statistics
import sys

import cupy

LAUNCHES = 100

ripple = cupy.ElementwiseKernel(
    "int32 width, int32 height, float32 t, raw uint32 colours",
    "uint32 pixel",
    """
    const int index = i;
    const float turn = 6.2831853f;
    float scale = 1.0f / min(width, height);
    float x = (2 * (index % width) + 1 - width) * scale;
    float y = (height - 1 - 2 * (index / width)) * scale;
    float r = sqrtf(x * x + y * y);
    float value = expf(-0.9f * r) * cosf(r * (turn / 0.25f) - turn * 0.75f * t);
    pixel = colours[(int)(__saturatef(0.5f * value + 0.5f) * 1023.0f + 0.5f)];
    """,
    "ripple",
)


def seconds_a_launch(picture: cupy.ndarray, colours: cupy.ndarray) -> float:
    height, width = picture.shape
    start, end = cupy.cuda.Event(), cupy.cuda.Event()
    start.record()
    for _ in range(LAUNCHES):
        ripple(width, height, 0.4, colours, picture)
    end.record()
    end.synchronize()
    return float(cupy.cuda.get_elapsed_time(start, end)) / 1000 / LAUNCHES


def main(width: int, height: int) -> None:
    picture = cupy.empty((height, width), dtype=cupy.uint32)
    colours = cupy.arange(1024, dtype=cupy.uint32) * 16411
    seconds_a_launch(picture, colours)  # Compiles the kernel.
    print(statistics.median(seconds_a_launch(picture, colours) for _ in range(15)))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
