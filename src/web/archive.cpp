#include "web/archive.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace wf::web {

void Archive::raw(std::span<std::byte> bytes) {
    if (!unread_) return append(bytes);
    if (bytes.size() > unread_->size()) throw Error("The page's data is cut short.");
    std::ranges::copy(unread_->first(bytes.size()), bytes.begin());
    unread_ = unread_->subspan(bytes.size());
}

void Archive::whole(std::uint64_t& number) { raw(std::as_writable_bytes(std::span(&number, 1))); }

void Archive::text(std::string& value) {
    std::string bytes = edit_ ? edit_(value) : value;
    std::uint64_t count = bytes.size();
    whole(count);
    bytes.resize(count);
    raw(std::as_writable_bytes(std::span(bytes)));
    if (reads()) value = std::move(bytes);
}

void transfer(Archive& archive, float& value) { archive.raw(std::as_writable_bytes(std::span(&value, 1))); }

void transfer(Archive& archive, double& value) { archive.raw(std::as_writable_bytes(std::span(&value, 1))); }

void transfer(Archive& archive, long double& value) {
    auto most = static_cast<double>(value);
    double rest = most == value ? 0 : static_cast<double>(value - most);
    archive(most, rest);
    if (archive.reads()) value = rest == 0 ? most : static_cast<long double>(most) + rest;
}

void transfer(Archive& archive, std::string& value) { archive.text(value); }

void transfer(Archive& archive, std::filesystem::path& value) {
    std::string name = value.filename().string();
    archive(name);
    if (archive.reads()) value = name;
}

void transfer(Archive& archive, Time& value) {
    std::int64_t numerator = value.numerator();
    std::int64_t denominator = value.denominator();
    archive(numerator, denominator);
    if (archive.reads()) value = {numerator, denominator};
}

void transfer(Archive& archive, std::vector<bool>& values) {
    std::vector<std::uint8_t> bytes(values.begin(), values.end());
    archive(bytes);
    if (archive.reads()) values.assign(bytes.begin(), bytes.end());
}

}  // namespace wf::web
