#include "sim/generate/accesses.hpp"

#include <algorithm>

namespace wf::sim::gates {
namespace {

Bits ramp(Bits any, Word step) { return {any.circuit, any.circuit->add(Gate::ramp, {}, step)}; }

bool is_uniform(Pair words) { return words[0].node().uniform && words[1].node().uniform; }

/// Whether the values of any two lanes differ by a multiple of 4.
bool steps_by_four(Bits value, int depth = 4) {
    const Node node = value.node();
    const auto source_does = [&](std::size_t source) {
        return steps_by_four({value.circuit, node.wires.at(source)}, depth - 1);
    };
    if (node.gate == Gate::add) return node.uniform || (depth > 0 && source_does(0) && source_does(1));
    return node.uniform || (node.gate == Gate::shift_left_by && node.detail >= 2);
}

/// The even and the odd words of two vectors that follow each other.
Pair unzipped(Bits a, Bits b) {
    if (a.circuit->set == InstructionSet::avx2) return {gate(Gate::even_words, a, b), gate(Gate::odd_words, a, b)};
    return {gate(Gate::permute_two, a, b, ramp(a, 2)), gate(Gate::permute_two, a, b, ramp(a, 2) + a.word(1))};
}

/// From whole elements in vectors that follow each other, to one vector for each of an element's words.
void transpose(std::span<Bits> words) {
    if (words.size() == 2) std::ranges::copy(unzipped(words[0], words[1]), words.begin());
    if (words.size() != 4) return;
    const Pair first = unzipped(words[0], words[1]);
    const Pair second = unzipped(words[2], words[3]);
    for (std::size_t half = 0; half < 2; ++half) {
        const Pair both = unzipped(first.at(half), second.at(half));
        words[half] = both[0];
        words[half + 2] = both[1];
    }
}

}  // namespace

Accesses::Accesses(Plan& plan, const Operations& operations, bool gathers, std::span<const AccessHabit> habits,
                   bool several_blocks)
    : plan_(plan),
      operations_(operations),
      gathers_(gathers),
      habits_(habits),
      several_blocks_(several_blocks),
      zero_{&plan.circuit, Circuit::zero},
      doubt_(zero_) {}

Bits Accesses::setting(std::uint8_t group, std::size_t member) const {
    const std::size_t offset = offsetof(Arguments, bounds) + group * sizeof(GroupBounds) + member;
    return {&plan_.circuit, plan_.circuit.add(Gate::setting, {}, static_cast<Word>(offset))};
}

Bits Accesses::read(Gate how, const Source& source, Bits from, std::int64_t offset) const {
    return {&plan_.circuit, plan_.circuit.add(how, {from.wire}, static_cast<Word>(offset), source.group)};
}

/// Most addresses are a pointer that all lanes share plus an index of 32 bits, and then need never be worked out.
bool Accesses::find_index(Pair address, AccessGroup& group, Bits& index) const {
    constexpr Word largest_shift = 12;
    Pair base{zero_, zero_};
    for (bool first = true; const auto* const terms = operations_.terms_of(address); first = false) {
        const std::size_t common = is_uniform(terms->front()) ? 0 : 1;
        if (!is_uniform(terms->at(common))) return false;
        base = first ? terms->at(common) : add_64(base, terms->at(common));
        address = terms->at(1 - common);
    }
    const Node low = address[0].node();
    const bool shifts = low.gate == Gate::shift_left_by && low.detail <= largest_shift;
    for (const Word shift : {shifts ? low.detail : 0, Word{0}}) {
        const Bits candidate = shift == 0 ? address[0] : Bits{zero_.circuit, low.wires[0]};
        for (const bool is_signed : {true, false}) {
            if (address != scaled_index(candidate, shift, is_signed)) continue;
            index = candidate;
            group.base = {base[0].wire, base[1].wire};
            group.shift = shift;
            group.is_signed = is_signed;
            return true;
        }
    }
    return false;
}

Accesses::Source Accesses::follow_pattern(std::uint8_t number, const AccessGroup& group, Bits index) {
    Source source{.group = number, .pattern = group.pattern};
    source.pointer = read(Gate::vector_pointer, source, index, 0);
    pointers_.push_back(source.pointer.wire);
    const Bits first = gate(Gate::first_lane, index);
    if (group.pattern == Pattern::same) {
        doubt_ = doubt_ | (index ^ first);
    } else if (group.pattern == Pattern::consecutive) {
        doubt_ = doubt_ | (index ^ (first + ramp(index, group.size >> group.shift)));
    } else {
        const Word allowed_bytes = (vector_lanes_of(plan_.circuit.set) * Word{sizeof(Word)} - 1) & ~(group.size - 1);
        const Bits steps = index - first;
        doubt_ = doubt_ | (steps & index.word(~(allowed_bytes >> group.shift)));
        source.offsets = steps << group.shift;
        source.words = group.shift >= 2 ? steps << (group.shift - 2) : steps >> (2 - group.shift);
    }
    return source;
}

Accesses::Source Accesses::scatter(std::uint8_t number, const AccessGroup& group, Bits index) {
    // Every lane loads, so one that is out of bounds is moved inside.
    const Bits wanted = index - setting(number, offsetof(GroupBounds, first_index));
    const Bits steps = gate(Gate::min_u, wanted, setting(number, offsetof(GroupBounds, last_step)));
    doubt_ = doubt_ | (steps ^ wanted) | (steps & index.word((group.size - 1) >> group.shift));
    const Bits starts = group.per_block ? Bits{index.circuit, plan_.circuit.add(Gate::shared_start)} : zero_;
    return {.group = number, .pattern = Pattern::scattered, .offsets = (steps << group.shift) + starts};
}

Accesses::Source Accesses::open_group(AccessGroup group, Pair address) {
    // Both passes meet the same groups in the same order.
    const auto number = static_cast<std::uint8_t>(sources_.size());
    group.uniform = is_uniform(address) && !group.per_block && !group.stores;
    Bits index = address[0];
    if (!group.uniform && !find_index(address, group, index)) {
        if (address[1].node().uniform) group.base = {Circuit::zero, address[1].wire};
        if (!group.base) doubt_ = doubt_ | (address[1] ^ setting(number, offsetof(GroupBounds, high_word)));
    }
    if (group.pattern == Pattern::consecutive && (group.size >> group.shift) == 0) group.pattern = Pattern::scattered;
    group.words_apart = group.shift >= 2 || steps_by_four(index);
    if (!gathers_) plan_.groups.push_back(group);
    if (!group.uniform) {
        Source source = gathers_ || group.pattern == Pattern::scattered ? scatter(number, group, index)
                                                                        : follow_pattern(number, group, index);
        source.places = index << group.shift;
        return source;
    }
    const Wire pointer = plan_.circuit.add(Gate::uniform_pointer, {address[0].wire, address[1].wire}, 0, number);
    if (!gathers_) plan_.uniform_pointers.push_back(pointer);
    return {.group = number, .pointer = {&plan_.circuit, pointer}, .places = address[0]};
}

const Accesses::Source& Accesses::source_for(const Op& op, Pair address) {
    const auto constant = static_cast<std::int32_t>(op.immediate);
    const bool stores = op.outputs == 0;
    const std::tuple key(address, Word{op.access_size}, static_cast<Word>(constant) % op.access_size, stores);
    if (!sources_.contains(key)) {
        const AccessGroup group{.first_access = count_,
                                .stores = stores,
                                .size = op.access_size,
                                .lowest = constant,
                                .highest = constant,
                                .shared = habits_[count_].shared,
                                .per_block = !stores && is_next_per_block(),
                                .pattern = habits_[count_].pattern};
        sources_.emplace(key, open_group(group, address));
    }
    ++count_;
    const Source& source = sources_.at(key);
    latest_ = &source;
    AccessGroup& group = plan_.groups[source.group];
    group.lowest = std::min(group.lowest, constant);
    group.highest = std::max(group.highest, constant);
    return source;
}

std::pair<std::size_t, Bits> Accesses::add_store(const Op& op, Pair address) {
    const Source& source = source_for(op, address);
    return {source.group, source.offsets};
}

void Accesses::expect_none(Bits wrong) {
    if (!wrong.node().uniform) {
        doubt_ = doubt_ | wrong;
    } else if (!gathers_) {
        plan_.uniform_doubt = (Bits{zero_.circuit, plan_.uniform_doubt.value_or(Circuit::zero)} | wrong).wire;
    }
}

std::array<Bits, 4> Accesses::add_load(const Op& op, Pair address) {
    const Source& source = source_for(op, address);
    const std::int64_t constant = op.immediate;
    const Word size = op.access_size;
    std::array<Bits, 4> words;
    const std::int64_t vector_bytes = std::int64_t{sizeof(Word)} * vector_lanes_of(plan_.circuit.set);
    for (std::int64_t word = 0; word < op.outputs; ++word) {
        const std::int64_t offset = constant + word * std::int64_t{sizeof(Word)};
        Bits& value = words.at(word);
        switch (source.pattern) {
        case Pattern::same: value = read(Gate::read_word, source, source.pointer, offset); break;
        case Pattern::scattered: value = read(Gate::gather, source, source.offsets, offset); break;
        case Pattern::consecutive:
            // AVX2 moves words between the halves of a vector only slowly.
            value = op.outputs > 1 && plan_.circuit.set == InstructionSet::avx2
                        ? read(Gate::read_halves, source, source.pointer, constant + word * vector_bytes / 2)
                        : read(Gate::read_vector, source, source.pointer, constant + word * vector_bytes);
            break;
        case Pattern::near:
            value = gate(Gate::permute, source.words, read(Gate::read_vector, source, source.pointer, offset));
            if (size < sizeof(Word)) value = gate(Gate::shift_right_u, value, (source.offsets & zero_.word(3)) << 3);
        }
    }
    if (source.pattern == Pattern::consecutive) transpose(std::span(words).first(op.outputs));
    if (size < sizeof(Word)) words[0] = words[0] & zero_.word((1U << (8 * size)) - 1);
    return words;
}

void Accesses::add_checks_to(Pass& pass) const {
    pass.pointers = pointers_;
    if (doubt_ != zero_) pass.doubt = (doubt_ & Bits{zero_.circuit, plan_.circuit.add(Gate::active)}).wire;
}

}  // namespace wf::sim::gates
