#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reader/context.hpp"
#include "reader/kernel/roles.hpp"

// What a kernel's value is. A stated role comes first, then what the host passes or a trial run saw, and last its name.
namespace wf::reader {

struct FieldMeaning {
    Meaning meaning = Meaning::none;
    Origin origin = Origin::stated;
};

/// What the field is, as far as that can be told before the size is known.
FieldMeaning meaning_in(const Reading& reading, const Call& call, const Parameter& parameter, const Member& field);
/// Whether any of the call's values has a name or a role that says so.
bool has_meaning(const Reading& reading, const Call& call, Meaning meaning);

/// How the call's arguments tell the kernel the size, and what is stated for them or passed by the file's own launch.
struct SizeArguments {
    Sizing sizing = Sizing::fixed;
    std::optional<int> width;
    std::optional<int> height;
    bool takes_height = false;
    Origin origin = Origin::read;

    std::optional<Size> size() const { return width && height ? std::optional(Size{*width, *height}) : std::nullopt; }
};

SizeArguments size_arguments(const Reading& reading, const Call& call);

/// Gives the scene's size to the host's variables that the call passes as sides and that the source leaves open, as it
/// does those of a loaded image. The grid and the allocations can then be worked out from them.
void supply_size(const Reading& reading, const Call& call);

/// Whether the width that the host learns as it runs is the height too: it passes it as both, or allocates its square.
/// `allocated` is the picture's bytes, with open names.
bool is_told_one_side(const Reading& reading, const Call& call, const Expression& allocated);

/// As `OpenQuestions::integers`.
std::vector<std::string> possible_sides(const Reading& reading, const Call& call);

}  // namespace wf::reader
