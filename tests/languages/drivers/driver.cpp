// The C++ driver. ../drivers.py says what a driver does.

#include <algorithm>
#include <iostream>
#include <string>

#include "sample.accp.hpp"

template <typename Message>
static std::string again(std::string_view frame) {
    accp::FrameHeader header;
    const Message message = Message::decode(frame, header).value();
    if (Message(message) != message) return "a copy differs";
    return message.encode(header).value();
}

#define MESSAGE(index) again<sample::M##index>,
static std::string (*const messages[])(std::string_view) = {
#include "messages.inc"
};

int main() {
    for (std::string line; std::getline(std::cin, line, '\0');) {
        try {
            std::cout << messages[std::stoul(line)](std::string_view(line).substr(line.find(' ') + 1)) << '\n';
        } catch (const accp::Exception &refusal) {
            std::string words = refusal.what();
            std::replace(words.begin(), words.end(), '\n', ' ');
            std::cout << '!' << words << '\n';
        }
    }
}
