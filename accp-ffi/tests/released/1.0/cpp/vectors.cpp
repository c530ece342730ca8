// The cases in vectors/, which is the working directory.

#include "check.hpp"

#include <fstream>

// JSON in a spelling that is the same for equal values.
std::string normal(std::string_view json) { return accp::from_json(json, ACCP_SHAPE_VALUE).value(); }
std::string_view text(accp::Value value) { return value.as<std::string_view>().value(); }

template <typename Test>
void each_case(const char *path, Test test) {
    std::ifstream file(path);
    accp::Document document;
    int count = 0;
    for (std::string line; std::getline(file, line); count++) {
        line = normal(line);
        document.decode_value(line).value();
        test(document.root());
    }
    CHECK(count > 0);
}

void round_trip(accp::Value test, accp_shape shape) {
    CHECK(*accp::from_json(text(test["json"]), shape) == text(test["canonical"]));
    for (const accp_form form : {ACCP_FORM_CANONICAL, ACCP_FORM_COMPACT}) {
        CHECK(normal(*accp::to_json(*accp::from_json(text(test["json"]), shape, form), shape)) ==
              normal(text(test["json"])));
    }
}

void stream(accp::Value test) {
    std::vector<std::string> wanted;
    for (const auto &[key, report] : test["reports"]) wanted.push_back(report.as<std::string>().value_or("error"));
    const std::string_view bytes = text(test["stream"]);
    for (size_t size = 1; size <= bytes.size() + 1; size++) {
        accp::Reader reader;
        std::vector<std::string> reports;
        const auto report = [&](const accp::Result<accp::DocumentView> &frame) {
            reports.push_back(frame ? *accp::from_json(*frame->to_json()) : "error");
        };
        for (size_t at = 0; at < bytes.size(); at += size) reader.read(bytes.substr(at, size), report).value();
        reader.finish(report);
        CHECK(reports == wanted);
    }
}

void hashes(accp::Value test) {
    accp::Registry registry;
    for (const auto &[code, given] : test["added"]) {
        std::vector<accp::Field> fields;
        for (const auto &[key, field] : given) {
            fields.push_back({text(field["name"]), field["abbrev"].as<std::string_view>().value_or(""),
                              field["default"].as<std::string_view>().value_or("")});
        }
        registry.add(code, fields).value();
    }
    CHECK(*registry.hash() == text(test["hash"]));
    for (const auto &[code, hash] : test["schema_hashes"]) CHECK(*registry.hash(code) == text(hash));
}

int main() {
    each_case("values.jsonl", [](accp::Value test) { round_trip(test, ACCP_SHAPE_VALUE); });
    each_case("messages.jsonl", [](accp::Value test) { round_trip(test, ACCP_SHAPE_FRAME); });
    each_case("accepted.jsonl", [](accp::Value test) {
        CHECK(normal(*accp::to_json(text(test["frame"]))) == normal(text(test["json"])));
    });
    each_case("refused.jsonl", [](accp::Value test) {
        CHECK("E" + std::to_string(accp::to_json(text(test["frame"])).status()) == text(test["code"]));
    });
    each_case("streams.jsonl", stream);
    each_case("hashes.jsonl", hashes);
}
