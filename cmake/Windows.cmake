# Each program is one file that imports only Windows' own DLLs. CMAKE_PREFIX_PATH is the folder that
# scripts/cross/windows-libraries prints.
set(SYSTEM_FOLDER windows)
set(CMAKE_INSTALL_BINDIR .)
set(CMAKE_INSTALL_DOCDIR .)

enable_language(RC)
set(PROGRAM_RESOURCES ${PROJECT_SOURCE_DIR}/packaging/windows/juliascope.rc)
file(GLOB resources ${PROJECT_SOURCE_DIR}/packaging/windows/*)
set_source_files_properties(${PROGRAM_RESOURCES} PROPERTIES OBJECT_DEPENDS "${resources}")

add_compile_definitions(_FILE_OFFSET_BITS=64 _POSIX_THREAD_SAFE_FUNCTIONS=200112L WIN32_LEAN_AND_MEAN)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:SHELL:-include ${PROJECT_SOURCE_DIR}/src/base/windows/missing.h>")
# Windows aligns the stack to 16 bytes, and gcc spills wider vectors as though it did more.
add_compile_options(-Wa,-muse-unaligned-vector-move)
# MinGW's isfinite and isnan raise this warning themselves.
add_compile_options(-Wno-float-conversion)
# The main thread gets as much stack as on Linux.
add_link_options(-static -Wl,--stack,0x800000)

if(JULIASCOPE_VIEWER)
    add_library(window INTERFACE)
    target_include_directories(window SYSTEM INTERFACE ${CMAKE_PREFIX_PATH}/include)
    target_link_directories(window INTERFACE ${CMAKE_PREFIX_PATH}/lib)
    target_compile_definitions(window INTERFACE FREEGLUT_STATIC GLEW_STATIC)
    target_link_libraries(window INTERFACE imgui freeglut_static glew32 stb opengl32 gdi32 winmm)
    set(VIEWER_LIBRARIES window)
endif()
