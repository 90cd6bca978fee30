#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "inspect/source/listing.hpp"
#include "launch/sequence.hpp"
#include "ptx/debug/parameters.hpp"
#include "runner/build/build.hpp"
#include "runner/build/debug_units.hpp"
#include "runner/record.hpp"

namespace wf::runner {

/// What the debug information says of a kernel.
struct KernelFacts {
    std::string name;
    std::filesystem::path file;
    bool is_users = false;                   ///< Rather than a library's, such as Thrust's.
    std::vector<ptx::Parameter> parameters;  ///< Empty if they are not known.
    /// The `-G` code, whose main file is the kernel's. Null if there is none.
    std::shared_ptr<const DebugCode> debug_code;
    std::set<std::string> variables;  ///< Those that the `-G` code has.
    std::vector<std::filesystem::path> users_files;
    std::vector<Diagnostic> warnings;
};

/// One run of a whole program that has ended, with the lines, names and types that its record lacks. Any thread may use
/// it. What reads the record or the debug information throws Error.
class Run {
  public:
    Run(std::shared_ptr<const Workspace> workspace, ProgramSources sources, const recording::Request& request);

    /// Runs the executable, and reads what it recorded. The command's line holds the program's own arguments. If that
    /// is stopped, `interrupted` says so, and the record has what happened until then.
    void execute(const std::filesystem::path& executable, Command command, const std::stop_token& stop);

    int exit_status = 0;
    Shuffle shuffle;  ///< The order in which its launches ran.
    bool interrupted = false;
    /// Where the sources really are, if the workspace has only a copy: the copy's folder, and then theirs.
    std::pair<std::filesystem::path, std::filesystem::path> copied_folder;

    const Record& record() const { return record_; }
    const ProgramSources& sources() const { return sources_; }
    std::uint64_t launch_count() const;
    /// Null if that launch's memory was not kept.
    const recording::KeptLaunch* kept_launch(std::uint64_t number) const;

    const KernelFacts& kernel_of(const recording::Launch& launch) const;
    /// The optimised PTX, whose main file is the kernel's.
    std::string ptx_of(const recording::Launch& launch) const;
    /// Empty if it cannot be read.
    const inspect::SourceFile& source(const std::filesystem::path& file) const;
    std::string text_of(const std::filesystem::path& file) const;

    /// With the name and the type of the first parameter that receives it. The name is empty if none does.
    Array array_of(const recording::Allocation& allocation) const;
    /// `'out'`, or `the memory from line 17`.
    std::string in_words(const recording::Allocation& allocation) const;
    /// As the user would name the file. For the first source, that is how they did.
    std::string name_of(const std::filesystem::path& file) const;

  private:
    struct DebugModule;

    const DebugModule* debug_module_of(const recording::Launch& launch) const;
    const recording::Code& code_of(const recording::Launch& launch) const;

    std::shared_ptr<const Workspace> workspace_;
    ProgramSources sources_;
    Record record_;
    std::filesystem::path executable_;
    /// For each allocation, the launches and the arguments that first pointed into it.
    std::multimap<std::uint64_t, std::pair<const recording::Launch*, std::size_t>> receivers_;

    mutable std::recursive_mutex mutex_;
    mutable std::map<std::string, std::vector<DebugUnit>> units_;  ///< By object.
    mutable std::map<const DebugUnit*, std::shared_ptr<const DebugModule>> modules_;
    mutable std::map<std::pair<std::uint32_t, std::string>, KernelFacts> kernels_;
    mutable std::map<std::filesystem::path, inspect::SourceFile> files_;
};

/// A launch's argument as a whole number, if its parameter is one.
std::optional<std::int64_t> whole_number(const KernelFacts& kernel, const recording::Launch& launch, std::size_t index);

/// The allocation as an array of those elements, in rows if it is pitched. Elements that do not fit become bytes.
Array array_over(const recording::Allocation& allocation, std::string name, ElementType element);

}  // namespace wf::runner
