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

/* A script that an interrupt runs gets a scratch of its own. None may run inside the compiler. */
bool bigint_oversee(void *data, size_t memory)
{
    Vm *vm = data;
    if (heap_collection_is_deferred(vm))
        return vm_check_limits(vm, memory);
    LongScratch *in_use = vm->bigint_scratch;
    vm->bigint_scratch = NULL;
    bool may_go_on = vm_poll(vm);
    bigints_destroy(vm);
    vm->bigint_scratch = in_use;
    return may_go_on;
}

mp_err bigint_admit(Vm *vm, double bits, Workspace workspace)
{
    if (bits > BIGINT_MAX_BITS)
        return MP_MEM;
    size_t digits = (size_t)bits / MP_DIGIT_BIT;
    return digits <= MAX_KEPT_DIGITS || vm_check_limits(vm, digits * sizeof(mp_digit) * workspace)
               ? MP_OKAY
               : MP_ERR;
}

void *bigint_fail(Vm *vm)
{
    if (!vm->unwinding)
        throw_range_error(vm, "Maximum BigInt size exceeded");
    return NULL;
}

static BigInt *copy_to_cell(Vm *vm, const mp_int *value)
{
    if (value->used > BIGINT_MAX_BITS / MP_DIGIT_BIT + 1)
        return bigint_fail(vm);
    size_t size = (size_t)value->used * sizeof(mp_digit);
    BigInt *result = NEED_OR(heap_try_alloc(vm, KIND_BIGINT, sizeof(BigInt) + size), NULL);
    memcpy(result->digits, value->dp, size);
    return bigint_init(result, (uint32_t)value->used, mp_isneg(value));
}

BigInt *bigint_from_scratch(Vm *vm, mp_err status)
{
    BigInt *result =
        status == MP_OKAY ? copy_to_cell(vm, &vm->bigint_scratch->result) : bigint_fail(vm);
    LongScratch *scratch = bigint_scratch(vm);
    if (scratch->result.alloc + scratch->spare.alloc > MAX_KEPT_DIGITS)
        bigints_destroy(vm);
    return result;
}
