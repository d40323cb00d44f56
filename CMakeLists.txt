cmake_minimum_required(VERSION 3.16)
project(Juliascope VERSION 0.1.0 LANGUAGES C)

option(JULIASCOPE_CUDA "Compile the CUDA kernels, if nvcc is found" ON)
option(JULIASCOPE_VIEWER "Build the program with a window" ON)
option(JULIASCOPE_TESTS "Build the tests, if cmocka is found" ON)
option(JULIASCOPE_WERROR "Treat warnings as errors" $ENV{JULIASCOPE_WERROR})
option(JULIASCOPE_FUZZ "Build the fuzzers of the file readers; needs clang" OFF)
set(JULIASCOPE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Libraries.cmake)
if(WIN32)
    include(cmake/Windows.cmake)
else()
    include(cmake/Posix.cmake)
endif()
include(cmake/Assets.cmake)
include(cmake/CudaKernels.cmake)
include(cmake/CpuKernels.cmake)

# Each folder of src/ is a library, and links only those below it. What depends on the
# operating system is in its posix/ or windows/.
function(add_layer name)
    file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.c src/${name}/${SYSTEM_FOLDER}/*.c)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_layer(base Threads::Threads ${CMAKE_DL_LIBS} m)
add_layer(scene base PkgConfig::MPFR PkgConfig::GMP)
add_layer(deep scene)
add_layer(backend base)
add_layer(render backend deep)
add_layer(io render PkgConfig::PNG PkgConfig::ZLIB PkgConfig::JANSSON)
add_layer(cli io)

file(GLOB gpu_sources CONFIGURE_DEPENDS
     src/backend/cuda/*.c src/backend/opencl/*.c src/backend/lab/*.c)
target_sources(backend PRIVATE src/backend/cpu/cpu.c src/backend/cpu/features.c ${gpu_sources})
add_cpu_kernels(backend)
add_cuda_kernels(cuda_images)
embed_assets(base ${cuda_images})
target_compile_definitions(cli PRIVATE JULIASCOPE_VERSION="${PROJECT_VERSION}")

function(add_program name source layer)
    add_executable(${name} ${source} ${PROGRAM_RESOURCES})
    target_link_libraries(${name} PRIVATE ${layer})
    install(TARGETS ${name} DESTINATION ${CMAKE_INSTALL_BINDIR})
    set(PROGRAMS ${PROGRAMS} ${name} PARENT_SCOPE)
endfunction()

add_program(juliascope-headless src/headless.c cli)
if(JULIASCOPE_VIEWER)
    add_layer(viewer cli ${VIEWER_LIBRARIES})
    add_program(juliascope src/main.c viewer)
endif()

include(cmake/Packages.cmake)

if(JULIASCOPE_TESTS AND CMOCKA_FOUND)
    enable_testing()
    add_subdirectory(tests)
endif()

if(JULIASCOPE_TESTS)
    add_subdirectory(tests/platforms)
endif()

if(JULIASCOPE_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
