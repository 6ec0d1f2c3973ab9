# The core and its tests as one native program.

option(MIXWELL_SANITIZE "Check addresses and undefined behaviour. Turn it off to profile." ON)
if(MIXWELL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  # Optimising instrumented Eigen takes far longer than the tests do; line tables are enough for a report.
  target_compile_options(settings INTERFACE ${sanitizers} -g1)
  target_link_options(settings INTERFACE ${sanitizers})
  set_source_files_properties(${kernel_sources} PROPERTIES COMPILE_OPTIONS -O1)
else()
  target_compile_options(settings INTERFACE -O2 -g)
endif()

add_library(mixwell STATIC ${general_sources} ${kernel_sources})
target_link_libraries(mixwell PUBLIC settings)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/cpp/*.cpp)
add_executable(mixwell-tests ${test_sources})
target_link_libraries(mixwell-tests PRIVATE mixwell GTest::gtest_main)
target_compile_definitions(mixwell-tests PRIVATE MIXWELL_FIXTURES="tests/fixtures")
