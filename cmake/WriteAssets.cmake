# Run by the build. LISTING has a name and a path on alternate lines; SOURCE is the C file to write.
file(STRINGS ${LISTING} lines ENCODING UTF-8)
file(WRITE ${SOURCE} [[
#include "base/assets.h"
#ifdef _WIN32
#define CONSTANTS ".section .rdata,\"dr\""
#else
#define CONSTANTS ".section .rodata"
#endif
#define INCLUDE_BINARY(array, path)                                \
    __asm__(CONSTANTS "\n.balign 16\n.globl " #array "\n" #array   \
            ":\n.incbin \"" path "\"\n.byte 0\n.text");            \
    extern const unsigned char array[]
]])
set(table "")
while(lines)
    list(POP_FRONT lines name path)
    string(MAKE_C_IDENTIFIER ${name} array)
    if(name MATCHES "\\.(fatbin|ptx)$")
        # As C, these megabytes take half a minute. The rest stays C, so that ASan guards its ends.
        file(APPEND ${SOURCE} "INCLUDE_BINARY(${array}, \"${path}\");\n")
    else()
        file(READ ${path} bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
        file(APPEND ${SOURCE} "static _Alignas(16) const unsigned char ${array}[] = {${bytes}0};\n")
    endif()
    file(SIZE ${path} size)
    string(APPEND table "    {\"${name}\", ${array}, ${size}},\n")
endwhile()
file(APPEND ${SOURCE} "const Asset ASSETS[] = {\n${table}    {0},\n};\n")
