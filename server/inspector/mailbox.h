/* mailbox.h: carries what clients do, in order, from any thread to a VM's thread. */
#pragma once
#include <stdatomic.h>
#include <vitro-server.h>

#include "protocol/inspector.h"
#include "vm/platform/thread.h"

typedef enum MailKind { MAIL_OPEN, MAIL_MESSAGE, MAIL_CLOSE } MailKind;

typedef struct Mail {
    struct Mail *next;
    MailKind kind;
    VitroSession *session;
    Buffer message;
} Mail;

typedef struct Mailbox {
    Mutex lock;
    Mail *first, *last;

    /* Called after each post with `lock` held, so that the mailbox cannot be freed under it. */
    void (*notify)(void *data);
    void *data;
} Mailbox;

struct VitroSession {
    Mailbox *mailbox;
    VitroReceive *receive;
    CdpSend *take; /* if set, gets the messages, and `receive` only the end */
    void *data;
    atomic_size_t queued_bytes; /* posted and not yet delivered */
    bool is_inherited;          /* from a parent process, which serves its messages */
    Vm *vm;
    CdpSession *protocol;
    Mail opening, closing; /* so that neither can fail */
};

void mailbox_init(Mailbox *mailbox, void (*notify)(void *data), void *data);

/* NULL if the system refuses the memory. */
VitroSession *mailbox_open_session(Mailbox *mailbox, VitroReceive *receive, CdpSend *take,
                                   void *data);

/* Takes over the buffer and leaves it empty, unless the system refuses the memory. */
bool mailbox_post_message(VitroSession *session, Buffer *message);

/* The VM's thread: hands the oldest mail to the inspector. False if there was none. */
bool mailbox_deliver_next(Mailbox *mailbox, Inspector *inspector);

/* The VM's thread: drops undelivered messages and ends every session. */
void mailbox_close(Mailbox *mailbox, Inspector *inspector);
