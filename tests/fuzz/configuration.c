/* Reads any bytes as toposd.ini. */
#include "fuzz.h"

#include "daemon/configuration.h"
#include "http/access.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Configuration configuration;
    Error error;
    configuration_reset(&configuration);
    if (!configuration_read(&configuration, (Bytes){data, size}, "etc/toposd.ini", &error))
        access_check_origins(configuration.server.cors_origins, &error);
    return 0;
}
