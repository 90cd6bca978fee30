#include "check/grading/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "reader/reference/survey.hpp"

namespace wf::check {
namespace {

namespace fs = std::filesystem;

/// The reference, if it is a class that is listed.
using ClassReference = std::optional<fs::path>;

bool is_hidden(const fs::path& path) {
    // An archive made on a Mac has a second tree of hidden files under this name.
    return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
}

bool is_header(const fs::path& path) {
    const std::string extension = lowercase(path.extension().string());
    return extension == ".cuh" || extension == ".h" || extension == ".hpp";
}

fs::path canonical_place(const fs::path& path) {
    std::error_code unknown;
    return fs::weakly_canonical(fs::absolute(path), unknown);
}

bool is_reference(const fs::path& path, const ClassReference& reference) {
    std::error_code unknown;
    return reference && !fs::is_symlink(path, unknown) && fs::equivalent(path, *reference, unknown);
}

struct FolderContents {
    std::vector<fs::path> sources;
    bool has_reference = false;
    std::error_code error;
};

FolderContents contents_of(const fs::path& folder, const ClassReference& reference) {
    FolderContents found;
    for (fs::recursive_directory_iterator entry(folder, found.error), end; !found.error && entry != end;
         entry.increment(found.error)) {
        std::error_code unknown;
        if (is_hidden(entry->path())) {
            entry.disable_recursion_pending();
        } else if (is_reference(entry->path(), reference)) {
            found.has_reference = true;
        } else if (is_cuda_source(entry->path()) && !entry->is_directory(unknown) && !entry->is_other(unknown)) {
            found.sources.push_back(entry->path());
        }
    }
    std::ranges::sort(found.sources);
    return found;
}

std::optional<reader::Survey> survey_of(const fs::path& file) try {
    return reader::survey(scene::read_source(file));
} catch (const Error&) {
    return std::nullopt;  // Its row will say why.
}

/// Host code and helpers that lie beside a kernel, and kernels that are graded through the program that includes them.
std::vector<fs::path> serving_files(std::vector<fs::path> files) {
    if (files.size() < 2) return {};
    std::map<fs::path, reader::Survey> surveys;
    std::set<fs::path> included;
    for (const fs::path& file : files)
        if (auto survey = survey_of(file)) surveys[file] = std::move(*survey);
    const auto has_any_kernel = [](const reader::Survey& survey) {
        return survey.has_kernel || std::ranges::any_of(survey.includes, &reader::IncludedFile::has_kernel);
    };
    if (std::ranges::none_of(surveys, [&](const auto& it) { return has_any_kernel(it.second); })) return {};
    for (const auto& [file, survey] : surveys)
        for (const reader::IncludedFile& include : survey.includes)
            if (!survey.has_kernel && include.path != canonical_place(file)) included.insert(include.path);
    std::erase_if(files, [&](const fs::path& file) {
        const auto found = surveys.find(file);
        if (found == surveys.end() || !found->second.has_code) return true;
        return has_any_kernel(found->second) && !included.contains(canonical_place(file));
    });
    return files;
}

void add_students_folder(const fs::path& folder, const ClassReference& reference, std::vector<Submission>& rows) {
    FolderContents contents = contents_of(folder, reference);
    const std::string unreadable =
        contents.error ? fmt::format("Cannot read all of {}: {}.", folder.string(), contents.error.message()) : "";
    if (!reference && contents.error) throw Error(unreadable);
    const std::vector<fs::path> serving = reference ? serving_files(contents.sources) : std::vector<fs::path>();
    for (const fs::path& file : contents.sources) {
        Submission& row = rows.emplace_back(Submission{.name = file.string(), .own = canonical_place(folder)});
        if (std::ranges::count(serving, file) > 0) row.passed_over = "another file in its folder stands for it";
    }
    if (contents.error) {
        rows.push_back({folder.string(), unreadable});
    } else if (reference && contents.sources.empty() && !contents.has_reference) {
        rows.push_back({folder.string(), fmt::format("There is no .cu file in {}.", folder.string())});
    }
}

std::vector<Submission> rows_in(const fs::path& folder, const ClassReference& reference) {
    std::error_code error;
    std::set<fs::path> entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        if (!is_hidden(entry->path())) entries.insert(entry->path());
    if (error) throw Error(fmt::format("Cannot read all of {}: {}.", folder.string(), error.message()));
    std::vector<Submission> rows;
    for (const fs::path& path : entries) {
        if (fs::is_directory(path, error)) {
            add_students_folder(path, reference, rows);
        } else if (is_reference(path, reference) || fs::is_other(path, error)) {
            continue;
        } else if (is_cuda_source(path)) {
            rows.push_back({path.string(), {}, canonical_place(folder) / path.filename()});
        } else if (reference && !is_header(path)) {
            rows.push_back({.name = path.string(), .passed_over = "it is no .cu file"});
        }
    }
    return rows;
}

/// Whether all its sources lie in folders, and in more than one.
bool has_students_folders(const fs::path& folder) {
    std::set<fs::path> tops;
    for (const fs::path& file : contents_of(folder, {}).sources) {
        const fs::path inner = file.lexically_relative(folder);
        if (!inner.has_parent_path()) return false;
        tops.insert(*inner.begin());
    }
    return tops.size() > 1;
}

/// A file that was named has its folder to itself, unless another that was named lies there too.
void widen_to_folders(std::vector<Submission>& rows) {
    const std::vector<Submission> before = rows;
    for (Submission& row : rows) {
        if (row.own.empty() || !row.own_folder().empty()) continue;
        const fs::path folder = row.own.parent_path();
        const auto is_there = [&](const Submission& other) { return lies_in(other.own, folder); };
        if (std::ranges::count_if(before, is_there) == 1) row.own = folder;
    }
}

std::vector<Submission> list_rows(const std::vector<std::string>& names, const ClassReference& reference) {
    std::vector<Submission> rows;
    std::error_code unknown;
    const auto is_folder = [&](const std::string& name) { return fs::is_directory(name, unknown); };
    // `class/*` names each student's folder.
    const bool of_students = reference && std::ranges::count_if(names, is_folder) > 1;
    for (const std::string& name : names) {
        const bool built_in = std::ranges::count(scene::built_ins(), name, &scene::BuiltIn::name) > 0;
        if (!is_folder(name) || (built_in && contents_of(name, reference).sources.empty())) {
            rows.push_back({name, {}, fs::is_regular_file(name, unknown) ? canonical_place(name) : fs::path()});
        } else if (of_students && !has_students_folders(name)) {
            add_students_folder(name, reference, rows);
        } else {
            const std::vector<Submission> inside = rows_in(name, reference);
            if (std::ranges::none_of(inside, &std::string::empty, &Submission::passed_over))
                throw Error(fmt::format("There is no .cu file to check in {}.", name));
            rows.insert(rows.end(), inside.begin(), inside.end());
        }
    }
    // In a class, only a list such as `class/*/kernel.cu` shows that a file's folder is its author's.
    if (!reference || (names.size() > 1 && std::ranges::none_of(names, is_folder))) widen_to_folders(rows);
    return rows;
}

}  // namespace

fs::path Submission::own_folder() const {
    std::error_code unknown;
    return fs::is_directory(own, unknown) ? own : fs::path();
}

std::vector<Submission> list_scenes(const std::vector<std::string>& names) { return list_rows(names, std::nullopt); }

std::vector<Submission> list_class(const std::vector<std::string>& names, const fs::path& reference) {
    return list_rows(names, reference);
}

std::vector<fs::path> others_work(const Submission& own, const std::vector<Submission>& all) {
    std::vector<fs::path> others;
    for (const Submission& other : all)
        if (!other.own.empty() && !lies_in(own.own, other.own)) others.push_back(other.own);
    return others;
}

bool lies_in(const fs::path& path, const fs::path& place) {
    return std::mismatch(place.begin(), place.end(), path.begin(), path.end()).first == place.end();
}

bool is_cuda_source(const fs::path& path) { return lowercase(path.extension().string()) == ".cu"; }

}  // namespace wf::check
