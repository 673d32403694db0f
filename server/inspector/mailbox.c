#include "server/inspector/mailbox.h"

#include "protocol/dispatch.h"
#include "vm/core/vm.h"

void mailbox_init(Mailbox *mailbox, void (*notify)(void *data), void *data)
{
    *mailbox = (Mailbox){ .lock = MUTEX_INIT, .notify = notify, .data = data };
}

static void post(VitroSession *session, Mail *mail, MailKind kind, Buffer message)
{
    Mailbox *mailbox = session->mailbox;
    *mail = (Mail){ .kind = kind, .session = session, .message = message };
    session->queued_bytes += sizeof *mail + message.capacity;
    mutex_lock(&mailbox->lock);
    *(mailbox->first ? &mailbox->last->next : &mailbox->first) = mail;
    mailbox->last = mail;
    mailbox->notify(mailbox->data);
    mutex_unlock(&mailbox->lock);
}

VitroSession *mailbox_open_session(Mailbox *mailbox, VitroReceive *receive, CdpSend *take,
                                   void *data)
{
    VitroSession *session = NEED_OR(calloc(1, sizeof *session), NULL);
    session->mailbox = mailbox;
    session->receive = receive;
    session->take = take;
    session->data = data;
    post(session, &session->opening, MAIL_OPEN, (Buffer){ 0 });
    return session;
}

bool mailbox_post_message(VitroSession *session, Buffer *message)
{
    post(session, NEED_OR(malloc(sizeof(Mail)), false), MAIL_MESSAGE, *message);
    *message = (Buffer){ 0 };
    return true;
}

bool vitro_session_send(VitroSession *session, const char *message, size_t size)
{
    Buffer copy = { 0 };
    if (!buffer_try_reserve(&copy, size))
        return false;
    buffer_append(&copy, message, size);
    bool is_posted = mailbox_post_message(session, &copy);
    buffer_free(&copy);
    return is_posted;
}

void vitro_session_close(VitroSession *session)
{
    post(session, &session->closing, MAIL_CLOSE, (Buffer){ 0 });
}

static Mail *take(Mailbox *mailbox)
{
    mutex_lock(&mailbox->lock);
    Mail *mail = mailbox->first;
    if (mail)
        mailbox->first = mail->next;
    mutex_unlock(&mailbox->lock);
    return mail;
}

static void forward(void *data, Buffer *message)
{
    VitroSession *session = data;
    Vm *vm = session->vm;
    LEAVE_SCRIPT(vm);
    if (session->take)
        session->take(session->data, message);
    else
        session->receive(session->data, buffer_text(message), message->size);
}

static void end_session(VitroSession *session)
{
    cdp_session_close(session->protocol);
    session->receive(session->data, NULL, 0);
    free(session);
}

static void deliver(Mail *mail, Inspector *inspector, bool drop_messages)
{
    VitroSession *session = mail->session;
    session->queued_bytes -= sizeof *mail + mail->message.capacity;
    if (mail->kind == MAIL_OPEN) {
        session->vm = inspector->vm;
        session->protocol = cdp_session_open(inspector, forward, session);
    } else if (mail->kind == MAIL_CLOSE) {
        end_session(session);
    } else {
        if (!drop_messages && !session->is_inherited)
            cdp_session_receive(session->protocol, mail->message.bytes, mail->message.size);
        buffer_free(&mail->message);
        free(mail);
    }
}

bool mailbox_deliver_next(Mailbox *mailbox, Inspector *inspector)
{
    Mail *mail = take(mailbox);
    if (!mail)
        return false;
    deliver(mail, inspector, false);
    return true;
}

void mailbox_close(Mailbox *mailbox, Inspector *inspector)
{
    for (Mail *mail; (mail = take(mailbox));)
        deliver(mail, inspector, true);
    VEC_FOR_EACH (session, &inspector->sessions)
        if ((*session)->send)
            end_session((*session)->send_data);
}
