# The WebAssembly modules and their JavaScript glue, in build/wasm.

set(general_optimization -Os) # embed.js has to stay small,
set(kernel_optimization -O3)  # and nearly all the time is spent in the kernels.

target_compile_options(settings INTERFACE
  -msimd128
  -msse4.2          # Eigen vectorises only through Emscripten's SSE headers.
  -fwasm-exceptions # Native exceptions: smaller and faster than their emulation in JavaScript.
  -Wno-version-check) # We may pair Emscripten with another Binaryen: see scripts/toolchain.
target_compile_definitions(settings INTERFACE
  NDEBUG       # The native tests check the assertions.
  EIGEN_NO_IO) # Keeps iostreams out.
target_link_options(settings INTERFACE
  ${general_optimization} -msimd128 -fwasm-exceptions -Wno-version-check
  --no-entry                # A library: there is no main.
  -lembind
  -lexports.js              # Leaves imports and exports their names, so that two builds can share one glue.
  -sMODULARIZE -sEXPORT_ES6 # The glue is a module that exports a factory.
  -sINCOMING_MODULE_JS_API=instantiateWasm # The caller brings the binary; the glue never fetches.
  -sENVIRONMENT=web,worker  # No require('fs') for bundlers to trip on. This runs in Node too.
  -sFILESYSTEM=0            # Nothing reads a file.
  -sDYNAMIC_EXECUTION=0     # No eval, which a strict content security policy forbids.
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB # All that 32-bit addresses reach.
  -sABORTING_MALLOC=0       # Running out of memory throws std::bad_alloc, and the module lives on.
  -sSTACK_SIZE=1MB          # Eigen keeps temporaries on the stack, and overflows the default.
  # V8 optimises a function only between calls, so a hot pass must not be inlined into its one long caller.
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=19)

add_library(general OBJECT ${general_sources})
add_library(session OBJECT cpp/bindings/session.cpp)
add_library(core-bindings OBJECT cpp/bindings/core.cpp)
foreach(target general session core-bindings)
  target_link_libraries(${target} PRIVATE settings)
  target_compile_options(${target} PRIVATE ${general_optimization})
endforeach()

# The whole library, with its kernels compiled under the further flags given.
function(add_mixwell name)
  add_library(${name} STATIC ${kernel_sources} $<TARGET_OBJECTS:general>)
  target_link_libraries(${name} PUBLIC settings)
  target_compile_options(${name} PRIVATE ${kernel_optimization} ${ARGN})
endfunction()
add_mixwell(mixwell)
add_mixwell(mixwell-relaxed -mrelaxed-simd)

set(output ${PROJECT_SOURCE_DIR}/build/wasm)

function(add_module name library)
  add_executable(${name} ${ARGN} $<TARGET_OBJECTS:session>)
  target_link_libraries(${name} PRIVATE ${library})
  target_compile_options(${name} PRIVATE ${general_optimization})
  set_target_properties(${name} PROPERTIES SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${output})
endfunction()

add_module(core mixwell $<TARGET_OBJECTS:core-bindings>)

# The relaxed binary is loaded with core's glue. So it is linked under core's name, in a folder of
# its own, and reaches build/wasm only if the two glues are the same.
add_module(core-relaxed mixwell-relaxed $<TARGET_OBJECTS:core-bindings>)
set_target_properties(core-relaxed PROPERTIES OUTPUT_NAME core RUNTIME_OUTPUT_DIRECTORY relaxed)
add_custom_command(OUTPUT ${output}/core-relaxed.wasm DEPENDS core core-relaxed
  COMMENT "Checking that core-relaxed has the same glue as core"
  COMMAND ${CMAKE_COMMAND} -E compare_files $<TARGET_FILE:core> $<TARGET_FILE:core-relaxed>
  COMMAND ${CMAKE_COMMAND} -E copy relaxed/core.wasm ${output}/core-relaxed.wasm)
add_custom_target(relaxed ALL DEPENDS ${output}/core-relaxed.wasm)

file(GLOB models_bindings CONFIGURE_DEPENDS cpp/bindings/models.cpp)
if(models_bindings)
  add_module(models mixwell ${models_bindings})
endif()
