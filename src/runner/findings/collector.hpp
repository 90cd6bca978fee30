#pragma once

#include <vector>

#include "inspect/report.hpp"
#include "runner/run.hpp"

namespace wf::runner {

/// A run's findings, each once for its kind and its line.
class FindingCollector {
  public:
    explicit FindingCollector(const Run& of) : run(of) {}

    /// `fix_place` is where the fix goes, if that is another line.
    void add(inspect::Finding finding, const SourcePlace& place, const SourcePlace& fix_place = {});
    bool has(inspect::Kind kind, const SourcePlace& place) const;

    /// `line 8`, with the file if it is not that of `from`.
    std::string line_in_words(const SourcePlace& place, const SourcePlace& from) const;

    /// Root cause first.
    std::vector<inspect::Finding> take();

    const Run& run;

  private:
    std::string file_of(const SourcePlace& place) const;

    std::vector<inspect::Finding> findings_;
};

}  // namespace wf::runner
