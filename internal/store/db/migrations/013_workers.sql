-- What an administrator has set in place of the workers' own factors.
CREATE TABLE time_factors (
    language {key} NOT NULL PRIMARY KEY,
    percent INTEGER NOT NULL
) {options};

-- Files that every problem may use: testlib.h.
CREATE TABLE shared_files (
    name {key} NOT NULL PRIMARY KEY,
    hash {key} NOT NULL,
    size BIGINT NOT NULL
) {options};
