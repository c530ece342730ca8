// What with_accp.c does, with the same values in protobuf.

#include <pb_decode.h>
#include <pb_encode.h>

#include "fleet.pb.h"

// A field to a line.
__attribute__((section(".sample"))) static const pb_byte_t encoded[] =
    "\x0a\x06\x70\x75\x6d\x70\x2d\x31"
    "\x12\x06\x08\xa5\xeb\xdc\xca\x06"
    "\x18\x02"
    "\x22\x12\x09\x03\xea\xcd\xa8\xf9\xf4\x4d\x40\x11\xb7\x28\xb3\x41\x26\x81\x25\x40"
    "\x2a\x0a\x0a\x01\x74\x15\x71\x3d\xac\x41\x18\x09"
    "\x32\x02\x01\x02";

int main(void) {
    Telemetry message;
    pb_byte_t out[sizeof encoded];
    pb_istream_t input = pb_istream_from_buffer(encoded, sizeof encoded - 1);
    pb_ostream_t output = pb_ostream_from_buffer(out, sizeof out);

    if (!pb_decode(&input, Telemetry_fields, &message)) return 2;
    if (message.state != State_FAULT || message.readings[0].quality != 9) return 3;
    if (!pb_encode(&output, Telemetry_fields, &message)) return 4;
    return output.bytes_written != sizeof encoded - 1 || memcmp(out, encoded, output.bytes_written) != 0;
}
