-- One environment. Times are microseconds since 1970 in UTC.
-- An import is untrusted and is inserted here, so the constraints are part of its checking.

CREATE TABLE environment (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    recipe TEXT NOT NULL,
    created INTEGER NOT NULL,
    dimension INTEGER NOT NULL DEFAULT 0,   -- of client vectors, once one has been taught
    head INTEGER NOT NULL DEFAULT 0,        -- the last link in effect
    frames_taught INTEGER NOT NULL DEFAULT 0 CHECK (frames_taught BETWEEN 0 AND 1e15),
    last_batch INTEGER NOT NULL DEFAULT 0 CHECK (last_batch BETWEEN 0 AND 1e15),
    last_frame INTEGER NOT NULL DEFAULT 0 CHECK (last_frame BETWEEN 0 AND 1e15),
    unscrubbed INTEGER NOT NULL DEFAULT 0   -- something was erased, and traces may be left
) STRICT;

-- The settings that are no part of the model.
CREATE TABLE option (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The history, which is also the queue. Kept for good.
CREATE TABLE batch (
    id INTEGER PRIMARY KEY CHECK (id > 0),
    kind TEXT NOT NULL
        CHECK (kind IN ('teach', 'correction', 'settings', 'rollback', 'retraction', 'erasure')),
    state TEXT NOT NULL
        CHECK (state IN ('queued', 'learned', 'skipped', 'held', 'rejected', 'failed')),
    reversal TEXT CHECK (reversal IN ('retracted', 'undone')),  -- shown in place of the state
    time INTEGER NOT NULL,
    robot TEXT,
    sequence TEXT,
    frames INTEGER NOT NULL CHECK (frames BETWEEN 0 AND 1e9),
    version INTEGER NOT NULL DEFAULT -1,
    judged INTEGER NOT NULL DEFAULT 0 CHECK (judged BETWEEN 0 AND 1e9),
    correct INTEGER NOT NULL DEFAULT 0 CHECK (correct BETWEEN 0 AND judged),
    flagged INTEGER NOT NULL DEFAULT 0,
    approved INTEGER NOT NULL DEFAULT 0,
    running INTEGER NOT NULL DEFAULT 0,
    strikes INTEGER NOT NULL DEFAULT 0 CHECK (strikes BETWEEN 0 AND 1e9),
    link INTEGER,                                   -- its latest, once it has been applied
    bytes INTEGER CHECK (bytes BETWEEN 0 AND 1e12), -- of its frames, while all are kept
    detail TEXT,
    change BLOB NOT NULL,                           -- what was asked for: store/change.h
    report BLOB NOT NULL                            -- its other figures and lists
) STRICT;
CREATE INDEX batch_by_state ON batch (state);
CREATE INDEX batch_whole ON batch (id) WHERE bytes IS NOT NULL;
CREATE INDEX batch_flagged ON batch (id) WHERE flagged;

-- Following `parent` from a link down to 0 gives the batches in effect there, the last first.
CREATE TABLE link (
    id INTEGER PRIMARY KEY CHECK (id < 1e15),
    parent INTEGER NOT NULL CHECK (parent >= 0 AND parent < id),
    batch INTEGER NOT NULL REFERENCES batch
) STRICT;

CREATE TABLE retraction (
    batch INTEGER NOT NULL REFERENCES batch,
    target INTEGER NOT NULL REFERENCES batch,
    PRIMARY KEY (batch, target)
) STRICT, WITHOUT ROWID;

-- The highest number is the current version.
CREATE TABLE version (
    number INTEGER PRIMARY KEY CHECK (number BETWEEN 0 AND 1e15),
    time INTEGER NOT NULL,
    until INTEGER,  -- when the next took over
    batch INTEGER REFERENCES batch,
    link INTEGER NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    vectors INTEGER NOT NULL,
    model BLOB NOT NULL
) STRICT;

-- Without a batch, a frame is gathering for one or, if it has no place either, awaiting review.
CREATE TABLE frame (
    id INTEGER PRIMARY KEY CHECK (id > 0),
    batch INTEGER REFERENCES batch,
    place TEXT CHECK (place IS NOT NULL OR batch IS NULL),  -- as taught
    received INTEGER NOT NULL CHECK (received BETWEEN 0 AND 1e18),
    robot TEXT,
    sequence TEXT,
    name TEXT,
    time INTEGER NOT NULL,
    x REAL,
    y REAL,
    theta REAL,
    descriptor BLOB,  -- NULL once it is erased
    thumbnail BLOB
) STRICT;
CREATE INDEX frame_by_batch ON frame (batch);
CREATE INDEX frame_erased ON frame (id) WHERE descriptor IS NULL;
CREATE INDEX frame_gathering ON frame (robot, place, received)
    WHERE batch IS NULL AND place IS NOT NULL;

-- The versions from `first` to `last`, or to the current one, list the frame.
CREATE TABLE hold (
    frame INTEGER NOT NULL REFERENCES frame,
    first INTEGER NOT NULL,
    last INTEGER,
    PRIMARY KEY (frame, first)
) STRICT, WITHOUT ROWID;

-- What an idempotency key made: a batch, or one gathered frame.
CREATE TABLE receipt (
    id INTEGER PRIMARY KEY CHECK (id BETWEEN 0 AND 1e15),
    key TEXT NOT NULL UNIQUE,
    fingerprint BLOB NOT NULL,
    batch INTEGER REFERENCES batch,
    frame INTEGER,
    CHECK ((batch IS NULL) != (frame IS NULL))
) STRICT;
CREATE INDEX receipt_of_frame ON receipt (id) WHERE frame IS NOT NULL;
