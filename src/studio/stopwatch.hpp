#pragma once

namespace wf::studio {

/// Real time since it was made or last lapped.
class Stopwatch {
  public:
    Stopwatch();

    double seconds() const;
    /// Reads it and starts again.
    double lap();

  private:
    double start_;
};

}  // namespace wf::studio
