// Fills generated C structs: from frames through libaccp, and from JSON through yyjson and simdjson On-Demand.
//
// The peers get code that is compiled for each struct, and JSON whose keys stand in the order that they are asked
// for, which is their quickest case. They allocate nothing, and check types, ranges and bounds as libaccp does.

#include <simdjson.h>
#include <yyjson.h>

#include <accp.hpp>
#include <charconv>
#include <cstring>

#include "messages.hpp"
#include "race.hpp"

namespace {

constexpr size_t batch = 1024;
constexpr std::string_view status_names[] = {"pending", "settled", "declined"};

template <typename T, typename = void>
constexpr bool is_optional = false;
template <typename T>
constexpr bool is_optional<T, std::void_t<decltype(T::has_value)>> = true;
template <typename T, typename = void>
constexpr bool is_list = false;
template <typename T>
constexpr bool is_list<T, std::void_t<decltype(T::items)>> = true;

// Appends minified JSON.
template <typename T>
void write(std::string &json, T &value) {
    if constexpr (std::is_same_v<T, bool>) {
        json += value ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<T>) {
        char digits[32];
        json.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
    } else if constexpr (std::is_enum_v<T>) {
        write(json, status_names[value]);
    } else if constexpr (std::is_convertible_v<T &, std::string_view>) {
        json += '"';
        for (const char byte : std::string_view(value)) {
            if (byte == '"' || byte == '\n') json += '\\';
            json += byte == '\n' ? 'n' : byte;
        }
        json += '"';
    } else if constexpr (is_optional<T>) {
        value.has_value ? write(json, value.value) : void(json += "null");
    } else if constexpr (is_list<T>) {
        json += '[';
        for (size_t index = 0; index < value.count; index++) write(json += index ? "," : "", value.items[index]);
        json += ']';
    } else {
        char separator = '{';
        fields(value, [&](std::string_view key, auto &member) {
            write(json += std::exchange(separator, ','), key);
            write(json += ':', member);
        });
        json += '}';
    }
}

struct Yyjson {
    yyjson_val *value;

    template <typename T>
    T checked(bool is_right, T found) {
        require(is_right, "a value has the wrong type");
        return found;
    }
    bool is_null() { return yyjson_is_null(value); }
    bool boolean() { return checked(yyjson_is_bool(value), yyjson_get_bool(value)); }
    int64_t integer() { return checked(yyjson_is_int(value), yyjson_get_sint(value)); }
    double real() { return checked(yyjson_is_num(value), yyjson_get_num(value)); }
    std::string_view text() { return {checked(yyjson_is_str(value), yyjson_get_str(value)), yyjson_get_len(value)}; }
    template <typename Read>
    void each(Read &&read) {
        yyjson_arr_iter items = yyjson_arr_iter_with(checked(yyjson_is_arr(value), value));
        while (yyjson_val *item = yyjson_arr_iter_next(&items)) read(Yyjson{item});
    }
    auto object() {
        return [members = yyjson_obj_iter_with(value)](std::string_view key) mutable {
            return Yyjson{yyjson_obj_iter_getn(&members, key.data(), key.size())};
        };
    }
};

// A value of the wrong type throws.
struct OnDemand {
    simdjson::ondemand::value value;

    bool is_null() { return value.is_null(); }
    bool boolean() { return value.get_bool(); }
    int64_t integer() { return value.get_int64(); }
    double real() { return value.get_double(); }
    std::string_view text() { return value.get_string(); }
    template <typename Read>
    void each(Read &&read) {
        for (simdjson::ondemand::value item : value.get_array()) read(OnDemand{item});
    }
    auto object() {
        return [members = value.get_object().value()](std::string_view key) mutable {
            return OnDemand{members.find_field(key)};
        };
    }
};

template <typename Peer, typename T>
void read(Peer json, T &value) {
    if constexpr (std::is_same_v<T, bool>) {
        value = json.boolean();
    } else if constexpr (std::is_integral_v<T>) {
        const int64_t number = json.integer();
        value = T(number);
        require(int64_t(value) == number, "a number is out of range");
    } else if constexpr (std::is_floating_point_v<T>) {
        value = T(json.real());
    } else if constexpr (std::is_enum_v<T>) {
        const auto *found = std::find(std::begin(status_names), std::end(status_names), json.text());
        require(found != std::end(status_names), "a name is unknown");
        value = T(found - status_names);
    } else if constexpr (std::is_same_v<T, std::string_view>) {
        value = json.text();
    } else if constexpr (std::is_array_v<T>) {
        const std::string_view text = json.text();
        require(text.size() < sizeof value, "a text is too long");
        std::memcpy(value, text.data(), text.size());
        value[text.size()] = '\0';
    } else if constexpr (is_optional<T>) {
        value.has_value = !json.is_null();
        if (value.has_value) read(json, value.value);
    } else if constexpr (is_list<T>) {
        value.count = 0;
        json.each([&](Peer item) {
            require(value.count < std::size(value.items), "a list is too long");
            read(item, value.items[value.count++]);
        });
    } else {
        auto find = json.object();
        fields(value, [&](std::string_view key, auto &member) { read(find(key), member); });
    }
}

// Goes through the batch with `decode(index, message)`, once it has read each message right.
template <typename Message, typename Decode>
Entrant entrant(const std::vector<simdjson::padded_string> &expected, Decode decode) {
    for (size_t index = 0; index < batch; index++) {
        Routed<Message> message{};
        std::string json;
        decode(index, message);
        write(json, message);
        require(json == std::string_view(expected[index]), "a side changed a message");
    }
    const auto work = [decode]() __attribute__((flatten)) {
        uint64_t sum = 0;
        Routed<Message> message;
        for (size_t index = 0; index < batch; index++) {
            decode(index, message);
            asm volatile("" : : "r"(&message) : "memory");
            sum += message.agent_id == "planner";
        }
        return sum;
    };
    return {work, batch};
}

template <typename Message, auto encode, auto decode>
void race(const char *name, accp_intent intent, std::string_view operation) {
    const accp_header route = accp::Header{"planner", intent, operation}.to_c();
    std::vector<std::string> written, spelled;
    Dice dice;
    for (size_t index = 0; index < batch; index++) {
        Routed<Message> message{"planner", accp::view(accp_intent_name(intent)), operation, {}};
        roll(dice, message.payload);
        char frame[1024];
        size_t len;
        require(!encode(&message.payload, &route, ACCP_BUFFER(frame), &len, nullptr), "libaccp refused a struct");
        written.emplace_back(frame, len);
        write(spelled.emplace_back(), message);
    }
    // Copied, so that each side's input lies together in memory.
    const std::vector<std::string> frames = written;
    std::vector<simdjson::padded_string> documents(spelled.begin(), spelled.end());

    Entrant ours = entrant<Message>(documents, [&](size_t index, Routed<Message> &message) {
        accp_header header;
        header.struct_size = sizeof header;
        require(!decode(accp::str(frames[index]), ACCP_NO_SCRATCH, &message.payload, &header, nullptr),
                "libaccp refused a frame");
        message.agent_id = accp::view(header.agent_id);
        message.intent = accp::view(accp_intent_name(header.intent));
        message.operation = accp::view(header.operation);
    });
    std::vector<char> pool(yyjson_read_max_memory_usage(1024, 0));
    Entrant yyjson = entrant<Message>(documents, [&](size_t index, Routed<Message> &message) {
        yyjson_alc allocator;
        yyjson_alc_pool_init(&allocator, pool.data(), pool.size());
        yyjson_doc *document =
            yyjson_read_opts(documents[index].data(), documents[index].size(), 0, &allocator, nullptr);
        read(Yyjson{yyjson_doc_get_root(document)}, message);
    });
    simdjson::ondemand::parser parser;
    Entrant on_demand = entrant<Message>(documents, [&](size_t index, Routed<Message> &message) {
        simdjson::ondemand::document document = parser.iterate(documents[index]);
        read(OnDemand{document.get_value()}, message);
    });
    take_turns({&ours, &yyjson, &on_demand});

    std::printf(R"({"name":"c-struct-decode","case":"%s","ours_ns":%.1f,"peer":"the faster","peer_ns":%.1f,)"
                R"("yyjson_ns":%.1f,"simdjson_ns":%.1f})"
                "\n",
                name, ours.best_ns / batch, std::min(yyjson.best_ns, on_demand.best_ns) / batch, yyjson.best_ns / batch,
                on_demand.best_ns / batch);
}

}  // namespace

int main() {
    try {
        race<typed_chat, typed_chat_encode, typed_chat_decode>("chat", ACCP_INTENT_DONE, "chat");
        race<typed_tool_call, typed_tool_call_encode, typed_tool_call_decode>("tool-call", ACCP_INTENT_REQ, "tool");
        race<typed_transaction, typed_transaction_encode, typed_transaction_decode>("transaction", ACCP_INTENT_REQ,
                                                                                    "transaction");
        race<typed_telemetry, typed_telemetry_encode, typed_telemetry_decode>("telemetry", ACCP_INTENT_SYNC,
                                                                              "telemetry");
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
