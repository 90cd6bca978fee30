#include "nvrtc/messages.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace wf::nvrtc {
namespace {

template <typename Message>
auto fields_of(Message& it) {
    if constexpr (std::is_same_v<std::remove_const_t<Message>, Request>) {
        return std::tie(it.output, it.file, it.text, it.header_names, it.header_texts, it.names, it.flags,
                        it.most_milliseconds, it.most_bytes);
    } else {
        return std::tie(it.outcome, it.status, it.log, it.code, it.names, it.last);
    }
}

/// A number is its bytes. A string or a list is its length, and then its contents.
template <typename Field>
void append_field(std::string& bytes, const Field& field) {
    if constexpr (std::is_scalar_v<Field>) {
        bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
    } else if constexpr (std::is_same_v<Field, std::string>) {
        append_field(bytes, field.size());
        bytes += field;
    } else {
        append_field(bytes, field.size());
        for (const std::string& element : field) append_field(bytes, element);
    }
}

bool receive_bytes(int socket, std::span<char> room) {
    while (!room.empty()) {
        const ssize_t count = ::recv(socket, room.data(), room.size(), 0);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) room = room.subspan(static_cast<std::size_t>(count));
    }
    return true;
}

template <typename Field>
bool receive_field(int socket, Field& field) {
    if constexpr (std::is_scalar_v<Field>) {
        return receive_bytes(socket, {reinterpret_cast<char*>(&field), sizeof field});
    } else {
        std::size_t length = 0;
        if (!receive_field(socket, length)) return false;
        field.resize(length);
        if constexpr (std::is_same_v<Field, std::string>) {
            return receive_bytes(socket, field);
        } else {
            return std::ranges::all_of(field, [&](std::string& element) { return receive_field(socket, element); });
        }
    }
}

template <typename Message>
bool send_fields(int socket, const Message& message) {
    std::string bytes;
    std::apply([&](const auto&... field) { (append_field(bytes, field), ...); }, fields_of(message));
    for (std::string_view rest = bytes; !rest.empty();) {
        const ssize_t count = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
}

template <typename Message>
std::optional<Message> receive_fields(int socket) {
    Message message;
    const auto receive_all = [&](auto&... field) { return (receive_field(socket, field) && ...); };
    if (!std::apply(receive_all, fields_of(message))) return std::nullopt;
    return message;
}

}  // namespace

bool send_message(int socket, const Request& request) { return send_fields(socket, request); }
bool send_message(int socket, const Reply& reply) { return send_fields(socket, reply); }
std::optional<Request> receive_request(int socket) { return receive_fields<Request>(socket); }
std::optional<Reply> receive_reply(int socket) { return receive_fields<Reply>(socket); }

bool has_news(int socket, int milliseconds) {
    pollfd watched{.fd = socket, .events = POLLIN};
    return ::poll(&watched, 1, milliseconds) > 0;
}

}  // namespace wf::nvrtc
