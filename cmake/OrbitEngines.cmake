# The engines in src/deep/engines/routines need instruction sets of their own.
# src/deep/engines/cpu_engine.c chooses among them at run time.
function(add_orbit_engine target name source)
    add_library(${name} OBJECT ${PROJECT_SOURCE_DIR}/src/deep/engines/routines/${source})
    target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_include_directories(${name} SYSTEM PRIVATE ${GMP_INCLUDE_DIRS})
    target_compile_definitions(${name} PRIVATE CPU_ROUTINE)
    # Their results are whole numbers, so fusing changes none.
    target_compile_options(${name} PRIVATE -ffp-contract=fast ${ARGN})
    if(JULIASCOPE_SANITIZE)
        target_compile_options(${name} PRIVATE -g1 -fno-sanitize-address-use-after-scope
                               -fno-sanitize=null,alignment,object-size,pointer-overflow)
    endif()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

function(add_orbit_engines target)
    add_orbit_engine(${target} portable_fft fft.c -DLANES=2 -DFFT_ENGINE=PORTABLE_FFT_ENGINE)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
        set(avx512 -mfma -mavx512f -mbmi2)
        add_orbit_engine(${target} avx2_fft fft.c -DLANES=4 -DFFT_ENGINE=AVX2_FFT_ENGINE -mfma -mavx2)
        add_orbit_engine(${target} avx512_fft fft.c -DLANES=8 -DFFT_ENGINE=AVX512_FFT_ENGINE ${avx512})
        add_orbit_engine(${target} ifma ifma.c ${avx512} -mavx512ifma)
    endif()
endfunction()
