#include "editor/text_model.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/text.hpp"

namespace wf::ui {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t max_undo_bytes = std::size_t{64} << 20;

}  // namespace

TextModel::TextModel(std::string text) : text_(std::move(text)), first_changed_line_(0) {
    for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
        line_starts_.push_back(at + 1);
    }
    selection_ = Selection::at(snap(0));
}

TextSpan TextModel::line(std::size_t index) const {
    const std::size_t begin =
        index == 0 && text_.starts_with(byte_order_mark) ? byte_order_mark.size() : line_starts_[index];
    if (index + 1 == line_count()) return {begin, text_.size()};
    const std::size_t end = line_starts_[index + 1] - 1;
    return {begin, end > begin && text_[end - 1] == '\r' ? end - 1 : end};
}

std::size_t TextModel::line_of(std::size_t offset) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin()) - 1;
}

std::string_view TextModel::newline() const { return line_count() > 1 && text_[line(0).end] == '\r' ? "\r\n" : "\n"; }

std::size_t TextModel::next(std::size_t offset) const {
    if (offset >= text_.size()) return text_.size();
    if (text_[offset] == '\r' && text_[offset + 1] == '\n') return offset + 2;
    const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text_[offset])));
    if (length < 2 || length > 4) return offset + 1;
    for (std::size_t index = 1; index < length; ++index) {
        if (!continues_character(text_[offset + index])) return offset + 1;  // Also stops at the final null.
    }
    return offset + length;
}

std::size_t TextModel::previous(std::size_t offset) const { return snap(offset > 0 ? offset - 1 : 0); }

std::size_t TextModel::snap(std::size_t offset) const {
    offset = std::clamp(offset, line(0).begin, text_.size());
    for (std::size_t back = 1; back <= std::min<std::size_t>(3, offset); ++back) {
        if (next(offset - back) > offset) return offset - back;
    }
    return offset;
}

void TextModel::select(Selection selection) {
    selection = {snap(selection.anchor), snap(selection.caret)};
    if (selection != selection_) end_undo_step();
    selection_ = selection;
}

void TextModel::replace(TextSpan span, std::string_view with, Selection after, Change change) {
    if (text(span) == with) {
        select(after);
        return;
    }
    Step step{span.begin, std::string(text(span)), std::string(with), selection_, {}, change};
    splice(span, step.inserted);
    step.after = selection_ = {snap(after.anchor), snap(after.caret)};
    remember(std::move(step));
}

void TextModel::assign(std::string_view text) {
    const auto same_before = static_cast<std::size_t>(std::ranges::mismatch(text_, text).in1 - text_.begin());
    const std::size_t most = std::min(text_.size(), text.size()) - same_before;
    std::size_t same_after = 0;
    while (same_after < most && text_[text_.size() - 1 - same_after] == text[text.size() - 1 - same_after]) {
        ++same_after;
    }
    const TextSpan span{same_before, text_.size() - same_after};
    const std::string_view with = text.substr(same_before, text.size() - same_after - same_before);
    const auto follow = [&](std::size_t offset) {
        if (offset > span.begin && offset >= span.end) return offset - span.size() + with.size();
        return std::min(offset, span.begin + with.size());
    };
    replace(span, with, {follow(selection_.anchor), follow(selection_.caret)});
}

void TextModel::undo() {
    if (!can_undo()) return;
    const Step& step = redo_.emplace_back(std::move(undo_.back()));
    undo_.pop_back();
    undo_bytes_ -= step.removed.size() + step.inserted.size();
    splice({step.at, step.at + step.inserted.size()}, step.removed);
    selection_ = step.before;
    end_undo_step();
}

void TextModel::redo() {
    if (!can_redo()) return;
    const Step& step = undo_.emplace_back(std::move(redo_.back()));
    redo_.pop_back();
    undo_bytes_ += step.removed.size() + step.inserted.size();
    splice({step.at, step.at + step.removed.size()}, step.inserted);
    selection_ = step.after;
    end_undo_step();
}

std::optional<std::size_t> TextModel::take_first_changed_line() { return std::exchange(first_changed_line_, {}); }

void TextModel::splice(TextSpan span, std::string_view with) {
    const std::size_t first = line_of(span.begin);
    const auto gone = line_starts_.begin() + static_cast<std::ptrdiff_t>(first) + 1;
    const auto later = line_starts_.erase(gone, std::upper_bound(gone, line_starts_.end(), span.end));
    std::for_each(later, line_starts_.end(), [&](std::size_t& start) { start = start - span.size() + with.size(); });
    std::vector<std::size_t> added;
    for (std::size_t at = with.find('\n'); at != std::string::npos; at = with.find('\n', at + 1)) {
        added.push_back(span.begin + at + 1);
    }
    line_starts_.insert(later, added.begin(), added.end());
    text_.replace(span.begin, span.size(), with);
    first_changed_line_ = std::min(first, first_changed_line_.value_or(first));
    ++revision_;
}

void TextModel::remember(Step step) {
    redo_.clear();
    const auto bytes = [](const Step& kept) { return kept.removed.size() + kept.inserted.size(); };
    if (step_is_open_) {
        undo_bytes_ -= bytes(undo_.back());
        const bool joined = join(step);
        undo_bytes_ += bytes(undo_.back());
        if (joined) return;
    }
    step_is_open_ = step.change != Change::single;
    undo_bytes_ += bytes(step);
    undo_.push_back(std::move(step));
    while (undo_bytes_ > max_undo_bytes && undo_.size() > 1) {
        undo_bytes_ -= bytes(undo_.front());
        undo_.pop_front();
    }
}

bool TextModel::join(const Step& step) {
    Step& last = undo_.back();
    if (step.change != last.change) return false;
    const bool follows = step.at == last.at + last.inserted.size();
    if (step.change == Change::typing && follows && step.removed.empty()) {
        // A word and the blanks after it are one step.
        if (!last.inserted.empty() && is_blank_byte(last.inserted.back()) && !is_blank_byte(step.inserted.front())) {
            return false;
        }
        last.inserted += step.inserted;
    } else if (step.change == Change::erasing && follows) {
        last.removed += step.removed;
    } else if (step.change == Change::erasing && step.at + step.removed.size() == last.at) {
        last.removed.insert(0, step.removed);
        last.at = step.at;
    } else if (step.change == Change::dragging && step.at == last.at && step.removed == last.inserted) {
        last.inserted = step.inserted;
    } else {
        return false;
    }
    last.after = step.after;
    return true;
}

}  // namespace wf::ui
