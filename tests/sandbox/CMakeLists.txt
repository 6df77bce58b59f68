warpschool_only_with_part(classroom)

add_executable(sandbox_probe probe.cpp)
target_link_libraries(sandbox_probe PRIVATE Threads::Threads)
target_include_directories(sandbox_probe PRIVATE "${PROJECT_SOURCE_DIR}/common")

warpschool_test(sandbox_test LINKS warpschool_sandbox warpschool_harness nlohmann_json::nlohmann_json)
target_compile_definitions(sandbox_test PRIVATE WARPSCHOOL_PROBE="$<TARGET_FILE:sandbox_probe>")
add_dependencies(sandbox_test sandbox_probe warpschool warpschool-classroom)
