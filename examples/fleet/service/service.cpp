// The service behind the gateway. It reads a report from each line of its input, and prints what it says.

#include <iomanip>
#include <iostream>
#include <string>

#include "fleet.accp.hpp"

static void print(const fleet::Telemetry &report) {
    std::cout << report.device << (report.state == fleet::State::running ? " runs" : " stands") << " at "
              << std::setprecision(7) << report.position.lat << ", " << report.position.lon;
    if (report.interval_s) std::cout << ", every " << *report.interval_s << " s";
    for (const fleet::Reading &reading : report.readings) std::cout << "; " << reading.sensor << ' ' << reading.value;
    std::cout << '\n';
}

int main() {
    for (std::string frame; std::getline(std::cin, frame);) {
        const auto report = fleet::Telemetry::decode(frame);
        if (!report) {
            std::cerr << report.error().message() << '\n';
            return 1;
        }
        print(*report);
    }
}
