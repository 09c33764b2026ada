-- A revoked token keeps its row, so that a server which has ever had tokens goes on needing them.
CREATE TABLE token (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    hash         BLOB,             -- BLAKE2b of the whole token; NULL once it is revoked
    name         TEXT,
    role         TEXT NOT NULL CHECK (role IN ('read', 'predict', 'teach', 'admin')),
    environments TEXT,             -- names, separated by spaces; NULL means all
    robot        TEXT,
    created      INTEGER NOT NULL  -- microseconds since 1970
) STRICT;
