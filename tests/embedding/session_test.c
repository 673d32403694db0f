/* The debugger with no socket: the test carries the messages, as an embedder may. */
#include <stdio.h>
#include <vitro-server.h>

#include "tests/embedding/fixture.h"

/* Sent when the reply to the one before has arrived and the program is paused. */
typedef struct Exchange {
    const char *method, *params;
    const char *expected; /* in the reply, or in the pause that follows it */
} Exchange;

typedef struct Client {
    VitroSession *session;
    const Exchange *next;
    const char *awaited;
    int last_id;
    char frame_id[64];
} Client;

static void request(Client *client, const char *method, const char *params)
{
    char text[512];
    bool names_frame = strstr(method, "OnCallFrame");
    int size = snprintf(text, sizeof text, "{\"id\":%d,\"method\":\"%s\",\"params\":{%s%s%s}}",
                        ++client->last_id, method, params, names_frame ? "," : "",
                        names_frame ? client->frame_id : "");
    vitro_session_send(client->session, text, (size_t)size);
}

static void receive(void *data, const char *message, size_t size)
{
    Client *client = data;
    char *text = strndup(message ? message : "", size);
    const char *frame_id = strstr(text, "\"callFrameId\":");
    if (frame_id && strstr(text, "Debugger.paused"))
        snprintf(client->frame_id, sizeof client->frame_id, "%.*s", (int)strcspn(frame_id, ","),
                 frame_id);
    if (strstr(text, "\"error\":"))
        fail_msg("%s", text);
    if (client->awaited && strstr(text, client->awaited))
        client->awaited = NULL;
    free(text);
}

static void send_next(void *data)
{
    Client *client = data;
    if (client->awaited || !client->next->method)
        fail_msg("paused, and still without %s", client->awaited ? client->awaited : "the end");
    client->awaited = client->next->expected;
    request(client, client->next->method, client->next->params);
    client->next++;
}

static VitroValue call_first(VitroVm *vm, const VitroCall *call)
{
    return vitro_call(vm, vitro_arg(call, 0), VITRO_UNDEFINED, 0, NULL);
}

static void breaks_steps_and_edits_under_a_native(void **state)
{
    static const char source[] = "function sum() {\n"
                                 "  let total = 1;\n"
                                 "  total += 2;\n"
                                 "  return total;\n"
                                 "}\n"
                                 "callFirst(sum);";
    static const Exchange exchanges[] = {
        { "Machine.getFrames", "", "\"functionName\":\"callFirst\"" },
        { "Machine.getFrames", "", "\"type\":\"BUILTIN\"" },
        { "Debugger.evaluateOnCallFrame", "\"expression\":\"total *= 40\"", "\"value\":40" },
        { "Debugger.stepOver", "", "\"lineNumber\":3" },
        { "Debugger.evaluateOnCallFrame", "\"expression\":\"total\"", "\"value\":42" },
        { "Debugger.resume", "", "Debugger.resumed" },
        { 0 },
    };
    VitroVm *vm = *state;
    Client client = { .next = exchanges };
    VitroInspector *inspector = vitro_inspect(
        vm, &(VitroInspectOptions){ .no_socket = true, .on_wait = send_next, .data = &client },
        NULL);
    client.session = vitro_session_open(inspector, receive, &client);
    request(&client, "Debugger.enable", "");
    request(&client, "Debugger.setBreakpointByUrl", "\"url\":\"test.js\",\"lineNumber\":2");
    vitro_inspector_poll(inspector, 0);
    set_global(vm, "callFirst", vitro_function(vm, "callFirst", call_first, NULL));
    assert_gives(vm, source, "42");
    assert_true(!client.next->method && !client.awaited);
    vitro_inspector_close(inspector);
}

int main(void)
{
    const struct CMUnitTest tests[] = { VM_TEST(breaks_steps_and_edits_under_a_native) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
