#include "daemon/serve.h"

#include "base/cpu.h"
#include "base/log.h"
#include "daemon/address.h"
#include "daemon/memory_cap.h"
#include "daemon/supervisor.h"

#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    TICK_NANOSECONDS = 250000000
};

/* Every thread inherits the mask, so these signals reach only the main thread's wait. */
static sigset_t prepare_process(void) {
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGINT);
    pthread_sigmask(SIG_BLOCK, &awaited, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead, as on a full disk */

    struct rlimit files;
    if (!getrlimit(RLIMIT_NOFILE, &files)) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    return awaited;
}

/* Left alone, glibc raises both limits after freeing a large block, and then each thread's arena
 * keeps tens of megabytes that the last batch used. */
static void return_large_blocks(void) {
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

static Status check_exposure(const Configuration *configuration, const Address *address,
                             const Tokens *tokens, Error *error) {
    if (address_is_loopback(address))
        return STATUS_OK;
    AUTO_FREE char *text = address_format(address);
    if (!tokens_required(tokens))
        return error_set(error, STATUS_FORBIDDEN,
                         "other machines can reach %s, so it needs tokens; make the first with "
                         "toposd --data %s --create-admin-token",
                         text, configuration->data);
    if (!*configuration->server.tls_certificate)
        log_line(LOG_WARNING,
                 "tokens and pictures reach %s unencrypted; set tls_certificate and tls_key", text);
    return STATUS_OK;
}

/* Takes systemd's socket, or opens one. `*address` has the port that was really bound. */
static Status open_listener(const Configuration *configuration, const Tokens *tokens, int *listener,
                            Address *address, Error *error) {
    TRY(supervisor_socket(listener, error));
    TRY(*listener < 0 ? address_parse(configuration->listen, address, error)
                      : address_of_socket(*listener, address, error));
    TRY(check_exposure(configuration, address, tokens, error));
    if (*listener < 0)
        TRY(address_listen(address, listener, error));
    return address_of_socket(*listener, address, error);
}

static void run_until_signal(Server *server, Tokens *tokens, const sigset_t *awaited) {
    bool complained = false;
    while (sigtimedwait(awaited, NULL, &(struct timespec){0, TICK_NANOSECONDS}) < 0) {
        server_tick(server);
        Error error;
        bool failed = tokens_refresh(tokens, &error);
        if (failed && !complained)
            log_line(LOG_ERR, "%s", error.message);
        complained = failed;
        supervisor_reassure();
    }
}

static void close_socket(const int *socket) {
    if (*socket >= 0)
        close(*socket);
}

/* Each part is released in the reverse order of its making. */
Status serve(const Configuration *given, Error *error) {
    sigset_t awaited = prepare_process();
    return_large_blocks();
    const Configuration fitted = memory_cap_fit(*given), *configuration = &fitted;
    TRY(server_check_config(&configuration->server, error));
    AUTO(Tokens) *tokens = NULL;
    TRY(tokens_open(configuration->data, &tokens, error));
    AUTO(Service) *service = NULL;
    TRY(service_open(configuration->data, &configuration->service, &service, error));
    __attribute__((cleanup(close_socket))) int listener = -1;
    Address address;
    TRY(open_listener(configuration, tokens, &listener, &address, error));
    AUTO(Server) *server = NULL;
    TRY(server_start(&configuration->server, &configuration->service, listener, service, tokens,
                     &server, error));

    AUTO_FREE char *text = address_format(&address);
    log_line(LOG_INFO, "toposd %s (%s) listening on %s://%s with the data folder %s",
             PACKAGE_VERSION, cpu_name(cpu_chosen()),
             *configuration->server.tls_certificate ? "https" : "http", text, configuration->data);
    supervisor_tell("READY=1");
    run_until_signal(server, tokens, &awaited);
    supervisor_tell("STOPPING=1");
    log_line(LOG_INFO, "stopping");
    return STATUS_OK;
}
