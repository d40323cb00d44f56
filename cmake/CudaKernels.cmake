# nvcc compiles kernels/entry/*.cu to fatbins and PTX, which are embedded and given to the driver at run time.
# Nothing links against CUDA, so the program also starts where there is no driver.
set(JULIASCOPE_CUDA_ARCH all-major CACHE STRING
    "nvcc's -arch: all-major has code for every generation and PTX for later ones")
set(JULIASCOPE_CUDA_FROM "" CACHE PATH "A finished build of these sources, whose fatbins to take")

include(${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake)

function(copy_cuda_kernels images_variable)
    file(GLOB originals CONFIGURE_DEPENDS ${JULIASCOPE_CUDA_FROM}/cuda/*.fatbin ${JULIASCOPE_CUDA_FROM}/cuda/*.ptx)
    list(LENGTH originals count)
    message(STATUS "CUDA kernels: ${count} fatbins from ${JULIASCOPE_CUDA_FROM}")
    set(images "")
    foreach(original IN LISTS originals)
        get_filename_component(name ${original} NAME)
        configure_file(${original} ${PROJECT_BINARY_DIR}/cuda/${name} COPYONLY)
        list(APPEND images ${PROJECT_BINARY_DIR}/cuda/${name})
    endforeach()
    set(${images_variable} ${images} PARENT_SCOPE)
endfunction()

# Gives the files to embed: the fatbins, or the reason that there are none.
function(add_cuda_kernels images_variable)
    set(${images_variable} "" PARENT_SCOPE)
    if(NOT JULIASCOPE_CUDA)
        return()
    endif()
    if(JULIASCOPE_CUDA_FROM)
        copy_cuda_kernels(images)
        set(${images_variable} ${images} PARENT_SCOPE)
        return()
    endif()
    find_nvcc()
    if(NOT NVCC)
        message(STATUS "No nvcc was found, so this build has only the CPU and OpenCL. To add CUDA, "
                       "install the CUDA Toolkit (12 or later), put nvcc on PATH, and build again.")
        return()
    endif()

    # No host code is compiled, so the host compiler's version does not matter.
    set(flags -fatbin --fmad=false --allow-unsupported-compiler -Wno-deprecated-gpu-targets)
    choose_generations(${JULIASCOPE_CUDA_ARCH} ${flags})
    list(APPEND flags ${generation_flags})
    if(JULIASCOPE_WERROR)
        list(APPEND flags -Werror=all-warnings)
    endif()
    choose_nvcc_flags(${flags})
    set(NVCC_FAILED "${nvcc_error}" CACHE INTERNAL "")
    if(nvcc_error)
        string(CONCAT reason "${NVCC} cannot compile on this system (${nvcc_error}); install g++ "
               "and a CUDA Toolkit that supports this system, or name one with `cmake -B build "
               "-DNVCC=FILE`, and configure and build again")
        message(WARNING "This build has only the CPU and OpenCL, since ${reason}. "
                        "${PROJECT_BINARY_DIR}/cuda/probe.log has all that nvcc said.")
        file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/cuda/failure.txt CONTENT "${reason}")
        set(${images_variable} ${PROJECT_BINARY_DIR}/cuda/failure.txt PARENT_SCOPE)
        return()
    endif()
    message(STATUS "CUDA kernels: ${NVCC}")

    file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.h)
    set(images "")
    foreach(build 32_0_0 32_1_0 64_0_0 64_1_0 32_0_1 32_1_1 64_0_1 64_1_1 paint ladder orbit)
        set(source ${PROJECT_SOURCE_DIR}/kernels/entry/${build}.cu)
        set(definitions "")
        if(build MATCHES "(..)_(.)_(.)")
            set(source ${PROJECT_SOURCE_DIR}/kernels/entry/iterate.cu)
            set(definitions -DREAL_BITS=${CMAKE_MATCH_1} -DWITH_DERIVATIVES=${CMAKE_MATCH_2} -DFAMILY=${CMAKE_MATCH_3})
        endif()
        set(image ${PROJECT_BINARY_DIR}/cuda/${build}.fatbin)
        set(flags ${nvcc_flags})
        if(build MATCHES "_1$") # for nvcc's oldest generation: the driver makes it fit the card
            set(image ${PROJECT_BINARY_DIR}/cuda/${build}.ptx)
            list(FILTER flags EXCLUDE REGEX "^-(fatbin|arch|gencode)")
            list(APPEND flags -ptx)
        endif()
        add_custom_command(
            OUTPUT ${image}
            COMMAND ${NVCC} ${flags} -I${PROJECT_SOURCE_DIR} ${definitions} ${source} -o ${image}
            DEPENDS ${source} ${headers}
            COMMENT "Compiling CUDA kernels ${build}"
            VERBATIM)
        list(APPEND images ${image})
    endforeach()
    set(${images_variable} ${images} PARENT_SCOPE)
endfunction()
