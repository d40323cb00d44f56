# A libFuzzer program for each reader, the parser of formulas and the bounds checker. The target
# `fuzz` gives each a quick run with a fixed seed, starting from the files in tests/fixtures.
set(JULIASCOPE_FUZZ_RUNS 20000 CACHE STRING "Inputs for each reader in the target fuzz")

foreach(layer base formula scene device io video)
    target_compile_options(${layer} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
# io and video depend on these, but no reader calls them.
foreach(layer deep render)
    target_compile_options(${layer} PRIVATE -O0)
endforeach()

# ASan would map new pages for the shadow of each large block, which is slower than clearing it.
set(asan_options ASAN_OPTIONS=clear_shadow_mmap_threshold=100000000)

add_custom_target(fuzz)
foreach(kind json kfr par frm xpf toml png map kfp ugr ggr look formula ptx timeline cu)
    if(kind MATCHES "formula|ptx|timeline|cu")
        add_executable(fuzz_${kind} fuzz_${kind}.c)
    else()
        add_executable(fuzz_${kind} fuzz_reader.c)
    endif()
    target_compile_definitions(fuzz_${kind} PRIVATE EXTENSION=".${kind}")
    target_compile_options(fuzz_${kind} PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz_${kind} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${kind} PRIVATE video)

    file(GLOB seeds CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/fixtures/*.${kind})
    add_custom_target(run_fuzz_${kind}
        COMMAND ${CMAKE_COMMAND} -E remove_directory corpus-${kind}
        COMMAND ${CMAKE_COMMAND} -E make_directory corpus-${kind}
        COMMAND ${CMAKE_COMMAND} -E copy ${seeds} corpus-${kind}
        COMMAND ${CMAKE_COMMAND} -E env ${asan_options} $<TARGET_FILE:fuzz_${kind}>
                -seed=1 -runs=${JULIASCOPE_FUZZ_RUNS} -max_len=4096 -timeout=60
                -verbosity=0 -close_fd_mask=2 corpus-${kind})
    add_dependencies(fuzz run_fuzz_${kind})
endforeach()
