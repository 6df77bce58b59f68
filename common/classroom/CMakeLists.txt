warpschool_only_with_part(classroom)

find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_path(UCHARDET_INCLUDE_DIR uchardet/uchardet.h REQUIRED)
find_library(UCHARDET_LIBRARY uchardet REQUIRED)

warpschool_library(warpschool_classroom
    LINKS warpschool_judge warpschool_sandbox nlohmann_json::nlohmann_json)
# Several units of a size that small machines can compile side by side.
set_target_properties(warpschool_classroom PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
target_include_directories(warpschool_classroom SYSTEM PRIVATE "${UCHARDET_INCLUDE_DIR}")
target_link_libraries(warpschool_classroom
    PRIVATE LibArchive::LibArchive LibXml2::LibXml2 warpschool_ptx "${UCHARDET_LIBRARY}")
# It compares every answer with every other.
set_source_files_properties(likeness/comparison.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)
