// Decodes each message and reads every value: through libaccp's C functions, and through simdjson's DOM parser.
//
// A text or a key counts its length and one, and any other scalar, or the key that an array's item lacks, counts one.
// Numbers are converted, since simdjson does that while parsing.
// Each run goes through a whole file, so that no one message can be learnt.

#include <simdjson.h>

#include <accp.hpp>
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "race.hpp"

namespace {

template <typename T>
uint64_t number(T value) {
    asm volatile("" : : "g"(value));
    return 1;
}

uint64_t read_number(accp_value value) {
    int64_t integer;
    double real = 0;
    if (accp_value_as_int64(value, &integer, nullptr) == ACCP_OK) return number(integer);
    accp_value_as_double(value, &real, nullptr);
    return number(real);
}

uint64_t read_frame(accp_str frame, accp_workspace workspace) {
    accp_document document;
    accp_header header;
    header.struct_size = sizeof header;
    require(!accp_decode_frame(nullptr, frame, workspace, &document, nullptr), "libaccp refused a frame");
    accp_document_header(&document, &header, nullptr);
    uint64_t sum = header.agent_id.len + accp_intent_name(header.intent).len + header.operation.len + 3;
    sum += header.schema_code.len + (header.schema_code.len > 0);

    accp_walk walk = accp_value_walk(accp_document_root(&document));
    for (accp_item item; accp_walk_next(&walk, &item);) {
        sum += item.key.len + 1;
        sum += item.kind == ACCP_KIND_NUMBER ? read_number(item.value) : item.text.len + (item.kind < ACCP_KIND_ARRAY);
    }
    return sum;
}

uint64_t read_container(simdjson::dom::element container);

[[gnu::always_inline]] inline uint64_t read_element(simdjson::dom::element element) {
    using Type = simdjson::dom::element_type;
    switch (element.type()) {
        case Type::STRING: return element.get_string_length().value_unsafe() + 1;
        case Type::INT64: return number(element.get_int64().value_unsafe());
        case Type::UINT64: return number(element.get_uint64().value_unsafe());
        case Type::DOUBLE: return number(element.get_double().value_unsafe());
        case Type::ARRAY:
        case Type::OBJECT: return read_container(element);
        default: return 1;
    }
}

// Left to itself, the compiler does not inline simdjson's accessors.
[[gnu::flatten]] uint64_t read_container(simdjson::dom::element container) {
    uint64_t sum = 0;
    if (container.is_array()) {
        const simdjson::dom::array array = container.get_array().value_unsafe();
        for (const simdjson::dom::element item : array) sum += 1 + read_element(item);
    } else {
        const simdjson::dom::object object = container.get_object().value_unsafe();
        for (auto entry = object.begin(), end = object.end(); entry != end; ++entry) {
            sum += entry.key_length() + 1 + read_element(entry.value());
        }
    }
    return sum;
}

struct Traffic {
    std::vector<std::string> frames;
    std::vector<simdjson::padded_string> json;
    std::vector<accp_node> nodes;
    std::vector<char> scratch;
    // The answers of the two sides, from libaccp's plain loops and so from neither side's timed code.
    uint64_t our_answer = 0, peer_answer = 0;
};

uint64_t plain_sum(accp::Value value) {
    if (value.kind() == ACCP_KIND_TEXT) return value.as<std::string_view>().value().size() + 1;
    uint64_t sum = value.kind() < ACCP_KIND_ARRAY;
    for (const accp::Item &item : value) sum += item.key.size() + 1 + plain_sum(item.value);
    return sum;
}

// Adds the message without its envelope: its canonical frame, and minified JSON that has its schema's defaults.
void add_message(Traffic &traffic, const std::string &line) {
    accp::Draft draft;
    draft.from_json(line).value();
    accp::check(accp_draft_set_envelope, draft.get(), nullptr).value();
    const std::string &frame = traffic.frames.emplace_back(draft.write().value());

    accp::Document document;
    document.decode_frame(frame).value();
    const simdjson::padded_string &json = traffic.json.emplace_back(document.to_json().value());

    accp_needs needs;
    accp::check(accp_decode_needs, nullptr, accp::str(frame), &needs).value();
    traffic.nodes.resize(std::max(traffic.nodes.size(), needs.node_count + 1024));
    traffic.scratch.resize(std::max(traffic.scratch.size(), needs.scratch_size + 1024));

    uint64_t answer = plain_sum(document.root());
    simdjson::dom::parser parser;
    const simdjson::dom::object members = parser.parse(json);
    for (const auto [name, value] : members) {
        if (value.is_string()) answer += value.get_string().value().size() + 1;
        traffic.peer_answer += name.size() + 1;
    }
    traffic.our_answer += answer;
    traffic.peer_answer += answer;
}

Traffic load(const std::filesystem::path &path) {
    Traffic traffic;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.rfind("\xEF\xBB\xBF", 0) == 0) line.erase(0, 3);
        if (line.find_first_not_of(" \t\r") != std::string::npos) add_message(traffic, line);
    }
    require(!traffic.frames.empty(), "it holds no message");
    return traffic;
}

void race(const std::filesystem::path &path) {
    Traffic traffic = load(path);
    const accp_workspace workspace =
        accp_workspace_make(traffic.nodes.data(), traffic.nodes.size(), traffic.scratch.data(), traffic.scratch.size());
    simdjson::dom::parser parser;
    const auto read_frames = [&] {
        uint64_t sum = 0;
        for (const std::string &frame : traffic.frames) sum += read_frame(accp::str(frame), workspace);
        return sum;
    };
    const auto read_json = [&]() __attribute__((flatten)) {
        uint64_t sum = 0;
        for (const simdjson::padded_string &json : traffic.json) sum += read_container(parser.parse(json).value());
        return sum;
    };
    Entrant ours{read_frames, traffic.our_answer}, peer{read_json, traffic.peer_answer};
    take_turns({&ours, &peer});

    accp::Draft name;
    name.build_value([&](accp::Builder &builder) { builder.add(path.stem().string()); }).value();
    const std::string quoted = accp::to_json(name.write().value(), ACCP_SHAPE_VALUE).value();
    const double count = double(traffic.frames.size());
    std::printf(R"({"name":"c-decode","case":%s,"ours_ns":%.1f,"peer":"simdjson","peer_ns":%.1f})"
                "\n",
                quoted.c_str(), ours.best_ns / count, peer.best_ns / count);
}

}  // namespace

int main(int count, char **arguments) {
    std::filesystem::path current = count == 2 ? arguments[1] : "";
    try {
        std::vector<std::filesystem::path> paths;
        for (const auto &entry : std::filesystem::directory_iterator(current)) {
            if (entry.path().extension() == ".jsonl") paths.push_back(entry.path());
        }
        require(!paths.empty(), "no .jsonl file is there");
        std::sort(paths.begin(), paths.end());
        for (const std::filesystem::path &path : paths) race(current = path);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s: %s\n", current.c_str(), error.what());
        return 1;
    }
}
