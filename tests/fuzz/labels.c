/* The input as time ranges, as a pose track and as a floor plan, each of which is then used. */
#include "scratch.h"

#include "dataset/labels.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Scratch file = scratch_create(data, size);
    AUTO(Ranges) *ranges = NULL;
    AUTO(Track) *track = NULL;
    AUTO(Rooms) *rooms = NULL;
    Error error;
    ranges_read(file.path, 0, &ranges, &error);
    track_read(file.path, 0, &track, &error);
    rooms_read(file.path, &rooms, &error);
    for (int i = 0; i < 20; i++) {
        Time time = i * TIME_SECOND / 2;
        const char *place = ranges ? ranges_place(ranges, time) : NULL;
        if (rooms)
            place = rooms_place(rooms, (Point){i * 0.5, 1});
        Pose pose = track ? track_pose(track, time) : (Pose){0};
        if ((place && !*place) || !isfinite(pose.x) || !isfinite(pose.y) || !isfinite(pose.theta))
            abort();
    }
    close(file.descriptor);
    return 0;
}
