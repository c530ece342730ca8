// The batches of src/typed/messages.rs as generated C structs, and each struct's fields for the JSON side.

#ifndef MESSAGES_HPP
#define MESSAGES_HPP

#include <cstdio>
#include <initializer_list>
#include <string>
#include <vector>

#include "typed.accp.h"

// A different well-mixed number on each call, the same in every run.
class Dice {
public:
    uint64_t below(uint64_t bound) {
        state_ = state_ * 6364136223846793005u + 1442695040888963407u;
        return (state_ >> 24) % bound;
    }
    template <typename T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }
    template <size_t Size>
    void text(char (&out)[Size], std::initializer_list<const char *> choices) {
        std::snprintf(out, Size, "%s", pick(choices));
    }
    template <size_t Size>
    void id(char (&out)[Size], const char *prefix) {
        std::snprintf(out, Size, "%s%08x", prefix, unsigned(below(uint64_t(1) << 32)));
    }

private:
    uint64_t state_ = 1;
};

inline void roll(Dice &dice, typed_chat &chat) {
    dice.text(chat.role, {"user", "assistant"});
    dice.text(chat.content,
              {"Thanks, that fixed it.", "The deploy finished at 14:05 and every health check is green.",
               "Could you look at the failing test in the billing service before the release goes out",
               "I found three candidates. The cheapest leaves at 7:40, has one stop, and arrives before noon.",
               "Run this first:\ncargo test --workspace\nThen open \"target/report.html\" and check the totals.", "Yes",
               "Le café ferme à 18 h, donc la réunion aura lieu demain matin dans la salle du deuxième étage."});
    chat.turn = dice.below(200);
    dice.text(chat.lang, {"en", "en", "en", "fr"});
    chat.reply_to.has_value = dice.below(2) == 0;
    if (chat.reply_to.has_value) dice.id(chat.reply_to.value, "m");
}

inline void roll(Dice &dice, typed_tool_call &call) {
    typed_search &search = call.arguments;
    dice.text(call.tool_name, {"web_search", "search_documents", "lookup"});
    dice.text(search.query,
              {"rust borrow checker", "weather in Oslo", "q3 revenue", "flights to Lisbon in May", "accp"});
    search.max_results = dice.pick({5, 10, 100});
    search.safe_search = dice.below(2) == 0;
    search.sites = {dice.below(4), {"docs.example.com", "example.org", "wiki"}};
    std::snprintf(call.status, sizeof call.status, "ok");
}

inline void roll(Dice &dice, typed_transaction &transaction) {
    dice.id(transaction.transaction_id, "txn_");
    transaction.amount = double(dice.below(500000)) / 100;
    dice.text(transaction.currency, {"USD", "USD", "EUR", "GBP"});
    dice.id(transaction.account, "acct_");
    transaction.status = dice.pick({TYPED_STATUS_PENDING, TYPED_STATUS_SETTLED, TYPED_STATUS_DECLINED});
}

inline void roll(Dice &dice, typed_telemetry &sample) {
    dice.id(sample.device, "node-");
    dice.text(sample.firmware, {"v2.4.1", "v2.5.0-rc1"});
    sample.uptime_s = dice.below(10000000);
    sample.sampled_at_ms = 1714000000000 + dice.below(1 << 30);
    sample.temperature = (float(dice.below(600)) - 150) / 10;
    // A raw reading, scaled, which needs every digit of its type.
    sample.humidity = float(dice.below(65536)) * (100.0f / 65535);
    sample.pressure = float(95000 + dice.below(10000)) / 100;
    sample.battery_mv = 3000 + dice.below(1200);
    sample.current_ma = int(dice.below(900)) - 450;
    sample.rssi = -30 - int(dice.below(70));
    sample.latitude = (double(dice.below(180000000)) - 90e6) / 1e6;
    sample.longitude = (double(dice.below(360000000)) - 180e6) / 1e6;
    sample.altitude = int(dice.below(3000)) - 50;
    sample.satellites = dice.below(14);
    sample.heap_free = dice.below(200000);
    sample.packets_sent = dice.below(1000000);
    sample.packets_lost = dice.below(300);
    sample.charging = dice.below(2) == 0;
    sample.door_open = dice.below(8) == 0;
    sample.fault.has_value = dice.below(8) == 0;
    if (sample.fault.has_value) sample.fault.value = dice.below(500);
}

// `fields(message, visit)` calls `visit(key, member)` for each member.
#define FIELD(name) visit(#name, message.name)

template <typename Visit>
void fields(typed_chat &message, Visit &&visit) {
    FIELD(role), FIELD(content), FIELD(turn), FIELD(lang), FIELD(reply_to);
}

template <typename Visit>
void fields(typed_search &message, Visit &&visit) {
    FIELD(query), FIELD(max_results), FIELD(safe_search), FIELD(sites);
}

template <typename Visit>
void fields(typed_tool_call &message, Visit &&visit) {
    FIELD(tool_name), FIELD(arguments), FIELD(status);
}

template <typename Visit>
void fields(typed_transaction &message, Visit &&visit) {
    FIELD(transaction_id), FIELD(amount), FIELD(currency), FIELD(account), FIELD(status);
}

template <typename Visit>
void fields(typed_telemetry &message, Visit &&visit) {
    FIELD(device), FIELD(firmware), FIELD(uptime_s), FIELD(sampled_at_ms), FIELD(temperature), FIELD(humidity);
    FIELD(pressure), FIELD(battery_mv), FIELD(current_ma), FIELD(rssi), FIELD(latitude), FIELD(longitude);
    FIELD(altitude), FIELD(satellites), FIELD(heap_free), FIELD(packets_sent), FIELD(packets_lost);
    FIELD(charging), FIELD(door_open), FIELD(fault);
}

// A message with its route, which every side reads as borrowed text.
template <typename Payload>
struct Routed {
    std::string_view agent_id, intent, operation;
    Payload payload;
};

template <typename Payload, typename Visit>
void fields(Routed<Payload> &message, Visit &&visit) {
    FIELD(agent_id), FIELD(intent), FIELD(operation), FIELD(payload);
}

#undef FIELD

#endif
