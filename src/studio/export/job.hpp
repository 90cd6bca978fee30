#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "studio/export/request.hpp"
#include "studio/run_target.hpp"

namespace wf::studio {

struct ExportResult {
    std::filesystem::path path;  ///< Of numbered PNGs, the first.
    Size size;
    std::int64_t frames = 1;
    /// The bad accesses of the first frame that had any. They were dropped, and the file shows what was left.
    std::vector<Fault> faults;
    std::string printed;  ///< The start of what the kernel printed.
    std::string array;    ///< Such as `c[20][28]`. Empty for the picture.
    bool flat = false;    ///< It is a still of a kernel's picture whose pixels are all the same.

    // Of a web page:
    std::size_t scenes = 0;
    std::size_t bytes = 0;
    std::vector<std::string> notes;  ///< What its author should know of it.
};

/// The scene ran, but it has nothing to export.
class NoArray : public Error {
  public:
    NoArray(const std::string& scene, ExportResult result);
    /// Only its faults and what it printed mean anything.
    const ExportResult& result() const { return result_; }

  private:
    ExportResult result_;
};

/// Throws an Error if the run had a fault that is worse than a dropped access.
void check_finished(const RunReport& report, const scene::Scene& scene);

/// Paints and writes, on an executor of its own and a thread with no GL context. `progress` hears the fraction done.
/// Throws UsageError, Cancelled, NoArray, or an Error, as when a kernel does not finish; nothing has been written then.
ExportResult run_export(const ExportRequest& request, const RunTarget& target, const std::stop_token& stop = {},
                        const std::function<void(double)>& progress = {});

/// `42%, about 1 min 20 s left`, from the pace so far.
std::string describe_progress(double fraction, double elapsed_seconds);
/// `wave.mp4: 1280x720, 150 frames`, or `c.npy: c[20][28]`.
std::string describe(const ExportResult& result);

}  // namespace wf::studio
