// Accessors, the builder and the registry, and what each does with a mistake.

#include "check.h"

#include <math.h>

static const accp_header route = {
    .struct_size = sizeof route, .agent_id = ACCP_STR_INIT("a"), .operation = ACCP_STR_INIT("op")};

static void values_are_exact_or_refused(void) {
    const accp_value root = accp_document_root(
        decode(ACCP_SHAPE_VALUE, ACCP_STR("{low:-9223372036854775808,high:18446744073709551615,price:142.50,huge:1e999,"
                                          "t:\"a\\u0000\\n\",r:$warm.x,l:[true,~]}")));
    int64_t low = 7;
    uint64_t high;
    double price;
    float narrow;
    bool flag = false;
    accp_str text;
    STATUS(accp_value_as_int64(member(root, "high"), &low, &error), ACCP_TYPE_MISMATCH);
    STATUS(accp_value_as_int64(member(root, "price"), &low, NULL), ACCP_TYPE_MISMATCH);
    STATUS(accp_value_as_int64(member(root, "t"), &low, NULL), ACCP_TYPE_MISMATCH);
    STATUS(accp_value_as_int64(member(member(root, "no"), "such"), &low, &error), ACCP_TYPE_MISMATCH);
    CHECK(low == 7);
    STATUS(accp_value_as_uint64(member(root, "low"), &high, &error), ACCP_TYPE_MISMATCH);
    STATUS(accp_value_as_double(member(root, "huge"), &price, &error), ACCP_TYPE_MISMATCH);
    STATUS(accp_value_as_text(member(root, "r"), &text, &error), ACCP_TYPE_MISMATCH);
    STATUS(accp_value_as_int64(member(root, "low"), NULL, &error), ACCP_INVALID_ARGUMENT);
    OK(accp_value_as_int64(member(root, "low"), &low, &error));
    OK(accp_value_as_uint64(member(root, "high"), &high, &error));
    OK(accp_value_as_double(member(root, "price"), &price, &error));
    OK(accp_value_as_float(member(root, "price"), &narrow, &error));
    OK(accp_value_as_bool(accp_value_at(member(root, "l"), 0), &flag, &error));
    CHECK(low == INT64_MIN && high == UINT64_MAX && price == 142.5 && narrow == 142.5f && flag);
    OK(accp_value_as_number(member(root, "price"), &text, &error));
    IS(text, "142.50");
    OK(accp_value_as_reference(member(root, "r"), &text, &error));
    IS(text, "$warm.x");
    IS(text_of(member(root, "t")), "a\0\n");
    CHECK(accp_value_kind(accp_value_at(member(root, "l"), 1)) == ACCP_KIND_NULL);
    CHECK(accp_value_kind(accp_value_at(member(root, "l"), 2)) == ACCP_KIND_MISSING);

    accp_item items[16];
    accp_items loop = accp_value_items(root);
    CHECK(accp_items_read(&loop, items, 16) == 7 && items[6].count == 2 && items[6].text.len == 0);
    loop = accp_value_descendants(root);
    CHECK(accp_items_read(&loop, items, 16) == 9 && items[8].kind == ACCP_KIND_NULL && items[8].key.len == 0);
    loop = accp_value_items(member(root, "t"));
    CHECK(!accp_items_next(&loop, items));
    accp_walk walks[] = {accp_value_walk(member(root, "t")), accp_value_walk(member(root, "no")), {0}};
    for (size_t index = 0; index < 3; index++) CHECK(!accp_walk_next(&walks[index], items));
}

static void an_integer_takes_a_number_that_is_exactly_whole(void) {
    const accp_value list = accp_document_root(decode(ACCP_SHAPE_VALUE, ACCP_STR("[10.0,-1.5e1,10.5]")));
    int64_t number;
    uint64_t natural;
    OK(accp_value_as_uint64(accp_value_at(list, 0), &natural, &error));
    OK(accp_value_as_int64(accp_value_at(list, 1), &number, &error));
    STATUS(accp_value_as_int64(accp_value_at(list, 2), &number, &error), ACCP_TYPE_MISMATCH);
    CHECK(natural == 10 && number == -15);
}

static void a_refusal_names_its_field(void) {
    const accp_value root = accp_document_root(decode(
        ACCP_SHAPE_FRAME, ACCP_STR("@a>req:op{pri:high|tags:one|grid:[[1],[2,x]]|rows:[{id,n}|1,300|2,y]|none:~}")));
    int64_t number;
    accp_items items;
#define REFUSED(call, field) (STATUS(call, ACCP_TYPE_MISMATCH), IS(accp_error_subject(&error), field))
#define NO_INTEGER(value, field) REFUSED(accp_value_as_int64(value, &number, &error), field)
    NO_INTEGER(member(root, "priority"), "priority");
    CHECK(error_says("wrong type: `priority` (expected a number) at byte 14"));
    NO_INTEGER(accp_value_at(accp_value_at(member(root, "grid"), 1), 1), "grid");
    NO_INTEGER(member(accp_value_at(member(root, "rows"), 1), "n"), "n");
    NO_INTEGER(root, "");

    NO_INTEGER(accp_value_at(member(member(root, "price"), "net"), 0), "price");
    CHECK(error_says("missing: `price`"));
    NO_INTEGER(member(accp_value_at(member(root, "rows"), 120), "n"), "[120]");
    if (sizeof(void *) == 8) {
        NO_INTEGER(member(root, "fifteen_bytes_k"), "fifteen_bytes_k");
        NO_INTEGER(member(root, "departure_airport"), "departure_airpo…");
        NO_INTEGER(member(root, "éééééééé"), "ééééééé…");
    }

    const accp_value wide = member(accp_value_at(member(root, "rows"), 0), "n");
    REFUSED(accp_value_as_int_between(wide, 0, 299, &number, &error), "n");
    REFUSED(accp_value_as_int_between(wide, 301, 400, &number, &error), "n");
    OK(accp_value_as_int_between(wide, 300, 300, &number, &error));
    CHECK(number == 300);

    REFUSED(accp_value_as_array(member(root, "tags"), &items, &error), "tags");
    REFUSED(accp_value_as_array(member(root, "none"), &items, &error), "none");
    REFUSED(accp_value_as_array(member(root, "absent"), &items, &error), "absent");
    REFUSED(accp_value_as_array(root, &items, &error), "");
    REFUSED(accp_value_as_map(member(root, "grid"), &items, &error), "grid");
    accp_item found[8];
    OK(accp_value_as_array(member(root, "rows"), &items, &error));
    CHECK(accp_items_read(&items, found, 8) == 2);
    OK(accp_value_as_map(root, &items, &error));
    CHECK(accp_items_read(&items, found, 8) == 5);
    items = accp_value_descendants(member(root, "absent"));
    CHECK(accp_items_read(&items, found, 8) == 0 && accp_value_count(member(root, "absent")) == 0);
}

static accp_status build(accp_workspace room, accp_draft *draft) {
    accp_builder builder;
    accp_builder_init(&builder, room);
    accp_builder_begin_map(&builder);
    accp_builder_key(&builder, ACCP_STR("z"));
    accp_builder_begin_array(&builder);
    accp_builder_int64(&builder, INT64_MIN);
    accp_builder_uint64(&builder, UINT64_MAX);
    accp_builder_double(&builder, 0.1);
    accp_builder_float(&builder, 0.1f);
    accp_builder_text(&builder, ACCP_STR("$warm.x"));
    accp_builder_reference(&builder, ACCP_STR("$warm.x"));
    accp_builder_json(&builder, ACCP_STR("{\"b\": \"42\", \"a\": null}"));
    accp_builder_end(&builder);
    accp_builder_key(&builder, ACCP_STR("priority"));
    accp_builder_bool(&builder, true);
    accp_builder_end(&builder);
    return accp_builder_finish_frame(&builder, NULL, &route, draft, &error);
}

static void a_short_buffer_says_what_is_enough(void) {
    accp_draft draft;
    size_t nodes = 0, scratch = 0, len = 1;
    accp_status status;
    for (int attempts = 0; (status = build(workspace(nodes, scratch), &draft)) != ACCP_OK; attempts++) {
        CHECK(attempts < 3 && (status == ACCP_NODES_TOO_FEW || status == ACCP_SCRATCH_TOO_SMALL));
        *(status == ACCP_NODES_TOO_FEW ? &nodes : &scratch) = error.needed;
    }
    const accp_str frame = write_draft(&draft, ACCP_FORM_CANONICAL);
    IS(frame,
       "@a>req:op{pri:true|z:[-9223372036854775808,18446744073709551615,0.1,0.1,\"$warm.x\",$warm.x,{a:~,b:\"42\"}]}");
    for (size_t size = 0; size < frame.len; size++) {
        STATUS(accp_draft_write_canonical(&draft, accp_buffer_make(piece(size), size), &len, &error),
               ACCP_OUTPUT_TOO_SMALL);
        CHECK(error.needed == frame.len && len == 0);
    }
    accp_document document;
    STATUS(accp_decode_frame(NULL, frame, workspace(4, 0), &document, &error), ACCP_NODES_TOO_FEW);
    OK(accp_decode_frame(NULL, frame, workspace(error.needed, 0), &document, &error));
}

static accp_status finish(accp_builder *builder) {
    accp_draft draft;
    const accp_status status = accp_builder_finish_value(builder, NULL, &draft, &error);
    accp_builder_init(builder, workspace(8, 64));
    return status;
}

static void the_builder_reports_its_first_mistake(void) {
    accp_builder builder = {0};
    accp_builder_null(&builder);
    STATUS(finish(&builder), ACCP_OUT_OF_ORDER);
    STATUS(finish(&builder), ACCP_OUT_OF_ORDER);
    accp_builder_end(&builder);
    STATUS(finish(&builder), ACCP_OUT_OF_ORDER);
    accp_builder_begin_map(&builder);
    accp_builder_null(&builder);
    STATUS(finish(&builder), ACCP_OUT_OF_ORDER);
    CHECK(error_says("needs a key"));
    accp_builder_text(&builder, ACCP_STR("caf\xE9"));
    accp_builder_end(&builder);
    STATUS(finish(&builder), ACCP_PARSE_ERROR);
    CHECK(error_says("UTF-8"));
    accp_builder_double(&builder, NAN);
    STATUS(finish(&builder), ACCP_TYPE_MISMATCH);
    accp_builder_number(&builder, ACCP_STR("1,5"));
    STATUS(finish(&builder), ACCP_PARSE_ERROR);
    accp_builder_text(&builder, accp_str_make(NULL, 3));
    STATUS(finish(&builder), ACCP_INVALID_ARGUMENT);
    accp_builder_text(&builder, accp_str_make(NULL, 0));
    OK(finish(&builder));
}

static void an_error_has_its_code_offset_and_words(void) {
    accp_document *document;
    char cut[8];
    STATUS(try_decode(NULL, ACCP_SHAPE_FRAME, ACCP_STR("@a>req:op{k:caf\xE9}"), &document), ACCP_PARSE_ERROR);
    CHECK(error.has_offset && error.offset == 15 && error_says("E1001: the text is not valid UTF-8 at byte 15"));
    CHECK(accp_error_message(&error, ACCP_BUFFER(cut)) == 45 && strcmp(cut, "E1001: ") == 0);
    STATUS(try_decode(NULL, ACCP_SHAPE_FRAME, ACCP_STR("@a>req:op{schema:ZZ}"), &document), ACCP_UNKNOWN_SCHEMA);
    IS(accp_error_subject(&error), "ZZ");
    IS(accp_error_cause(&error), "unknown schema");
    IS(accp_status_name(error.status), "UNKNOWN_SCHEMA");
    CHECK(accp_status_is_retryable(ACCP_TIMEOUT) && !accp_status_is_retryable(ACCP_PARSE_ERROR));
}

static void a_struct_may_be_larger_than_the_library_knows(void) {
    struct {
        accp_codec codec;
        uint64_t newer;
    } grown = {{.struct_size = sizeof grown, .max_depth = 2}, 0};
    accp_document document;
    OK(accp_decode_value(&grown.codec, ACCP_STR("[[]]"), workspace(8, 0), &document, &error));
    STATUS(accp_decode_value(&grown.codec, ACCP_STR("[[[]]]"), workspace(8, 0), &document, &error),
           ACCP_LIMIT_EXCEEDED);
    grown.newer = 1;
    STATUS(accp_decode_value(&grown.codec, ACCP_STR("1"), workspace(8, 0), &document, &error), ACCP_INVALID_ARGUMENT);
    grown.codec.struct_size = 0;
    STATUS(accp_decode_value(&grown.codec, ACCP_STR("1"), workspace(8, 0), &document, &error), ACCP_INVALID_ARGUMENT);

    struct {
        accp_header header;
        uint64_t newer;
    } out = {{.struct_size = sizeof out}, 7};
    OK(accp_document_header(decode(ACCP_SHAPE_FRAME, ACCP_STR("@a>ack:op{}[mid:m,seq:2,ts:3,ttl:0]")), &out.header,
                            &error));
    CHECK(out.newer == 0 && out.header.struct_size == sizeof out && out.header.has_time_to_live);
    CHECK(out.header.intent == ACCP_INTENT_ACK && out.header.sequence == 2 && out.header.timestamp == 3);
    STATUS(accp_document_header(decode(ACCP_SHAPE_VALUE, ACCP_STR("1")), &out.header, &error), ACCP_OUT_OF_ORDER);
    CHECK(accp_abi_is_compatible());
}

static void the_constants_name_their_intents(void) {
#define INTENT(name, word)                                                                                   \
    (IS(accp_intent_name(ACCP_INTENT_##name), word), OK(accp_intent_parse(ACCP_STR(word), &intent, &error)), \
     CHECK(intent == ACCP_INTENT_##name))
    accp_intent intent;
    INTENT(REQ, "req"), INTENT(DONE, "done"), INTENT(FAIL, "fail"), INTENT(WAIT, "wait"), INTENT(ESC, "esc");
    INTENT(COMP, "comp"), INTENT(SYNC, "sync"), INTENT(QRY, "qry"), INTENT(ACK, "ack"), INTENT(CANCEL, "cancel");
    INTENT(STREAM, "stream"), INTENT(END, "end"), INTENT(PING, "ping"), INTENT(PONG, "pong");
    IS(accp_intent_name(ACCP_INTENT_PONG + 1), "");
    STATUS(accp_intent_parse(ACCP_STR("shout"), &intent, &error), ACCP_INVALID_INTENT);
}

static void a_schema_shortens_keys_and_restores_defaults(void) {
    const accp_field fields[] = {{ACCP_STR_INIT("severity"), ACCP_STR_INIT("sev"), ACCP_STR_INIT("low")},
                                 {ACCP_STR_INIT("service"), ACCP_STR_INIT("svc"), {NULL, 0}}};
    accp_registry registry;
    accp_document *document;
    const accp_codec codec = {.struct_size = sizeof codec, .registry = &registry};
    OK(accp_registry_init(&registry, accp_buffer_make(NULL, 0), NULL, &error));
    STATUS(accp_registry_add(&registry, ACCP_STR("IR"), fields, 2, &error), ACCP_OUTPUT_TOO_SMALL);
    OK(accp_registry_init(&registry, accp_buffer_make(piece(error.needed), error.needed), NULL, &error));
    OK(accp_registry_add(&registry, ACCP_STR("IR"), fields, 2, &error));
    OK(accp_registry_add(&registry, ACCP_STR("IR"), fields, 2, &error));
    STATUS(accp_registry_add(&registry, ACCP_STR("IR"), fields, 1, &error), ACCP_TYPE_MISMATCH);
    IS(accp_registry_code(&registry, 7), "IR");
    IS(accp_registry_code(&registry, 8), "");
    OK(try_decode(&codec, ACCP_SHAPE_FRAME, ACCP_STR("@a>req:op{schema:IR|svc:db}"), &document));
    IS(text_of(member(accp_document_root(document), "severity")), "low");
    IS(text_of(member(accp_document_root(document), "service")), "db");
    CHECK(accp_registry_version() == 2);
}

static void the_reader_skips_a_frame_that_is_too_large(void) {
    accp_reader reader;
    accp_str rest = ACCP_STR("@a>req:op{k:far too long for the buffer}\n@a>req:op{}\n");
    accp_status statuses[2];
    OK(accp_reader_init(&reader, NULL, ACCP_SHAPE_FRAME, accp_buffer_make(piece(16), 16), &error));
    for (size_t call = 0, taken; call < 2; call++) {
        statuses[call] = accp_reader_advance(&reader, rest, &taken, &error);
        rest = accp_str_make(rest.data + taken, rest.len - taken);
    }
    CHECK(statuses[0] == ACCP_LIMIT_EXCEEDED && statuses[1] == ACCP_OK &&
          contains(accp_reader_text(&reader), "@a>req:op{}"));
    CHECK(accp_reader_position(&reader, 3).line == 2 && accp_reader_position(&reader, 3).column == 4);
}

static void an_envelope_session_stamps_and_refuses_repeats(void) {
    accp_envelope_session sender, receiver;
    accp_draft draft;
    accp_gap gap;
    char out[256];
    size_t len;
    accp_envelope_session_init_boot_count(&sender, 1);
    accp_envelope_session_init_entropy(&receiver, 99);
    OK(accp_draft_from_text(NULL, ACCP_SHAPE_FRAME, ACCP_STR("@a>req:op{}"), workspace(8, 0), &draft, &error));
    STATUS(accp_envelope_session_encode(&sender, &draft, NULL, 0, accp_buffer_make(out, 8), &len, &error),
           ACCP_OUTPUT_TOO_SMALL);
    OK(accp_envelope_session_encode(&sender, &draft, NULL, 0, ACCP_BUFFER(out), &len, &error));
    IS(accp_str_make(out, len), "@a>req:op{}[mid:0000000100000000,seq:1,ts:0]");
    const accp_document *first = decode(ACCP_SHAPE_FRAME, accp_str_make(out, len));
    OK(accp_envelope_session_accept(&receiver, first, 0, &gap, &error));
    STATUS(accp_envelope_session_accept(&receiver, first, 0, &gap, &error), ACCP_DUPLICATE);
    OK(accp_envelope_session_accept(&receiver, decode(ACCP_SHAPE_FRAME, ACCP_STR("@a>req:op{}[mid:m,seq:4,ts:0]")), 0,
                                    &gap, &error));
    CHECK(gap.first == 2 && gap.count == 2);
}

int main(void) {
    values_are_exact_or_refused();
    an_integer_takes_a_number_that_is_exactly_whole();
    a_refusal_names_its_field();
    a_short_buffer_says_what_is_enough();
    the_builder_reports_its_first_mistake();
    an_error_has_its_code_offset_and_words();
    a_struct_may_be_larger_than_the_library_knows();
    the_constants_name_their_intents();
    a_schema_shortens_keys_and_restores_defaults();
    the_reader_skips_a_frame_that_is_too_large();
    an_envelope_session_stamps_and_refuses_repeats();
    release_all();
    return 0;
}
