// Generated C++: value types, their defaults and their bounds. structs.c tests the runtime's grammar.

#include "../cpp/check.hpp"
#include "awkward.accp.h"
#include "awkward.accp.hpp"
#include "every.accp.hpp"
#include "fleet.accp.hpp"

namespace {

const accp::Header route{"a", ACCP_INTENT_SYNC, "o"};

std::string frame(const std::string &payload) { return "@a>sync:o{" + payload + "}"; }

// The message is written as `payload`, and is read back from a text that does not outlive the reading.
template <typename Message>
bool is_spelled(const Message &message, const std::string &payload) {
    const Message found = Message::decode(frame(payload)).value();
    return message.encode(route).value() == frame(payload) && found == message;
}

template <typename T>
bool is_refused_at(const accp::Result<T> &outcome, std::string_view path) {
    return outcome.status() == ACCP_TYPE_MISMATCH && outcome.error().path() == path;
}

void members_start_as_their_defaults() {
    CHECK(is_spelled(every::Numbers{}, "schema:NUM"));
    CHECK(is_spelled(every::Bounded{}, "n:\"\"|schema:BND"));
    CHECK(is_spelled(every::Open{}, "schema:OPN"));
    CHECK(is_spelled(every::Nothing{}, "schema:NIL"));
    CHECK(is_spelled(awkward::View{}, "schema:AWK"));
}

void a_value_replaces_its_default() {
    every::Bounded bounded;
    bounded.name = std::string("a\0b", 3);
    bounded.status = every::Mode::true_;
    bounded.key = {};
    bounded.grid = {{std::nullopt, 2}};
    bounded.limits = {{"b", 1}, {"a", 2}};
    bounded.note.reset();
    CHECK(bounded != every::Bounded{});
    CHECK(is_spelled(bounded, R"(grid:[[~,2]]|key:""|limits:{a:2,b:1}|n:"a\u0000b"|note:~|schema:BND|stat:"true")"));

    every::Open open;
    open.flags = {false, true};
    open.commands = {every::CommandSay{"hi"}, every::CommandUnknown{}, every::CommandVisit{{{1, 2, "p"}}}};
    open.extra = {"{a:1}"};
    CHECK(is_spelled(
        open, "commands:[{say:hi},unknown,{visit:[{label:p,x:2,y:1}]}]|extra:{a:1}|flags:[false,true]|schema:OPN"));
}

void bounds_hold_both_ways() {
    every::Bounded bounded;
    bounded.path = {{}, {0, 0, "abcde"}};
    CHECK(is_refused_at(bounded.encode(route), "path[1].label"));
    bounded.path.assign(4, {});
    CHECK(is_refused_at(bounded.encode(route), "path"));
    bounded.limits = {{"abcde", 1}};
    CHECK(is_refused_at(bounded.encode(route), "limits"));
    bounded.key.assign(5, 0);
    CHECK(is_refused_at(bounded.encode(route), "key"));

    const auto decode = [](const std::string &fields) { return every::Bounded::decode(frame(fields + "|schema:BND")); };
    CHECK(is_refused_at(decode("n:abcdefghi"), "name"));
    CHECK(is_refused_at(decode("n:x|grid:[[],[1,2,3]]"), "grid[1]"));
    CHECK(is_refused_at(decode("n:x|key:AQIDBAU="), "key"));
    CHECK(is_refused_at(decode("n:x|limits:{c:1,b:2,a:3}"), "limits"));
    CHECK(decode("n:x|limits:{b:1,a:2,b:3}")->limits == std::map<std::string, uint16_t>{{"a", 2}, {"b", 3}});
}

void a_large_map_in_any_order_is_read() {
    constexpr int count = 20000;
    std::string entries;
    for (int key = count; key > 0; key--) entries += "k" + std::to_string(key) + ":[],";
    const every::Open open = every::Open::decode(frame("places:{" + entries + "k7:[{y:1}]}")).value();
    CHECK(open.places.size() == count && open.places.at("k7").size() == 1);
}

void a_header_chooses_the_type() {
    const std::string text = R"(@"a\tb">sync:o{schema:NIL}[mid:m,seq:4,ts:0])";
    accp::FrameHeader header;
    header.decode(text).value();
    CHECK(header.schema_code == every::Nothing::schema_code && header.agent_id == "a\tb");
    CHECK(every::Nothing::decode(text, header)->encode(header).value() == text);
    CHECK(!every::Numbers::decode(text, header) && header.agent_id.empty());
}

void a_value_is_a_message() {
    accp::Registry registry;
    fleet::register_schemas(registry).value();
    CHECK(registry.hash("TM").value() == fleet::Telemetry::schema_hash);

    fleet::Telemetry telemetry;
    telemetry.readings = {{"a", 1, 2}, {"b", 3, 4}, {"c", 5, 6}};
    accp::Draft draft(registry.codec());
    draft.from_message("a", telemetry.typed(ACCP_INTENT_SYNC, "o")).value();
    CHECK(draft.write().value() == telemetry.encode(route).value());
    const std::string compact = draft.write(ACCP_FORM_COMPACT).value();
    CHECK(contains(compact, "{quality,sensor,value}") && fleet::Telemetry::decode(compact).value() == telemetry);
}

}  // namespace

int main() {
    members_start_as_their_defaults();
    a_value_replaces_its_default();
    bounds_hold_both_ways();
    a_large_map_in_any_order_is_read();
    a_header_chooses_the_type();
    a_value_is_a_message();
}
