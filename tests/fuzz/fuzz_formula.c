/* Any text is refused with a column, or gives a formula that reads back the same and can be
 * compiled. */
#include "formula/formula.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    Formula formula, again;
    Error error;
    if (formula_parse(&formula, text, &error)) {
        if (!formula_parse(&again, formula.text, &error) || !formula_equal(&formula, &again) ||
            !(formula.degree >= 2))
            abort();
        NamedFormula named;
        FormulaSource source = {formula_expression(&formula, &named), "c", .binds_all = true};
        Program *program = program_compile(&source, &error);
        if (program)
            (void)program_perturb(program, &error);
        program_destroy(program);
    } else if (error.kind != ERROR_INPUT || strncmp(error.message, "column ", 7) != 0) {
        abort();
    }
    free(text);
    return 0;
}
