#include "server/inspector/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/inspector/error.h"

#define DEFAULT_HOST "127.0.0.1"
#define UNIX_PREFIX "unix:"

enum { DEFAULT_PORT = 9229, SOCKET_TYPE = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC };

/* The path is made absolute, since it is printed for clients and removed at the end. */
static bool parse_path(const char *path, Address *address, VitroInspectError *error)
{
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    *address = (Address){ .local.sun_family = AF_UNIX };
    size_t room = sizeof address->local.sun_path;
    size_t length = snprintf(address->local.sun_path, room, "%s%s%s", folder ? folder : "",
                             folder ? "/" : "", path);
    free(folder);
    if (!*path || length >= room)
        return inspect_fail(error, "the full path of a Unix socket must be 1 to %zu bytes: '%s'",
                            room - 1, path);
    return true;
}

static bool resolve(const char *host, Address *address, VitroInspectError *error)
{
    if (address_from_literal(strcasecmp(host, "localhost") ? host : DEFAULT_HOST, address))
        return true;
    /* The resolver would read "0" or "70000" as an IPv4 address. */
    if (!host[strspn(host, "0123456789.-")])
        return inspect_fail(error, "'%s' is neither a port from 0 to 65535 nor an IP address",
                            host);
    struct addrinfo *found;
    int status = getaddrinfo(host, NULL, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &found);
    if (status)
        return inspect_fail(error, "cannot resolve '%s': %s", host, gai_strerror(status));
    memcpy(address, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static bool parse_address(const char *text, Address *address, VitroInspectError *error)
{
    if (!strncmp(text, UNIX_PREFIX, strlen(UNIX_PREFIX)))
        return parse_path(text + strlen(UNIX_PREFIX), address, error);
    Authority authority = { DEFAULT_HOST, address_parse_port(text + (*text == ':')) };
    if (*text && authority.port < 0 && !authority_parse(text, &authority))
        return inspect_fail(error,
                            "bad inspector address '%s': expected [HOST:]PORT, with a port from 0 "
                            "to 65535, or unix:PATH",
                            text);
    if (!resolve(authority.host, address, error))
        return false;
    address_set_port(address, authority.port < 0 ? DEFAULT_PORT : authority.port);
    return true;
}

/* Removes only a socket that nothing listens on. Anything else stays, and makes `bind` fail. */
static void remove_stale_socket(const Address *address)
{
    struct stat status;
    if (lstat(address->local.sun_path, &status) || !S_ISSOCK(status.st_mode))
        return;
    int probe = socket(AF_UNIX, SOCKET_TYPE, 0);
    if (connect(probe, &address->any, address_size(address)) && errno == ECONNREFUSED)
        unlink(address->local.sun_path);
    close(probe);
}

static bool bind_unix(Listener *listener)
{
    const Address *address = &listener->address;
    remove_stale_socket(address);
    /* The file takes the socket's mode, so it is never open to others. */
    struct stat status;
    if (fchmod(listener->fd, S_IRUSR | S_IWUSR) ||
        bind(listener->fd, &address->any, address_size(address)) ||
        lstat(address->local.sun_path, &status))
        return false;
    listener->inode = status.st_ino;
    return true;
}

static bool bind_tcp(Listener *listener)
{
    Address *address = &listener->address;
    return !setsockopt(listener->fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) &&
           !bind(listener->fd, &address->any, address_size(address)) &&
           !getsockname(listener->fd, &address->any, &(socklen_t){ sizeof *address });
}

static void report_failure(const Listener *listener, VitroInspectError *error)
{
    const char *reason = errno != EADDRINUSE          ? strerror(errno)
                         : listener_is_unix(listener) ? "a file or a live socket is already there"
                                                      : "address already in use";
    Buffer name = { 0 };
    address_format(&listener->address, &name);
    inspect_fail(error, "cannot listen on %s: %s", buffer_text(&name), reason);
    buffer_free(&name);
}

static bool listen_at(Listener *listener, const Address *address, VitroInspectError *error)
{
    *listener = (Listener){ .address = *address };
    listener->fd = socket(address->any.sa_family, SOCKET_TYPE, 0);
    if (listener->fd >= 0 && (listener_is_unix(listener) ? bind_unix : bind_tcp)(listener) &&
        !listen(listener->fd, SOMAXCONN))
        return true;
    report_failure(listener, error);
    listener_close(listener);
    return false;
}

bool listener_open(Listener *listener, const char *text, VitroInspectError *error)
{
    Address address;
    *listener = (Listener){ .fd = -1 };
    return parse_address(text ? text : "", &address, error) && listen_at(listener, &address, error);
}

static bool choose_own_address(const Listener *listener, Address *address, VitroInspectError *error)
{
    *address = listener->address;
    if (!listener_is_unix(listener)) {
        address_set_port(address, 0);
        return true;
    }
    Buffer path = { 0 };
    buffer_printf(&path, "%s.%d", listener->address.local.sun_path, (int)getpid());
    bool fits = parse_path(buffer_text(&path), address, error);
    buffer_free(&path);
    return fits;
}

bool listener_reopen(Listener *listener, VitroInspectError *error)
{
    Address address;
    Listener own;
    NEED_OR(choose_own_address(listener, &address, error) && listen_at(&own, &address, error),
            false);
    dup3(own.fd, listener->fd, O_CLOEXEC);
    close(own.fd);
    own.fd = listener->fd;
    *listener = own;
    return true;
}

void listener_close(Listener *listener)
{
    const char *path = listener->address.local.sun_path;
    struct stat status;
    if (listener->inode && !lstat(path, &status) && status.st_ino == listener->inode)
        unlink(path);
    if (listener->fd >= 0)
        close(listener->fd);
    *listener = (Listener){ .fd = -1 };
}
