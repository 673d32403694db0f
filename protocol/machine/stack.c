/* The frames on the stack, and the registers that a break stub has saved. */
#include <inttypes.h>

#include "protocol/machine/machine.h"
#include "protocol/remote_object.h"
#include "vm/core/bytecode/disassemble.h"
#include "vm/tiering/machine.h"

void machine_write_address(Buffer *out, const char *key, const void *address)
{
    json_format(out, key, "0x%" PRIxPTR, (uintptr_t)address);
}

void machine_write_location(Vm *vm, Buffer *out, const FunctionInfo *info, uint32_t offset)
{
    if (function_is_debuggable(info))
        debugger_write_location(vm, out, "location", info->script,
                                function_position_at(info, offset));
}

const char *machine_site_name(const FunctionInfo *info, uint32_t location)
{
    static const char *const names[] = {
        [BREAK_STATEMENT] = "slot", [BREAK_CALL] = "call",     [BREAK_CONSTRUCT] = "construct",
        [BREAK_RETURN] = "return",  [BREAK_DEBUGGER] = "none",
    };
    return names[info->bytecode->locations[location].kind];
}

/* A finally block is entered by code that has no position of its own. */
static uint32_t handler_start(const Bytecode *bytecode, const Handler *handler)
{
    uint32_t first = break_location_at(bytecode, handler->target);
    return handler->kind == HANDLER_FINALLY && first < bytecode->location_count
               ? bytecode->locations[first].offset
               : handler->target;
}

static void write_handlers(Buffer *out, const FrameIterator *it)
{
    json_begin_array(out, "handlers");
    const Handler *handler = NULL;
    while (it->info && (handler = handler_covering(it->info->bytecode, it->offset, handler))) {
        json_begin_object(out, NULL);
        json_text(out, "kind", handler_kind_name(handler->kind));
        machine_write_location(it->vm, out, it->info, handler_start(it->info->bytecode, handler));
        json_end_object(out);
    }
    json_end_array(out);
}

/* In the bytecode for an interpreted frame; NULL for one that runs C. */
static const void *pc_of(const FrameIterator *it)
{
    if (it->type == FRAME_INTERPRETED)
        return it->info->bytecode->instructions + it->offset;
    return it->pc;
}

static void write_safepoint(Buffer *out, SafepointView view)
{
    json_begin_object(out, "safepoint");
    json_int(out, "pcOffset", view.pc_offset);
    json_int(out, "slotCount", view.slot_count);
    json_begin_array(out, "taggedSlots");
    for (uint32_t slot = 0; slot < view.slot_count; slot++) {
        if (safepoint_slot_is_tagged(view, slot))
            json_int(out, NULL, slot);
    }
    json_end_array(out);
    json_end_object(out);
}

static void write_frame(Buffer *out, const FrameIterator *it)
{
    bool is_builtin = it->info && !function_is_debuggable(it->info);
    json_text(out, "type", frame_type_name(is_builtin ? FRAME_BUILTIN : it->type));
    machine_write_address(out, "fp", it->frame);
    machine_write_address(out, "pc", pc_of(it));
    if (it->info || it->type == FRAME_BUILTIN) {
        json_string(it->vm, out, "functionName", function_debug_name(it->vm, frame_function(it)));
        json_int(out, "argumentCount", frame_argument_count(it));
    }
    if (it->inline_depth)
        json_bool(out, "inlined", true);
    else if (it->type == FRAME_OPTIMIZED)
        write_safepoint(out, machine_safepoint(it));
    write_handlers(out, it);
}

bool machine_get_frames(CdpRequest *request)
{
    Buffer *out = request->result;
    const Pause *pause =
        debugger_session(request->session)->serial ? request->vm->debugger->pause : NULL;
    uint32_t call_frames = 0;
    json_text(out, "arch", machine_name());
    json_begin_array(out, "frames");
    FrameIterator it = frames_begin(request->vm);
    for (; it.frame && call_frames < PAUSE_FRAMES_MAX; frames_next(&it)) {
        json_begin_object(out, NULL);
        write_frame(out, &it);
        if (pause && function_is_debuggable(it.info))
            debugger_write_frame_id(request->session, out, call_frames);
        call_frames += function_is_debuggable(it.info);
        json_end_object(out);
    }
    json_end_array(out);
    uint32_t omitted = 0;
    for (; debug_seek_frame(&it); frames_next(&it))
        omitted++;
    if (omitted)
        json_int(out, "omittedCount", omitted);
    return true;
}

/* Clients cannot look into the engine's own cells, so one is described and given no id. */
static void write_register_value(CdpRequest *request, const SiteRegister *saved)
{
    Buffer *out = request->result;
    Value value =
        saved->is_tagged ? *saved->word : value_from_int64(request->vm, (uint32_t)*saved->word);
    if (!value_is_kind(value, KIND_FEEDBACK_VECTOR)) {
        remote_write(request->session, out, "value", value,
                     (RemoteOptions){ .group = PAUSE_GROUP, .text_limit = LISTED_TEXT_MAX });
        return;
    }
    json_begin_object(out, "value");
    JSON_LITERAL(out, NULL, "\"type\":\"object\",\"className\":\"FeedbackVector\"");
    json_format(out, "description", "FeedbackVector(%u)", AS(Cell, value)->size);
    json_end_object(out);
}

bool machine_get_registers(CdpRequest *request)
{
    Buffer *out = request->result;
    const BreakSite *site = request->vm->debugger->pause->site;
    json_text(out, "site", site ? machine_site_name(site->info, site->location) : "none");
    json_begin_array(out, "registers");
    for (uint32_t i = 0; site && i < site->register_count; i++) {
        const SiteRegister *saved = &site->registers[i];
        json_begin_object(out, NULL);
        json_text(out, "name", saved->name);
        json_text(out, "role", saved->role);
        machine_write_address(out, "raw", (const void *)*saved->word);
        write_register_value(request, saved);
        json_end_object(out);
    }
    json_end_array(out);
    return true;
}
