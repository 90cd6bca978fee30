#pragma once

#include <memory>
#include <optional>

#include "inspect/check.hpp"
#include "inspect/survey.hpp"

namespace wf::inspect {

class BrokenReference : public Error {
  public:
    BrokenReference(std::string_view name, std::string_view reason);
};

/// How the work is launched is its author's business; what it is to paint is the same for the reference.
scene::Settings reference_settings(const scene::Settings& settings);

/// Holds a subject to a reference.
class Grader {
  public:
    /// Throws BrokenReference if the reference does not compile.
    Grader(const scene::Settings& settings, const CheckOptions& options);

    /// The subject at the reference's size, if it can take any, and with the reference's colours.
    play::Subject matched(play::Subject subject) const;
    /// Adds what comparing the pictures finds, and the errors at awkward sizes, to the subject's own report.
    void grade(const play::Subject& subject, const SurveyOptions& options, Report& report) const;

  private:
    /// Whether the reference leaves pixels unwritten, as a filter may its border.
    enum class Gaps { wrong, meant };

    /// Takes `unwritten` out of the report if the reference leaves those pixels too.
    Gaps excuse_gaps(const play::Subject& subject, const std::stop_token& stop, Report& report) const;
    /// What is wrong at another size than the usual, unless the reference fails there as well.
    std::vector<Finding> examine_at(Size size, const play::Subject& subject, Gaps gaps,
                                    const SurveyOptions& options) const;
    /// The reference's frame that goes with the subject's.
    play::Subject counterpart(const play::Subject& subject, Size size) const;
    std::vector<Finding> compare(const play::Subject& subject, Size size, const SurveyOptions& options) const;
    std::vector<Size> awkward_sizes(const play::Subject& subject, Size usual) const;

    const Image* picture_ = nullptr;
    std::optional<play::Subject> scene_;
    Size size_;
};

}  // namespace wf::inspect
