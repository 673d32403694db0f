/* vitro-server.h: lets Chrome DevTools, VS Code, vitro-dbg and other clients of the Chrome DevTools
 * Protocol debug a VM.
 *
 *     VitroInspectError error;
 *     VitroInspector *inspector = vitro_inspect(vm, &(VitroInspectOptions){ 0 }, &error);
 *     while (running) {
 *         vitro_inspector_poll(inspector, 0);
 *         run_one_frame(vm);
 *     }
 *     vitro_inspector_close(inspector);
 *
 * Requests are served on the VM's thread: while a script runs or is paused, and in
 * vitro_inspector_poll. Unless a function says otherwise, call it on that thread.
 *
 * Process-wide effects: each inspector and each shared server starts one thread. Listening makes
 * libwebsockets ignore SIGPIPE, and sets its log level to none. `listen_on_signal` takes over
 * SIGUSR1.
 *
 * After a fork the parent keeps its address and its clients. Once the child runs a script or uses
 * its inspector, it listens on a free port of the same host, or on the socket's path with ".PID"
 * added, and has a new id unless one was given. */
#pragma once
#include <vitro.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VitroServer VitroServer;       /* a listening socket */
typedef struct VitroInspector VitroInspector; /* one debuggable VM: a target */
typedef struct VitroSession VitroSession;     /* one client whose messages the embedder carries */
struct uv_loop_s;

typedef struct VitroInspectError {
    char message[512];
} VitroInspectError;

/* Zero is a safe default for every field of these options. They are copied. */
typedef struct VitroServerOptions {
    /* "PORT", "HOST", "HOST:PORT", "[IPV6]:PORT" or "unix:PATH". Port 0 picks a free one.
     * Default: 127.0.0.1:9229. */
    const char *address;

    /* Paths of PEM files. With them the server speaks only https and wss. */
    const char *tls_certificate;
    const char *tls_key;

    /* Comma-separated Host names ("build.example") and Origins ("https://ide.example") to accept
     * beside IP literals, localhost and DevTools' own origin. */
    const char *allowed_hosts;
    const char *allowed_origins;

    /* How long a client that has stopped reading may hold its program. Default: 10000. */
    int stall_timeout_ms;

    /* Leaves out the lines on stderr, such as "Debugger listening on ws://...". */
    bool quiet;
} VitroServerOptions;

typedef enum VitroInspectStart {
    VITRO_START_RUN,   /* return at once */
    VITRO_START_WAIT,  /* return when a client has attached and lets the program run */
    VITRO_START_BREAK, /* likewise, then pause before the first statement */
} VitroInspectStart;

typedef struct VitroInspectOptions {
    const char *name; /* the target's title in /json/list */
    const char *url;  /* of its main script */
    VitroInspectStart start;

    /* The secret part of the websocket URL: 16 to 128 letters, digits, '-' or '_', given directly
     * or as the contents of a file. Default: 128 random bits. */
    const char *id;
    const char *id_file;

    /* By default the target gets a server of its own, made from `listen`. */
    VitroServerOptions listen;
    bool listen_on_signal; /* ... but only once the process receives SIGUSR1 */
    VitroServer *server;   /* or it joins this server */
    bool no_socket;        /* or it has only the clients of vitro_session_open */

    /* A libuv loop that runs on the VM's thread. It takes the place of vitro_inspector_poll, is
     * not kept alive by the inspector, and is never run by it: its callbacks wait during a pause.
     * Let it run once more after vitro_inspector_close. */
    struct uv_loop_s *uv_loop;

    void (*on_pause)(void *data);
    void (*on_resume)(void *data);

    /* Called on any thread when vitro_inspector_poll has work. It must only signal. */
    void (*on_wake)(void *data);

    /* Called again and again, in place of sleeping, while the VM is paused or waits for a client:
     * the place to draw a frame, or to read a message and pass it to vitro_session_send. */
    void (*on_wait)(void *data);

    void *data;
} VitroInspectOptions;

/* Makes `vm` debuggable; a VM has at most one inspector. NULL, with `error` set, on failure. */
VITRO_API VitroInspector *vitro_inspect(VitroVm *vm, const VitroInspectOptions *options,
                                        VitroInspectError *error);

/* Delivers what is queued and disconnects every client. Call it outside scripts and callbacks,
 * before freeing the VM. NULL is allowed. */
VITRO_API void vitro_inspector_close(VitroInspector *inspector);

/* Serves the requests that have arrived. If there are none, first waits up to `timeout_ms` for one,
 * or without limit if that is negative. With a timeout of 0 and no request it reads one flag. */
VITRO_API void vitro_inspector_poll(VitroInspector *inspector, double timeout_ms);

/* Does at any time what VitroInspectOptions.start does at the start. */
VITRO_API void vitro_inspector_wait(VitroInspector *inspector, VitroInspectStart start);

/* Tells clients that the program has ended, and serves them until the last has left. */
VITRO_API void vitro_inspector_finish(VitroInspector *inspector);

/* The websocket URL, secret included; NULL while there is none. */
VITRO_API const char *vitro_inspector_url(const VitroInspector *inspector);

/* Reports a console call. `type` is a string constant from the protocol's
 * Runtime.consoleAPICalled: "log", "warning", "error", "table", "startGroup" and so on. */
VITRO_API void vitro_inspector_console(VitroInspector *inspector, const char *type, size_t count,
                                       const VitroValue *arguments);

/* Reports an exception, or the reason of a rejected promise, that nothing handled. */
VITRO_API void vitro_inspector_uncaught(VitroInspector *inspector, VitroValue exception,
                                        bool in_promise);

/* A server that several VMs, on any threads, join through VitroInspectOptions.server. Close their
 * inspectors before stopping it. */
VITRO_API VitroServer *vitro_server_start(const VitroServerOptions *options,
                                          VitroInspectError *error);
VITRO_API void vitro_server_stop(VitroServer *server);

/* Receives each reply and event as UTF-8 JSON on the VM's thread, and last of all a NULL
 * `message`, after vitro_session_close or in vitro_inspector_close. */
typedef void VitroReceive(void *data, const char *message, size_t size);

/* These three may be called on any thread, until the session is closed; they only queue.
 * An inspector with `listen_on_signal` opens no session, and gives NULL. If the system refuses the
 * memory, the first gives NULL and the second false. */
VITRO_API VitroSession *vitro_session_open(VitroInspector *inspector, VitroReceive *receive,
                                           void *data);
VITRO_API bool vitro_session_send(VitroSession *session, const char *message, size_t size);
VITRO_API void vitro_session_close(VitroSession *session);

#ifdef __cplusplus
}
#endif
