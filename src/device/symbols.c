#include "device/symbols.h"

#include "base/system.h"

#include <string.h>

const char *symbols_bind(void *functions, void *library, const Symbol *symbols)
{
    for (; symbols->name; symbols++) {
        void *function = library_symbol(library, symbols->name);
        if (!function)
            break;
        memcpy((char *)functions + symbols->offset, &function, sizeof function);
    }
    return symbols->name;
}
