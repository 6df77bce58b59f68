warpschool_library(warpschool_order
    LINKS warpschool_clocks warpschool_machine warpschool_trace fmt::fmt)
# Every launch passes through here, so even a build that asks for no optimisation gets a little.
target_compile_options(warpschool_order BEFORE PRIVATE $<$<CONFIG:None>:-O1>)
