#include "browser/stand_ins.hpp"

#include "core/parallel.hpp"
#include "sim/generate/fused_run.hpp"

// What takes the place of the files that web/CMakeLists.txt leaves out. A worker has one thread, no files, and no way
// to run machine code.

namespace wf {
namespace {

const Image* input = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

}  // namespace

void browser::use_as_input(const Image& image) { input = &image; }

Image read_image(const std::filesystem::path& /*path*/) { return *input; }

Size image_size(const std::filesystem::path& /*path*/) { return input->size; }

int usable_cores() { return 1; }

void run_side_by_side(int count, const std::function<void(int)>& work) {
    for (int number = 0; number < count; ++number) work(number);
}

void sim::fuse_runs(DecodedKernel& /*program*/, bool /*observed*/) {}

}  // namespace wf
