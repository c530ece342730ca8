// What the C++ classes add: growth, ownership, conversions and exceptions. It is built with those on and off.

#define ACCP_CHECKED_LOOPS
#include "check.hpp"

void values_convert_exactly_and_outlive_a_move() {
    accp::Document first;
    first.decode_value("{n:300,minus:-1,t:\"a\\nb\",l:[1,2,3]}").value();
    const accp::Value root = first.root();
    const accp::Document moved = std::move(first);
    CHECK(*root["n"].as<uint16_t>() == 300 && *root["minus"].as<int8_t>() == -1 &&
          *moved["t"].as<std::string>() == "a\nb");
    CHECK(root["n"].as<uint8_t>().status() == ACCP_TYPE_MISMATCH && !root["minus"].as<unsigned>() &&
          !root["t"].as<double>());
    CHECK(root["no"]["such"].at(3).is_missing() && root["no"].as<int>().value_or(5) == 5);
    const accp::Items list = *root["l"].as_array();
    CHECK(std::distance(list.begin(), list.end()) == 3 && root["n"].items().begin() == root["n"].items().end());
    CHECK(*root["l"].to_json() == "[1,2,3]");
    const accp::Error error = accp::to_json("@a>req:op{k}").error();
    CHECK(error.offset() == 11u && contains(error.message(), "E1001: expected `:`"));
}

template <typename T, typename = void>
constexpr bool is_range = false;
template <typename T>
constexpr bool is_range<T, std::void_t<decltype(std::declval<T>().begin())>> = true;
static_assert(is_range<accp::Items> && !is_range<accp::Value>, "ACCP_CHECKED_LOOPS refuses a loop that cannot fail");

void a_refusal_names_its_field() {
    accp::Document document;
    document.decode_value("{tags:urgent,level:300,stock:{desk:0,lamp:3}}").value();
    CHECK(contains(document["tags"].as_array().error().message(), "`tags` (expected an array)"));
    CHECK(contains(document["tgas"].as_array().error().message(), "missing: `tgas`"));
    CHECK(contains(document["level"].as<uint8_t>().error().message(), "does not fit its type: `level` at byte 19"));
    CHECK(document["stock"].as_array().error().subject() == "stock" && !document["level"].as_map());
    std::string seen;
    for (const auto &[name, count] : document["stock"].as_map().value()) {
        seen += std::string(name) + std::to_string(*count.as<unsigned long long>());
    }
    CHECK(seen == "desk0lamp3");
}

// Some of these sizes leave the first buffers too few spare nodes for the compact form.
void buffers_grow_for_a_table_of_any_size() {
    for (int rows = 40; rows < 56; rows++) {
        const auto fill = [&](accp::Builder &payload) {
            payload.key("rows").begin_array();
            for (int row = 0; row < rows; row++) payload.begin_map().add("id", row).add("name", "lamp").end();
            payload.end();
        };
        accp::Draft draft, for_session;
        draft.build_frame({"a", ACCP_INTENT_DONE, "op"}, fill).value();
        for_session.build_frame({"a", ACCP_INTENT_DONE, "op"}, fill).value();
        const std::string canonical = *draft.write(), compact = *draft.write(ACCP_FORM_COMPACT);
        CHECK(compact.size() < canonical.size() && *accp::to_json(compact) == *accp::to_json(canonical));
        CHECK(contains(*accp::Session::open()->encode(for_session, {{}, ACCP_FORM_COMPACT}), compact));
    }
    accp::Draft draft;
    const std::string large(100000, '\n');
    draft
        .build_value(
            [&](accp::Builder &out) { out.begin_array().add(large).add(nullptr).add(0.1f).add(true).add(~0ull).end(); })
        .value();
    const std::string text = *draft.write();
    accp::Document document;
    document.decode_value(text).value();
    CHECK(*document.root().at(0).as<std::string_view>() == large &&
          contains(text, "\",~,0.1,true,18446744073709551615]"));
}

template <typename Profile>
void survives(const Profile &profile, std::string_view wanted) {
    accp::Draft draft;
    accp::Document document;
    CHECK(draft.from_message("a", profile) && *draft.write() == wanted && document.decode_frame(wanted));
    CHECK(draft.from_message("a", *document.read<Profile>()) && *draft.write() == wanted);
}

void profiles_keep_each_member() {
    const accp::Any list = accp::Any::json("[1]");
    survives(accp::Chat{"c", "r", "l", "m", 0}, "@a>done:chat{content:c|lang:l|reply_to:m|role:r|schema:CH|turn:0}");
    survives(accp::ToolCall{"t", list}, "@a>req:tool{args:[1]|schema:TC|tool:t}");
    survives(accp::ToolResult{"t", list, "s", ACCP_TIMEOUT},
             "@a>fail:tool{code:E3001|res:[1]|schema:TC|stat:s|tool:t}");
    survives(accp::Transaction{"t", "1.0", "c", "x", "s"},
             "@a>req:transaction{account:x|amt:1.0|currency:c|schema:TX|stat:s|txn:t}");
    survives(accp::Task{"b", "t", "p", "d", list},
             "@a>req:task{assignee:b|deadline:d|deps:[1]|pri:p|schema:TA|task:t}");
    survives(accp::Report{"1", "p", "2", list},
             "@a>done:report{growth_pct:2|period:p|revenue:1|schema:SR|segments:[1]}");
    survives(accp::Chunk{"op", "x", 1, 2, true}, "@a>stream:op{d:x|idx:1|is_final:true|schema:ST|tot:2}");
    survives(accp::Failure{ACCP_TIMEOUT, "late"}, "@a>fail:error{code:E3001|msg:late|retry:true|schema:ER}");

    const std::string_view frame = "@a>ack:op{schema:CH}[mid:m,seq:1,ts:2,cid:c,aid:x,sid:s,ttl:3]";
    accp::Document document;
    accp::Draft draft;
    CHECK(document.decode_frame(frame) && draft.build_frame(*document.header(), [](accp::Builder &) {}) &&
          *draft.write() == frame);
    accp::Reassembler streams;
    CHECK(document.decode_frame("@a>stream:op{d:b|idx:1|schema:ST|tot:2}[mid:2,seq:2,ts:0,cid:1]") &&
          !*streams.accept(document));
    CHECK(document.decode_frame("@a>stream:op{d:a|idx:0|schema:ST}[mid:1,seq:1,ts:0]") &&
          *streams.accept(document) == "ab");
}

void a_session_runs_its_hooks() {
    accp::Registry registry;
    registry
        .add_toml("t", "[[schema]]\ncode = \"IR\"\nname = \"i\"\nfields = [{ name = \"severity\", default = \"low\" }]")
        .value();
    auto options = accp::sized<accp_session_options>();
    options.codec = registry.codec(), options.path = accp::str("classes.accp");
    accp::Hooks hooks;
    hooks.now = [] { return 77; };
    hooks.summarise = [](const accp_summary_request &) { return "In short."; };
    accp::Session session = *accp::Session::open(options, hooks);
    CHECK(accp::Session::open("classes.accp").status() == ACCP_LOCKED);
    session
        .add_policy({[](accp::DocumentView frame) {
            return frame["rm"].is_missing() ? accp::Verdict::pass() : accp::Verdict::deny("rm");
        }})
        .value();
    CHECK(session.decode("@a>req:op{rm:1}[mid:0,seq:1,ts:0]").error().subject() == "rm");
    CHECK(session.set_json("x", "7", ACCP_TIER_WARM) && *session.get("$warm.x")->root().as<int>() == 7);
    const accp::DocumentView heard = session.decode("@a>req:op{k:$warm.x|schema:IR}[mid:1,seq:1,ts:0]")->document;
    CHECK(*heard["k"].as<int>() == 7 && *heard["severity"].as<std::string_view>() == "low");
    CHECK(contains(*session.encode_json(R"({"agent_id":"b","intent":"ack","operation":"op","payload":{}})", {{"c9"}}),
                   "ts:77,cid:c9"));
    CHECK(*session.checkpoint() == 1 && accp::view(session.block(1)->summary) == "In short." &&
          contains(*session.context(), "In short."));
    CHECK(session.context_messages()->at(0).kind == ACCP_ENTRY_SUMMARY && session.counts()->messages == 2);
    CHECK(session.demote("$warm.x", ACCP_TIER_COLD) && *session.remove("x") &&
          contains(*session.export_messages(), "\"ack\""));
    CHECK(session.delete_store() && session.context().status() == ACCP_INVALID_ARGUMENT);
}

void a_pin_is_removed_and_policies_are_built_in() {
    accp::Session session = *accp::Session::open();
    CHECK(session.pins()->empty() && session.decode("@a>req:op{}[mid:1,seq:1,ts:0]", ACCP_FLAG_PIN));
    CHECK(*session.pins() == std::vector<uint64_t>{1} && *session.unpin(1) && !*session.unpin(1));
    CHECK(session.deny_system_role() && session.deny_cold_references() && session.set_json("x", "1", ACCP_TIER_COLD));
    CHECK(session.decode("@a>done:chat{role:system|schema:CH}[mid:2,seq:2,ts:0]").status() == ACCP_POLICY_DENIED);
    CHECK(session.decode("@a>req:op{k:$cold.x}[mid:3,seq:3,ts:0]").status() == ACCP_POLICY_DENIED);
}

void a_batch_is_stored_whole_or_not_at_all() {
    accp::Session session = *accp::Session::open();
    const auto set = [&](const char *name, const char *json) { return session.set_json(name, json, ACCP_TIER_WARM); };
    const auto two = [&](const char *second) {
        return session.batch([&] {
            set("first", "1").value();
            return set("second", second);
        });
    };
    CHECK(two("{").status() == ACCP_PARSE_ERROR && !session.get("$warm.first"));
#ifdef __cpp_exceptions
    try {
        (void)session.batch([&]() -> accp::Result<void> {
            set("first", "1").value();
            throw std::logic_error("a bug");
        });
        CHECK(false);
    } catch (const std::logic_error &) {
        CHECK(!session.get("$warm.first"));
    }
#endif
    CHECK(session.batch([&] { return two("2"); }).status() == ACCP_OUT_OF_ORDER);
    CHECK(two("2") && session.get("$warm.first") && session.get("$warm.second"));
}

struct Bot : accp::Harness {
    std::string sent, stream;
    uint64_t put_off = 0;

    void on_message_out(std::string_view frame) override { sent += frame; }
    accp::Result<void> on_message_in(const accp::Incoming &message, accp::Outbox &outbox) override {
        if (message.stream) return stream = *message.stream, accp::Result<void>();
        const auto id = outbox.send(accp::Chat{"Noted"}, message.reply_stamp);
        return id ? accp::Result<void>() : id.error();
    }
    accp::Result<void> on_tool_call(const accp::Incoming &request, const accp::ToolCall &call,
                                    accp::Outbox &outbox) override {
        if (call.tool_name == "slow") return put_off = request.call_id, later();
#ifdef __cpp_exceptions
        if (call.tool_name == "throw") throw std::logic_error("a bug");
        call.arguments["n"].as<int>().value();
#endif
        return outbox.answer(request.call_id, call.arguments["n"]);
    }
};

void an_adapter_runs_its_harness() {
    Bot bot;
    accp::Adapter adapter = *accp::Adapter::open(bot, "bot");
    auto ask = [&, id = 0](const std::string &message) mutable {
        const std::string number = std::to_string(++id);
        adapter.receive("@a>" + message + "[mid:m" + number + ",seq:" + number + ",ts:0]\n").value();
        return std::exchange(bot.sent, "");
    };
    CHECK(adapter.on_session_start() && contains(ask("done:op{}"), "{content:Noted|schema:CH}"));
    CHECK(contains(ask("req:tool{args:{n:4}|tool:get}"), "{res:4|") && ask("req:tool{tool:slow}").empty());
    CHECK(adapter.answer_message(bot.put_off, accp::Failure{ACCP_TIMEOUT, "late"}) &&
          contains(std::exchange(bot.sent, ""), "E3001"));
    CHECK(adapter.send_stream("op", "one two", 2) && adapter.receive(std::exchange(bot.sent, "")) &&
          bot.stream == "one two");
#ifdef __cpp_exceptions
    CHECK(contains(ask("req:tool{args:{n:x}|tool:get}"), "expected a number"));
    try {
        ask("req:tool{tool:throw}");
        CHECK(false);
    } catch (const std::logic_error &) {
        CHECK(contains(bot.sent, "E4002") && contains(ask("ping:op{}"), "pong"));
    }
#endif
    CHECK(adapter.on_session_end());
}

int main() {
    values_convert_exactly_and_outlive_a_move();
    a_refusal_names_its_field();
    buffers_grow_for_a_table_of_any_size();
    profiles_keep_each_member();
    a_session_runs_its_hooks();
    a_pin_is_removed_and_policies_are_built_in();
    a_batch_is_stored_whole_or_not_at_all();
    an_adapter_runs_its_harness();
}
