#pragma once

#include <memory>
#include <optional>

#include "check/check.hpp"
#include "check/frame.hpp"

namespace wf::check {

class BrokenReference : public Error {
  public:
    BrokenReference(std::string_view name, std::string_view reason);
};

/// How the work is launched is its author's business; what it is to produce is the same for the reference.
scene::Settings reference_settings(const scene::Settings& settings);

/// Holds a request to a reference.
class Grader {
  public:
    /// Throws BrokenReference if the reference does not compile.
    Grader(const scene::Settings& settings, const CheckOptions& options);

    /// The request at the reference's size, if it can take any, and with the reference's colours.
    play::FrameRequest matched(play::FrameRequest request) const;
    /// Why the two cannot be compared, if they cannot.
    std::optional<inspect::Finding> refusal(const play::FrameRequest& request,
                                            const inspect::InspectionOptions& options) const;
    /// Adds what comparing the results finds, and the errors at awkward sizes, to the request's own report.
    void grade(const play::FrameRequest& request, const inspect::InspectionOptions& options,
               inspect::Report& report) const;

  private:
    /// Whether the reference leaves pixels unwritten, as a filter may its border.
    enum class Gaps { wrong, meant };

    bool compares_arrays() const { return scene_ && !scene_->program->scene.has_picture; }
    void grade_picture(const play::FrameRequest& request, const inspect::InspectionOptions& options,
                       inspect::Report& report) const;
    /// Takes `unwritten` out of the report if the reference leaves those pixels too.
    Gaps excuse_gaps(const play::FrameRequest& request, const std::stop_token& stop, inspect::Report& report) const;
    /// What is wrong at another size than the usual, unless the reference fails there as well.
    std::vector<inspect::Finding> examine_at(Size size, const play::FrameRequest& request, Gaps gaps,
                                             const inspect::InspectionOptions& options) const;
    /// The reference's frame that goes with the request's.
    play::FrameRequest counterpart(const play::FrameRequest& request, Size size) const;
    std::vector<inspect::Finding> compare(const play::FrameRequest& request, Size size,
                                          const inspect::InspectionOptions& options) const;
    std::vector<Size> awkward_sizes(const play::FrameRequest& request, Size usual) const;

    const Image* picture_ = nullptr;
    std::optional<play::FrameRequest> scene_;
    Size size_;
};

}  // namespace wf::check
