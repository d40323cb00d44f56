# Compiles assets/, shaders/, kernels/ and any further files into a target, as the table ASSETS.
# Each is named by its path, from assets/, the top folder or the build folder.
function(embed_assets target)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS
         ${PROJECT_SOURCE_DIR}/assets/*.txt ${PROJECT_SOURCE_DIR}/assets/*.ttf
         ${PROJECT_SOURCE_DIR}/assets/*.cu ${PROJECT_SOURCE_DIR}/shaders/*
         ${PROJECT_SOURCE_DIR}/kernels/*)
    set(entries "")
    foreach(path IN LISTS files ARGN)
        if(path IN_LIST ARGN)
            file(RELATIVE_PATH name ${PROJECT_BINARY_DIR} ${path})
        else()
            file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
            string(REGEX REPLACE "^assets/" "" name ${name})
        endif()
        string(APPEND entries "${name}\n${path}\n")
    endforeach()

    set(listing ${PROJECT_BINARY_DIR}/assets.list)
    set(source ${PROJECT_BINARY_DIR}/embedded_assets.c)
    set(script ${PROJECT_SOURCE_DIR}/cmake/WriteAssets.cmake)
    file(GENERATE OUTPUT ${listing} CONTENT "${entries}")
    add_custom_command(
        OUTPUT ${source}
        COMMAND ${CMAKE_COMMAND} -DLISTING=${listing} -DSOURCE=${source} -P ${script}
        DEPENDS ${files} ${ARGN} ${listing} ${script}
        COMMENT "Embedding assets"
        VERBATIM)
    target_sources(${target} PRIVATE ${source})
endfunction()
