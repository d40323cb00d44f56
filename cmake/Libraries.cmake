set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
if(WIN32)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a) # never a DLL
endif()

function(require_library name module)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${module})
    if(NOT ${name}_FOUND)
        message(FATAL_ERROR "The library ${module} is missing. scripts/run installs all that is "
                            "needed on Debian and Ubuntu, and lists it elsewhere.")
    endif()
endfunction()

require_library(GMP gmp)
require_library(MPFR mpfr)
require_library(PNG libpng)
require_library(ZLIB zlib)
require_library(ISAL libisal)
require_library(JPEG libjpeg)
require_library(JANSSON jansson)
pkg_check_modules(OPENEXR QUIET OpenEXR>=3.1) # Ubuntu 22.04 has only 2.5
pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
