#include "link.h"

#include "board.h"

#define TRAILER_LEN 9

static uint32_t crc32(const char *bytes, size_t len) {
    // A microcontroller's CRC unit would do this. The table takes four bits at a time.
    static const uint32_t table[16] = {0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC, 0x76DC4190, 0x6B6B51F4,
                                       0x4DB26158, 0x5005713C, 0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C,
                                       0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C};
    uint32_t crc = UINT32_MAX;
    for (size_t at = 0; at < len; at++) {
        crc ^= (uint8_t)bytes[at];
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return ~crc;
}

static void write_trailer(const char *frame, size_t len, char trailer[TRAILER_LEN]) {
    const uint32_t crc = crc32(frame, len);
    trailer[0] = '*';
    for (int at = 1; at < TRAILER_LEN; at++) trailer[at] = "0123456789abcdef"[crc >> (32 - 4 * at) & 15];
}

void link_send(accp_str frame) {
    char trailer[TRAILER_LEN + 1] = {[TRAILER_LEN] = '\n'};
    write_trailer(frame.data, frame.len - 1, trailer);
    serial_write(frame.data, frame.len - 1);
    serial_write(trailer, sizeof trailer);
}

// Takes the trailer off `line`, if it is the right one.
static bool unseal(accp_str *line) {
    char expected[TRAILER_LEN];
    size_t len = line->len - (line->len > 0 && line->data[line->len - 1] == '\r');
    if (len < TRAILER_LEN) return false;
    len -= TRAILER_LEN;
    write_trailer(line->data, len, expected);
    if (__builtin_memcmp(line->data + len, expected, TRAILER_LEN)) return false;
    line->len = len;
    return true;
}

// To answer what looks like an error frame could start an endless exchange.
static accp_status refuse(accp_adapter *adapter, accp_str line, accp_message why) {
    size_t at = 0;
    while (at < line.len && line.data[at] != '>') at++;
    if (line.len - at >= 6 && !__builtin_memcmp(line.data + at, ">fail:", 6)) return ACCP_OK;
    return accp_adapter_send(adapter, why, NULL, NULL, NULL);
}

static accp_status deliver(accp_adapter *adapter, accp_str line) {
    static const accp_failure damaged = {.struct_size = sizeof damaged,
                                         .error_code = ACCP_PARSE_ERROR,
                                         .message = ACCP_STR_INIT("the frame's CRC does not match")};
    if (!unseal(&line)) return refuse(adapter, line, accp_failure_as_message(&damaged));
    const accp_status status = accp_adapter_receive(adapter, line, NULL);
    return status ? status : accp_adapter_receive(adapter, ACCP_STR("\n"), NULL);
}

accp_status link_serve(accp_adapter *adapter) {
    static char line[MAX_FRAME + TRAILER_LEN];
    char fifo[16];
    accp_reader reader;
    accp_error error;
    accp_status status = accp_reader_init(&reader, NULL, ACCP_SHAPE_FRAME, ACCP_BUFFER(line), NULL);
    for (size_t len; !status && (len = serial_read(fifo, sizeof fifo)) > 0;) {
        for (size_t at = 0, taken; !status && at < len; at += taken) {
            const accp_status found = accp_reader_advance(&reader, accp_str_make(fifo + at, len - at), &taken, &error);
            if (found == ACCP_OK) {
                status = deliver(adapter, accp_reader_text(&reader));
            } else if (found != ACCP_INCOMPLETE) {
                status = refuse(adapter, accp_reader_text(&reader), accp_error_as_message(&error));
            }
        }
    }
    return status;
}
