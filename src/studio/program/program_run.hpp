#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "picture/image.hpp"
#include "runner/program_report.hpp"
#include "runner/shown.hpp"
#include "studio/document.hpp"
#include "studio/program/console.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// How the user wants the document run as a whole program.
struct RunRequest {
    std::vector<std::string> arguments;
    std::vector<std::string> nvcc_options;
    std::vector<std::string> more_files;
    std::uint64_t launch = 0;   ///< To open once it has ended. 0 for the last that was kept.
    runner::StatedLooks looks;  ///< For the launches that are opened.
};

/// A picture that was printed, or whose file in the program's folder changed while it ran.
struct WrittenPicture {
    std::string name;
    Image image;
};

/// Runs the document's `main()` in the background, and only when it is told to.
class ProgramRun {
  public:
    enum class Stage { idle, building, running, watching };

    struct Outcome {
        runner::ProgramReport report;
        std::string text;  ///< The document's, when it was run.
        std::vector<WrittenPicture> pictures;
    };

    ProgramRun(Document& document, Wake wake);

    /// Whether the document's text has a `main()`.
    bool offered() const { return offered_; }
    void start(const RunRequest& request);
    /// Ends the program. What it has done so far is still reported.
    void stop() { stop_.request_stop(); }
    /// Makes that launch the document's scene, soon. 0 brings its own scene back.
    void open(std::uint64_t launch);
    /// Every frame. Returns whether a run has just ended. Throws the Error that kept it from running, once.
    bool update();

    Stage stage() const { return runner_.busy() ? progress_->stage.load() : Stage::idle; }
    Console& console() { return progress_->console; }
    /// Of the last run of this document. Null while there is none.
    const Outcome* outcome() const { return outcome_ ? &*outcome_ : nullptr; }
    /// Whether the text has been edited since.
    bool outdated() const { return outcome_ && outcome_->text != document_.source().text; }
    /// The launch that is shown, or about to be; 0 for none.
    std::uint64_t opened() const { return opener_.busy() || document_.settings.recorded ? opened_ : 0; }
    /// The nearest launch that can be opened, before or after the one that is; 0 for none.
    std::uint64_t launch_beside(bool after) const;

  private:
    /// What one run's thread tells the window meanwhile.
    struct Progress {
        std::atomic<Stage> stage = Stage::building;
        Console console;
    };

    void forget();

    Document& document_;
    Wake wake_;
    std::uint64_t identity_ = 0;
    std::uint64_t revision_ = 0;
    bool offered_ = false;
    RunRequest request_;
    std::stop_source stop_;
    std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    std::optional<Outcome> outcome_;
    std::uint64_t opened_ = 0;
    Worker<std::optional<Outcome>> runner_;
    Worker<std::shared_ptr<const scene::Recorded>> opener_;
};

}  // namespace wf::studio
