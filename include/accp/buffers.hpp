// Buffers that grow until a message fits. Include accp.hpp, not this file.

#ifndef ACCP_BUFFERS_HPP
#define ACCP_BUFFERS_HPP

#include <algorithm>
#include <vector>

#include "result.hpp"

namespace accp::detail {

// The nodes and scratch that a Document or a Draft lends to the library.
class Workspace {
public:
    // Repeats `attempt(workspace, error)` for as long as it asks for more room.
    template <typename Attempt>
    Result<void> run(Attempt &&attempt) {
        accp_error error;
        while (attempt(accp_workspace{nodes_.data(), nodes_.size(), scratch_.data(), scratch_.size()}, &error)) {
            if (!grow(error)) return Error(error);
        }
        return {};
    }

    void reserve_nodes(size_t count) { nodes_.resize(std::max(nodes_.size(), count)); }

    bool grow(const accp_error &error) {
        // A small frame can claim a huge tape. Growing by steps lets the expansion limit refuse it first.
        if (error.status == ACCP_NODES_TOO_FEW) reserve_nodes(4 * nodes_.size());
        if (error.status == ACCP_SCRATCH_TOO_SMALL) scratch_.resize(std::max(error.needed, 2 * scratch_.size()));
        return error.status == ACCP_NODES_TOO_FEW || error.status == ACCP_SCRATCH_TOO_SMALL;
    }

private:
    std::vector<accp_node> nodes_ = std::vector<accp_node>(256);
    std::vector<char> scratch_ = std::vector<char>(1024);
};

// Replaces `out` with what `write(buffer, len, error)` writes, in the room that `out` has if that is enough.
template <typename Write>
Result<void> fill(std::string &out, Write &&write) {
    accp_error error;
    size_t len = 0;
    out.resize(std::max<size_t>(out.size(), 256));
    while (write(accp_buffer{out.data(), out.size()}, &len, &error)) {
        if (error.status != ACCP_OUTPUT_TOO_SMALL) {
            out.clear();
            return Error(error);
        }
        out.resize(std::max(error.needed, out.size() + 1));
    }
    out.resize(len);
    return {};
}

template <typename Write>
Result<std::string> written(Write &&write) {
    std::string out;
    return fill(out, write).transform([&] { return std::move(out); });
}

// Keeps a temporary string from being given to a call that borrows its text.
template <typename Text>
using if_temporary = std::enable_if_t<std::is_same_v<std::remove_const_t<Text>, std::string>>;

}  // namespace accp::detail

#endif
