# The kernels are compiled once for each instruction set, family and number type, with and
# without derivatives.
# src/device/cpu/features.c chooses among the builds at run time.
function(add_cpu_object target name source definitions options)
    add_library(${name} OBJECT ${PROJECT_SOURCE_DIR}/src/device/cpu/routines/${source})
    target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    if(definitions MATCHES "FAMILY=1")
        add_dependencies(${name} precompiled)
        target_include_directories(${name} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/precompiled)
    endif()
    target_compile_definitions(${name} PRIVATE CPU_ROUTINE ${definitions})
    target_compile_options(${name} PRIVATE -fno-trapping-math ${options})
    if(JULIASCOPE_SANITIZE)
        # On code that is inlined and unrolled this much, these take six times as long to compile.
        target_compile_options(${name} PRIVATE -g1 -fno-sanitize-address-use-after-scope
                               -fno-sanitize=null,alignment,object-size,pointer-overflow)
        if(name MATCHES "_0_[01]$|paint") # the tests spend their time in these
            target_compile_options(${name} PRIVATE -O2)
        endif()
    endif()
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

function(add_cpu_family target set family source painter)
    foreach(bits 32 64)
        foreach(derivatives 0 1)
            set(name ${set}_${bits}_${derivatives}_${family})
            set(build REAL_BITS=${bits} WITH_DERIVATIVES=${derivatives} FAMILY=${family})
            add_cpu_object(${target} ${name} ${source} "PAINT_ROUTINE=${painter};ROUTINES=${name};${build}" "${ARGN}")
        endforeach()
    endforeach()
endfunction()

function(add_cpu_build target set source)
    add_cpu_object(${target} ${set}_paint painter.c PAINT_ROUTINE=${set}_paint "${ARGN}")
    add_cpu_family(${target} ${set} 0 ${source} ${set}_paint ${ARGN})
    add_cpu_family(${target} ${set} 1 simd.c ${set}_paint ${ARGN})
endfunction()

# The commonest formulas become C, by a program that must run on the machine that builds.
function(add_precompiled_formulas)
    set(folder ${PROJECT_BINARY_DIR}/precompiled)
    set(compiler ${CMAKE_C_COMPILER})
    if(CMAKE_CROSSCOMPILING)
        find_program(HOST_C_COMPILER NAMES cc gcc clang NO_CMAKE_FIND_ROOT_PATH)
        set(compiler ${HOST_C_COMPILER})
    endif()
    file(GLOB sources CONFIGURE_DEPENDS src/formula/*.c)
    list(FILTER sources EXCLUDE REGEX "/(formula|match_builtin)\\.c$")
    foreach(name base/ascii base/error base/memory base/text device/cpu/routines/precompile)
        list(APPEND sources ${PROJECT_SOURCE_DIR}/src/${name}.c)
    endforeach()
    file(GLOB headers CONFIGURE_DEPENDS src/formula/*.h kernels/interface/*.h kernels/math/*.h)
    set(list ${PROJECT_SOURCE_DIR}/assets/formulas.txt)
    file(MAKE_DIRECTORY ${folder})
    # The header is replaced only if it has changed, since much depends on it.
    add_custom_command(
        OUTPUT ${folder}/newest.h
        BYPRODUCTS ${folder}/precompiled.h
        COMMAND ${compiler} -std=c11 -D_GNU_SOURCE -ffp-contract=off -I${PROJECT_SOURCE_DIR}
                -I${PROJECT_SOURCE_DIR}/src ${sources} -lm -pthread -o ${folder}/precompile
        COMMAND ${folder}/precompile ${list} ${folder}/newest.h
        COMMAND ${CMAKE_COMMAND} -E copy_if_different ${folder}/newest.h ${folder}/precompiled.h
        DEPENDS ${sources} ${headers} ${list}
        COMMENT "Precompiling formulas"
        VERBATIM)
    add_custom_target(precompiled DEPENDS ${folder}/newest.h)
endfunction()

function(add_cpu_kernels target)
    add_precompiled_formulas()
    if(JULIASCOPE_SANITIZE)
        include(CheckCSourceRuns)
        check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"fma\"); }" RUNS_FMA)
    endif()
    if(JULIASCOPE_SANITIZE AND RUNS_FMA)
        # Such a build stays on this machine, which would never choose the portable routines.
        set_property(SOURCE src/device/cpu/features.c PROPERTY COMPILE_DEFINITIONS portable=fma)
    else()
        add_cpu_build(${target} portable scalar.c)
    endif()
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
        add_cpu_build(${target} fma scalar.c -mfma)
        add_cpu_build(${target} avx2 simd.c -mfma -mavx2)
        add_cpu_build(${target} avx512 simd.c -mfma -mavx512f -mavx512dq)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
        add_cpu_family(${target} neon 0 simd.c portable_paint)
    endif()
endfunction()
