#pragma once

#include "core/origin.hpp"
#include "widgets/theme.hpp"

namespace wf::ui {

/// How the window shows where a value came from.
struct OriginWords {
    const char* word;
    ImU32 ink;
    const char* meaning;
};

inline OriginWords origin_words(Origin origin) {
    switch (origin) {
    case Origin::stated: return {"stated", colour::good, "A directive, an option or a declaration says so."};
    case Origin::read: return {"read", colour::good, "It was read from the file's host code."};
    case Origin::observed: return {"observed", colour::accent, "A trial run showed it."};
    case Origin::guessed: break;
    }
    return {"guessed", colour::warning, "Nothing says, so it may be wrong. A directive in the file would settle it."};
}

}  // namespace wf::ui
