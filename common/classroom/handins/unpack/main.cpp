// warpschool-unpack: unpacks one archive that nobody trusts. Unpacker starts it in the sandbox.

#include <cstdio>

#include "classroom/handins/unpack/reader.hpp"
#include "support/error.hpp"

int main(int count, char** arguments) {
    using namespace warpschool;
    try {
        classroom::unpack_here(classroom::unpack_order_from({arguments + 1, arguments + count}));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return static_cast<int>(support::ExitStatus::Fault);
    }
}
