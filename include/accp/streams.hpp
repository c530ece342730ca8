// Cutting a stream into frames, and joining chunks. Include accp.hpp, not this file.

#ifndef ACCP_STREAMS_HPP
#define ACCP_STREAMS_HPP

#include "document.hpp"

namespace accp {

namespace detail {

// Deletes a C object that must first give back its own memory.
template <typename T, void (*release)(T *)>
struct Release {
    void operator()(T *object) const noexcept {
        release(object);
        delete object;
    }
};

template <typename T, void (*release)(T *)>
using Released = std::unique_ptr<T, Release<T, release>>;

}  // namespace detail

// Decodes the frames, or the lone values, in bytes that arrive in pieces of any size. It borrows the codec.
class Reader {
public:
    explicit Reader(accp_shape shape = ACCP_SHAPE_FRAME, const accp_codec *codec = nullptr)
        : shape_(shape), document_(codec), started_(check(accp_reader_init_growing, get(), codec, shape)) {}

    // Gives `visit` a Result<DocumentView> for each item that `input` completes, which lives until it returns.
    // It goes on after a bad frame. A failure means that the reader was given a wrong shape or codec.
    template <typename Visit>
    Result<void> read(std::string_view input, Visit &&visit) {
        while (started_ && !input.empty() && !accp_reader_is_stopped(get())) {
            accp_error error;
            size_t taken = 0;
            const accp_status status = accp_reader_advance(get(), str(input), &taken, &error);
            input.remove_prefix(taken);
            if (status == ACCP_OK) visit(decode());
            if (status != ACCP_OK && status != ACCP_INCOMPLETE) visit(Result<DocumentView>(Error(error)));
        }
        return started_;
    }
    // Says that the input is over, and gives `visit` a last item that had no line break.
    template <typename Visit>
    void finish(Visit &&visit) {
        if (accp_reader_finish(get())) visit(decode());
    }
    // Where the error that `visit` was just given stands in the stream.
    accp_position position(const Error &error) const noexcept {
        return accp_reader_position(get(), error.offset().value_or(0));
    }
    accp_reader *get() const noexcept { return reader_.get(); }

private:
    Result<DocumentView> decode() {
        const std::string_view text = view(accp_reader_text(get()));
        const Result<void> decoded =
            shape_ == ACCP_SHAPE_FRAME ? document_.decode_frame(text) : document_.decode_value(text);
        if (!decoded) accp_reader_reject(get(), decoded.error().get());
        return decoded.transform([&] { return DocumentView(document_.get()); });
    }

    detail::Released<accp_reader, accp_reader_release> reader_{new accp_reader()};
    accp_shape shape_;
    Document document_;
    Result<void> started_;
};

// Joins chunks into the texts that they were cut from. See accp_reassembler.
class Reassembler {
public:
    Reassembler() { accp_reassembler_init_growing(get(), nullptr); }

    // The whole text, which lives until the next call, if `chunk` was the last one missing.
    Result<std::optional<std::string_view>> accept(const DocumentView &chunk) {
        accp_error error;
        accp_str text{};
        const accp_status status = accp_reassembler_accept(get(), chunk.get(), &text, &error);
        if (status != ACCP_OK && status != ACCP_INCOMPLETE) return Error(error);
        return detail::present(status == ACCP_OK, view(text));
    }
    accp_reassembler *get() const noexcept { return reassembler_.get(); }

private:
    detail::Released<accp_reassembler, accp_reassembler_release> reassembler_{new accp_reassembler()};
};

}  // namespace accp

#endif
