#pragma once

#include <string>
#include <vector>

#include "reader/context.hpp"

// What takes the place of things that the host learns only as it runs. All of it is guessed, and is noted so.
namespace wf::reader {

/// A first value for a control that nothing gives one.
double guess_for(std::string_view name, Scalar scalar);

/// While this lives, the host's open variables, such as those from the command line, have guessed values. So a step
/// that the host works out from a range and a width fits them.
class GuessedInputs {
  public:
    explicit GuessedInputs(const Reading& reading);
    GuessedInputs(const GuessedInputs&) = delete;
    GuessedInputs& operator=(const GuessedInputs&) = delete;
    ~GuessedInputs() { values_.stand_in = nullptr; }

  private:
    Values& values_;
};

/// A table that the host fills and a kernel reads.
struct HostTable {
    std::string name;
    Type element;
    Tokens source;     ///< The host's array, where it is copied or passed.
    Expression bytes;  ///< With guessed inputs.
};

struct StandIn {
    std::vector<std::byte> bytes;  ///< Empty if zeros must do.
    std::string what;              ///< Such as "a grey ramp". Empty if it is worked out, which a note has said.
};

/// For a table that cannot be worked out as the source stands. Zeros would make the picture flat, and so hide what
/// the kernel does.
StandIn stand_in_for(const Reading& reading, const HostTable& table);

}  // namespace wf::reader
