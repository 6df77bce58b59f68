warpschool_library(warpschool_link)
# Every CUDA call passes through here.
target_compile_options(warpschool_link BEFORE PRIVATE $<$<CONFIG:None>:-O1>)
