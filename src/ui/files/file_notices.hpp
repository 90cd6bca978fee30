#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compile/program.hpp"
#include "studio/files/recovery.hpp"
#include "ui/commands.hpp"

// What the user is asked about files. Each notice draws nothing unless it has something to ask.
namespace wf::ui {

/// Without its folder.
std::string short_name(const scene::Source& source);

void conflict_notice(const studio::Document& document, studio::SceneFile& file, const studio::Recovery& recovery);
void held_notice(const studio::Document& document, studio::Recovery& recovery);
void recovery_notice(studio::Recovery& recovery, bool& code_open, CommandQueue& commands);
/// `typed` keeps what is in the fields between frames.
void missing_constants_notice(std::span<const compile::MissingConstant> missing,
                              std::map<std::string, std::string>& typed, scene::Settings& settings);

/// Lists `drafts` until it is closed, which resets them. Gives the one to restore.
std::optional<studio::StoredDraft> drafts_dialog(std::optional<std::vector<studio::StoredDraft>>& drafts,
                                                 studio::Recovery& recovery);

}  // namespace wf::ui
