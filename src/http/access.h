/* Who may call what. */
#pragma once

#include "http/request.h"

/* Without tokens, all that protects the server is that only this machine can reach it. So this
 * refuses what a web page or a proxy passes on from elsewhere. */
Status access_check_sender(const Request *request, Error *error);

/* Fills `caller` from the token. Where none is needed, everybody is an admin. */
Status access_identify(Request *request, Error *error);

/* May the caller take this route, in this environment? */
Status access_authorise(const Request *request, Error *error);

/* For a stream: has the caller's token been revoked since, or has one become needed? */
bool access_has_lapsed(const Request *request);

bool access_sees(const Token *caller, const char *environment);

/* The robot that a request speaks for: the token's, or else the one named, which may be NULL. */
Status access_robot(const Request *request, const char *named, const char **out, Error *error);

/* CORS, for the origins that the configuration lists. */
Status access_answer_preflight(Request *request, Error *error);
void access_share_reply(Request *request);

/* Are the origins written as browsers send them? Otherwise they would never match. */
Status access_check_origins(const char *origins, Error *error);
