#include "sim/run/outcome.hpp"

#include <algorithm>
#include <vector>

namespace wf::sim {
namespace {

constexpr std::size_t max_reported_faults = 64;
constexpr std::string_view printed_too_much = "\n[The rest of the output is left out.]\n";

}  // namespace

Fault* Outcome::count(const Cause& cause, std::uint64_t block, std::uint32_t thread, std::uint64_t times) {
    const std::tuple culprit(block, thread);
    const auto [place, is_new] = faults_.try_emplace(cause);
    Record& record = place->second;
    if (is_new) record.fault = {.kind = cause.kind, .line = cause.line, .count = 0};
    record.fault.count += times;
    if (!is_new && record.earliest <= culprit) return nullptr;
    record.earliest = culprit;
    return &record.fault;
}

void Outcome::print(std::uint64_t block, const std::string& text) {
    if (text.empty()) return;
    printed_[block] += text;
    printed_size_ += text.size();
}

void Outcome::merge(const Outcome& other) {
    for (const auto& [cause, record] : other.faults_) {
        const auto [block, thread] = record.earliest;
        if (Fault* fault = count(cause, block, thread, record.fault.count)) {
            const std::uint64_t total = fault->count;
            *fault = record.fault;
            fault->count = total;
        }
    }
    for (const auto& [block, text] : other.printed_) print(block, text);
    for (std::uint32_t region = 0; region < other.touched_.size(); ++region) {
        touched(region).loaded.add(other.touched_[region].loaded);
        touched(region).stored.add(other.touched_[region].stored);
    }
    work_ += other.work_;
    longest_batch_ = std::max(longest_batch_, other.longest_batch_);
}

void Outcome::append_to(RunReport& report, std::size_t print_limit) const {
    report.work += work_;
    report.longest_batch = std::max(report.longest_batch, longest_batch_);
    // How many other workers got as far as ending the launch is a matter of timing, so only the earliest is told.
    const Record* ending = nullptr;
    for (const auto& [cause, record] : faults_) {
        if (cause.ends_launch) {
            if (ending == nullptr || record.earliest < ending->earliest) ending = &record;
        } else if (report.faults.size() < max_reported_faults) {
            report.faults.push_back(record.fault);
        }
    }
    if (ending != nullptr) report.faults.emplace_back(ending->fault).count = 1;

    for (const auto& [block, text] : printed_) report.printed += text;
    if (report.printed.size() > print_limit) {
        report.printed.resize(print_limit);
        report.printed += printed_too_much;
    }
}

}  // namespace wf::sim
