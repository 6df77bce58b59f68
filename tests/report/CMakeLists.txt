add_subdirectory(wording)

warpschool_test(report_tests LINKS warpschool_report nlohmann_json::nlohmann_json)

# Debian's Python modules belong to its own interpreter, whichever comes first on the PATH.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
add_test(NAME report.pages_in_chromium
    COMMAND "${SYSTEM_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/page_test.py" $<TARGET_FILE:warpschool>)
set_tests_properties(report.pages_in_chromium PROPERTIES SKIP_RETURN_CODE 77)
