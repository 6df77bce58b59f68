#include "classroom/handins/unpacking.hpp"

#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace warpschool::classroom {

std::vector<std::string> arguments_of(const UnpackOrder& order) {
    return {order.file,
            order.name,
            order.encoding,
            std::to_string(order.limits.bytes),
            std::to_string(order.limits.entries),
            std::to_string(order.used.bytes),
            std::to_string(order.used.entries)};
}

UnpackOrder unpack_order_from(const std::vector<std::string>& arguments) {
    if (arguments.size() != arguments_of({}).size())
        throw support::Fault("warpschool-unpack is started by `warpschool grade`, not by hand.");
    return {.file = arguments[0],
            .name = arguments[1],
            .encoding = arguments[2],
            .limits = {.bytes = std::stoull(arguments[3]), .entries = std::stoull(arguments[4])},
            .used = {.bytes = std::stoull(arguments[5]), .entries = std::stoull(arguments[6])}};
}

std::string listing_text(const ListingLine& line) {
    nlohmann::json object{{"bytes", line.used.bytes}, {"entries", line.used.entries}};
    if (const auto& entry = line.entry) {
        object["entry"] = {entry->kind, entry->path, entry->stored, entry->changed.time,
                           entry->reason};
    } else {
        object["problem"] = line.problem;
    }
    return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::optional<ListingLine> listing_line_from(std::string_view text) {
    try {
        const nlohmann::json object = nlohmann::json::parse(text);
        const Tally used{.bytes = object.at("bytes"), .entries = object.at("entries")};
        if (!object.contains("entry"))
            return ListingLine{.used = used, .problem = object.at("problem")};
        const nlohmann::json& fields = object.at("entry");
        const Entry entry{.kind = fields.at(0),
                          .path = fields.at(1),
                          .stored = fields.at(2),
                          .changed = {.time = fields.at(3)},
                          .reason = fields.at(4)};
        if (entry.kind < Entry::Kind::File || entry.kind > Entry::Kind::Rejected)
            return std::nullopt;
        return ListingLine{.used = used, .entry = entry};
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

}  // namespace warpschool::classroom
