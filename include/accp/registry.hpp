// Your own schemas. Include accp.hpp, not this file.

#ifndef ACCP_REGISTRY_HPP
#define ACCP_REGISTRY_HPP

#include <memory>
#include <vector>

#include "result.hpp"

namespace accp {

// One payload field of a schema. See accp_field.
struct Field {
    std::string_view name{}, abbreviation{}, default_value{};
};

// The built-in schemas and your own. Adding one ends the life of the documents and drafts that use the registry.
class Registry {
public:
    Registry() {
        accp_registry_init(&state_->registry, {nullptr, 0}, nullptr, nullptr);
        state_->codec.registry = &state_->registry;
    }

    Result<void> add(std::string_view code, const std::vector<Field> &fields) {
        std::vector<accp_field> c;
        for (const Field &field : fields)
            c.push_back({str(field.name), str(field.abbreviation), str(field.default_value)});
        return extend(accp_registry_add, str(code), c.data(), c.size());
    }
#ifdef ACCP_HOST
    // Adds the schemas in the text of a schema file, which errors call `name`.
    Result<void> add_toml(std::string_view name, std::string_view toml) {
        return extend(accp_registry_add_toml, str(name), str(toml));
    }
    // Adds the schemas in a file, or in each `.toml` file of a folder.
    Result<void> add_path(std::string_view path) { return extend(accp_registry_add_path, str(path)); }
#endif

    // The hash of one schema or, with no code, of them all.
    Result<std::string> hash(std::string_view code = {}) const {
        accp_hash found{};
        return check(accp_registry_hash, get(), str(code), &found).transform([&] { return std::string(found.digits); });
    }
    // A codec with these schemas, whose limits you may set. It stays in place when the registry moves.
    accp_codec *codec() noexcept { return &state_->codec; }
    const accp_codec *codec() const noexcept { return &state_->codec; }
    const accp_registry *get() const noexcept { return &state_->registry; }

private:
    struct State {
        accp_registry registry{};
        accp_codec codec = sized<accp_codec>();
        std::vector<char> storage;
    };

    template <typename Function, typename... Arguments>
    Result<void> extend(Function function, Arguments... arguments) {
        const Result<void> outcome = check(function, &state_->registry, arguments...);
        if (outcome.status() != ACCP_OUTPUT_TOO_SMALL) return outcome;
        std::vector<char> larger(2 * outcome.error().get()->needed);
        const accp_registry smaller = state_->registry;
        accp_registry_init(&state_->registry, {larger.data(), larger.size()}, &smaller, nullptr);
        state_->storage = std::move(larger);
        return check(function, &state_->registry, arguments...);
    }

    std::unique_ptr<State> state_ = std::make_unique<State>();
};

}  // namespace accp

#endif
