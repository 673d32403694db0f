/* remote_object.h: writes values as Runtime.RemoteObject, and reads the ones that clients name.
 * Writing runs no script, but for a result that is wanted by value. */
#pragma once
#include "protocol/dispatch.h"
#include "vm/objects/value.h"

typedef struct RemoteOptions {
    const char *group; /* keeps the object alive until released; NULL for none */
    bool preview;
} RemoteOptions;

void remote_write(CdpSession *session, Buffer *out, const char *key, Value value,
                  RemoteOptions options);

/* A Runtime.PropertyDescriptor for a variable in a scope. A NULL `value` is written without one,
 * which clients show as unavailable. */
void remote_write_variable(CdpSession *session, Buffer *out, String *name, const Value *value,
                           bool is_writable, RemoteOptions options);

void remote_release_group(CdpSession *session, const char *group);

/* These fail the request and return false if the object is unknown or released. */
bool remote_find(CdpRequest *request, const char *object_id, Value *value);
bool remote_read_argument(CdpRequest *request, const cJSON *call_argument, Value *value);

/* The members of a Runtime.CallArgument, for CdpParam.members. */
extern const CdpParam remote_argument_params[];

/* Any JavaScript string to and from JSON. The second returns an exception when out of memory. */
void json_string(Vm *vm, Buffer *out, const char *key, String *string);
Value json_text_to_string(Vm *vm, const char *text);
