#include "vm/core/bigint/storage.h"

#include "vm/core/runtime/errors.h"

/* libtommath clears all of a result's storage, so a large scratch would slow later operations. */
#define MAX_KEPT_DIGITS 256

const CellClass bigint_class = { .name = "BigInt" };

LongScratch *bigint_scratch(Vm *vm)
{
    if (UNLIKELY(!vm->bigint_scratch)) {
        LongScratch *scratch = MEM_NEW(LongScratch);
        if (mp_init_multi(&scratch->result, &scratch->spare, NULL) != MP_OKAY)
            abort(); /* as any small allocation does */
        vm->bigint_scratch = scratch;
    }
    return vm->bigint_scratch;
}

void bigints_destroy(Vm *vm)
{
    LongScratch *scratch = vm->bigint_scratch;
    if (!scratch)
        return;
    mp_clear_multi(&scratch->result, &scratch->spare, NULL);
    free(scratch);
    vm->bigint_scratch = NULL;
}

BigInt *bigint_too_large(Vm *vm)
{
    throw_range_error(vm, "Maximum BigInt size exceeded");
    return NULL;
}

static BigInt *copy_to_cell(Vm *vm, const mp_int *value)
{
    if (value->used > BIGINT_MAX_BITS / MP_DIGIT_BIT + 1)
        return bigint_too_large(vm);
    size_t size = (size_t)value->used * sizeof(mp_digit);
    BigInt *result = NEED_OR(heap_try_alloc(vm, KIND_BIGINT, sizeof(BigInt) + size), NULL);
    memcpy(result->digits, value->dp, size);
    return bigint_init(result, (uint32_t)value->used, mp_isneg(value));
}

BigInt *bigint_from_scratch(Vm *vm, mp_err status)
{
    BigInt *result =
        status == MP_OKAY ? copy_to_cell(vm, &vm->bigint_scratch->result) : bigint_too_large(vm);
    LongScratch *scratch = bigint_scratch(vm);
    if (scratch->result.alloc + scratch->spare.alloc > MAX_KEPT_DIGITS)
        bigints_destroy(vm);
    return result;
}
