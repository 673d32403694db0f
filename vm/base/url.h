/* url.h: between paths and file:// URLs. */
#pragma once
#include "vm/base/buffer.h"

void url_append_for_path(Buffer *out, const char *absolute_path);

/* Where the path starts in a file:// URL; NULL for any other text. */
const char *url_file_path(const char *url);

/* Decodes a URL's path up to its query or fragment, and returns what is left. */
const char *url_append_decoded(Buffer *out, const char *encoded_path);

/* For a message: the path of a file:// URL, or else the text as it is. */
void url_append_readable(Buffer *out, const char *url);
