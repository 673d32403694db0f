#include "protocol/inspector.h"

#include "protocol/dispatch.h"

enum { LARGEST_KEPT_BUFFER = 1 << 20 };

Inspector *inspector_new(Vm *vm, InspectorHost host, const char *name, const char *unique_id)
{
    Inspector *inspector = MEM_NEW(Inspector);
    inspector->vm = vm;
    inspector->host = host;
    inspector->name = mem_copy_text(name);
    inspector->unique_id = mem_copy_text(unique_id);
    for (int id = 0; id < CDP_DOMAIN_COUNT; id++) {
        inspector->state[id] = mem_zeroed(MAX(cdp_domains[id]->inspector_state_size, 1));
        if (cdp_domains[id]->start)
            cdp_domains[id]->start(inspector);
    }
    return inspector;
}

void inspector_free(Inspector *inspector)
{
    while (inspector->sessions.count) {
        cdp_discard_backlog(inspector->sessions.items[0]);
        cdp_session_detach(inspector->sessions.items[0]);
    }
    for (int id = CDP_DOMAIN_COUNT; id--;) {
        if (cdp_domains[id]->stop)
            cdp_domains[id]->stop(inspector);
        free(inspector->state[id]);
    }
    VEC_FREE(&inspector->sessions);
    buffer_free(&inspector->spare_reply);
    free(inspector->name);
    free(inspector->unique_id);
    free(inspector);
}

void inspector_run_paused(Inspector *inspector, const bool *resumed)
{
    const InspectorHost *host = &inspector->host;
    int busy = inspector->busy;
    inspector->busy = 0;
    inspector->pause_depth++;
    inspector->is_paused = true;
    host->on_pause(host->data, true);
    while (!*resumed)
        if (!cdp_serve_next(inspector))
            host->wait(host->data);
    host->on_pause(host->data, false);
    inspector->is_paused = --inspector->pause_depth;
    inspector->busy = busy;
}

void inspector_wait_for_client(Inspector *inspector)
{
    inspector->is_waiting_for_client = true;
    while (inspector->is_waiting_for_client)
        if (!cdp_serve_next(inspector))
            inspector->host.wait(inspector->host.data);
}

CdpSession *inspector_find_session(Inspector *inspector, uint32_t id)
{
    VEC_FOR_EACH (session, &inspector->sessions)
        if ((*session)->id == id)
            return *session;
    return NULL;
}

CdpSession *cdp_session_open(Inspector *inspector, CdpSend *send, void *data)
{
    CdpSession *session = MEM_NEW(CdpSession);
    session->inspector = inspector;
    session->vm = inspector->vm;
    session->debugger = inspector->debugger;
    session->id = ++inspector->last_session_id;
    session->pins = 1;
    session->send = send;
    session->send_data = data;
    for (int id = 0; id < CDP_DOMAIN_COUNT; id++)
        session->state[id] = mem_zeroed(MAX(cdp_domains[id]->session_state_size, 1));
    VEC_PUSH(&inspector->sessions, session);
    return session;
}

void cdp_session_unpin(CdpSession *session)
{
    if (--session->pins)
        return;
    for (int id = CDP_DOMAIN_COUNT; id--;) {
        if (cdp_domains[id]->free_session)
            cdp_domains[id]->free_session(session);
        free(session->state[id]);
    }
    VEC_FREE(&session->backlog.requests);
    buffer_free(&session->event);
    free(session);
}

void cdp_session_detach(CdpSession *session)
{
    Inspector *inspector = session->inspector;
    uint32_t index = 0;
    while (inspector->sessions.items[index] != session)
        index++;
    VEC_REMOVE(&inspector->sessions, index);
    for (int id = CDP_DOMAIN_COUNT; id--;) {
        if (cdp_domains[id]->detach)
            cdp_domains[id]->detach(session);
        session->enabled[id] = false;
    }
    cdp_session_unpin(session);
}

void cdp_session_send(CdpSession *session, Buffer *message)
{
    message->is_expendable = false;
    if (session->send)
        session->send(session->send_data, message);
    message->size = 0;
    if (message->capacity > LARGEST_KEPT_BUFFER)
        buffer_free(message);
}

Buffer *cdp_event_begin(CdpSession *session, CdpDomainId domain, int event)
{
    Buffer *out = &session->event;
    assert(!out->size);
    out->is_expendable = true;
    buffer_append_text(out, "{\"method\":\"");
    buffer_append_text(out, cdp_domains[domain]->name);
    buffer_append_byte(out, '.');
    buffer_append_text(out, cdp_domains[domain]->events[event]);
    buffer_append_text(out, "\",\"params\":{");
    return out;
}

void cdp_event_send(CdpSession *session)
{
    Buffer *out = &session->event;
    buffer_append_text(out, "}}");
    if (out->has_overflowed) {
        buffer_free(out);
        buffer_printf(out, "{\"error\":{\"code\":%d,\"message\":\"" CDP_NO_ROOM "an event\"}}",
                      CDP_SERVER_ERROR);
    }
    cdp_session_send(session, out);
}
