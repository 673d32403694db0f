/* The commands of the Machine domain. With --json, `machine` is the target's own answer. */
#include "clients/cli/commands/handlers.h"
#include "clients/cli/core/target/requests.h"
#include "clients/cli/output/show.h"

static const char *selected_id(const Session *session)
{
    return member_text(session_frame(session)->json, "callFrameId");
}

static cJSON *ask(Call *call, const char *method, bool about_frame)
{
    Session *session = call->session;
    cJSON *reply =
        about_frame ? request_with(session->debugger, method, "callFrameId", selected_id(session))
                    : request(session->debugger, method, "");
    if (reply)
        json_tree(&call->result->json, "machine", reply);
    return reply;
}

static uint64_t read_address(const cJSON *object, const char *key)
{
    return strtoull(member_text(object, key), NULL, 16);
}

static Place place_in(Session *session, const cJSON *item)
{
    return place_of(session->debugger,
                    location_read(session->debugger, json_get(item, "location")));
}

static void say_place(Call *call, const cJSON *item)
{
    if (!json_get(item, "location"))
        return;
    Place place = place_in(call->session, item);
    say_styled(call->result, STYLE_FILE, "%s", file_label(call->debugger, place.file));
    say(call->result, ":%d:%d", place.position.line + 1, place.position.column + 1);
}

static void say_safepoint(Record *result, const cJSON *safepoint)
{
    const cJSON *slot, *tagged = json_get(safepoint, "taggedSlots");
    say(result, "      safepoint at +%d, spill slots %d, tagged%s",
        json_get_int(safepoint, "pcOffset", 0), json_get_int(safepoint, "slotCount", 0),
        cJSON_GetArraySize(tagged) ? "" : " none");
    cJSON_ArrayForEach (slot, tagged)
        say(result, " %d", slot->valueint);
    say(result, "\n");
}

bool command_info_frames(Call *call)
{
    Record *result = call->result;
    AUTO_JSON *reply = ask(call, "Machine.getFrames", false);
    const cJSON *frame, *handler;
    say_styled(result, STYLE_FAINT, "%s stack, innermost first\n", member_text(reply, "arch"));
    cJSON_ArrayForEach (frame, json_get(reply, "frames")) {
        const char *name = json_get_text(frame, "functionName");
        bool is_selected =
            text_equals(json_get_text(frame, "callFrameId"), selected_id(call->session));
        say(result, "%c %-11s ", is_selected ? '>' : ' ', member_text(frame, "type"));
        say_styled(result, STYLE_FAINT, "fp %s", member_text(frame, "fp"));
        if (read_address(frame, "pc"))
            say_styled(result, STYLE_FAINT, "  pc %s", member_text(frame, "pc"));
        if (name)
            say_styled(result, STYLE_FUNCTION, "  %s", *name ? name : "(anonymous)");
        if (json_get(frame, "argumentCount"))
            say(result, "  argc %d", json_get_int(frame, "argumentCount", 0));
        say(result, "%s\n", json_get(frame, "inlined") ? "  inlined" : "");
        if (json_get(frame, "safepoint"))
            say_safepoint(result, json_get(frame, "safepoint"));
        cJSON_ArrayForEach (handler, json_get(frame, "handlers")) {
            say(result, "      %s handler%s", member_text(handler, "kind"),
                json_get(handler, "location") ? " at " : "");
            say_place(call, handler);
            say(result, "\n");
        }
    }
    return reply != NULL;
}

bool command_info_registers(Call *call)
{
    Record *result = call->result;
    AUTO_JSON *reply = ask(call, "Machine.getRegisters", false);
    const cJSON *item, *registers = json_get(reply, "registers");
    if (cJSON_GetArraySize(registers))
        say_styled(result, STYLE_FAINT, "At a %s site\n", member_text(reply, "site"));
    else
        say(result, "No register is live here (site: %s). Try a call or a return.\n",
            member_text(reply, "site"));
    cJSON_ArrayForEach (item, registers) {
        AUTO_BUFFER(value);
        if (json_get(item, "value"))
            value_format(call->debugger, json_get(item, "value"), DETAIL_BRIEF, 10, &value);
        say_styled(result, STYLE_NAME, "%-4s", member_text(item, "name"));
        say(result, " %-18s  %s%s%s\n", member_text(item, "raw"), member_text(item, "role"),
            value.size ? " = " : "", buffer_text(&value));
    }
    return reply != NULL;
}

static void say_slot(Call *call, const cJSON *slot)
{
    const cJSON *target, *targets = json_get(slot, "targets");
    say(call->result, "%3d  %-10s %-14s ", json_get_int(slot, "index", 0),
        member_text(slot, "kind"), member_text(slot, "state"));
    say_place(call, slot);
    cJSON_ArrayForEach (target, targets) {
        const char *name = cJSON_GetStringValue(target);
        say(call->result, "%s%s", target == targets->child ? "  " : " | ",
            name && *name ? name : "(anonymous)");
    }
    say(call->result, "\n");
}

bool command_info_feedback(Call *call)
{
    int line = 0;
    if (!read_optional_number(call, &line))
        return false;
    AUTO_JSON *reply = ask(call, "Machine.getFeedbackVector", true);
    const cJSON *item;
    int hidden = 0;
    cJSON_ArrayForEach (item, json_get(reply, "slots")) {
        if (!line && text_equals(json_get_text(item, "state"), "uninitialized"))
            hidden++;
        else if (!line || place_in(call->session, item).position.line == line - 1)
            say_slot(call, item);
    }
    if (hidden)
        say_styled(call->result, STYLE_FAINT,
                   "Uninitialized slots: %d. `info feedback LINE` shows them.\n", hidden);
    if (!call->result->text.size)
        say(call->result, "No feedback slots.\n");
    cJSON_ArrayForEach (item, json_get(reply, "deoptimizations")) {
        say(call->result, "Deoptimized: %s%s", member_text(item, "reason"),
            json_get(item, "location") ? ", at " : "");
        say_place(call, item);
        say(call->result, "\n");
    }
    return reply != NULL;
}

static uint64_t selected_pc(Session *session)
{
    AUTO_JSON *reply = request(session->debugger, "Machine.getFrames", "");
    const cJSON *frame;
    cJSON_ArrayForEach (frame, json_get(reply, "frames")) {
        if (text_equals(json_get_text(frame, "callFrameId"), selected_id(session)))
            return read_address(frame, "pc");
    }
    return 0;
}

/* Names the stub or function that a direct call or jump goes to, unless it is `start`'s own. */
static void say_destination(Call *call, const char *text, uint64_t start)
{
    const char *operand = text + strcspn(text, " ");
    if (!(text_starts_with(text, "call") || *text == 'j') || !text_starts_with(operand, " 0x"))
        return;
    AUTO_JSON *reply = request_with(call->debugger, "Machine.findCode", "address", operand + 1);
    const cJSON *code = json_get(reply, "code");
    const char *name = json_get_text(code, "name") ?: json_get_text(code, "functionName");
    if (name && *name && read_address(code, "start") != start)
        say_styled(call->result, STYLE_FUNCTION, " <%s>", name);
}

static void say_instruction(Call *call, const cJSON *instruction, uint64_t start, bool is_current)
{
    Record *record = call->result;
    const cJSON *site = json_get(instruction, "breakSite");
    bool is_armed = json_get_bool(instruction, "armed");
    say_styled(record, STYLE_STRONG, "%s", is_current ? "=>" : "  ");
    say_styled(record, STYLE_ERROR, "%s", is_armed ? "*" : " ");
    say_styled(record, STYLE_FAINT, " %s  %-20s  ", member_text(instruction, "address"),
               member_text(instruction, "bytes"));
    say_styled(record, is_current ? STYLE_STRONG : STYLE_PLAIN, "%s",
               member_text(instruction, "text"));
    say_destination(call, member_text(instruction, "text"), start);
    if (cJSON_IsString(site) || cJSON_IsTrue(site)) {
        say_styled(record, STYLE_FAINT, "  ; %s site%s", cJSON_GetStringValue(site) ?: "break",
                   is_armed ? ", armed" : "");
    }
    say(record, "\n");
}

bool command_disassemble(Call *call)
{
    Session *session = call->session;
    int line = 0;
    if (!read_optional_number(call, &line))
        return false;
    AUTO_JSON *reply = ask(call, "Machine.disassemble", true);
    if (!reply)
        return false;
    /* A native pc is a return address: the instruction under way is the one before it. */
    uint64_t pc = selected_pc(session) - !text_equals(json_get_text(reply, "kind"), "bytecode");
    uint64_t start = read_address(reply, "start"), end = start + json_get_int(reply, "size", 0);
    const cJSON *instruction;
    Place shown = { 0 };
    cJSON_ArrayForEach (instruction, json_get(reply, "instructions")) {
        Place place = json_get(instruction, "location") ? place_in(session, instruction) : shown;
        bool is_wanted = !line || (place.file && place.position.line == line - 1);
        if (is_wanted && (place.file != shown.file || place.position.line != shown.position.line))
            show_lines(session->debugger, call->result, place, place.position.line,
                       place.position.line, NULL);
        shown = place;
        uint64_t next = instruction->next ? read_address(instruction->next, "address") : end;
        if (is_wanted)
            say_instruction(call, instruction, start,
                            read_address(instruction, "address") <= pc && pc < next);
    }
    if (!call->result->text.size)
        say(call->result, "This function has no code at line %d.\n", line);
    return true;
}
