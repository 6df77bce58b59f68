#include "report/style.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cwchar>
#include <utility>

#include "support/process.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace warpschool::report {
namespace {

constexpr std::string_view kReset = "\x1b[0m";

int columns_of(char32_t code) {
    if (code < 0x300) return 1;
    const support::Utf8Locale locale;
    const int columns = wcwidth(static_cast<wchar_t>(code));
    return columns < 0 ? 1 : columns;
}

/// A colour code or a character, at the start of a line.
struct Cell {
    std::string_view text;
    int columns = 0;

    bool is_colour() const { return text[0] == '\x1b'; }
};

Cell take_cell(std::string_view& line) {
    Cell cell;
    if (line[0] == '\x1b') {
        cell.text = line.substr(0, std::min(line.find('m'), line.size()) + 1);
    } else {
        const support::Character character = support::first_character(line);
        cell = {line.substr(0, character.bytes), columns_of(character.code)};
    }
    line.remove_prefix(cell.text.size());
    return cell;
}

/// Gathers lines, carrying the colour of each over into the next.
class LineBuilder {
public:
    void append(std::string_view text) {
        while (!text.empty()) {
            const Cell cell = take_cell(text);
            if (cell.is_colour()) colour_ = cell.text == kReset ? "" : cell.text;
            line_ += cell.text;
            columns_ += cell.columns;
        }
    }

    int columns() const { return columns_; }

    std::string take_line() {
        columns_ = 0;
        if (!colour_.empty()) line_ += kReset;
        return std::exchange(line_, colour_);
    }

private:
    std::string line_;
    std::string colour_;
    int columns_ = 0;
};

const char* code_of(Tone tone) {
    switch (tone) {
        case Tone::Strong: return "1";
        case Tone::Emphasis: return "3";
        case Tone::Quiet: return "2";
        case Tone::Good: return "1;32";
        case Tone::Bad: return "1;31";
        case Tone::Warning: return "1;33";
        case Tone::Code: break;
    }
    return "36";
}

}  // namespace

Style Style::of_stream(int descriptor) {
    Style style;
    style.colour = isatty(descriptor) != 0 && support::environment_variable("NO_COLOR").empty() &&
                   support::environment_variable("TERM") != "dumb";
    winsize size{};
    if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
        style.width = std::clamp<int>(size.ws_col, 20, style.width);
    }
    return style;
}

std::string Style::paint(Tone tone, std::string_view text) const {
    if (!colour || text.empty()) return std::string(text);
    return fmt::format("\x1b[{}m{}{}", code_of(tone), text, kReset);
}

std::string harmless(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const auto [code, bytes, valid] = support::first_character(text);
        const bool reorders =
            (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        if (code == '\t') {
            safe += "    ";
        } else if (text.starts_with("\r\n") || code == 0xFEFF) {
            // Neither a Windows line end nor a byte order mark is worth showing.
        } else if (!valid || (code < ' ' && code != '\n') || (code >= 0x7F && code < 0xA0)) {
            safe += fmt::format("\\x{:02x}", static_cast<unsigned>(code));
        } else if (reorders) {
            safe += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
        } else {
            safe += text.substr(0, bytes);
        }
        text.remove_prefix(bytes);
    }
    return safe;
}

int width_of(std::string_view line) {
    int columns = 0;
    while (!line.empty()) columns += take_cell(line).columns;
    return columns;
}

std::vector<std::string> fold(std::string_view line, int width) {
    std::vector<std::string> pieces;
    LineBuilder builder;
    while (!line.empty()) {
        const Cell cell = take_cell(line);
        if (builder.columns() > 0 && builder.columns() + cell.columns > width) {
            pieces.push_back(builder.take_line());
        }
        builder.append(cell.text);
    }
    pieces.push_back(builder.take_line());
    return pieces;
}

std::string clip(std::string_view line, int width) {
    if (width_of(line) <= width) return std::string(line);
    return width > 3 ? fold(line, width - 3).front() + "..." : fold(line, width).front();
}

std::string wrap(std::string_view text, int width, std::string_view first, std::string_view rest) {
    std::string wrapped;
    LineBuilder builder;
    std::string_view prefix = first;
    const auto end_line = [&] {
        if (builder.columns() > 0) wrapped += prefix;
        wrapped += builder.take_line() + "\n";
        prefix = rest;
    };
    for (const std::string& line : support::split_lines(text)) {
        const std::string margin(std::min(line.find_first_not_of(' '), line.size()), ' ');
        std::string gap = margin;
        for (const std::string& word : support::split(line.substr(margin.size()), ' ')) {
            const int needed =
                width_of(prefix) + builder.columns() + width_of(gap) + width_of(word);
            if (!word.empty() && builder.columns() > 0 && needed > width) {
                end_line();
                gap = margin;
            }
            if (!word.empty()) builder.append(std::exchange(gap, "") + word);
            gap += ' ';
        }
        end_line();
    }
    return wrapped;
}

std::string indent(std::string_view text, std::string_view prefix) {
    std::string indented;
    for (const std::string& line : support::split_lines(text)) {
        if (!line.empty()) indented.append(prefix).append(line);
        indented += '\n';
    }
    return indented;
}

}  // namespace warpschool::report
