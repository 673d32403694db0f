/* address.h: socket addresses, and strict parsing of the text that names them. */
#pragma once
#include <netinet/in.h>
#include <sys/un.h>

#include "vm/base/buffer.h"

typedef union Address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    struct sockaddr_un local;
} Address;

/* "HOST[:PORT]" or "[IPV6][:PORT]". */
typedef struct Authority {
    char host[256]; /* without brackets */
    int port;       /* -1 if absent */
} Authority;

/* -1 unless `text` is all digits and at most 65535. */
int address_parse_port(const char *text);

bool authority_parse(const char *text, Authority *authority);

/* Accepts only a dotted quad without leading zeros, or an IPv6 literal. */
bool address_from_literal(const char *host, Address *address);

void address_set_port(Address *address, int port);
int address_port(const Address *address);
socklen_t address_size(const Address *address);

/* IPv6 form; an IPv4 address is mapped. */
struct in6_addr address_ip(const Address *address);

bool address_is_loopback(const Address *address);

/* "127.0.0.1:9229", "[::1]:9229", or the path of a Unix socket. */
void address_format(const Address *address, Buffer *out);
