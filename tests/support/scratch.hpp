#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace wf::test {

/// An empty temporary folder that lasts as long as the object.
class Scratch {
  public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
    /// Writes a file, with its folders, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

  private:
    std::filesystem::path path_;
};

std::string read(const std::filesystem::path& path);

}  // namespace wf::test
