#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace wf {

/// The work failed. `what()` is a whole sentence for the user, naming the cause.
class Error : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// The command line was wrong, rather than the scene.
class UsageError : public Error {
  public:
    using Error::Error;
};

/// Thrown by work whose stop token was triggered.
class Cancelled : public Error {
  public:
    Cancelled() : Error("Cancelled.") {}
};

enum class Severity { note, warning, error };

/// A message about a place in the user's own text. Lines and columns count from 1; 0 means unknown.
struct Diagnostic {
    /// Those of the compiler's complaints that we act on. Code asks this, and never reads the message.
    enum class Cause { other, undefined_name, missing_semicolon, misplaced_type, stray_character, used_before_set };

    Severity severity = Severity::error;
    std::string file;
    int line = 0;
    int column = 0;
    std::string message;
    std::string fix;  ///< What to do about it, where we know.
    Cause cause = Cause::other;
    std::string subject;  ///< The name that is undefined, or used before it is set.

    bool operator==(const Diagnostic&) const = default;
};

/// A scene cannot run. `what()` lists the diagnostics as a compiler would.
class SceneError : public Error {
  public:
    enum class Kind { compile, launch, unsupported };

    SceneError(Kind kind, std::vector<Diagnostic> diagnostics);

    Kind kind() const { return kind_; }
    const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

  private:
    Kind kind_;
    std::vector<Diagnostic> diagnostics_;
};

const char* to_string(Severity severity);
/// `file:line:column: error: message`, leaving out what is unknown, and the fix on a second line.
std::string to_string(const Diagnostic& diagnostic);

}  // namespace wf
