#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/error.hpp"
#include "launch/grid.hpp"
#include "ptx/guard.hpp"
#include "ptx/guard/sites.hpp"
#include "ptx/layer.hpp"
#include "ptx/printf.hpp"

namespace wf::ptx {
namespace guard {
namespace {

/// Launches that are alike share an area of the report.
struct Area {
    std::shared_ptr<const Guarded> code;
    LaunchShape shape;
    std::vector<Pointee> arguments;
    std::size_t offset = 0;
};

/// The report, and what is needed to read it.
class FaultTable {
  public:
    explicit FaultTable(Executor& plain) : buffer_(plain.allocate("the guards' report", report_bytes)) {}

    Buffer& buffer() { return *buffer_; }
    std::uint64_t next_launch() { return ++launches_; }

    std::size_t area_for(const std::shared_ptr<const Guarded>& code, const LaunchShape& shape,
                         const std::vector<Pointee>& arguments) {
        for (const Area& area : std::span(areas_).first(in_use_)) {
            if (area.code == code && area.shape == shape && area.arguments == arguments) return area.offset;
        }
        if (end_ + code->area_bytes() > prints_offset) read();
        // Old entries are assigned to, so that a steady run of frames allocates nothing.
        if (in_use_ == areas_.size()) areas_.emplace_back();
        Area& area = areas_[in_use_++];
        area.code = code;
        area.shape = shape;
        area.arguments = arguments;
        area.offset = std::exchange(end_, end_ + code->area_bytes());
        return area.offset;
    }

    void add(Fault fault) {
        const auto same = std::ranges::find_if(
            found_.faults, [&](const Fault& other) { return other.kind == fault.kind && other.line == fault.line; });
        if (same == found_.faults.end()) {
            found_.faults.push_back(std::move(fault));
        } else {
            same->count += fault.count;
        }
    }

    /// Waits for the launches.
    RunReport take() {
        read();
        return std::exchange(found_, {});
    }

  private:
    template <typename Value>
    Value at(std::size_t offset) const {
        Value value;
        std::memcpy(&value, &copy_[offset], sizeof value);
        return value;
    }

    void read() {
        if (in_use_ == 0) return;
        copy_.resize(end_);
        buffer_->read(copy_);
        const std::uint64_t prints = at<ReportHeader>(0).prints;
        bool written = prints > 0;
        for (const Area& area : std::span(areas_).first(in_use_)) {
            for (std::size_t site = 1; site < area.code->sites.size(); ++site) {
                const auto slot = at<FaultSlot>(area.offset + site * sizeof(FaultSlot));
                if (slot.count > 0) add(explain(area.code->sites[site], slot, area.shape, area.arguments));
                written |= slot.count > 0;
            }
        }
        if (prints > 0) read_prints(prints);
        if (written) buffer_->fill(std::byte{0});
        in_use_ = 0;
        end_ = sizeof(ReportHeader);
    }

    std::string text_at(const Area& area, std::uint64_t address) const {
        const Guarded& code = *area.code;
        for (std::size_t i = 0; i < code.texts.size(); ++i) {
            const std::uint64_t skipped =
                address - at<std::uint64_t>(area.offset + code.sites.size() * sizeof(FaultSlot) + 8 * i);
            if (skipped <= code.texts[i].size()) return code.texts[i].substr(skipped);
        }
        return address == 0 ? "(null)" : "(not a string literal)";
    }

    void read_prints(std::uint64_t count) {
        std::vector<PrintRecord> records(std::min<std::uint64_t>(count, max_prints));
        buffer_->read(std::as_writable_bytes(std::span(records)), prints_offset);
        const auto areas = std::span(areas_).first(in_use_);
        for (const PrintRecord& record : records) {
            const auto area = std::ranges::find(areas, record.area, &Area::offset);
            if (area == areas.end()) continue;
            const auto read_value = [&](std::uint64_t offset, std::span<std::byte> bytes) {
                if (offset + bytes.size() > record.arguments.size()) return;
                std::memcpy(bytes.data(), &record.arguments.at(offset), bytes.size());
            };
            PrintArguments arguments{read_value, [&](std::uint64_t address) { return text_at(*area, address); }};
            found_.printed += format_printf(text_at(*area, record.format), arguments);
        }
        if (count > max_prints)
            found_.printed += fmt::format("[{} more calls of printf are left out]\n", count - max_prints);
    }

    std::unique_ptr<Buffer> buffer_;
    std::vector<Area> areas_;
    std::size_t in_use_ = 0;
    std::size_t end_ = sizeof(ReportHeader);
    std::uint64_t launches_ = 0;
    std::vector<std::byte> copy_;
    RunReport found_;
};

class GuardedModule final : public wf::Module {
  public:
    GuardedModule(FaultTable& ledger, Guarded code, std::unique_ptr<wf::Module> plain)
        : ledger_(ledger), code_(std::make_shared<Guarded>(std::move(code))), plain_(std::move(plain)) {}

    const Guarded& code() const { return *code_; }

    void write_variable(std::string_view name, std::span<const std::byte> bytes) override {
        plain_->write_variable(name, bytes);
    }

    void launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                const std::stop_token& stop) override {
        const auto kernel = code_->kernels.find(entry);
        if (kernel == code_->kernels.end()) return plain_->launch(entry, shape, arguments, stop);
        check_launch(shape);
        if (const std::optional<Fault> fault = oversized_launch(shape)) return ledger_.add(*fault);
        describe(arguments);
        words_ = {ledger_.area_for(code_, shape, pointees_), ledger_.next_launch()};
        for (const Limit& limit : kernel->second) {
            words_.push_back(
                limit.reach.places(limit.argument < pointees_.size() ? pointees_[limit.argument].size : 0));
        }
        arguments_.assign(arguments.begin(), arguments.end());
        arguments_.emplace_back(&ledger_.buffer());
        arguments_.emplace_back(std::as_bytes(std::span(words_)));
        plain_->launch(entry, shape, arguments_, stop);
    }

  private:
    void describe(std::span<const Argument> arguments) {
        pointees_.resize(arguments.size());
        table_.clear();
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const auto* const* held = std::get_if<Buffer*>(&arguments[i]);
            const Buffer* buffer = held ? *held : nullptr;
            pointees_[i].name = buffer ? buffer->name() : "";
            pointees_[i].size = buffer && !buffer->texture() ? buffer->size() : 0;
            if (!buffer || table_.size() == max_table_buffers) continue;
            if (buffer->texture()) table_.push_back({buffer->address() ^ handle_mark, 1});
            if (pointees_[i].size > 0) table_.push_back({buffer->address(), buffer->size()});
        }
        // In order, so that swapping `previous` and `next` changes nothing.
        std::ranges::sort(table_);
        table_.emplace_back();
        if (!code_->reads_buffer_table || table_ == written_table_) return;
        plain_->write_variable(buffer_table, std::as_bytes(std::span(table_)));
        written_table_ = table_;
    }

    FaultTable& ledger_;
    std::shared_ptr<const Guarded> code_;
    std::unique_ptr<wf::Module> plain_;
    std::vector<std::array<std::uint64_t, 2>> written_table_;
    // Kept between launches, so that a frame allocates nothing.
    std::vector<std::array<std::uint64_t, 2>> table_;
    std::vector<Pointee> pointees_;
    std::vector<std::uint64_t> words_;
    std::vector<Argument> arguments_;
};

/// Tests each launch against the proof that its guards were left out on. From the first that fails, every access has
/// its guard.
class ProvenModule final : public wf::Module {
  public:
    ProvenModule(std::unique_ptr<GuardedModule> proven, std::function<std::unique_ptr<GuardedModule>()> guard_all)
        : module_(std::move(proven)), guard_all_(std::move(guard_all)) {}

    void write_variable(std::string_view name, std::span<const std::byte> bytes) override {
        module_->write_variable(name, bytes);
        auto written = variables_.find(name);
        if (written == variables_.end()) written = variables_.emplace(name, 0).first;
        written->second.resize(std::max(written->second.size(), bytes.size()));
        std::ranges::copy(bytes, written->second.begin());
    }

    void launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                const std::stop_token& stop) override {
        if (entry == module_->code().proven_kernel) {
            check_launch(shape);
            if (!proof_holds(shape, arguments)) reload();
        }
        module_->launch(entry, shape, arguments, stop);
    }

  private:
    bool proof_holds(const LaunchShape& shape, std::span<const Argument> arguments) {
        const BoundsProof& proof = module_->code().proof;
        proof.describe(shape, arguments, premises_);
        if (premises_ != passed_ && !proof.holds(premises_)) return false;
        passed_ = premises_;
        return true;
    }

    void reload() {
        std::unique_ptr<GuardedModule> guarded = guard_all_();
        for (const auto& [name, bytes] : variables_) guarded->write_variable(name, bytes);
        module_ = std::move(guarded);
    }

    std::unique_ptr<GuardedModule> module_;
    std::function<std::unique_ptr<GuardedModule>()> guard_all_;
    std::map<std::string, std::vector<std::byte>, std::less<>> variables_;
    BoundsProof::Premises premises_;
    std::optional<BoundsProof::Premises> passed_;
};

class GuardedExecutor final : public Layer {
  public:
    GuardedExecutor(Executor& plain, double deadline_seconds, LoadGuarded load)
        : Layer(plain), deadline_seconds_(deadline_seconds), load_(std::move(load)), ledger_(plain) {}

    std::unique_ptr<wf::Module> load(std::string_view ptx) override {
        std::unique_ptr<GuardedModule> module = load_guarded(ptx, Guarding::unproven);
        if (module->code().proven_kernel.empty()) return module;
        return std::make_unique<ProvenModule>(
            std::move(module), [this, text = std::string(ptx)] { return load_guarded(text, Guarding::all); });
    }

    RunReport finish() override {
        RunReport report = ledger_.take();
        const RunReport unguarded = below().finish();
        report.faults.insert(report.faults.end(), unguarded.faults.begin(), unguarded.faults.end());
        report.seconds = unguarded.seconds;
        return report;
    }

  private:
    std::unique_ptr<GuardedModule> load_guarded(std::string_view ptx, Guarding guarding) {
        Guarded code = rewrite(parse(ptx), deadline_seconds_, guarding);
        auto plain = load_ ? load_(code.ptx, ptx) : below().load(code.ptx);
        return std::make_unique<GuardedModule>(ledger_, std::move(code), std::move(plain));
    }

    double deadline_seconds_;
    LoadGuarded load_;
    FaultTable ledger_;
};

}  // namespace
}  // namespace guard

std::unique_ptr<Executor> with_guards(Executor& plain, double deadline_seconds, LoadGuarded load) {
    return std::make_unique<guard::GuardedExecutor>(plain, deadline_seconds, std::move(load));
}

}  // namespace wf::ptx
