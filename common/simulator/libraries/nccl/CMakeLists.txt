warpschool_only_with_part(nccl)

find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
find_library(CUDA_nccl_LIBRARY nccl HINTS "${CUDAToolkit_LIBRARY_DIR}" "${NCCL_INCLUDE_DIR}/../lib")
include_directories(SYSTEM "${NCCL_INCLUDE_DIR}")

warpschool_stand_in(nccl PART nccl LINKS warpschool_order)
