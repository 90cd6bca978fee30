// Generated code calls no observer. It leaves what they need in noted rows, and they are told once it is done.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "sim/generate/bits.hpp"
#include "sim/generate/plan.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {

struct NotedRow {
    std::size_t number = 0;  ///< From `first_noted_row` on.
    bool uniform = false;
    bool repeats = false;  ///< An earlier access of the run has it too.
};

/// An event, an access or a barrier of a run.
struct Notice {
    const Op* op = nullptr;
    std::vector<NotedRow> rows;  ///< An event's inputs, or an access's places.
    std::size_t group = 0;       ///< An access's.
};

struct Notices {
    std::vector<Notice> list;
    std::size_t rows = 0;
};

/// Adds the notes of one pass to a plan. The first pass lists the notices, and the second fills the same rows.
class NoteTaker {
  public:
    NoteTaker(Plan& plan, Pass& pass, Notices& notices) : plan_(plan), pass_(pass), notices_(notices) {}

    /// The rows that follow are that op's.
    void begin(const Op& op, std::size_t group = 0);
    void add_input(gates::Bits value, bool uniform) { add_row(value.wire, uniform, Use::input); }
    void add_places(gates::Bits places, const AccessGroup& group) {
        add_row(places.wire, group.uniform, group.shared ? Use::shared_places : Use::other_places);
    }

  private:
    /// Only rows of one use are shared, since an observer may pass over the others.
    enum class Use : std::uint8_t { input, shared_places, other_places };

    bool is_first_pass() const { return &pass_ == &plan_.quick; }
    void add_row(Wire value, bool uniform, Use use);

    Plan& plan_;
    Pass& pass_;
    Notices& notices_;
    std::size_t begun_ = 0;
    std::size_t added_ = 0;  ///< To the latest notice.
    std::map<std::tuple<Wire, bool, Use>, std::size_t> numbers_;
};

/// Tells the launch's observers what the interpreter would have told them, after the code has run with those arguments.
void tell_notices(Interpreter& interpreter, const Notices& notices, const Arguments& arguments,
                  std::span<const AccessGroup> groups);

}  // namespace wf::sim
