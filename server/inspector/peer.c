#include "server/inspector/peer.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <unistd.h>

#include "server/inspector/address.h"

enum { DEFAULT_OVERFLOW_USER = 65534, IPV4_WORD = 3 };

/* A socket that its process has closed has inode 0 and, misleadingly, is root's. */
typedef struct Owner {
    unsigned long user, inode;
} Owner;

/* In a user namespace, the kernel gives this id to every user that has none there. */
static unsigned long overflow_user(void)
{
    FILE *file = fopen("/proc/sys/kernel/overflowuid", "re");
    char text[16];
    bool was_read = file && fgets(text, sizeof text, file);
    if (file)
        fclose(file);
    return was_read ? strtoul(text, NULL, 10) : DEFAULT_OVERFLOW_USER;
}

static bool is_trusted_user(unsigned long user)
{
    return (user == 0 || user == geteuid()) && user != overflow_user();
}

/* As in /proc/net/tcp: each 32-bit word in host order, then the port. */
static void append_table_address(Buffer *out, const Address *address, int first_word)
{
    struct in6_addr ip = address_ip(address);
    buffer_append_byte(out, ' ');
    for (int word = first_word; word < 4; word++)
        buffer_printf(out, "%08X", ip.s6_addr32[word]);
    buffer_printf(out, ":%04X", address_port(address));
}

static Owner parse_row(const char *columns)
{
    enum { USER_COLUMN = 4, INODE_COLUMN = 6 }; /* counted from the state */
    unsigned long numbers[INODE_COLUMN + 1];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        columns += strspn(columns, " ");
        numbers[i] = strtoul(columns, NULL, 10);
        columns += strcspn(columns, " ");
    }
    return (Owner){ numbers[USER_COLUMN], numbers[INODE_COLUMN] };
}

static Owner search_table(const char *path, int first_word, const Address *peer,
                          const Address *self)
{
    Owner owner = { 0 };
    FILE *table = NEED_OR(fopen(path, "re"), owner);
    Buffer key = { 0 };
    append_table_address(&key, peer, first_word);
    append_table_address(&key, self, first_word);
    for (char row[512]; !owner.inode && fgets(row, sizeof row, table);) {
        const char *match = strstr(row, buffer_text(&key));
        if (match)
            owner = parse_row(match + key.size);
    }
    buffer_free(&key);
    fclose(table);
    return owner;
}

/* An IPv4 peer may be using an IPv6 socket. */
static Owner ask_proc(const Address *peer, const Address *self)
{
    struct in6_addr ip = address_ip(peer);
    Owner owner = { 0 };
    if (IN6_IS_ADDR_V4MAPPED(&ip))
        owner = search_table("/proc/thread-self/net/tcp", IPV4_WORD, peer, self);
    return owner.inode ? owner : search_table("/proc/thread-self/net/tcp6", 0, peer, self);
}

/* See sock_diag(7). With no such connection, the kernel answers with a listener on the peer's port,
 * which may be anyone's. */
static Owner ask_netlink(const Address *peer, const Address *self)
{
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } request = {
        { .nlmsg_len = sizeof request,
          .nlmsg_type = SOCK_DIAG_BY_FAMILY,
          .nlmsg_flags = NLM_F_REQUEST },
        { .sdiag_family = AF_INET6,
          .sdiag_protocol = IPPROTO_TCP,
          .id = { .idiag_sport = htons(address_port(peer)),
                  .idiag_dport = htons(address_port(self)),
                  .idiag_cookie = { INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE } } },
    };
    struct in6_addr source = address_ip(peer), destination = address_ip(self);
    memcpy(request.body.id.idiag_src, &source, sizeof source);
    memcpy(request.body.id.idiag_dst, &destination, sizeof destination);
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } reply;
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_SOCK_DIAG);
    if (kernel < 0)
        return (Owner){ 0 };
    bool is_found = send(kernel, &request, sizeof request, 0) == sizeof request &&
                    recv(kernel, &reply, sizeof reply, 0) == sizeof reply &&
                    reply.header.nlmsg_type == SOCK_DIAG_BY_FAMILY &&
                    reply.body.idiag_state != TCP_LISTEN;
    close(kernel);
    return is_found ? (Owner){ reply.body.idiag_uid, reply.body.idiag_inode } : (Owner){ 0 };
}

/* A kernel may lack sock_diag, and a sandbox /proc. */
static bool tcp_peer_is_trusted(const Address *peer, const Address *self)
{
    Owner owner = ask_netlink(peer, self);
    if (!owner.inode)
        owner = ask_proc(peer, self);
    return owner.inode && is_trusted_user(owner.user);
}

bool peer_is_trusted(int fd)
{
    Address self = { 0 }, peer = { 0 };
    if (getsockname(fd, &self.any, &(socklen_t){ sizeof self }) ||
        getpeername(fd, &peer.any, &(socklen_t){ sizeof peer }))
        return false;
    if (self.any.sa_family == AF_UNIX) {
        struct ucred owner;
        return !getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &owner, &(socklen_t){ sizeof owner }) &&
               is_trusted_user(owner.uid);
    }
    return address_is_loopback(&self) && address_is_loopback(&peer) &&
           tcp_peer_is_trusted(&peer, &self);
}
