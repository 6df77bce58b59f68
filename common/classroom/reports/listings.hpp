/// @file
/// The files for scripts and spreadsheets: grades.csv, repairs.csv, grades.json and junit.xml.
#pragma once

#include <filesystem>
#include <fstream>

#include "classroom/reports/overview.hpp"

namespace warpschool::classroom {

/// Writes them a student at a time.
class Listings {
public:
    Listings(const Run& run, std::filesystem::path drafts);

    void add(const StudentGrade& student);

    /// @throws support::Fault if anything could not be written.
    void finish(const Overview& overview);

private:
    std::filesystem::path drafts_;
    std::ofstream grades_;
    std::ofstream repairs_;
    std::ofstream json_;
    std::ofstream junit_;
    bool empty_ = true;
};

}  // namespace warpschool::classroom
