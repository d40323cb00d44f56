cmake_minimum_required(VERSION 3.16)
project(Juliascope VERSION 0.1.0 LANGUAGES C)

option(JULIASCOPE_CUDA "Compile the CUDA kernels, if nvcc is found" ON)
option(JULIASCOPE_VIEWER "Build the program with a window" ON)
option(JULIASCOPE_TESTS "Build the tests, if cmocka is found" ON)
option(JULIASCOPE_WERROR "Treat warnings as errors" OFF)
option(JULIASCOPE_FUZZ "Build the fuzzers of the file readers; needs clang" OFF)
set(JULIASCOPE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Libraries.cmake)
include(cmake/Assets.cmake)
include(cmake/CudaKernels.cmake)
include(cmake/CpuKernels.cmake)

# Each folder of src/ is a library, and links only those below it.
function(add_layer name)
    file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.c)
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

add_executable(juliascope-headless src/headless.c)
target_link_libraries(juliascope-headless PRIVATE cli)
install(TARGETS juliascope-headless)

if(JULIASCOPE_VIEWER)
    add_layer(viewer cli GLUT::GLUT GLEW::GLEW OpenGL::GL X11::X11 PkgConfig::STB)
    add_executable(juliascope src/main.c)
    target_link_libraries(juliascope PRIVATE viewer)
    install(TARGETS juliascope)
endif()

if(JULIASCOPE_TESTS AND CMOCKA_FOUND)
    enable_testing()
    add_subdirectory(tests)
endif()

if(JULIASCOPE_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
