#pragma once

#include <string_view>

#include "inspect/report.hpp"
#include "ui/commands.hpp"

namespace wf::ui {

/// What a finding's card shows and offers.
struct CardOptions {
    bool open = false;    ///< If not, it takes one line.
    bool chosen = false;  ///< Its places alone are marked on the picture.
    bool hides_fix = false;
    bool follows = true;      ///< Its thread is one of the scene that is shown.
    std::string_view source;  ///< The text that the finding's edit is for; empty if the editor has another by now.
};

/// Returns whether it was clicked, other than on a button.
bool finding_card(const inspect::Finding& finding, const CardOptions& options, CommandQueue& commands);

}  // namespace wf::ui
