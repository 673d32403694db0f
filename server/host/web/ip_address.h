/* ip_address.h: IP addresses as the URL Standard reads and writes them. */
#pragma once
#include "server/host/web/span.h"

/* Does a lower-case domain end in a number? It is then an IPv4 address, or invalid. */
bool ipv4_is_meant(Span domain);

/* Parts may be octal or hexadecimal, and the last may fill several bytes. */
bool ipv4_parse(Span domain, uint32_t *address);
void ipv4_append(Buffer *out, uint32_t address);

/* Appends the shortest form of what stood between brackets, with its brackets. */
bool ipv6_append_canonical(Buffer *out, Span text);
