// Generated code stores nothing and calls no observer. It leaves what is needed for that in noted rows, and its caller
// does the rest once every check of every vector has passed.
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
    bool repeats = false;  ///< An earlier note has the same row.

    Row in(const Arguments& arguments) const {
        return {arguments.rows[first_noted_row + number], uniform ? Row::uniform_spread : Row::full_spread};
    }
};

/// An event, an access or a barrier that observers must be told of.
struct Notice {
    const Op* op = nullptr;
    std::size_t first_note = 0;  ///< Of an event's inputs, or an access's places.
    std::size_t group = 0;       ///< An access's.
};

struct Notes {
    std::vector<NotedRow> list;
    std::size_t rows = 0;
};

/// Adds the notes of one pass to a plan. The first pass lists them, and the second fills the same rows.
class NoteTaker {
  public:
    NoteTaker(Plan& plan, Pass& pass, Notes& notes) : plan_(plan), pass_(pass), notes_(notes) {}

    /// The next one's place in the list.
    std::size_t next() const { return taken_; }
    void add(gates::Bits value, bool uniform) { add_row(value.wire, uniform, Use::value); }
    void add_places(gates::Bits places, const AccessGroup& group) {
        add_row(places.wire, group.uniform, group.shared ? Use::shared_places : Use::other_places);
    }

  private:
    /// Only rows of one use are shared, since an observer may pass over the others.
    enum class Use : std::uint8_t { value, shared_places, other_places };

    void add_row(Wire value, bool uniform, Use use);

    Plan& plan_;
    Pass& pass_;
    Notes& notes_;
    std::size_t taken_ = 0;
    std::map<std::tuple<Wire, bool, Use>, std::size_t> numbers_;
};

/// Tells the launch's observers what the interpreter would have told them, after the code has run with those arguments.
void tell_notices(Interpreter& interpreter, std::span<const Notice> notices, std::span<const NotedRow> notes,
                  const Arguments& arguments, std::span<const AccessGroup> groups);

}  // namespace wf::sim
