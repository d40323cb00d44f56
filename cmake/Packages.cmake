# What is installed beside the programs, and the packages that CPack makes of it all.
install(FILES LICENSE README.md packaging/NOTICES.txt DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES assets/fonts/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences
        RENAME JetBrainsMono.txt)

# Builds and runs packaging/linux/WRITER.c, and installs what it prints under each program's name.
function(install_written writer folder extension)
    add_executable(${writer} packaging/linux/${writer}.c)
    target_link_libraries(${writer} PRIVATE cli)
    target_compile_definitions(${writer} PRIVATE JULIASCOPE_VERSION="${PROJECT_VERSION}")
    set(written ${PROJECT_BINARY_DIR}/${writer}.txt)
    add_custom_command(OUTPUT ${written} COMMAND ${writer} > ${written} DEPENDS ${writer})
    add_custom_target(run_${writer} ALL DEPENDS ${written})
    foreach(program IN LISTS PROGRAMS)
        install(FILES ${written} DESTINATION ${folder} RENAME ${program}${extension})
    endforeach()
endfunction()

set(CPACK_PACKAGE_NAME juliascope)
set(CPACK_PACKAGE_CONTACT "The Juliascope authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "viewer of Julia sets and the Mandelbrot set")
set(CPACK_PACKAGE_DESCRIPTION
    "Juliascope draws on a GPU or the CPU, zooms deep, and makes posters and films.")
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
set(CPACK_STRIP_FILES ON)

if(WIN32)
    install(DIRECTORY ${CMAKE_PREFIX_PATH}/licences ${CMAKE_PREFIX_PATH}/sources DESTINATION .)
    set(CPACK_GENERATOR ZIP)
else()
    if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
        install_written(write_manual ${CMAKE_INSTALL_MANDIR}/man1 .1)
        install_written(write_completion ${CMAKE_INSTALL_DATADIR}/bash-completion/completions "")
    endif()
    if(JULIASCOPE_VIEWER)
        install(FILES packaging/linux/juliascope.desktop
                DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
        install(FILES packaging/linux/juliascope.png
                DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/256x256/apps)
    endif()
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "xclip, ffmpeg, ocl-icd-libopencl1 | libopencl1")
endif()
include(CPack)
