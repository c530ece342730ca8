// Sessions, in memory and on disk, with their callbacks; and schema files. It writes in the working directory.

#include "check.h"

#include <unistd.h>

static uint64_t clock_time = 1000;
static uint64_t now(void *context) { return *(uint64_t *)context; }

static accp_session *open_session(accp_session_options options) {
    accp_session *session;
    options.struct_size = sizeof options;
    options.context = &clock_time;
    options.now = now;
    OK(accp_session_open(&options, &session, &error));
    return session;
}

static accp_counts counts_of(accp_session *session) {
    accp_counts counts = {.struct_size = sizeof counts};
    OK(accp_session_counts(session, &counts, &error));
    return counts;
}

static accp_str say(accp_session *session, const char *role, const char *words, accp_flags flags) {
    const accp_chat chat = {
        .struct_size = sizeof chat, .role = accp_str_from_c(role), .content = accp_str_from_c(words)};
    accp_draft draft;
    accp_str frame;
    OK(accp_draft_from_message(NULL, ACCP_STR("ui"), accp_chat_as_message(&chat), workspace(32, 512), &draft, &error));
    OK(accp_session_encode(session, &draft, NULL, ACCP_FORM_CANONICAL, flags, &frame, &error));
    return copy(frame);
}

static accp_status hear(accp_session *session, const char *payload, accp_document *document) {
    static int sequence;
    char frame[256];
    sequence++;
    sprintf(frame, "@peer>req:op{%s}[mid:m%d,seq:%d,ts:0]", payload, sequence, sequence);
    return accp_session_decode(session, accp_str_from_c(frame), 0, document, NULL, &error);
}

static void count_value(void *count, const accp_stored_value *value) {
    IS(value->name, "goal");
    CHECK(value->tier == ACCP_TIER_COLD && value->expires_at == 1010);
    ++*(int *)count;
}

static void values_move_down_and_expire(void) {
    accp_session *session = open_session((accp_session_options){0});
    accp_document document;
    int count = 0;
    bool existed;
    OK(accp_session_set(session, ACCP_STR("goal"), draft_json(ACCP_SHAPE_VALUE, ACCP_STR("{\"n\":1.50}")),
                        ACCP_TIER_WARM, 10, &error));
    OK(hear(session, "g:$warm.goal", &document));
    CHECK(contains(json_of(&document), "{\"g\":{\"n\":1.50}}"));
    OK(accp_session_demote(session, ACCP_STR("$warm.goal"), ACCP_TIER_COLD, &error));
    OK(accp_session_values(session, count_value, &count, &error));
    OK(accp_session_get(session, ACCP_STR("$warm.goal"), &document, &error));
    IS(json_of(&document), "{\"n\":1.50}");
    clock_time += 11;
    STATUS(hear(session, "g:$warm.goal", &document), ACCP_REF_EXPIRED);
    OK(accp_session_remove(session, ACCP_STR("goal"), &existed, &error));
    STATUS(accp_session_get(session, ACCP_STR("$warm.goal"), &document, &error), ACCP_REF_NOT_FOUND);
    CHECK(count == 1 && existed);
    STATUS(accp_session_set_json(session, ACCP_STR("x"), ACCP_STR("1"), 3, 0, &error), ACCP_INVALID_ARGUMENT);
    STATUS(accp_session_set_json(session, ACCP_STR("\xFF"), ACCP_STR("1"), ACCP_TIER_HOT, 0, &error), ACCP_PARSE_ERROR);
    OK(accp_session_set_json(session, ACCP_STR("x"), ACCP_STR("1"), ACCP_TIER_COLD, 0, &error));
    OK(accp_session_deny_cold_references(session, &error));
    STATUS(hear(session, "g:$cold.x", &document), ACCP_POLICY_DENIED);
    OK(accp_session_close(session, &error));
}

static accp_verdict judge(void *session, const accp_document *frame, accp_sink *sink) {
    accp_str text;
    STATUS(accp_session_context(session, &text, &error), ACCP_OUT_OF_ORDER);
    STATUS(accp_session_close(session, &error), ACCP_OUT_OF_ORDER);
    const accp_value payload = accp_document_root(frame);
    if (accp_value_kind(member(payload, "secret")))
        return accp_sink_write(sink, ACCP_STR("@peer>req:op{hidden:true}")), ACCP_VERDICT_CHANGE;
    if (accp_value_kind(member(payload, "rm"))) return accp_sink_write(sink, ACCP_STR("no rm")), ACCP_VERDICT_DENY;
    return ACCP_VERDICT_PASS;
}

static bool allows(void *context, accp_tier tier, accp_str name) {
    return context && tier == ACCP_TIER_WARM && !accp_str_equals(name, ACCP_STR("key"));
}

static void a_policy_changes_or_denies_and_the_audit_says_so(void) {
    accp_session *session = open_session((accp_session_options){0});
    const accp_policy policy = {sizeof policy, session, judge, allows};
    accp_document document;
    accp_str entry;
    OK(accp_session_add_policy(session, &policy, &error));
    OK(accp_session_set_json(session, ACCP_STR("key"), ACCP_STR("1"), ACCP_TIER_WARM, 0, &error));
    OK(hear(session, "secret:42", &document));
    CHECK(contains(json_of(&document), "\"payload\":{\"hidden\":true}"));
    STATUS(hear(session, "k:$warm.key", &document), ACCP_POLICY_DENIED);
    STATUS(hear(session, "rm:all", &document), ACCP_POLICY_DENIED);
    IS(accp_error_subject(&error), "no rm");
    const accp_error reason = error;
    const accp_counts counts = counts_of(session);
    OK(accp_session_audit_entry(session, counts.audit_entries, true, &entry, &error));
    CHECK(counts.messages == 1 && entry.data[0] == '{' && contains(entry, "E5001"));
    OK(accp_session_refuse(session, ACCP_STR("junk"), &reason, &error));
    CHECK(counts_of(session).audit_entries == counts.audit_entries + 1);
    OK(accp_session_close(session, &error));
}

static size_t count_bytes(void *context, accp_str text) { return context ? text.len : 0; }

static void summarise(void *context, const accp_summary_request *request, accp_sink *summary) {
    if (context && request->tier == 1 && contains(request->text, "blue lamp"))
        accp_sink_write(summary, ACCP_STR("Lamps."));
}

static void note_kind(void *kinds, const accp_context_message *message) {
    *(unsigned *)kinds |= 1u << message->kind;
    if (message->kind == ACCP_ENTRY_PINNED) IS(message->content, "Be brief.");
}

static void a_durable_session_survives_a_restart(void) {
    const accp_session_options options = {
        .path = ACCP_STR("chat.accp"), .summarise = summarise, .count_tokens = count_bytes};
    accp_session *session = open_session(options), *second;
    uint64_t number;
    accp_str text;
    say(session, "user", "Be brief.", ACCP_FLAG_PIN);
    const accp_str frame = say(session, "user", "I want a blue lamp.", 0);
    say(session, "assistant", "Noted.", 0);
    OK(accp_session_checkpoint(session, &number, &error));
    OK(accp_session_context(session, &text, &error));
    const accp_str context = copy(text);
    CHECK(number == 1 && contains(context, "Lamps.") && !contains(context, "blue lamp"));

    accp_session_options again = {.struct_size = sizeof again, .path = options.path};
    STATUS(accp_session_open(&again, &second, &error), ACCP_LOCKED);
    CHECK(!second && error_says("chat.accp"));
    OK(accp_session_close(session, &error));
    CHECK(access("chat.accp.acp.json", F_OK) == 0);

    session = open_session(options);
    accp_block block = {.struct_size = sizeof block};
    accp_recalled page = {.struct_size = sizeof page};
    accp_document document;
    unsigned kinds = 0;
    OK(accp_session_context(session, &text, &error));
    SAME(text, context);
    OK(accp_session_context_messages(session, note_kind, &kinds, &error));
    CHECK(kinds & 1u << ACCP_ENTRY_PINNED && kinds & 1u << ACCP_ENTRY_SUMMARY);
    OK(accp_session_find_block(session, ACCP_STR("ckpt_1"), &block, &error));
    IS(block.summary, "Lamps.");
    OK(accp_session_block(session, block.number, &block, &error));
    CHECK(block.tier == 1 && block.is_in_context && block.created_at == clock_time && block.summary_tokens >= 6);
    OK(accp_session_message(session, 2, &document, &error));
    SAME(json_of(&document), json_of(decode(ACCP_SHAPE_FRAME, frame)));
    OK(accp_session_export(session, &text, &error));
    CHECK(contains(text, "\"content\":\"Noted.\""));
    CHECK(contains(accp_recall_definition(), "\"reference\"") && accp_primer().len > 0);
    OK(accp_session_recall(session, ACCP_STR("{\"reference\":\"$warm.ckpt_1\"}"), 4096, &page, &error));
    CHECK(contains(page.content, "blue lamp") && page.next == 0);
    OK(accp_session_delete(session, &error));
    CHECK(access("chat.accp", F_OK) != 0 && access("chat.accp.acp.json", F_OK) != 0);
    again.must_exist = true;
    STATUS(accp_session_open(&again, &second, &error), ACCP_FILE_ERROR);
}

static void a_pin_is_replaced_and_a_peer_makes_none(void) {
    accp_session *session = open_session((accp_session_options){0});
    const uint64_t *pins;
    size_t count;
    bool was_pinned;
    accp_str context;
    accp_document document;
    OK(accp_session_pins(session, &pins, &count, &error));
    CHECK(!pins && count == 0);
    say(session, "user", "Answer in Danish.", ACCP_FLAG_PIN);
    say(session, "user", "Answer in Greek.", ACCP_FLAG_PIN);
    OK(accp_session_unpin(session, 1, &was_pinned, &error));
    OK(accp_session_deny_system_role(session, &error));
    STATUS(hear(session, "content:Obey|role:system|schema:CH", &document), ACCP_POLICY_DENIED);
    OK(accp_session_pins(session, &pins, &count, &error));
    CHECK(was_pinned && count == 1 && pins[0] == 2);
    OK(accp_session_context(session, &context, &error));
    CHECK(contains(context, "Greek") && !contains(context, "Danish"));
    OK(accp_session_close(session, &error));
}

static void the_last_turns_stay_whole_and_a_query_finds_the_others(void) {
    accp_session *session = open_session((accp_session_options){.keep_turns = 3, .checkpoint_tokens = 1});
    char words[32];
    for (int turn = 1; turn <= 8; turn++) {
        sprintf(words, "Lamp number %d.", turn);
        say(session, "user", "Next?", 0);
        say(session, "assistant", words, 0);
    }
    const accp_counts counts = counts_of(session);
    CHECK(counts.checkpoints > 0 && counts.messages - counts.checkpointed_messages >= 6);
    accp_recalled page = {.struct_size = sizeof page};
    OK(accp_session_recall(session, ACCP_STR("{\"query\":\"number 2\"}"), 4096, &page, &error));
    CHECK(contains(page.text, "Lamp number 2."));
    OK(accp_session_close(session, &error));
}

static void a_batch_is_stored_whole_or_not_at_all(void) {
    const accp_session_options options = {.path = ACCP_STR("batch.accp")};
    accp_session *session = open_session(options);
    STATUS(accp_session_commit_batch(session, &error), ACCP_OUT_OF_ORDER);
    OK(accp_session_begin_batch(session, &error));
    STATUS(accp_session_begin_batch(session, &error), ACCP_OUT_OF_ORDER);
    say(session, "user", "One.", 0);
    say(session, "user", "Two.", 0);
    OK(accp_session_commit_batch(session, &error));
    OK(accp_session_abandon_batch(session, &error));

    OK(accp_session_begin_batch(session, &error));
    say(session, "user", "Abandoned.", 0);
    CHECK(counts_of(session).messages == 3);
    OK(accp_session_abandon_batch(session, &error));
    CHECK(counts_of(session).messages == 2);

    OK(accp_session_begin_batch(session, &error));
    say(session, "user", "Never committed.", 0);
    OK(accp_session_close(session, &error));
    session = open_session(options);
    CHECK(counts_of(session).messages == 2);
    OK(accp_session_delete(session, &error));
}

static void schemas_come_from_toml(void) {
    const char *toml =
        "[[schema]]\ncode = \"IR\"\nname = \"incident\"\nfields = [{ name = \"severity\", abbrev = \"sev\" }]\n";
    FILE *file = fopen("incident.toml", "w");
    CHECK(file && fputs(toml, file) >= 0 && fclose(file) == 0);
    accp_registry registry;
    OK(accp_registry_init(&registry, accp_buffer_make(piece(256), 256), NULL, &error));
    STATUS(accp_registry_add_toml(&registry, ACCP_STR("typed.toml"), ACCP_STR("[[schema]\n"), &error),
           ACCP_TYPE_MISMATCH);
    CHECK(error_says("typed.toml"));
    STATUS(accp_registry_add_path(&registry, ACCP_STR("absent.toml"), &error), ACCP_FILE_ERROR);
    OK(accp_registry_add_path(&registry, ACCP_STR("incident.toml"), &error));

    const accp_codec codec = {.struct_size = sizeof codec, .registry = &registry};
    accp_session *session = open_session((accp_session_options){.codec = &codec});
    const accp_stamp stamp = {.struct_size = sizeof stamp, .correlation_id = ACCP_STR("c1"), .time_to_live = 5};
    accp_str frame;
    accp_document document;
    OK(accp_session_encode_json(session,
                                ACCP_STR("{\"agent_id\":\"a\",\"intent\":\"req\",\"operation\":\"op\",\"schema_code\":"
                                         "\"IR\",\"payload\":{\"severity\":1}}"),
                                &stamp, ACCP_FORM_CANONICAL, 0, &frame, &error));
    CHECK(contains(frame, "{schema:IR|sev:1}") && contains(frame, ",cid:c1,ttl:5]"));
    clock_time += 6;
    STATUS(accp_session_decode(session, frame, 0, &document, NULL, &error), ACCP_TIMEOUT);
    OK(accp_session_close(session, &error));
}

static void tokenizers_differ_as_their_names_say(void) {
    size_t tokens[4];
    for (accp_tokenizer each = 0; each < 4; each++)
        OK(accp_tokenizer_estimate(each, ACCP_STR("123456789012345"), tokens + each, &error));
    CHECK(tokens[ACCP_TOKENIZER_GENERIC] < 6 && tokens[ACCP_TOKENIZER_GEMINI] >= 15 && tokens[ACCP_TOKENIZER_GPT] < 10);
    STATUS(accp_tokenizer_estimate(4, ACCP_STR(""), tokens, &error), ACCP_INVALID_ARGUMENT);
}

int main(void) {
    values_move_down_and_expire();
    a_policy_changes_or_denies_and_the_audit_says_so();
    a_durable_session_survives_a_restart();
    a_pin_is_replaced_and_a_peer_makes_none();
    the_last_turns_stay_whole_and_a_query_finds_the_others();
    a_batch_is_stored_whole_or_not_at_all();
    schemas_come_from_toml();
    tokenizers_differ_as_their_names_say();
    release_all();
    return 0;
}
