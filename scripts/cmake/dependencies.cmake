# Each library is the installed one if there is one, and otherwise a pinned download.
include(FetchContent)

# Headers suit any target, so look for them outside Emscripten's own root too.
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)

function(require_headers package version target repository tag include_folder)
  find_package(${package} ${version} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    # Naming a folder that has no CMakeLists.txt leaves the library's own build out of ours.
    FetchContent_Declare(${package} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON
      SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(${package})
    FetchContent_GetProperties(${package} SOURCE_DIR source)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${source}/${include_folder})
  endif()
endfunction()

require_headers(Eigen3 5.0 Eigen3::Eigen https://gitlab.com/libeigen/eigen.git 5.0.1 .)
require_headers(xsimd 14.2 xsimd https://github.com/xtensor-stack/xsimd.git 14.2.0 include)

# An xsimd in /usr/include shares that folder with the host's C library, whose headers would hide Emscripten's.
# So the compiler is given a folder that holds only a link to xsimd's own.
get_target_property(xsimd_folder xsimd INTERFACE_INCLUDE_DIRECTORIES)
if(EMSCRIPTEN AND EXISTS ${xsimd_folder}/stdio.h)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
  file(CREATE_LINK ${xsimd_folder}/xsimd ${PROJECT_BINARY_DIR}/include/xsimd SYMBOLIC)
  set_target_properties(xsimd PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/include)
endif()

if(NOT EMSCRIPTEN)
  set(INSTALL_GTEST OFF)
  FetchContent_Declare(GTest GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.17.0
    GIT_SHALLOW ON FIND_PACKAGE_ARGS CONFIG)
  FetchContent_MakeAvailable(GTest)
endif()
