# unit/ holds cmocka programs that call the libraries. program/ holds Python scripts that run the
# built programs as a user would, the viewer under Xvfb.
add_library(test_support STATIC support/device_fixture.c support/support.c support/truth.c)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC cli PkgConfig::CMOCKA mpc)

# Only the tests that are about OpenCL see a driver. Its compiler keeps memory until the process ends.
function(set_test_environment name)
    set(variables JULIASCOPE_BUILD=${PROJECT_BINARY_DIR})
    # GCC 12's leak checker misjudges some blocks of thread-local storage, and then crashes.
    list(APPEND variables ASAN_OPTIONS=intercept_tls_get_addr=0)
    if(name MATCHES "opencl|conformance")
        list(APPEND variables LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt)
        set_tests_properties(${name} PROPERTIES LABELS opencl)
    else()
        list(APPEND variables OCL_ICD_VENDORS=${CMAKE_CURRENT_SOURCE_DIR}/fixtures)
    endif()
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${variables}" SKIP_RETURN_CODE 77)
endfunction()

find_package(Python3 COMPONENTS Interpreter REQUIRED)
set(run_suite ${CMAKE_CURRENT_SOURCE_DIR}/with-drivers ${Python3_EXECUTABLE} -B
              ${CMAKE_CURRENT_SOURCE_DIR}/run_suite.py)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${run_suite} cmocka $<TARGET_FILE:${name}>)
    set_test_environment(${name})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS program/test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    add_test(NAME ${name} COMMAND ${run_suite} unittest ${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/program)
    set_test_environment(${name})
endforeach()

add_library(fake_cuda SHARED driver/fake_cuda.c)
set_target_properties(base device PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake_cuda)
target_compile_options(fake_cuda PRIVATE -Wno-unused-parameter)
target_link_options(fake_cuda PRIVATE -Wl,--exclude-libs,ALL)
target_link_libraries(fake_cuda PRIVATE device)

add_library(fault_inject MODULE driver/fault_inject.c)
target_link_libraries(fault_inject PRIVATE ${CMAKE_DL_LIBS})

add_library(limited_gl MODULE driver/limited_gl.c)
target_link_libraries(limited_gl PRIVATE ${CMAKE_DL_LIBS})

foreach(major 12 13)
    add_library(fake_nvrtc_${major} SHARED driver/fake_nvrtc.c)
    set_target_properties(fake_nvrtc_${major} PROPERTIES OUTPUT_NAME nvrtc SUFFIX .so.${major}
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake_nvrtc)
    target_compile_definitions(fake_nvrtc_${major} PRIVATE MAJOR=${major})
    target_compile_options(fake_nvrtc_${major} PRIVATE -Wno-unused-parameter)
    target_link_libraries(fake_nvrtc_${major} PRIVATE device ${CMAKE_DL_LIBS})
endforeach()
# Only its name matters.
add_library(fake_nvrtc_builtins SHARED driver/fake_nvrtc_builtins.c)
set_target_properties(fake_nvrtc_builtins PROPERTIES OUTPUT_NAME nvrtc-builtins SUFFIX .so.12.99
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake_nvrtc)

find_library(OPENCL_LOADER libOpenCL.so.1)
add_library(opencl_proxy SHARED driver/opencl_proxy.c)
set_target_properties(opencl_proxy PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/opencl_proxy)
target_compile_definitions(opencl_proxy PRIVATE REAL_LOADER="${OPENCL_LOADER}")
target_link_libraries(opencl_proxy PRIVATE device ${CMAKE_DL_LIBS})
