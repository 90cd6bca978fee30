#include "support/scratch.hpp"

#include <cstdlib>

#include "core/error.hpp"
#include "core/files.hpp"

namespace wf::test {
namespace fs = std::filesystem;

Scratch::Scratch() {
    std::string name = fs::temp_directory_path() / "warpfield-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw Error("Cannot make a temporary folder.");
    path_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const fs::path& name, std::string_view bytes) const {
    fs::create_directories((path_ / name).parent_path());
    write_file(path_ / name, bytes);
    return path_ / name;
}

std::string read(const fs::path& path) { return read_file(path, std::size_t{1} << 30); }

}  // namespace wf::test
