#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the program and its compiler processes say to each other over a socket. Both ends are the same executable.

namespace wf::nvrtc {

enum class Output : std::uint8_t { ptx, cubin };

struct Request {
    Output output = Output::ptx;
    std::string file;
    std::string text;
    std::vector<std::string> header_names;
    std::vector<std::string> header_texts;
    std::vector<std::string> names;  ///< Whose lowered names are wanted.
    std::vector<std::string> flags;
    std::int64_t most_milliseconds = 0;
    std::size_t most_bytes = 0;
};

struct Reply {
    enum class Outcome : std::uint8_t { compiled, refused, out_of_time, out_of_memory };

    Outcome outcome = Outcome::refused;
    std::string status;  ///< NVRTC's name for a refusal.
    std::string log;
    std::string code;
    std::vector<std::string> names;
    bool last = false;  ///< The process ends after this reply.
};

// These wait as long as it takes. They give false, or nothing, if the other end has gone.

bool send_message(int socket, const Request& request);
bool send_message(int socket, const Reply& reply);
std::optional<Request> receive_request(int socket);
std::optional<Reply> receive_reply(int socket);

/// Whether, within that time, a message starts to arrive or the other end goes.
bool has_news(int socket, int milliseconds);

}  // namespace wf::nvrtc
