// The C driver. ../drivers.py says what a driver does.

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sample.accp.h"

static char scratch[1 << 20], out[1 << 20];

// The struct starts out dirty, since a decode must set all of it.
#define MESSAGE(index)                                                                                    \
    static accp_status again_##index(accp_str frame, size_t *len, accp_error *error) {                    \
        static sample_m##index message;                                                                   \
        accp_header header = {.struct_size = sizeof header};                                              \
        memset(&message, 0xA5, sizeof message);                                                           \
        accp_status status = sample_m##index##_decode(frame, ACCP_BUFFER(scratch), &message, &header, error); \
        return status ? status : sample_m##index##_encode(&message, &header, ACCP_BUFFER(out), len, error);   \
    }
#include "messages.inc"
#undef MESSAGE

#define MESSAGE(index) again_##index,
static accp_status (*const messages[])(accp_str, size_t *, accp_error *) = {
#include "messages.inc"
};

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getdelim(&line, &size, '\0', stdin) > 0) {
        const char *frame = strchr(line, ' ') + 1;
        size_t len;
        accp_error error;
        if (messages[atoi(line)](accp_str_make(frame, strlen(frame)), &len, &error) == ACCP_OK) {
            printf("%.*s\n", (int)len, out);
        } else {
            accp_error_message(&error, ACCP_BUFFER(out));
            for (char *end; (end = strchr(out, '\n'));) *end = ' ';
            printf("!%s\n", out);
        }
    }
    free(line);
    return 0;
}
