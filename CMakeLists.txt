# Under Emscripten this builds the WebAssembly modules; with any other compiler, the tests.
cmake_minimum_required(VERSION 3.25)
project(mixwell LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(scripts/cmake/dependencies.cmake)

# A file with "kernel" in its name holds hot loops, and is compiled apart from the rest.
file(GLOB_RECURSE general_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  cpp/numeric/*.cpp cpp/em/*.cpp cpp/gaussian/*.cpp cpp/models/*.cpp cpp/api/*.cpp)
set(kernel_sources ${general_sources})
list(FILTER kernel_sources INCLUDE REGEX "kernel[^/]*$")
list(FILTER general_sources EXCLUDE REGEX "kernel[^/]*$")

# What every file of ours is compiled with.
add_library(settings INTERFACE)
target_include_directories(settings INTERFACE cpp)
target_link_libraries(settings INTERFACE Eigen3::Eigen xsimd)
target_compile_options(settings INTERFACE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)

if(EMSCRIPTEN)
  include(scripts/cmake/wasm.cmake)
else()
  include(scripts/cmake/native.cmake)
endif()
