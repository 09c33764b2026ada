/* Answering with one page of a list:
 *
 *     TRY(pager_open(&pager, request, error));
 *     for (size_t i = 0; i < count; i++)
 *         if (pager_takes_id(&pager, items[i].id))
 *             reply_add_item(&request->reply, render(&items[i]));
 *     return pager_close(&pager);
 */
#pragma once

#include "http/request.h"

typedef struct {
    Request *request;
    Page page;         /* to ask the service for: one more than fits, to learn if more follow */
    const char *after; /* the cursor of a list of names */
    size_t taken;
    bool more;
    int64_t last_id;
    const char *last_name;
} Pager;

/* These read limit and after, and report any fault in the parameters read so far. */
Status pager_open(Pager *pager, Request *request, Error *error);
Status pager_open_names(Pager *pager, Request *request, Error *error);

/* Is the next item on this page? The first is for a list that the service has begun at the
 * cursor; the others are for whole lists in rising order. */
bool pager_takes(Pager *pager, int64_t id);
bool pager_takes_id(Pager *pager, int64_t id);
bool pager_takes_name(Pager *pager, const char *name);

Status pager_close(Pager *pager);
