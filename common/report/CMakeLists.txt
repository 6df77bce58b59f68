find_path(CMARK_INCLUDE_DIR cmark-gfm-extension_api.h REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)
find_library(CMARK_EXTENSIONS_LIBRARY cmark-gfm-extensions REQUIRED)

add_subdirectory(wording)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER sources EXCLUDE REGEX "^wording/")
add_library(warpschool_report STATIC ${sources})
target_link_libraries(warpschool_report PUBLIC warpschool_support warpschool_wording)
target_include_directories(warpschool_report SYSTEM PRIVATE "${CMARK_INCLUDE_DIR}")
target_link_libraries(warpschool_report
    PRIVATE "${CMARK_EXTENSIONS_LIBRARY}" "${CMARK_LIBRARY}" nlohmann_json::nlohmann_json)
