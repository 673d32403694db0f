/* list.h: a doubly linked list whose links lie inside its items. A zeroed list is empty. */
#pragma once
#include "vm/base/base.h"

typedef struct Link {
    struct Link *previous, *next;
} Link;

typedef struct List {
    Link *first, *last;
} List;

/* The item whose `member` the link is, or NULL for no link. */
#define LIST_ITEM(link, Type, member) ((Type *)list_item(link, offsetof(Type, member)))

/* The body may remove or free `item`, but not the item after it. */
#define LIST_FOR_EACH(Type, item, list, member)                       \
    for (Type *item = LIST_ITEM((list)->first, Type, member), *next_; \
         item && (next_ = LIST_ITEM(item->member.next, Type, member), true); item = next_)

static inline void *list_item(Link *link, size_t offset)
{
    return link ? (char *)link - offset : NULL;
}

/* At the end. */
static inline void list_link(List *list, Link *link)
{
    *link = (Link){ .previous = list->last };
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static inline void list_unlink(List *list, Link *link)
{
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
}
