#pragma once

#include <cstdint>

#include "picture/backdrop.hpp"
#include "picture/drawing.hpp"

namespace wf::diagram {

/// What a cell or a thread has to do with the selection. Of several, the last counts.
enum class Mark : std::uint8_t { none, read_nearby, written_nearby, read_earlier, read, written };

/// The colours and the size of a diagram's parts.
struct Style {
    Style(Backdrop backdrop, float text_size);

    float em;
    bool light;
    Ink ink;
    Rgba paper;  ///< The backdrop, opaque.
    Rgba read;
    Rgba written;
    Rgba trouble;

    /// That much of the way from the paper to the strongest ink.
    Rgba grey(float strength) const;
    /// A cell's own colour under a mark.
    Rgba marked(Rgba colour, Mark mark) const;
    /// The width of a line that stands out.
    float bold() const;

    Lettering title(float scale = 1) const { return {scale * em, ink.title, Face::medium}; }
    Lettering text(float scale = 0.8F) const { return {scale * em, ink.text}; }
    /// For indices.
    Lettering small(float align = 0) const;
    /// Nothing smaller is written.
    float least_em() const;
};

/// Black or white, whichever is easier to read on that colour.
Rgba ink_on(Rgba colour);

}  // namespace wf::diagram
