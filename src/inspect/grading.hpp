#pragma once

#include <memory>
#include <optional>

#include "inspect/check.hpp"
#include "inspect/survey.hpp"

namespace wf::inspect {

/// Holds a subject to a reference.
class Grader {
  public:
    /// Throws an Error if the reference does not compile.
    Grader(const scene::Settings& settings, const CheckOptions& options);

    /// The subject at the reference's size, if it can take any, and with the reference's colours.
    Subject matched(Subject subject) const;
    /// Adds what comparing the pictures finds, and the errors at awkward sizes, to the subject's own report.
    void grade(const Subject& subject, const SurveyOptions& options, Report& report) const;

  private:
    /// The reference's frame that goes with the subject's.
    Subject counterpart(const Subject& subject, Size size) const;
    std::vector<Finding> compare(const Subject& subject, Size size, const SurveyOptions& options) const;
    std::vector<Size> awkward_sizes(const Subject& subject, Size usual) const;

    const Image* picture_ = nullptr;
    std::optional<Subject> scene_;
    Size size_;
};

}  // namespace wf::inspect
