#include "studio/files/recovery.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "core/error.hpp"
#include "studio/debounce.hpp"

namespace wf::studio {
namespace {

bool ran_same_code(const StoredDraft& stored, const Draft& now) {
    return stored.cause == DraftCause::crashed && stored.draft.source.text == now.source.text;
}

/// Built-in scenes and formulas are our own code: when a window dies running one, the cause lies elsewhere.
bool could_be_at_fault(const Draft& draft) { return !draft.source.path.empty() || draft.has_code(); }

}  // namespace

Recovery::Recovery(const std::filesystem::path& folder, Document& document, SceneFile& file)
    : document_(document),
      file_(file),
      store_(folder),
      identity_(document.identity()),
      latest_(file.draft()),
      writer_({}) {
    meet_scene(true);
    record();
}

Recovery::~Recovery() {
    try {
        if (document_.identity() == identity_) latest_ = file_.draft();
        if (latest_.modified && !dealt_with_) {
            store_.keep(latest_, latest_.has_code() ? DraftCause::interrupted : DraftCause::set_aside);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "Unsaved work could not be kept. %s\n", error.what());
    }
}

std::optional<Draft> Recovery::update() {
    std::optional<Draft> left;
    if (std::exchange(identity_, document_.identity()) != document_.identity()) {
        if (latest_.modified && !dealt_with_) left = latest_;
        file_.update(nullptr);
        latest_ = file_.draft();
        dealt_with_ = false;
        if (left) store_.keep(*left, DraftCause::set_aside);
        meet_scene(false);
        record();
    } else if (Draft now = file_.draft(); now != latest_) {
        const bool same_source = now.source == latest_.source;
        dealt_with_ = dealt_with_ && same_source && now.settings == latest_.settings;
        latest_ = std::move(now);
        // New text is recorded before it can run. A slider or the camera can wait until it comes to rest.
        record(same_source ? 250 : 0);
    }
    try {
        writer_.take();
    } catch (const Error& error) {
        if (!std::exchange(warned_, true))
            throw Error(fmt::format("Unsaved work would not survive a crash. {}", error.what()));
    }
    return left;
}

void Recovery::record(int delay_ms) {
    writer_.submit([this, draft = latest_, delay_ms](const std::stop_token& stop) {
        debounce(delay_ms, stop);
        store_.record(draft);
        return true;
    });
}

void Recovery::meet_scene(bool at_start) {
    offer_.reset();
    for (const StoredDraft& stored : store_.drafts()) {
        const bool suspect = stored.cause == DraftCause::crashed && could_be_at_fault(stored.draft);
        if (suspect && ran_same_code(stored, latest_)) document_.held = true;
        if (!suspect && !stored.draft.modified) DraftStore::remove(stored);
        const bool of_this_file = file_.has_path() && stored.draft.source.path == latest_.source.path &&
                                  stored.draft.has_code() && stored.draft.source.text != latest_.source.text;
        const bool cut_off = at_start && stored.draft.modified && stored.cause != DraftCause::set_aside;
        if (!offer_ && (cut_off || of_this_file)) offer_ = stored;
    }
}

void Recovery::leave(std::optional<DraftCause> keep) {
    latest_ = file_.draft();
    if (keep && latest_.modified) store_.keep(latest_, *keep);
    dealt_with_ = true;
}

std::vector<StoredDraft> Recovery::drafts() const {
    std::vector<StoredDraft> stored = store_.drafts();
    std::erase_if(stored, [](const StoredDraft& one) { return !one.draft.modified; });
    return stored;
}

void Recovery::restore(const StoredDraft& stored) {
    if (!dealt_with_) leave(DraftCause::set_aside);
    file_.restore(stored.draft);
    document_.held = stored.cause == DraftCause::crashed && could_be_at_fault(stored.draft);
    identity_ = document_.identity();
    latest_ = file_.draft();
    dealt_with_ = false;
    // The draft goes only when this window's own record is safely there.
    store_.record(latest_);
    record();  // In case an older one is still being written.
    discard(stored);
}

void Recovery::discard(const StoredDraft& stored) {
    DraftStore::remove(stored);
    if (offer_ && offer_->file == stored.file) offer_.reset();
}

void Recovery::release() {
    document_.held = false;
    for (const StoredDraft& stored : store_.drafts()) {
        if (!ran_same_code(stored, latest_)) continue;
        if (stored.draft.modified && stored.draft.settings != latest_.settings) {
            store_.keep(stored.draft, DraftCause::set_aside);
        }
        discard(stored);
    }
}

}  // namespace wf::studio
