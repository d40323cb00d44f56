set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)

# A compiler that fused a*b+c on its own would make the CPU's pixels differ from the GPU's.
add_compile_options(-ffp-contract=off -fno-math-errno)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(JULIASCOPE_WERROR)
    add_compile_options(-Werror)
endif()

if(JULIASCOPE_SANITIZE)
    # A report needs only the tables of lines.
    add_compile_options($<$<NOT:$<CONFIG:Debug>>:-g1> -fsanitize=${JULIASCOPE_SANITIZE}
                        -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${JULIASCOPE_SANITIZE})
endif()
