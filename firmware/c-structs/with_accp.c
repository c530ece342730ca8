// Decodes fleet.toml's message, and encodes it again. It succeeds if the bytes are the same.

#include <string.h>

#include "fleet.accp.h"

__attribute__((section(".sample"))) static const char frame[] =
    "@d>sync:tm{at:2026-01-02T03:04:05Z|dev:pump-1|pos:{lat:59.913869,lon:10.752245}|"
    "readings:[{quality:9,sensor:t,value:21.53}]|schema:TM|sig:AQI=|state:fault}";

int main(void) {
    fleet_telemetry message;
    accp_header header;
    accp_error error;
    char out[sizeof frame];
    size_t len;

    header.struct_size = sizeof header;
    if (fleet_telemetry_decode(accp_str_make(frame, sizeof frame - 1), ACCP_NO_SCRATCH, &message, &header, &error))
        return 2;
    if (message.state != FLEET_STATE_FAULT || message.readings.items[0].quality.value != 9) return 3;
    if (fleet_telemetry_encode(&message, &header, ACCP_BUFFER(out), &len, &error)) return 4;
    return len != sizeof frame - 1 || memcmp(out, frame, len) != 0;
}
