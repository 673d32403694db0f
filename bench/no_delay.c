/* Preloaded into a server, sets TCP_NODELAY on its listeners. Accepted sockets inherit it. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/syscall.h>
#include <unistd.h>

int listen(int socket, int backlog)
{
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
    return (int)syscall(SYS_listen, socket, backlog);
}
