/* What each site of a function has seen. */
#include "vm/core/runtime/feedback.h"

#include "protocol/machine/machine.h"
#include "vm/debug/scripts.h"
#include "vm/tiering/machine.h"

static void write_targets(Vm *vm, Buffer *out, const FeedbackSlot *slot)
{
    Buffer names = { 0 };
    if (feedback_describe_targets(vm, slot, &names)) {
        json_begin_array(out, "targets");
        for (const char *name = names.bytes; name < names.bytes + names.size;
             name += strlen(name) + 1)
            json_text(out, NULL, name);
        json_end_array(out);
    }
    buffer_free(&names);
}

static void write_slot(Vm *vm, Buffer *out, const FunctionInfo *info, uint32_t offset)
{
    static const char *const states[] = {
        [CACHE_UNINITIALIZED] = "uninitialized",
        [CACHE_MONOMORPHIC] = "monomorphic",
        [CACHE_POLYMORPHIC] = "polymorphic",
        [CACHE_MEGAMORPHIC] = "megamorphic",
    };
    uint32_t index = instruction_slot(info->bytecode->instructions + offset);
    const FeedbackSlot *slot = &info->feedback->slots[index];
    json_begin_object(out, NULL);
    json_int(out, "index", index);
    json_text(out, "kind", feedback_kind_name(feedback_kind(slot)));
    json_text(out, "state", states[feedback_state(slot)]);
    machine_write_location(vm, out, info, offset);
    write_targets(vm, out, slot);
    json_end_object(out);
}

static void write_deoptimizations(Vm *vm, Buffer *out, const FunctionInfo *info)
{
    const Deoptimization *records;
    uint32_t count = deoptimization_log(info, &records);
    json_begin_array(out, "deoptimizations");
    for (uint32_t i = 0; i < count; i++) {
        Script *script = debug_find_script(vm->debugger, records[i].script_id);
        json_begin_object(out, NULL);
        json_text(out, "reason", records[i].reason);
        if (script)
            debugger_write_location(vm, out, "location", script, records[i].position);
        json_end_object(out);
    }
    json_end_array(out);
}

bool machine_get_feedback_vector(CdpRequest *request)
{
    const FunctionInfo *info = NEED_OR(debugger_read_frame(request), false)->it.info;
    const Bytecode *bytecode = info->bytecode;
    Buffer *out = request->result;
    machine_write_address(out, "address", info->feedback);
    json_begin_array(out, "slots");
    for (uint32_t offset = 0; offset < bytecode->length;
         offset += instruction_length(bytecode->instructions + offset)) {
        if (opcode_table[instruction_opcode(bytecode->instructions + offset)].feedback)
            write_slot(request->vm, out, info, offset);
    }
    json_end_array(out);
    write_deoptimizations(request->vm, out, info);
    return true;
}
