/* access.h: who may reach a target. The id in its URL is the only credential; the other rules keep
 * that id from web pages and from other users. */
#pragma once
#include <vitro-server.h>

#include "vm/base/base.h"

enum { MIN_ID_LENGTH = 16, MAX_ID_LENGTH = 128 };

/* Padded with zeros. */
typedef struct TargetId {
    char text[MAX_ID_LENGTH + 1];
} TargetId;

/* From `text`, else from the file at `path`, else 128 random bits. */
bool access_make_id(TargetId *id, const char *text, const char *path, VitroInspectError *error);

/* Takes the same time wherever the two differ. */
bool access_id_matches(const TargetId *id, const char *candidate);

/* The headers' values, and the comma-separated lists of VitroServerOptions, which may be NULL. */
bool access_allows_host(const char *host, const char *allowed);
bool access_allows_origin(const char *origin, const char *allowed);
