/* description.h: the type, class name and one-line text by which clients show a value. They follow
 * V8's wording, which clients parse. None runs a script or fails. */
#pragma once
#include "protocol/inspector.h"
#include "vm/core/objects/object.h"

/* The members type and, if there is one, subtype. */
void description_write_type(Inspector *inspector, Buffer *out, Value value);

String *description_of(Inspector *inspector, Value value);

/* Whether a BigInt has well over `limit` digits, which would be slow to find. 0 is no limit. */
bool description_is_too_long(Value bigint, uint32_t limit);
#define DESCRIPTION_OF_LONG_BIGINT "<a very large BigInt>"

String *description_class_name(Inspector *inspector, Object *object);
String *description_of_object(Inspector *inspector, Object *object, String *class_name);

/* "TypeError: message" */
String *description_of_error_head(Vm *vm, Object *error);

/* A property's name: "0", "name", "Symbol(tag)" or "#field". */
void description_write_key(Vm *vm, Buffer *out, Key key, uint32_t limit);
