// What the C++ tests share. A failed check ends the program.

#ifndef CHECK_HPP
#define CHECK_HPP

#include <accp.hpp>
#include <cstdio>
#include <cstdlib>

#define CHECK(...)          \
    ((__VA_ARGS__) ? void() \
                   : (std::fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #__VA_ARGS__), std::exit(1)))

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

#endif
