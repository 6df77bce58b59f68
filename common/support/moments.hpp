/// @file
/// Moments, in seconds since 1970, as people read and type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpschool::support {

inline constexpr std::int64_t kSecondsInDay = 86'400;

/// "2027-03-01 18:00 CET", in this machine's time zone.
std::string describe_moment(std::int64_t seconds);

/// "2 days 3 hours" or "5 minutes": the two largest units, rounded up to a minute.
std::string describe_duration(std::int64_t seconds);

/// Reads a year, a month, a day and a time, in that order, as in "2027-03-01T18:00:00Z" and
/// "2027/03/01 18:00 +0100", or seconds since 1970. A time with no offset is local.
std::optional<std::int64_t> parse_moment(const std::string& text);

}  // namespace warpschool::support
