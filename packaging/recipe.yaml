# Built by `./run package`, which supplies the version, and pins the bare names below as third_party/environment.yml does.
package:
  name: warpfield
  version: ${{ env.get("WARPFIELD_VERSION") }}

source:
  - path: ..
  # `./run package` has built it, with a toolchain of its own.
  - path: ../build/warpfield-player.html
    target_directory: build

build:
  string: cuda${{ cuda_version | replace(".", "") }}_${{ build_number }}
  script:
    - cmake --preset default -DWARPFIELD_TESTS=OFF -DCMAKE_C_COMPILER="$CC" -DCMAKE_CXX_COMPILER="$CXX"
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
    - cmake --build build --parallel "$CPU_COUNT" --target install

requirements:
  build:
    - gcc_linux-64 15.*
    - gxx_linux-64 15.*
    - sysroot_linux-64 2.28.*
    - cmake
    - ninja
  host:
    - cuda-version
    - cuda-nvrtc-dev
    - cuda-driver-dev
    - cuda-cudart-dev
    - cuda-crt-dev_linux-64
    - cuda-profiler-api
    - libnvjitlink-dev
    - imgui
    - implot
    - glfw
    - glad
    - glm
    - libgl-devel
    - libegl-devel
    - libopengl-devel
    - cli11
    - fmt
    - nlohmann_json
    - libpng
    - libjpeg-turbo
    - libdeflate
    - libexif
    - sdl2
    - libhwy
    - xbyak
    - tbb-devel
    - reproc-cpp
    - font-ttf-ubuntu
    - font-ttf-dejavu-sans-mono
  run:
    # A newer NVRTC would write PTX that neither the simulator nor the guards have been tested on.
    - cuda-version ${{ cuda_version }}.*
    - libnvjitlink ${{ cuda_version }}.*
    - ffmpeg
    # Scenes may include CUDA's own headers.
    - cuda-cudart-dev
    - cuda-crt-dev_linux-64
    - cuda-cccl
    # Whole programs are built with these, and graded in a sandbox.
    - cuda-nvcc-impl
    - cuda-nvcc-tools
    - cuda-profiler-api
    - cuda-nvtx-dev
    - libcurand-dev
    - gxx ${{ "14.*" if cuda_version == "12.9" else "15.*" }}
    - bubblewrap
    - freeglut
    - glew
    - libglu
    - libgl-devel
  ignore_run_exports:
    by_name: [glm]

tests:
  - package_contents:
      bin: [warpfield]
      files: [share/applications/warpfield.desktop, share/icons/hicolor/scalable/apps/warpfield.svg]
  - script:
      - warpfield render ripple --backend sim --size 64x36 --duration 0.1 -o ripple.mp4
      - test -s ripple.mp4
      - warpfield render ripple -o ripple.html
      - echo '#include <cuda_fp16.h>' >half.cu
      - echo '__device__ float field(float x, float y, float t) { return __half2float(__float2half(x)); }' >>half.cu
      - warpfield check half.cu --size 64x36
      - echo '__global__ void k(int* x) { *x = 7; }' >whole.cu
      - echo 'int main() { int* x; cudaMallocManaged(&x, 4); k<<<1, 1>>>(x); cudaDeviceSynchronize(); return *x - 7; }' >>whole.cu
      - warpfield run whole.cu

about:
  summary: CUDA kernels paint animated pixel fields, and show how their grid makes the picture
  license: MIT
  license_file: [LICENSE, third_party/NOTICES.md]
