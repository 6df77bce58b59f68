#include "judge/verify/lesson.hpp"

#include <fmt/core.h>

#include <cctype>

#include "course/links.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::judge {
namespace {

namespace fs = std::filesystem;

std::string without_spaces(std::string_view text) {
    std::string squeezed(text);
    std::erase_if(squeezed, [](unsigned char character) { return std::isspace(character) != 0; });
    return squeezed;
}

}  // namespace

std::vector<fs::path> local_links(const fs::path& page) {
    std::vector<fs::path> links;
    for (const course::Link& link : course::find_links(support::read_file(page))) {
        links.push_back((page.parent_path() / link.target).lexically_normal());
    }
    return links;
}

std::vector<std::string> broken_links(const course::Exercise& exercise) {
    std::vector<std::string> problems;
    for (const fs::path& page : {exercise.lesson, exercise.explanation}) {
        if (!fs::exists(page)) continue;
        for (const fs::path& link : local_links(page)) {
            if (!fs::exists(link)) {
                problems.push_back(fmt::format("{} links to {}, which is not there.",
                                               support::display_path(page),
                                               support::display_path(link)));
            }
        }
    }
    return problems;
}

bool mentions(std::string_view text, std::string_view phrase) {
    return without_spaces(text).find(without_spaces(phrase)) != std::string::npos;
}

std::string check_that_starter_fails(std::string_view lesson) {
    const std::string squeezed = without_spaces(lesson);
    const std::string opening = without_spaces("starter fails `");
    const std::size_t found = squeezed.find(opening);
    if (found == std::string::npos) {
        return "";
    }
    const std::size_t start = found + opening.size();
    return squeezed.substr(start, squeezed.find('`', start) - start);
}

}  // namespace warpschool::judge
