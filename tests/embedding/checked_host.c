/* A host for AddressSanitizer, Valgrind and the static linker. Its values are in a local array,
 * which the first moves off the stack. */
#include <stdio.h>
#include <string.h>
#include <vitro.h>

enum { COUNT = 16 };

static const char work[] = "let sum = 0;"
                           "for (let i = 0; i < 1e5; i++) sum += [i, `${i}`].length;"
                           "/(\\d)0+/.exec(sum)[0]";

static __attribute__((noinline)) void fill(VitroVm *vm, VitroValue *values)
{
    for (int i = 0; i < COUNT; i++)
        values[i] = vitro_eval(vm, "[7, 'seven']", "item.js");
}

int main(void)
{
    VitroVm *vm = vitro_new(NULL);
    VitroValue values[COUNT];
    fill(vm, values);
    vitro_collect(vm);
    int wrong = strcmp(vitro_to_text(vm, vitro_eval(vm, work, "work.js"), NULL), "200000") != 0;
    for (int i = 0; i < COUNT; i++)
        wrong += strcmp(vitro_to_text(vm, values[i], NULL), "7,seven") != 0;
    vitro_free(vm);
    printf("%d wrong\n", wrong);
    return wrong;
}
