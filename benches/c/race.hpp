// How the C and C++ races are timed: entrants take turns, and each one's best turn counts.

#ifndef RACE_HPP
#define RACE_HPP

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <stdexcept>

using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<double, std::nano>;

// A turn is short, so that one of them is likely to escape the machine's other work.
constexpr std::chrono::milliseconds turn{1}, budget{500};

inline void require(bool holds, const char *otherwise) {
    if (!holds) throw std::runtime_error(otherwise);
}

struct Entrant {
    std::function<uint64_t()> work;
    uint64_t answer;
    double best_ns = 1e300;

    double time(int runs) const {
        const Clock::time_point start = Clock::now();
        for (int run = 0; run < runs; run++) require(work() == answer, "a side gave a wrong answer");
        return Nanoseconds(Clock::now() - start).count() / runs;
    }

    // The first run refills the caches that the other emptied, and says how many runs make a turn.
    void take_turn() { best_ns = std::min(best_ns, time(1 + int(Nanoseconds(turn).count() / (time(1) + 1)))); }
};

inline void take_turns(std::initializer_list<Entrant *> entrants) {
    const Clock::time_point end = Clock::now() + budget;
    for (int round = 0; round < 3 || Clock::now() < end; round++) {
        for (Entrant *entrant : entrants) entrant->take_turn();
    }
}

#endif
