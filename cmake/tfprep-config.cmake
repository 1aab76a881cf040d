# find_package(tfprep) gives tfprep::tfprep, tfprep::static, tfprep::cli, tfprep_add_model() and
# tfprep_add_library().
include("${CMAKE_CURRENT_LIST_DIR}/tfprep-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TfprepAddModel.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TfprepAddLibrary.cmake")
