/* Gives the input to vitro_deserialize. Whatever that accepts must survive another round trip. */
#include <vitro.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    VitroVm *vm = vitro_new(&(VitroOptions){ .heap_limit = 256 << 20 });
    VitroValue value = vitro_deserialize(vm, data, size);
    REQUIRE((value == VITRO_EXCEPTION) == vitro_failed(vm));
    size_t first_size = 0, second_size = 0;
    const void *first = vitro_serialize(vm, value, &first_size);
    if (first) {
        const void *second =
            vitro_serialize(vm, vitro_deserialize(vm, first, first_size), &second_size);
        REQUIRE(second && first_size == second_size && memcmp(first, second, first_size) == 0);
    }
    vitro_free(vm);
    return 0;
}
