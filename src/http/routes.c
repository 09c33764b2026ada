/* Every route. schema/openapi.yaml describes the same ones, and a test holds the two together. */
#include "http/handlers.h"

#define E "/v1/environments/{name}"
#define PAGED "limit after"
#define RAW "encoding width height stride"

const Route routes[] = {
    {"POST", E "/predict", ROLE_PREDICT, .handle = predict, .parameters = "robot time explain " RAW,
     .takes = TAKES_FRAMES},
    {"GET", E "/robots", ROLE_READ, .handle = list_robots, .parameters = PAGED},
    {"GET", E "/events", ROLE_READ, .handle = stream_events},

    {"POST", E "/batches", ROLE_TEACH, .handle = post_batch, .parameters = "robot sequence replace",
     .takes = TAKES_FRAMES},
    {"POST", E "/places/{place}/frames", ROLE_TEACH, .handle = post_frame,
     .parameters = "robot sequence name time x y theta " RAW, .takes = TAKES_FRAMES},
    {"POST", E "/flush", ROLE_TEACH, .handle = flush_frames, .parameters = "robot"},
    {"POST", E "/batches/{id}/approve", ROLE_ADMIN, .handle = approve_batch},
    {"POST", E "/batches/{id}/reject", ROLE_ADMIN, .handle = reject_batch},
    {"GET", E "/review", ROLE_READ, .handle = list_review, .parameters = PAGED},
    {"POST", E "/review", ROLE_TEACH, .handle = teach_review, .fields = "frames"},
    {"DELETE", E "/review/{id}", ROLE_TEACH, .handle = discard_review},
    {"GET", E "/review/{id}/thumbnail", ROLE_READ, .handle = get_thumbnail},

    {"GET", "/v1/environments", ROLE_READ, .handle = list_environments, .parameters = PAGED},
    {"GET", E, ROLE_READ, .handle = get_environment},
    {"PUT", E, ROLE_ADMIN, .handle = put_environment, .fields = ANY_SETTING, .by_name = true},
    {"PATCH", E, ROLE_ADMIN, .handle = patch_environment, .fields = ANY_SETTING},
    {"DELETE", E, ROLE_ADMIN, .handle = delete_environment, .by_name = true},
    {"GET", E "/export", ROLE_ADMIN, .handle = export_environment, .parameters = "history"},
    {"POST", E "/import", ROLE_ADMIN, .handle = import_environment, .parameters = "replace",
     .takes = TAKES_FILE, .by_name = true},

    {"GET", E "/batches", ROLE_READ, .handle = list_batches,
     .parameters = PAGED " order flagged state robot"},
    {"GET", E "/batches/{id}", ROLE_READ, .handle = get_batch},
    {"GET", E "/versions", ROLE_READ, .handle = list_versions, .parameters = PAGED},
    {"PATCH", E "/versions/{id}", ROLE_ADMIN, .handle = pin_version, .fields = "pinned"},
    {"GET", E "/versions/{id}/compare", ROLE_READ, .handle = compare_versions, .parameters = "to"},
    {"GET", E "/vectors", ROLE_READ, .handle = list_vectors,
     .parameters = PAGED " place robot batch since until"},
    {"GET", E "/vectors/{id}", ROLE_READ, .handle = get_vector},
    {"GET", E "/vectors/{id}/thumbnail", ROLE_READ, .handle = get_thumbnail},
    {"GET", E "/origins", ROLE_READ, .handle = list_origins, .parameters = PAGED},

    {"POST", E "/corrections", ROLE_ADMIN, .handle = post_correction,
     .fields = "match place dry_run"},
    {"PATCH", E "/vectors/{id}", ROLE_ADMIN, .handle = relabel_vector, .parameters = "dry_run",
     .fields = "place"},
    {"DELETE", E "/vectors/{id}", ROLE_ADMIN, .handle = delete_vector,
     .parameters = "dry_run erase"},
    {"PATCH", E "/places/{place}", ROLE_ADMIN, .handle = rename_place, .parameters = "dry_run",
     .fields = "name"},
    {"DELETE", E "/places/{place}", ROLE_ADMIN, .handle = delete_place, .parameters = "dry_run"},
    {"POST", E "/rollback", ROLE_ADMIN, .handle = roll_back, .fields = "version time dry_run"},
    {"DELETE", E "/batches/{id}", ROLE_ADMIN, .handle = retract_batch, .parameters = "dry_run"},
    {"POST", E "/retractions", ROLE_ADMIN, .handle = retract_robot,
     .fields = "robot since dry_run"},

    {"GET", "/healthz", ROLE_NONE, .handle = get_health},
    {"GET", "/metrics", ROLE_READ, .handle = get_metrics},
    {"GET", "/v1/whoami", ROLE_READ, .handle = get_caller},
    {"GET", "/v1/backup", ROLE_ADMIN, .handle = get_backup},
    {"GET", "/v1/check", ROLE_ADMIN, .handle = check_store},
    {"GET", "/v1/tokens", ROLE_ADMIN, .handle = list_tokens, .parameters = PAGED},
    {"POST", "/v1/tokens", ROLE_ADMIN, .handle = create_token,
     .fields = "name role environments robot"},
    {"DELETE", "/v1/tokens/{id}", ROLE_ADMIN, .handle = revoke_token},

    {"GET", "/", ROLE_NONE, .handle = get_dashboard},
    {"GET", "/dashboard/{file}", ROLE_NONE, .handle = get_dashboard},
};

const size_t route_count = COUNT_OF(routes);
