/// @file
/// The options of a load or a link that say where a compiler's messages go.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <string_view>

namespace warpschool::runtime {

/// The program's logs. Its other options are about speed, and change nothing here.
class JitOptions {
public:
    JitOptions() = default;
    /// Reads the program's arrays, which have to last as long as this does.
    JitOptions(unsigned count, const CUjit_option* names, void** values);

    /// Fills in the logs and their sizes. `errors` is empty after a success.
    void report(std::string_view errors) const;

private:
    struct Log {
        char* text = nullptr;
        std::size_t room = 0;
        void** size = nullptr;  ///< The option's value, which becomes the text's length.

        void write(std::string_view message) const;
    };

    Log errors_;
    Log information_;
};

}  // namespace warpschool::runtime
