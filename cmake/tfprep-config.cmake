# find_package(tfprep) gives tfprep::tfprep, tfprep::static, tfprep::cli and tfprep_add_model().
include("${CMAKE_CURRENT_LIST_DIR}/tfprep-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TfprepAddModel.cmake")
