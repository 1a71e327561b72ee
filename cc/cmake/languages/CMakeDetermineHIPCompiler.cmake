include("${CMAKE_CURRENT_LIST_DIR}/GpucLanguage.cmake")
gpuc_choose_compiler(HIP hip)
