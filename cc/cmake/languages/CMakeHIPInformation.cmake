include("${CMAKE_CURRENT_LIST_DIR}/GpucLanguage.cmake")
gpuc_describe_language(HIP)
