/// @file
/// The zips in which Moodle and Canvas take feedback back.
#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "classroom/reports/run.hpp"
#include "classroom/reports/zip_writer.hpp"

namespace warpschool::classroom {

/// A zip is made only if it gets a file. Feedback that has no score yet is left out.
class Returns {
public:
    Returns(const Run& run, std::filesystem::path drafts) : run_(run), drafts_(std::move(drafts)) {}

    /// @param participant The student's number in the assignment.
    void add_for_moodle(const StudentGrade& student, const std::string& participant);

    /// @param upload The name that one of the student's files has in the download.
    void add_for_canvas(const StudentGrade& student, const std::string& upload);

    /// @return The names of the zips.
    std::vector<std::string> finish();

private:
    struct Zip {
        explicit Zip(const std::filesystem::path& path) : file(path, std::ios::binary) {}
        std::ofstream file;
        ZipWriter writer{file};
    };

    ZipWriter& zip_named(const std::string& name);

    const Run& run_;
    std::filesystem::path drafts_;
    std::map<std::string, Zip> zips_;
};

}  // namespace warpschool::classroom
