#include "daemon/supervisor.h"

#ifdef HAVE_SYSTEMD
#include <stddef.h>
#include <string.h>
#include <systemd/sd-daemon.h>

Status supervisor_socket(int *out, Error *error) {
    int count = sd_listen_fds(0);
    if (count < 0)
        return error_set(error, STATUS_INVALID, "cannot take the socket that LISTEN_FDS names: %s",
                         strerror(-count));
    if (count > 1)
        return error_set(error, STATUS_INVALID,
                         "systemd passed %d sockets, and toposd takes one; put an empty "
                         "ListenStream= before the new one",
                         count);
    if (count == 1 && sd_is_socket(SD_LISTEN_FDS_START, AF_UNSPEC, SOCK_STREAM, 1) <= 0)
        return error_set(error, STATUS_INVALID,
                         "systemd passed no listening stream socket; use ListenStream= with "
                         "Accept=no");
    *out = count == 1 ? SD_LISTEN_FDS_START : -1;
    return STATUS_OK;
}

void supervisor_tell(const char *state) {
    sd_notify(0, state);
}

void supervisor_reassure(void) {
    if (sd_watchdog_enabled(0, NULL) > 0)
        sd_notify(0, "WATCHDOG=1");
}

#else

Status supervisor_socket(int *out, Error *error) {
    (void)error;
    *out = -1;
    return STATUS_OK;
}

void supervisor_tell(const char *state) {
    (void)state;
}

void supervisor_reassure(void) {
}

#endif
