/* address.h: where a script, a map or a source is. A local file's address is its plain path, and
 * anything else's is its URL. A `char *` result is the caller's. */
#pragma once
#include "vm/base/buffer.h"

/* The path of a file: URL, with any query or fragment left on it. Other text stays as it is. */
char *address_of_url(const char *url);

/* The address that a URL reference has, seen from the address `base`. */
char *address_resolve(const char *base, const char *reference);

/* Appends a local regular file of at most 1 GB. Sets errno on failure. */
bool address_read(const char *address, Buffer *out);

/* Percent-decodes all of `text`, query and fragment included. */
void address_append_decoded(Buffer *out, const char *text);
