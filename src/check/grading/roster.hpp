#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wf::check {

/// One row of a class's marks.
struct Submission {
    std::string name;     ///< A file or a built-in scene; with a `problem`, a folder.
    std::string problem;  ///< Why there is nothing to check.
    /// All that is its author's, as a canonical path: their folder, or just the file if others' lie beside it. Empty
    /// for what is no file.
    std::filesystem::path own;
    std::string passed_over;  ///< Why it gets no row after all, as in "it is no .cu file".

    /// `own` if that is a folder, and else empty.
    std::filesystem::path own_folder() const;
};

/// The names, with each folder replaced by the `.cu` files at any depth in it, in order of path. Hidden files are
/// skipped. Throws an Error for a folder that has none.
std::vector<Submission> list_scenes(const std::vector<std::string>& names);

/// The same without the reference, for a class. Each folder within a named one is a student's. It gets a row even if it
/// has no `.cu` file.
std::vector<Submission> list_class(const std::vector<std::string>& names, const std::filesystem::path& reference);

/// What belongs to the authors of the other submissions.
std::vector<std::filesystem::path> others_work(const Submission& own, const std::vector<Submission>& all);

/// Whether the path is `place`, or is somewhere inside it. Both are canonical.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& place);
bool is_cuda_source(const std::filesystem::path& path);

}  // namespace wf::check
