# scripts/test-platforms runs the Python tests here, which need the packages and the cross builds.
add_executable(check_processes check_processes.c ${PROGRAM_RESOURCES})
target_link_libraries(check_processes PRIVATE base)
add_test(NAME check_processes COMMAND check_processes)

add_executable(stand_in_ffmpeg stand_in_ffmpeg.c ${PROGRAM_RESOURCES})
target_link_libraries(stand_in_ffmpeg PRIVATE base)
