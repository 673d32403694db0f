/* The frames on the stack, and the registers that a break stub has saved. */
#include <inttypes.h>

#include "protocol/machine/machine.h"
#include "protocol/remote_object.h"

void machine_write_address(Buffer *out, const char *key, const void *address)
{
    json_format(out, key, "0x%" PRIxPTR, (uintptr_t)address);
}

static void write_handlers(Vm *vm, Buffer *out, const StackFrameView *frame)
{
    json_begin_array(out, "handlers");
    VEC_FOR_EACH (handler, &frame->handlers) {
        json_begin_object(out, NULL);
        json_text(out, "kind", handler->kind);
        cdp_write_location(vm, out, "location", handler->place);
        json_end_object(out);
    }
    json_end_array(out);
}

static void write_safepoint(Buffer *out, const StackFrameView *frame)
{
    json_begin_object(out, "safepoint");
    json_int(out, "pcOffset", frame->pc_offset);
    json_int(out, "slotCount", frame->slot_count);
    json_begin_array(out, "taggedSlots");
    VEC_FOR_EACH (slot, &frame->tagged_slots)
        json_int(out, NULL, *slot);
    json_end_array(out);
    json_end_object(out);
}

typedef struct FrameWriter {
    CdpRequest *request;
    uint32_t call_frames;
} FrameWriter;

static void write_frame(void *data, const StackFrameView *frame)
{
    FrameWriter *writer = data;
    CdpRequest *request = writer->request;
    Buffer *out = request->result;
    json_begin_object(out, NULL);
    json_text(out, "type", frame->type);
    machine_write_address(out, "fp", frame->fp);
    machine_write_address(out, "pc", frame->pc);
    if (frame->function_name) {
        json_excerpt(request->vm, out, "functionName", frame->function_name, FRAME_TEXT_MAX);
        json_int(out, "argumentCount", frame->argument_count);
    }
    if (frame->is_inlined)
        json_bool(out, "inlined", true);
    if (frame->has_safepoint)
        write_safepoint(out, frame);
    write_handlers(request->vm, out, frame);
    if (frame->is_of_script && debugger_session(request->session)->serial)
        debugger_write_frame_id(request->session, out, writer->call_frames++);
    json_end_object(out);
}

bool machine_get_frames(CdpRequest *request)
{
    Buffer *out = request->result;
    json_text(out, "arch", debug_cpu_name());
    json_begin_array(out, "frames");
    uint32_t omitted =
        debug_visit_stack(request->vm, write_frame, &(FrameWriter){ .request = request });
    json_end_array(out);
    if (omitted)
        json_int(out, "omittedCount", omitted);
    return true;
}

static void write_register_value(CdpRequest *request, const RegisterView *saved)
{
    Buffer *out = request->result;
    if (saved->value) {
        remote_write(request->session, out, "value", saved->value,
                     (RemoteOptions){ .group = PAUSE_GROUP, .text_limit = LISTED_TEXT_MAX });
        return;
    }
    json_begin_object(out, "value");
    JSON_LITERAL(out, NULL, "\"type\":\"object\",\"className\":\"FeedbackVector\"");
    json_format(out, "description", "FeedbackVector(%u)", saved->feedback_slots);
    json_end_object(out);
}

bool machine_get_registers(CdpRequest *request)
{
    Buffer *out = request->result;
    const Pause *pause = debug_current_pause(request->debugger);
    RegisterView saved;
    json_text(out, "site", debug_pause_site_name(pause));
    json_begin_array(out, "registers");
    for (uint32_t i = 0; debug_saved_register(request->vm, pause, i, &saved); i++) {
        json_begin_object(out, NULL);
        json_text(out, "name", saved.name);
        json_text(out, "role", saved.role);
        machine_write_address(out, "raw", (const void *)saved.raw);
        write_register_value(request, &saved);
        json_end_object(out);
    }
    json_end_array(out);
    return true;
}
