/// @file
/// Writes a zip archive a file at a time. The same files give the same bytes.
#pragma once

#include <memory>
#include <ostream>
#include <string>

struct archive;

namespace warpschool::classroom {

/// Failures are support::Faults.
class ZipWriter {
public:
    explicit ZipWriter(std::ostream& out);

    /// @param path In UTF-8.
    void add(const std::string& path, const std::string& content, bool executable = false);

    void finish();

private:
    void require(std::ptrdiff_t result) const;

    std::unique_ptr<archive, int (*)(archive*)> zip_;
};

}  // namespace warpschool::classroom
