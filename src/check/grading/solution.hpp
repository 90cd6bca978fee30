#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/check.hpp"
#include "check/grading/results.hpp"

namespace wf::check {

class BrokenReference : public Error {
  public:
    BrokenReference(std::string_view name, std::string_view reason);
};

/// A reference that is ready for any number of submissions to be held to it. Threads share it freely.
class Solution {
  public:
    /// From `options.reference`, a source or a picture. Throws Cancelled, and BrokenReference if it does not compile.
    Solution(const scene::Settings& settings, const CheckOptions& options);

    /// If not, it is only a picture.
    bool has_scene() const { return frame_.program != nullptr; }
    const scene::Scene& scene() const { return frame_.program->scene; }
    const std::string& name() const { return scene().source.name; }
    bool has_picture() const { return !has_scene() || scene().has_picture; }
    Size size() const { return size_; }
    const scene::Settings& settings() const { return frame_.settings; }

    /// For `Settings::reference`. Null unless it is a kernel.
    const std::shared_ptr<const scene::Scene>& model() const { return model_; }
    /// Sentences about the inputs that it leaves open, which were given seeded values.
    const std::vector<std::string>& seeded() const { return seeded_; }
    /// Guesses about it on which no verdict may rest.
    const std::vector<scene::Note>& guesses() const { return guesses_; }
    /// A guess about its picture's size or format, on which work that is read by itself may not fail.
    const std::optional<scene::Note>& layout_guess() const { return layout_guess_; }

    /// The work at this one's size, if it can take any, and with its colours and its input image.
    play::FrameRequest matched(play::FrameRequest work) const;
    /// Its frame at the work's moment, at that size.
    play::FrameRequest frame_for(const play::FrameRequest& work, Size size) const;
    /// Of one that is only a picture: its colours, for a kernel whose row 0 is at the bottom or the top.
    Result picture(bool flipped) const;

  private:
    void read(const scene::Source& source, const scene::Settings& settings, const CheckOptions& options);

    Image picture_;
    play::FrameRequest frame_;
    std::shared_ptr<const scene::Scene> model_;
    Size size_;
    std::vector<std::string> seeded_;
    std::vector<scene::Note> guesses_;
    std::optional<scene::Note> layout_guess_;
};

}  // namespace wf::check
