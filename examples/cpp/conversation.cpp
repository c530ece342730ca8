// Two agents on one link: a planner calls a shop's tool, and keeps the conversation in a session.

#include <accp.hpp>
#include <iostream>

struct Agent : accp::Harness {
    std::string outgoing;

    void on_message_out(std::string_view frame) override { outgoing += frame; }
};

struct Shop : Agent {
    accp::Result<void> on_tool_call(const accp::Incoming &request, const accp::ToolCall &call,
                                    accp::Outbox &outbox) override {
        if (call.tool_name != "search") return accp::Error(ACCP_TOOL_NOT_FOUND);
        const std::string query = call.arguments["query"].as<std::string>().value();
        const auto hits = [&](accp::Builder &out) {
            out.begin_array();
            out.begin_map().add("name", "desk " + query).key("price").number("24.50").end();
            out.begin_map().add("name", "floor " + query).key("price").number("80.00").end();
            out.end();
        };
        accp::Draft result;
        result.build_value(hits).value();
        return outbox.answer(request.call_id, result);
    }
};

struct Planner : Agent {
    accp::Result<void> on_message_in(const accp::Incoming &message, accp::Outbox &outbox) override {
        if (const auto failure = message.document.read<accp::Failure>()) {
            std::cout << "failed: " << failure->message << '\n';
            return {};
        }
        const accp::ToolResult found = message.document.read<accp::ToolResult>().value();
        for (const auto &[key, hit] : found.result.value().as_array().value()) {
            std::cout << *hit["name"].as<std::string_view>() << " costs " << *hit["price"].as_number() << '\n';
        }
        outbox.send(accp::Chat{"Thank you."}, message.reply_stamp).value();
        return {};
    }
};

int main() try {
    Shop shop;
    Planner planner;
    accp::Session session = accp::Session::open().value();
    accp::Adapter shop_end = accp::Adapter::open(shop, "shop").value();
    accp::Adapter planner_end = accp::Adapter::open(planner, "planner", &session).value();

    shop_end.on_session_start().value();
    planner_end.on_session_start().value();
    planner_end.send(accp::ToolCall{"search", accp::Any::json(R"({"query": "lamp"})")}).value();
    planner_end.send(accp::ToolCall{"buy"}).value();
    while (!planner.outgoing.empty()) {
        shop_end.receive(std::exchange(planner.outgoing, "")).value();
        planner_end.receive(std::exchange(shop.outgoing, "")).value();
    }
    planner_end.on_session_end().value();
    std::cout << session.counts()->messages << " messages are recorded\n";
} catch (const accp::Exception &failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
