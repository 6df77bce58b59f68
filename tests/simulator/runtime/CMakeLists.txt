warpschool_test(runtime_test LINKS warpschool_harness warpschool_link warpschool_machine warpschool_wording)
# The library hides its own symbols, so the parts that are tested alone are built in.
set(host "${PROJECT_SOURCE_DIR}/common/simulator/host")
target_sources(runtime_test PRIVATE
    "${host}/bare_call.cpp" "${host}/disassembler.cpp" "${host}/result_fate.cpp")
target_include_directories(runtime_test SYSTEM PRIVATE "${CAPSTONE_INCLUDE_DIR}")
target_link_libraries(runtime_test PRIVATE "${CAPSTONE_LIBRARY}")
target_compile_definitions(runtime_test PRIVATE WARPSCHOOL_NM="${CMAKE_NM}")
