#include "classroom/handins/entry.hpp"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "support/stand_ins.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

/// Takes " (1)" off the end of a text. @return Whether there was one.
bool drop_bracketed_number(std::string& text) {
    const std::size_t open = text.rfind('(');
    if (open == std::string::npos || open == 0 || !text.ends_with(')') ||
        !support::is_digits(text.substr(open + 1, text.size() - open - 2))) {
        return false;
    }
    text = std::string(support::trim(text.substr(0, open)));
    return true;
}

bool drop_copy_mark(std::string& text) {
    if (drop_bracketed_number(text)) return true;
    const std::size_t joint = text.find_last_of("-_ ");
    if (joint == std::string::npos || joint == 0) return false;
    const std::string last = text.substr(joint + 1);
    if (!last.empty() && last != "copy" && !(support::is_digits(last) && last.size() <= 2))
        return false;
    text.erase(joint);
    return true;
}

}  // namespace

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view parent_part(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string joined_path(std::string_view parent, std::string_view child) {
    return std::string(parent).append(parent.empty() || child.empty() ? "" : "/").append(child);
}

std::string without_copy_marks(std::string_view name) {
    std::vector<std::string> parts =
        support::split(support::lower_case(support::without_stand_ins(name)), '.');
    for (std::string& part : parts) {
        while (drop_copy_mark(part)) {
        }
    }
    return support::join(parts, ".");
}

std::string ending_of(std::string_view name) {
    std::string plain = without_copy_marks(last_part(name));
    if (plain.ends_with(".cu.txt") || plain.ends_with(".cuh.txt")) plain.resize(plain.size() - 4);
    const std::size_t dot = plain.rfind('.');
    return dot == std::string::npos ? "" : plain.substr(dot + 1);
}

bool is_source_name(std::string_view name) {
    return is_among(ending_of(name), {"cu", "cuda", "cuh", "h", "hh", "hpp", "hxx", "inc", "inl",
                                      "c", "cc", "cpp", "cxx"});
}

bool is_archive_name(std::string_view name) {
    return is_among(ending_of(name), {"zip", "tar", "gz", "tgz", "bz2", "tbz", "tbz2", "xz", "txz",
                                      "zst", "7z", "rar"});
}

bool is_document_name(std::string_view name) {
    return is_among(ending_of(name), {"ipynb", "txt"}) || name.ends_with("text.html");
}

bool is_worth_unpacking(std::string_view name) {
    return is_source_name(name) || is_archive_name(name) || is_document_name(name);
}

std::string without_endings(std::string_view name) {
    std::string stem(name);
    // The ".h" of "ann.h.zip" is an initial.
    if (is_source_name(stem)) stem.erase(stem.rfind('.'));
    while (is_archive_name(stem) || ending_of(stem) == "cu") stem.erase(stem.rfind('.'));
    drop_bracketed_number(stem);
    return stem;
}

bool is_clutter_name(std::string_view name) {
    return name.starts_with('.') ||
           is_among(support::lower_case(name), {"__macosx", "thumbs.db", "desktop.ini"});
}

}  // namespace warpschool::classroom
