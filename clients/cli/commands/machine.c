/* The commands of the Machine domain. With --json, `machine` is the target's own answer. */
#include "clients/cli/commands/handlers.h"
#include "clients/cli/places.h"
#include "clients/cli/requests.h"
#include "clients/cli/target.h"
#include "clients/cli/values.h"

static const char *selected_id(const Session *session)
{
    return member_text(target_frame(session)->json, "callFrameId");
}

static cJSON *ask(Call *call, const char *method, bool about_frame)
{
    Session *session = call->session;
    cJSON *reply = about_frame ? request_with(session, method, "callFrameId", selected_id(session))
                               : request(session, method, "");
    if (reply)
        json_tree(&call->result->json, "machine", reply);
    return reply;
}

static Place place_in(Session *session, const cJSON *item)
{
    return place_of(session, location_read(session, json_get(item, "location")));
}

static void say_place(Call *call, const cJSON *item)
{
    if (!json_get(item, "location"))
        return;
    Place place = place_in(call->session, item);
    say_styled(call->result, STYLE_FILE, "%s", file_label(call->session, place.file));
    say(call->result, ":%d:%d", place.position.line + 1, place.position.column + 1);
}

/* A name, or an object's members as "key value". */
static void say_item(Call *call, const cJSON *item)
{
    AUTO_BUFFER(text);
    const cJSON *member;
    if (cJSON_IsString(item)) {
        say(call->result, "%s", *item->valuestring ? item->valuestring : "(anonymous)");
    } else if (!cJSON_IsObject(item)) {
        json_tree(&text, NULL, item);
        say(call->result, "%s", buffer_text(&text));
    } else {
        cJSON_ArrayForEach (member, item) {
            bool is_location = text_equals(member->string, "location");
            say(call->result, "%s%s ", member == item->child ? "" : ", ", is_location ? "at" : member->string);
            if (is_location)
                say_place(call, item);
            else
                say_item(call, member);
        }
    }
}

bool command_info_frames(Call *call)
{
    Record *result = call->result;
    AUTO_JSON *reply = ask(call, "Machine.getFrames", false);
    const cJSON *frame, *handler;
    say_styled(result, STYLE_FAINT, "%s stack, innermost first\n", member_text(reply, "arch"));
    cJSON_ArrayForEach (frame, json_get(reply, "frames")) {
        const char *name = json_get_text(frame, "functionName");
        bool is_selected = text_equals(json_get_text(frame, "callFrameId"), selected_id(call->session));
        say(result, "%c %-11s ", is_selected ? '>' : ' ', member_text(frame, "type"));
        say_styled(result, STYLE_FAINT, "fp %s  pc %s", member_text(frame, "fp"), member_text(frame, "pc"));
        if (name)
            say_styled(result, STYLE_FUNCTION, "  %s", *name ? name : "(anonymous)");
        if (json_get(frame, "argumentCount"))
            say(result, "  argc %d", json_get_int(frame, "argumentCount", 0));
        say(result, "\n");
        cJSON_ArrayForEach (handler, json_get(frame, "handlers")) {
            say(result, "      handler: ");
            say_item(call, handler);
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
        say(result, "No register is live here (site: %s). Try a call or a return.\n", member_text(reply, "site"));
    cJSON_ArrayForEach (item, registers) {
        AUTO_BUFFER(value);
        if (json_get(item, "value"))
            value_format(call->session, json_get(item, "value"), DETAIL_BRIEF, &value);
        say_styled(result, STYLE_NAME, "%-4s", member_text(item, "name"));
        say(result, " %-18s  %s%s%s\n", member_text(item, "raw"), member_text(item, "role"),
            value.size ? " = " : "", buffer_text(&value));
    }
    return reply != NULL;
}

static void say_slot(Call *call, const cJSON *slot)
{
    const cJSON *target, *targets = json_get(slot, "targets");
    say(call->result, "%3d  %-10s %-14s ", json_get_int(slot, "index", 0), member_text(slot, "kind"),
        member_text(slot, "state"));
    say_place(call, slot);
    cJSON_ArrayForEach (target, targets) {
        say(call->result, "%s", target == targets->child ? "  " : " | ");
        say_item(call, target);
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
    cJSON_ArrayForEach (item, json_get(reply, "slots")) {
        if (!line || place_in(call->session, item).position.line == line - 1)
            say_slot(call, item);
    }
    if (!call->result->text.size)
        say(call->result, "No feedback slots.\n");
    cJSON_ArrayForEach (item, json_get(reply, "deoptimizations")) {
        say(call->result, "Deoptimized: %s%s", member_text(item, "reason"), json_get(item, "location") ? ", at " : "");
        say_place(call, item);
        say(call->result, "\n");
    }
    return reply != NULL;
}

static uint64_t read_address(const cJSON *object, const char *key)
{
    return strtoull(member_text(object, key), NULL, 16);
}

static uint64_t selected_pc(Session *session)
{
    AUTO_JSON *reply = request(session, "Machine.getFrames", "");
    const cJSON *frame;
    cJSON_ArrayForEach (frame, json_get(reply, "frames")) {
        if (text_equals(json_get_text(frame, "callFrameId"), selected_id(session)))
            return read_address(frame, "pc");
    }
    return 0;
}

static void say_instruction(Record *record, const cJSON *instruction, bool is_current)
{
    const cJSON *site = json_get(instruction, "breakSite");
    bool is_armed = json_get_bool(instruction, "armed");
    say_styled(record, STYLE_STRONG, "%s", is_current ? "=>" : "  ");
    say_styled(record, STYLE_ERROR, "%s", is_armed ? "*" : " ");
    say_styled(record, STYLE_FAINT, " %s  %-20s  ", member_text(instruction, "address"), member_text(instruction, "bytes"));
    say_styled(record, is_current ? STYLE_STRONG : STYLE_PLAIN, "%s", member_text(instruction, "text"));
    if (cJSON_IsString(site) || cJSON_IsTrue(site)) {
        say_styled(record, STYLE_FAINT, "  ; %s site%s", cJSON_GetStringValue(site) ?: "break",
                   is_armed ? ", armed" : "");
    }
    say(record, "\n");
}

bool command_disassemble(Call *call)
{
    Session *session = call->session;
    AUTO_JSON *reply = ask(call, "Machine.disassemble", true);
    if (!reply)
        return false;
    uint64_t pc = selected_pc(session);
    uint64_t end = read_address(reply, "start") + json_get_int(reply, "size", 0);
    const cJSON *instruction;
    Place shown = { 0 };
    cJSON_ArrayForEach (instruction, json_get(reply, "instructions")) {
        Place place = json_get(instruction, "location") ? place_in(session, instruction) : shown;
        if (place.file != shown.file || place.position.line != shown.position.line)
            place_say_lines(session, call->result, place, place.position.line, place.position.line, NULL);
        shown = place;
        uint64_t next = instruction->next ? read_address(instruction->next, "address") : end;
        say_instruction(call->result, instruction, read_address(instruction, "address") <= pc && pc < next);
    }
    return true;
}
