warpschool_only_with_part(classroom)

find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_path(UCHARDET_INCLUDE_DIR uchardet/uchardet.h REQUIRED)
find_library(UCHARDET_LIBRARY uchardet REQUIRED)

# It starts once for each archive, so it takes only the few sources that it needs.
file(GLOB unpacker_sources CONFIGURE_DEPENDS handins/unpack/*.cpp)
add_executable(warpschool-unpack ${unpacker_sources}
    handins/entry.cpp handins/limits.cpp handins/unpacking.cpp text/reading.cpp)
target_include_directories(warpschool-unpack SYSTEM PRIVATE "${UCHARDET_INCLUDE_DIR}")
target_link_libraries(warpschool-unpack PRIVATE
    warpschool_report LibArchive::LibArchive nlohmann_json::nlohmann_json "${UCHARDET_LIBRARY}")
warpschool_ship_part(classroom warpschool-unpack)

warpschool_library(warpschool_classroom
    LINKS warpschool_judge warpschool_sandbox nlohmann_json::nlohmann_json)
get_target_property(sources warpschool_classroom SOURCES)
list(REMOVE_ITEM sources ${unpacker_sources})
set_property(TARGET warpschool_classroom PROPERTY SOURCES ${sources})
add_dependencies(warpschool_classroom warpschool-unpack)
# Several units of a size that small machines can compile side by side.
set_target_properties(warpschool_classroom PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
target_include_directories(warpschool_classroom SYSTEM PRIVATE "${UCHARDET_INCLUDE_DIR}")
target_link_libraries(warpschool_classroom
    PRIVATE LibArchive::LibArchive LibXml2::LibXml2 warpschool_ptx "${UCHARDET_LIBRARY}")
# It compares every answer with every other.
set_source_files_properties(likeness/comparison.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)
