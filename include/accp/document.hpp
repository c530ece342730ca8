// Decoding. Include accp.hpp, not this file.

#ifndef ACCP_DOCUMENT_HPP
#define ACCP_DOCUMENT_HPP

#include <memory>

#include "header.hpp"
#include "value.hpp"

namespace accp {

// A decoded frame or lone value that something else owns.
class DocumentView {
public:
    explicit DocumentView(const accp_document *document) noexcept : document_(document) {}

    // A frame's payload, or the lone value.
    Value root() const noexcept { return accp_document_root(document_); }
    Value operator[](std::string_view key) const noexcept { return root()[key]; }

    Result<Header> header() const {
        auto header = sized<accp_header>();
        return check(accp_document_header, document_, &header).transform([&] { return Header::from_c(header); });
    }
    Result<Stamp> reply_stamp() const {
        auto c = sized<accp_stamp>();
        return check(accp_stamp_reply_to, document_, &c).transform([&] {
            return Stamp{view(c.correlation_id), view(c.causation_id), view(c.session_id), c.time_to_live};
        });
    }
    // Reads the frame as a profile, such as Chat.
    template <typename Profile>
    Result<Profile> read() const {
        auto c = sized<decltype(Profile().to_c())>();
        return check(Profile::read_c, document_, &c).transform([&] { return Profile::from_c(c); });
    }
    Result<std::string> to_json() const {
        return detail::written([&](auto... rest) { return accp_document_write_json(document_, rest...); });
    }
    const accp_document *get() const noexcept { return document_; }

protected:
    const accp_document *document_;
};

// Decodes into buffers of its own, and allocates no more once it has seen its largest message. It borrows the input
// and the codec. Its values stay valid when it moves, until it next decodes.
class Document : public DocumentView {
public:
    explicit Document(const accp_codec *codec = nullptr) : DocumentView(nullptr), codec_(codec) {
        document_ = held_.get();
    }

    Result<void> decode_frame(std::string_view input) { return decode(accp_decode_frame, input); }
    Result<void> decode_value(std::string_view input) { return decode(accp_decode_value, input); }

    template <typename Text, typename = detail::if_temporary<Text>>
    void decode_frame(Text &&) = delete;
    template <typename Text, typename = detail::if_temporary<Text>>
    void decode_value(Text &&) = delete;

private:
    Result<void> decode(decltype(accp_decode_frame) *function, std::string_view input) {
        return workspace_.run([&](accp_workspace workspace, accp_error *error) {
            return function(codec_, str(input), workspace, held_.get(), error);
        });
    }

    const accp_codec *codec_;
    std::unique_ptr<accp_document> held_ = std::make_unique<accp_document>();
    detail::Workspace workspace_;
};

// Turns a frame or a lone value into minified JSON.
inline Result<std::string> to_json(std::string_view input, accp_shape shape = ACCP_SHAPE_FRAME,
                                   const accp_codec *codec = nullptr) {
    Document document(codec);
    const Result<void> decoded =
        shape == ACCP_SHAPE_FRAME ? document.decode_frame(input) : document.decode_value(input);
    return decoded ? document.to_json() : decoded.error();
}

}  // namespace accp

#endif
