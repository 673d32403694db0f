#include "server/inspector/address.h"

#include <arpa/inet.h>

int address_parse_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    long port = digits && digits <= 5 && !text[digits] ? strtol(text, NULL, 10) : -1;
    return port <= UINT16_MAX ? (int)port : -1;
}

bool authority_parse(const char *text, Authority *authority)
{
    bool is_bracketed = *text == '[';
    text += is_bracketed;
    size_t length = strcspn(text, is_bracketed ? "]" : ":");
    if (!length || length >= sizeof authority->host || (is_bracketed && !text[length]))
        return false;
    *(char *)mempcpy(authority->host, text, length) = 0;
    if (is_bracketed && inet_pton(AF_INET6, authority->host, &(struct in6_addr){ 0 }) != 1)
        return false;
    const char *rest = text + length + is_bracketed;
    authority->port = *rest == ':' ? address_parse_port(rest + 1) : -1;
    return !*rest || authority->port >= 0;
}

bool address_from_literal(const char *host, Address *address)
{
    memset(address, 0, sizeof *address);
    if (inet_pton(AF_INET, host, &address->v4.sin_addr) == 1)
        address->any.sa_family = AF_INET;
    else if (inet_pton(AF_INET6, host, &address->v6.sin6_addr) == 1)
        address->any.sa_family = AF_INET6;
    return address->any.sa_family != AF_UNSPEC;
}

_Static_assert(offsetof(Address, v4.sin_port) == offsetof(Address, v6.sin6_port), "one port field");

void address_set_port(Address *address, int port)
{
    address->v4.sin_port = htons(port);
}

int address_port(const Address *address)
{
    return ntohs(address->v4.sin_port);
}

socklen_t address_size(const Address *address)
{
    sa_family_t family = address->any.sa_family;
    return family == AF_INET    ? sizeof address->v4
           : family == AF_INET6 ? sizeof address->v6
                                : sizeof address->local;
}

struct in6_addr address_ip(const Address *address)
{
    if (address->any.sa_family == AF_INET6)
        return address->v6.sin6_addr;
    return (struct in6_addr){ .s6_addr32 = { 0, 0, htonl(0xFFFF), address->v4.sin_addr.s_addr } };
}

bool address_is_loopback(const Address *address)
{
    if (address->any.sa_family == AF_UNIX)
        return false;
    struct in6_addr ip = address_ip(address);
    return IN6_IS_ADDR_LOOPBACK(&ip) ||
           (IN6_IS_ADDR_V4MAPPED(&ip) && ip.s6_addr[12] == IN_LOOPBACKNET);
}

void address_format(const Address *address, Buffer *out)
{
    char ip[INET6_ADDRSTRLEN];
    if (address->any.sa_family == AF_UNIX)
        buffer_append_text(out, address->local.sun_path);
    else if (address->any.sa_family == AF_INET)
        buffer_printf(out, "%s:%d", inet_ntop(AF_INET, &address->v4.sin_addr, ip, sizeof ip),
                      address_port(address));
    else
        buffer_printf(out, "[%s]:%d", inet_ntop(AF_INET6, &address->v6.sin6_addr, ip, sizeof ip),
                      address_port(address));
}
