/* dispatch.h: turns a client's messages into calls of handlers, in order, and sends exactly one
 * reply to each. */
#pragma once
#include "protocol/inspector.h"

/* JSON-RPC's error codes. */
typedef enum CdpErrorCode {
    CDP_SERVER_ERROR = -32000,
    CDP_INVALID_REQUEST = -32600,
    CDP_METHOD_NOT_FOUND = -32601,
    CDP_INVALID_PARAMS = -32602,
    CDP_PARSE_ERROR = -32700,
} CdpErrorCode;

struct CdpRequest {
    CdpSession *session;
    Inspector *inspector;
    Vm *vm;
    Debugger *debugger;
    const cJSON *params; /* may be NULL, which json_get and its kin accept */
    Buffer *result;      /* inside the open `result` object */

    double id;
    bool is_deferred;
    Buffer reply;
    CdpRequest *outer;
};

/* Replaces the result with an error, -32000 or the given one. Both return false. */
bool cdp_fail(CdpRequest *request, const char *format, ...) PRINTF_LIKE(2);
bool cdp_fail_with(CdpRequest *request, CdpErrorCode code, const char *format, ...) PRINTF_LIKE(3);

/* The number that an id spells; 0, which nothing has, unless the text is all digits. */
uint64_t cdp_parse_id(const char *text);

/* Names a reply that is still owed. It stays safe to use after the client has left. */
typedef struct CdpTicket {
    uint32_t session_id;
    double request_id;
} CdpTicket;

/* Nothing is sent when the handler returns. Later, cdp_reopen makes a request without `params`,
 * unless the client has left, and cdp_reply sends its result or failure. */
CdpTicket cdp_defer(CdpRequest *request);
bool cdp_reopen(Inspector *inspector, CdpTicket ticket, CdpRequest *request);
void cdp_reply(CdpRequest *request);

/* Parses a message and queues it. A CDP_URGENT request that finds the inspector busy is served at
 * once. */
void cdp_session_receive(CdpSession *session, const char *message, size_t size);

/* The client has left: nothing more is sent. The session is detached after its queued requests. */
void cdp_session_close(CdpSession *session);

/* Serves the oldest queued request. False if there is none or the inspector is busy. */
bool cdp_serve_next(Inspector *inspector);

bool cdp_has_backlog(const Inspector *inspector);
void cdp_discard_backlog(CdpSession *session);
