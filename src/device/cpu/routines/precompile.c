/* A program that the build runs. It writes the tapes of the commonest formulas as C, so that the
 * CPU need not interpret those: the powers of z, and the named formulas that are like them.
 *
 *     precompile assets/formulas.txt precompiled.h */
#include "base/hash.h"
#include "formula/emit.h"
#include "formula/named.h"
#include "formula/program.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_LIST_BYTES = 1 << 16,
};

typedef struct {
    Text functions, direct, native;
    int count;
} Header;

static void add_tape(Header *header, Text *list, const Tape *tape, bool floatexp)
{
    text_add(&header->functions,
             "KERNEL_FN void precompiled_%d(const TapeMemory *memory, const real *inputs, "
             "real *outputs)\n{\n(void)memory;\n",
             header->count);
    emit_tape(&header->functions, tape, false);
    text_add(&header->functions, "}\n");
    if (floatexp) {
        text_add(
            &header->functions,
            "static void precompiled_floatexp_%d(const TapeMemory *memory, const RealExp *inputs, "
            "RealExp *outputs)\n{\n(void)memory;\n",
            header->count);
        emit_tape(&header->functions, tape, true);
        text_add(&header->functions, "}\n");
    }
    text_add(list, " X(%d, UINT64_C(0x%" PRIx64 "))", header->count++, tape_hash(tape, HASH_START));
}

static void add_formula(Header *headers, const char *expression)
{
    Error error;
    Program *program =
        program_compile(&(FormulaSource){expression, "0", .binds_all = true}, &error);
    if (program && program->traits.escape_is_final && program_perturb(program, &error)) {
        for (int derivatives = 0; derivatives < 2; derivatives++) {
            Header *header = &headers[derivatives];
            add_tape(header, &header->direct, &program->direct[derivatives][1], false);
            add_tape(header, &header->native, &program->perturbed[derivatives][1], true);
        }
    }
    program_destroy(program);
}

static void write_header(FILE *file, Header *header)
{
    fprintf(file, "%s#define FOR_EACH_DIRECT_TAPE(X)%s\n#define FOR_EACH_NATIVE_TAPE(X)%s\n",
            header->functions.chars, header->direct.chars, header->native.chars);
    text_free(&header->functions);
    text_free(&header->direct);
    text_free(&header->native);
}

int main(int count, char **words)
{
    static char list[MAX_LIST_BYTES];
    FILE *file = count == 3 ? fopen(words[1], "rb") : NULL;
    if (!file || fread(list, 1, sizeof list - 1, file) == 0 || fclose(file))
        return 1;
    Header headers[2] = {0};
    for (int power = 2; power <= MAX_CANONICAL_POWER; power++) {
        char expression[16];
        snprintf(expression, sizeof expression, "z^%d+c", power);
        add_formula(headers, expression);
    }
    NamedFormula named;
    for (int index = 0; named_formula_at(list, index, &named); index++) {
        if (!named.has_power)
            add_formula(headers, named.expression);
    }
    file = fopen(words[2], "w");
    if (!file)
        return 1;
    fprintf(file, "#if !WITH_DERIVATIVES\n");
    write_header(file, &headers[0]);
    fprintf(file, "#else\n");
    write_header(file, &headers[1]);
    fprintf(file, "#endif\n");
    return fclose(file) != 0;
}
