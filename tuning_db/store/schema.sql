-- Format 1, from which every database starts. docs/database.md describes the views that are the stable interface.

CREATE TABLE devices (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    backend TEXT NOT NULL,
    architecture TEXT NOT NULL,
    units INTEGER NOT NULL,
    wave INTEGER NOT NULL,
    shared_bytes INTEGER NOT NULL,
    gfx_override TEXT -- HSA_OVERRIDE_GFX_VERSION: the hardware is not the architecture that it claims
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    device INTEGER NOT NULL REFERENCES devices,
    started TEXT NOT NULL,
    model TEXT NOT NULL,
    pci_address TEXT,
    pci_id TEXT,
    driver_version INTEGER,
    compiler TEXT NOT NULL,
    hone_version TEXT NOT NULL,
    copy_bytes_per_us REAL,
    boot TEXT NOT NULL, -- with `process`, tells whether the run is still going
    process TEXT NOT NULL
);

CREATE TABLE variants (
    id TEXT PRIMARY KEY,
    routine TEXT NOT NULL,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    target TEXT NOT NULL,
    parameters TEXT NOT NULL, -- JSON
    is_baseline INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE problems (
    id INTEGER PRIMARY KEY,
    routine TEXT NOT NULL,
    type TEXT NOT NULL,
    shape TEXT NOT NULL, -- JSON
    bytes INTEGER NOT NULL,
    flops REAL NOT NULL,
    UNIQUE (routine, type, shape)
);

-- The quick check and the time of a variant on a problem.
CREATE TABLE measurements (
    device INTEGER NOT NULL REFERENCES devices,
    problem INTEGER NOT NULL REFERENCES problems,
    variant TEXT NOT NULL REFERENCES variants,
    run INTEGER NOT NULL REFERENCES runs,
    status TEXT NOT NULL,
    detail TEXT,
    reproduce TEXT,
    error REAL,
    bound REAL,
    time_us REAL CHECK ((time_us IS NOT NULL) = (status = 'passed')),
    spread_us REAL,
    samples INTEGER,
    PRIMARY KEY (device, problem, variant)
) WITHOUT ROWID;

CREATE INDEX measurements_not_passed ON measurements (variant) WHERE status <> 'passed';

-- The full gate, over every shape that a variant serves.
CREATE TABLE verdicts (
    device INTEGER NOT NULL REFERENCES devices,
    variant TEXT NOT NULL REFERENCES variants,
    gate_version INTEGER NOT NULL,
    run INTEGER NOT NULL REFERENCES runs,
    status TEXT NOT NULL,
    detail TEXT,
    reproduce TEXT,
    error REAL,
    bound REAL,
    cases INTEGER,
    PRIMARY KEY (variant, device)
) WITHOUT ROWID;

CREATE TABLE titles (
    device INTEGER NOT NULL REFERENCES devices,
    problem INTEGER NOT NULL REFERENCES problems,
    variant TEXT NOT NULL REFERENCES variants,
    baseline TEXT NOT NULL REFERENCES variants,
    covers TEXT NOT NULL, -- JSON: the ranges of arguments that the winner serves
    field TEXT NOT NULL, -- a hash of the candidates that it beat
    run INTEGER NOT NULL REFERENCES runs,
    PRIMARY KEY (device, problem)
) WITHOUT ROWID;

CREATE VIEW rejections AS
SELECT device, variant, status FROM measurements WHERE status <> 'passed' AND status NOT IN ('started', 'skipped')
UNION ALL
SELECT device, variant, status FROM verdicts WHERE status NOT IN ('passed', 'started', 'skipped');

CREATE VIEW results AS
SELECT
    d.name AS device, d.architecture, p.routine, p.type, p.shape,
    v.id AS variant, v.name, v.parameters, v.is_baseline,
    coalesce(failed.status, m.status) AS status,
    iif(failed.status IS NULL, m.time_us, NULL) AS time_us,
    iif(failed.status IS NULL, m.spread_us, NULL) AS spread_us,
    iif(failed.status IS NULL, m.samples, NULL) AS samples,
    iif(failed.status IS NULL, m.error, failed.error) AS error,
    iif(failed.status IS NULL, m.bound, failed.bound) AS bound,
    coalesce(failed.detail, m.detail) AS detail,
    coalesce(failed.reproduce, m.reproduce) AS reproduce,
    g.status AS gate, p.bytes, p.flops,
    r.started AS date, r.model, r.pci_id, r.pci_address, r.driver_version, r.compiler, d.gfx_override
FROM measurements AS m
JOIN devices AS d ON d.id = m.device
JOIN problems AS p ON p.id = m.problem
JOIN variants AS v ON v.id = m.variant
JOIN runs AS r ON r.id = m.run
LEFT JOIN verdicts AS g ON g.variant = m.variant AND g.device = m.device
LEFT JOIN verdicts AS failed ON failed.variant = m.variant AND failed.device = m.device
    AND m.status = 'passed' AND failed.status NOT IN ('passed', 'started', 'skipped');

CREATE VIEW winners AS
SELECT
    d.name AS device, d.architecture, p.routine, p.type, p.shape, t.covers,
    v.id AS variant, v.name, v.parameters, v.is_baseline,
    m.time_us, m.spread_us, b.time_us AS baseline_us, g.error, g.bound, p.bytes, p.flops
FROM titles AS t
JOIN devices AS d ON d.id = t.device
JOIN problems AS p ON p.id = t.problem
JOIN variants AS v ON v.id = t.variant
JOIN measurements AS m ON m.device = t.device AND m.problem = t.problem AND m.variant = t.variant
JOIN verdicts AS g ON g.variant = t.variant AND g.device = t.device AND g.status = 'passed'
LEFT JOIN measurements AS b ON b.device = t.device AND b.problem = t.problem AND b.variant = t.baseline
WHERE NOT EXISTS (SELECT 1 FROM rejections AS x WHERE x.device = t.device AND x.variant = t.variant);
