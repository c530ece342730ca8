// Generated C: what it writes, what it reads, and what it refuses.

#include "../c/check.h"

#include <math.h>

#include "awkward.accp.h"
#include "every.accp.h"
#include "fleet.accp.h"

static const accp_header route = {.struct_size = sizeof route,
                                  .agent_id = ACCP_STR_INIT("a"),
                                  .intent = ACCP_INTENT_SYNC,
                                  .operation = ACCP_STR_INIT("o")};
static char out[4096];
static size_t len;

#define FRAME(payload) "@a>sync:o{" payload "}"
#define ENCODE(type, message) type##_encode(&(message), &route, ACCP_BUFFER(out), &len, &error)
#define WRITES(type, message, payload) (OK(ENCODE(type, message)), IS(accp_str_make(out, len), FRAME(payload)))

// Decodes in exactly the scratch that an attempt without any asks for, at an odd address.
#define DECODE(type, message, frame)                                                            \
    (type##_decode(copy(frame), ACCP_NO_SCRATCH, &(message), NULL, &error) == ACCP_OK ? ACCP_OK \
     : error.status == ACCP_SCRATCH_TOO_SMALL                                                   \
         ? type##_decode(copy(frame), odd_scratch(error.needed), &(message), NULL, &error)      \
         : error.status)

#define BECOMES(type, payload, canonical)                  \
    do {                                                   \
        type found;                                        \
        OK(DECODE(type, found, ACCP_STR(FRAME(payload)))); \
        WRITES(type, found, canonical);                    \
    } while (0)
#define KEEPS(type, payload) BECOMES(type, payload, payload)
#define REFUSES(type, payload, status, path)                           \
    do {                                                               \
        type found;                                                    \
        STATUS(DECODE(type, found, ACCP_STR(FRAME(payload))), status); \
        IS(error_path(), path);                                        \
    } while (0)
#define MISMATCH(type, payload, path) REFUSES(type, payload, ACCP_TYPE_MISMATCH, path)
#define UNWRITABLE(type, message, status, path) (STATUS(ENCODE(type, message), status), IS(error_path(), path))

static accp_buffer odd_scratch(size_t size) { return accp_buffer_make((char *)piece(size + 1) + 1, size); }

static accp_str error_path(void) {
    static char path[64];
    return accp_str_make(path, accp_error_path(&error, ACCP_BUFFER(path)));
}

#define TELEMETRY \
    "at:2026-01-02T03:04:05.5Z|dev:pump-1|pos:{lat:1.5,lon:-2.0}|readings:[{sensor:t,value:21.5}]|schema:TM|sig:AQI="

static const fleet_telemetry sample = {
    .device = "pump-1",
    .taken_at = {1767323045, 500000000},
    .position = {1.5, -2},
    .readings = {1, {{.sensor = "t", .value = 21.5f}}},
    .signature = {2, {1, 2}},
};

static void a_message_is_written_and_read(void) {
    WRITES(fleet_telemetry, sample, TELEMETRY);

    fleet_telemetry found;
    accp_header header = {.struct_size = sizeof header};
    const accp_str frame = ACCP_STR(FRAME(TELEMETRY) "[mid:m1,seq:2,ts:3]\n");
    OK(fleet_telemetry_decode(frame, ACCP_NO_SCRATCH, &found, &header, &error));
    CHECK(!strcmp(found.device, "pump-1") && found.state == FLEET_STATE_IDLE && found.position.lon == -2);
    CHECK(found.taken_at.seconds == 1767323045 && found.taken_at.nanos == 500000000);
    CHECK(found.readings.count == 1 && found.readings.items[0].value == 21.5f);
    CHECK(!found.readings.items[0].quality.has_value && !found.interval_s.has_value);
    CHECK(found.signature.len == 2 && found.signature.data[1] == 2);
    CHECK(header.sequence == 2 && header.intent == ACCP_INTENT_SYNC);

    OK(accp_decode_header(frame, ACCP_NO_SCRATCH, &header, &error));
    IS(header.schema_code, FLEET_TELEMETRY_CODE);
    STATUS(accp_decode_header(ACCP_STR("@a>sync:o{"), ACCP_NO_SCRATCH, &header, &error), ACCP_PARSE_ERROR);
}

static void every_prefix_is_refused_and_every_short_buffer_learns_the_size(void) {
    const accp_str whole = ACCP_STR(FRAME(TELEMETRY));
    fleet_telemetry found;
    for (size_t cut = 0; cut < whole.len; cut++) {
        CHECK(DECODE(fleet_telemetry, found, accp_str_make(whole.data, cut)) != ACCP_OK);
        const accp_buffer small = accp_buffer_make(piece(cut), cut);
        STATUS(fleet_telemetry_encode(&sample, &route, small, &len, &error), ACCP_OUTPUT_TOO_SMALL);
        CHECK(error.needed == whole.len);
    }
}

static void the_largest_frame_fits(void) {
    const accp_str worst = ACCP_STR("\1\1\1");
    const accp_header header = {sizeof header, worst, worst,      {NULL, 0},  ACCP_INTENT_CANCEL,
                                true,          worst, UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                worst,         worst, worst};
    const every_nothing nothing = EVERY_NOTHING_INIT;
    OK(every_nothing_encode(&nothing, &header, ACCP_BUFFER(out), &len, &error));
    CHECK(len == EVERY_NOTHING_MAX_FRAME_LEN(3, 3));
}

// The initialiser is the generator's spelling of each default, and decoding is the runtime's.
static void defaults_stay_off_the_wire(void) {
    const every_numbers numbers = EVERY_NUMBERS_INIT;
    const every_bounded bounded = EVERY_BOUNDED_INIT;
    const every_open open = EVERY_OPEN_INIT;
    const awkward_view awkward = AWKWARD_VIEW_INIT;
    WRITES(every_numbers, numbers, "schema:NUM");
    WRITES(every_bounded, bounded, "n:\"\"|schema:BND");
    WRITES(every_open, open, "schema:OPN");
    WRITES(awkward_view, awkward, "schema:AWK");
    KEEPS(every_numbers, "schema:NUM");
    KEEPS(every_bounded, "n:x|schema:BND");
    KEEPS(every_open, "schema:OPN");
    KEEPS(awkward_view, "schema:AWK");
    CHECK(!strcmp(awkward.default_,
                  "\"\\?\?/%s\xc3\xa9"
                  "1") &&
          awkward.std.len == 8);
}

static void numbers_keep_their_range(void) {
    KEEPS(every_numbers,
          "f32:-0.0|f64:5e-324|flag:false|i128:170141183460469231731687303715884105727|i16:32767|i32:2147483647|"
          "i64:9223372036854775807|i8:127|price:-9.5|schema:NUM|u128:0|u16:0|u32:0|u64:0|u8:0");
    BECOMES(every_numbers, "u8:1e1|i8:-12.0|at:2026-01-01T01:00:00+01:00",
            "at:2026-01-01T00:00:00Z|i8:-12|schema:NUM|u8:10");
    MISMATCH(every_numbers, "u8:256", "u8");
    MISMATCH(every_numbers, "u8:-1", "u8");
    MISMATCH(every_numbers, "u8:1.5", "u8");
    MISMATCH(every_numbers, "u16:65536", "u16");
    MISMATCH(every_numbers, "u32:4294967296", "u32");
    MISMATCH(every_numbers, "u64:18446744073709551616", "u64");
    MISMATCH(every_numbers, "i8:128", "i8");
    MISMATCH(every_numbers, "i8:-129", "i8");
    MISMATCH(every_numbers, "i16:-32769", "i16");
    MISMATCH(every_numbers, "i32:2147483648", "i32");
    MISMATCH(every_numbers, "i64:9223372036854775808", "i64");
    MISMATCH(every_numbers, "f32:1e39", "f32");
    MISMATCH(every_numbers, "flag:1", "flag");

    every_numbers numbers = EVERY_NUMBERS_INIT;
    numbers.price = accp_decimal_make(-14250, 2);
    WRITES(every_numbers, numbers, "price:-142.50|schema:NUM");
    numbers.f64 = NAN;
    CHECK(ENCODE(every_numbers, numbers) != ACCP_OK);
    IS(error_path(), "f64");
    numbers.at.nanos = 1000000000;
    UNWRITABLE(every_numbers, numbers, ACCP_TYPE_MISMATCH, "at");
}

static void any_spelling_is_read(void) {
    BECOMES(every_bounded, "schema:BND|status:\"true\"|new:[{a:1}]|name:\"a\\tb\"",
            "n:\"a\\tb\"|schema:BND|stat:\"true\"");
    BECOMES(every_bounded, "n:x|path:[{label,y}\n,1\nab,2]|schema:BND",
            "n:x|path:[{x:7,y:1},{label:ab,x:7,y:2}]|schema:BND");
    BECOMES(every_bounded, "n:x|origin:{y:1,label:a,y:2}|schema:BND", "n:x|origin:{label:a,x:7,y:2}|schema:BND");
    BECOMES(every_bounded, "grid:~|key:~|limits:~|n:x|note:~|schema:BND",
            "grid:[]|key:\"\"|limits:{}|n:x|note:~|schema:BND");
    BECOMES(every_bounded, "limits:{b:1,a:2,b:3}|n:x|schema:BND", "limits:{a:2,b:3}|n:x|schema:BND");
    BECOMES(every_open, "places:{b:[],a:[{y:1}],\"\\u0062\":[{y:2}],a:[]}", "places:{a:[],b:[{x:7,y:2}]}|schema:OPN");
    BECOMES(every_open, "commands:[fly,{dig:[1]},{stop:~},{say:~}]",
            "commands:[unknown,unknown,stop,{say:~}]|schema:OPN");
    BECOMES(every_open, "extra:{b:\"x\",a:~}|rest:[~,[{k}|1|2]]", "extra:{a:~,b:x}|rest:[~,[{k:1},{k:2}]]|schema:OPN");
    KEEPS(every_open,
          "blob:\"1234\"|commands:[{visit:[{x:1,y:2}]}]|extra:~|names:[abcd,\"\"]|schema:OPN|tables:[{a:AQ==}]");
    KEEPS(every_open, "schema:OPN|title:\"a\\u0000b\"");
    BECOMES(awkward_view, "\"schema\":1|source:2|\"src\":3|schema:AWK", "schema:AWK|\"schema\":1|\"src\":3");

    awkward_wide wide;
    OK(DECODE(awkward_wide, wide, ACCP_STR(FRAME("f00:1|f63:2|f65:3|schema:WID"))));
    CHECK(wide.f00.value == 1 && wide.f63.value == 2 && !wide.f64.has_value && wide.f65.value == 3);
    OK(DECODE(awkward_wide, wide, ACCP_STR(FRAME("f01:1"))));
    CHECK(!wide.f00.has_value && wide.f01.has_value && !wide.f65.has_value);
    REFUSES(awkward_wide, "f65:1|f65:2", ACCP_PARSE_ERROR, "f65");
}

static void what_does_not_fit_is_refused_with_its_path(void) {
    KEEPS(every_bounded, "n:abcdefgh|schema:BND");
    MISMATCH(every_bounded, "n:abcdefghi|schema:BND", "name");
    MISMATCH(every_bounded, "n:\"abcdefgh\\n\"|schema:BND", "name");
    MISMATCH(every_bounded, "n:\"a\\u0000b\"|schema:BND", "name");
    MISMATCH(every_bounded, "n:12|schema:BND", "name");
    MISMATCH(every_bounded, "schema:BND", "name");
    MISMATCH(every_bounded, "n:x", "schema");
    MISMATCH(every_bounded, "n:x|path:[{y:1},{label:abcde,y:1}]|schema:BND", "path[1].label");
    MISMATCH(every_bounded, "n:x|path:[{y:1},{x:1}]|schema:BND", "path[1].y");
    MISMATCH(every_bounded, "grid:[[],[1,2,3]]|n:x|schema:BND", "grid[1]");
    MISMATCH(every_bounded, "key:AQIDBAU=|n:x|schema:BND", "key");
    MISMATCH(every_bounded, "key:AQI|n:x|schema:BND", "key");
    MISMATCH(every_bounded, "limits:{a:1,b:2,c:3}|n:x|schema:BND", "limits");
    MISMATCH(every_bounded, "limits:{abcde:1}|n:x|schema:BND", "limits");
    MISMATCH(every_bounded, "limits:{a:x}|n:x|schema:BND", "limits.a");
    MISMATCH(every_bounded, "n:x|schema:BND|stat:half", "status");
    REFUSES(every_bounded, "n:x|name:y|schema:BND", ACCP_PARSE_ERROR, "name");
    MISMATCH(every_open, "commands:[stop,{move_to:{y:200}}]", "commands[1].move_to.y");
    MISMATCH(every_open, "commands:[move_to]", "commands[0]");
    MISMATCH(every_open, "commands:[{stop:1}]", "commands[0]");
    MISMATCH(every_open, "commands:[{}]", "commands[0]");
    MISMATCH(every_open, "commands:[{stop:~,fly:~}]", "commands[0]");
}

static void a_struct_that_is_wrong_is_not_written(void) {
    fleet_telemetry wrong = sample;
    wrong.readings.count = 9;
    UNWRITABLE(fleet_telemetry, wrong, ACCP_TYPE_MISMATCH, "readings");
    wrong = sample;
    memset(wrong.readings.items[0].sensor, 'x', sizeof wrong.readings.items[0].sensor);
    UNWRITABLE(fleet_telemetry, wrong, ACCP_TYPE_MISMATCH, "readings[0].sensor");
    wrong = sample;
    wrong.signature.len = 33;
    UNWRITABLE(fleet_telemetry, wrong, ACCP_TYPE_MISMATCH, "signature");
    wrong = sample;
    wrong.state = (fleet_state)3;
    UNWRITABLE(fleet_telemetry, wrong, ACCP_TYPE_MISMATCH, "state");
    strcpy(wrong.device, "\xff");
    UNWRITABLE(fleet_telemetry, wrong, ACCP_PARSE_ERROR, "device");

    every_open open = EVERY_OPEN_INIT;
    open.flags.items = NULL;
    UNWRITABLE(every_open, open, ACCP_TYPE_MISMATCH, "flags");
    open.extra = ACCP_STR("1|admin:true");
    UNWRITABLE(every_open, open, ACCP_PARSE_ERROR, "extra");

    accp_header other = route;
    other.schema_code = ACCP_STR("CH");
    STATUS(fleet_telemetry_encode(&sample, &other, ACCP_BUFFER(out), &len, &error), ACCP_TYPE_MISMATCH);
    STATUS(fleet_telemetry_encode(NULL, &route, ACCP_BUFFER(out), &len, &error), ACCP_INVALID_ARGUMENT);
    STATUS(fleet_telemetry_encode(&sample, NULL, ACCP_BUFFER(out), &len, &error), ACCP_INVALID_ARGUMENT);
    STATUS(fleet_telemetry_decode(ACCP_STR("x"), ACCP_NO_SCRATCH, NULL, NULL, &error), ACCP_INVALID_ARGUMENT);

    const accp_type payload = {.layout = ACCP_LAYOUT_RECORD};
    const accp_struct_schema later = {sizeof later, sizeof payload + 8, sizeof(accp_member),
                                      {NULL, 0},    &payload,           false};
    STATUS(accp_struct_encode(&later, &sample, &route, ACCP_BUFFER(out), &len, &error), ACCP_INVALID_ARGUMENT);
}

// The dynamic writer, which shares no code with the runtime's payload, spells the same frame.
static void a_struct_is_a_message(void) {
    char storage[256];
    accp_registry registry;
    accp_hash hash;
    OK(accp_registry_init(&registry, ACCP_BUFFER(storage), NULL, &error));
    OK(fleet_register(&registry, &error));
    OK(accp_registry_hash(&registry, ACCP_STR(FLEET_TELEMETRY_CODE), &hash, &error));
    CHECK(!strcmp(hash.digits, FLEET_TELEMETRY_HASH));

    const accp_codec codec = {.struct_size = sizeof codec, .registry = &registry};
    const accp_typed typed = fleet_telemetry_typed(&sample, route.intent, route.operation);
    const accp_message message = accp_typed_as_message(&typed);
    accp_draft draft;
    for (size_t size = 0; size < 400; size += 20) {
        const accp_status status =
            accp_draft_from_message(&codec, route.agent_id, message, workspace(64, size), &draft, &error);
        if (status) {
            STATUS(status, ACCP_SCRATCH_TOO_SMALL);
            OK(accp_draft_from_message(&codec, route.agent_id, message, workspace(64, error.needed), &draft, &error));
        }
        OK(accp_draft_write_canonical(&draft, ACCP_BUFFER(out), &len, &error));
        IS(accp_str_make(out, len), FRAME(TELEMETRY));
    }
}

int main(void) {
    a_message_is_written_and_read();
    every_prefix_is_refused_and_every_short_buffer_learns_the_size();
    the_largest_frame_fits();
    defaults_stay_off_the_wire();
    numbers_keep_their_range();
    any_spelling_is_read();
    what_does_not_fit_is_refused_with_its_path();
    a_struct_that_is_wrong_is_not_written();
    a_struct_is_a_message();
    release_all();
    return 0;
}
