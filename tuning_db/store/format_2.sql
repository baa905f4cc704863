-- From format 1 to 2. It only adds, so that it can also be laid over a database that must not be written.

-- The winners as each run left them. Unlike titles, those of two databases can be united.
CREATE TABLE standings (
    problem INTEGER NOT NULL,
    run INTEGER NOT NULL,
    variant TEXT NOT NULL,
    baseline TEXT NOT NULL,
    covers TEXT NOT NULL,
    field TEXT NOT NULL,
    time_us REAL NOT NULL,
    spread_us REAL,
    error REAL,
    bound REAL,
    is_superseded INTEGER NOT NULL, -- a later run on its device knew of it, and named a winner again
    PRIMARY KEY (problem, run)
) WITHOUT ROWID;

INSERT INTO standings
SELECT t.problem, t.run, t.variant, t.baseline, t.covers, t.field, m.time_us, m.spread_us, g.error, g.bound, 0
FROM titles AS t
JOIN measurements AS m ON m.device = t.device AND m.problem = t.problem AND m.variant = t.variant
LEFT JOIN verdicts AS g ON g.device = t.device AND g.variant = t.variant
WHERE m.time_us IS NOT NULL;

-- The speed of multiply-adds that a run measured, each counted as two operations.
CREATE TABLE peaks (
    run INTEGER PRIMARY KEY,
    float_flops_per_us REAL,
    double_flops_per_us REAL
);

CREATE VIEW numbered_runs AS
SELECT row_number() OVER (ORDER BY r.started, d.name, r.boot, r.process) AS number, d.name AS device_name, r.*
FROM runs AS r JOIN devices AS d ON d.id = r.device;

CREATE VIEW tuning_runs AS
SELECT r.number AS run, r.device_name AS device, r.started AS date, r.model, r.driver_version, r.compiler,
       r.hone_version, r.copy_bytes_per_us, k.float_flops_per_us, k.double_flops_per_us
FROM numbered_runs AS r LEFT JOIN peaks AS k ON k.run = r.id;

CREATE VIEW limits AS
SELECT d.name AS device, max(r.copy_bytes_per_us) AS bytes_per_us,
       max(k.float_flops_per_us) AS float_flops_per_us, max(k.double_flops_per_us) AS double_flops_per_us
FROM devices AS d JOIN runs AS r ON r.device = d.id LEFT JOIN peaks AS k ON k.run = r.id
GROUP BY d.name;

CREATE VIEW history AS
SELECT r.number AS run, r.device_name AS device, r.started AS date, p.routine, p.type, p.shape, s.covers,
       s.variant, v.name, s.time_us, s.spread_us, s.error, s.bound
FROM standings AS s
JOIN numbered_runs AS r ON r.id = s.run
JOIN problems AS p ON p.id = s.problem
JOIN variants AS v ON v.id = s.variant;

CREATE VIEW failures AS
WITH failed AS (
    SELECT m.device, m.variant, m.status, m.detail, m.reproduce, p.shape
    FROM measurements AS m JOIN problems AS p ON p.id = m.problem
    WHERE m.status <> 'passed' AND m.status NOT IN ('started', 'skipped')
    UNION ALL
    SELECT device, variant, status, detail, reproduce, NULL FROM verdicts
    WHERE status NOT IN ('passed', 'started', 'skipped')
), suspects AS (
    SELECT id, routine, name FROM variants
    WHERE (routine, name) IN (SELECT v.routine, v.name FROM failed AS f JOIN variants AS v ON v.id = f.variant)
), passes AS (
    SELECT s.routine, s.name, m.device
    FROM measurements AS m CROSS JOIN suspects AS s ON s.id = m.variant WHERE m.status = 'passed'
    EXCEPT
    SELECT s.routine, s.name, f.device FROM failed AS f JOIN suspects AS s ON s.id = f.variant
), elsewhere AS (
    SELECT routine, name, group_concat(device, ', ') AS devices
    FROM (SELECT x.routine, x.name, d.name AS device FROM passes AS x JOIN devices AS d ON d.id = x.device ORDER BY 3)
    GROUP BY routine, name
)
SELECT d.name AS device, d.architecture, v.routine, v.type, f.shape, f.variant, v.name, v.parameters,
       f.status, f.detail, f.reproduce, e.devices AS passes_on
FROM failed AS f
JOIN devices AS d ON d.id = f.device
JOIN variants AS v ON v.id = f.variant
LEFT JOIN elsewhere AS e ON e.routine = v.routine AND e.name = v.name;
