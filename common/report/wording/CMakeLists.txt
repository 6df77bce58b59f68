# Apart from the views, as the simulator links it too: a program that was preloaded by hand prints
# its own findings.
warpschool_library(warpschool_wording LINKS warpschool_trace fmt::fmt)
