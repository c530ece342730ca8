// Decodes a frame into each generated struct, and encodes it again. targets/c_structs.rs judges the outcome.
#include <stdlib.h>

#include "every.accp.h"

// The struct and the scratch are on the heap in their exact sizes, so that the sanitizer sees any access past them.
// `len` comes as the size of `out`. Scratch that was asked for must be enough for a frame that is sound.
#define ECHO(type)                                                                                         \
    accp_status type##_echo(const char *input, size_t size, char *out, size_t *len) {                      \
        const accp_str frame = {input, size};                                                              \
        accp_error error;                                                                                  \
        type *message = malloc(sizeof *message);                                                           \
        accp_header header = {.struct_size = sizeof header};                                               \
        accp_buffer scratch = ACCP_NO_SCRATCH;                                                             \
        accp_status status = type##_decode(frame, scratch, message, &header, &error);                      \
        if (status == ACCP_SCRATCH_TOO_SMALL) {                                                            \
            scratch = accp_buffer_make(malloc(error.needed), error.needed);                                \
            status = type##_decode(frame, scratch, message, &header, &error);                              \
        }                                                                                                  \
        if (!status && type##_encode(message, &header, accp_buffer_make(out, *len), len, &error)) abort(); \
        free(scratch.data);                                                                                \
        free(message);                                                                                     \
        return status;                                                                                     \
    }

ECHO(every_numbers)
ECHO(every_bounded)
ECHO(every_open)
