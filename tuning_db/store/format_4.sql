-- From format 3 to 4. It adds tables and replaces views, so that it can also be laid over a database that must not be
-- written.

-- Of a variant's most demanding kernel.
CREATE TABLE resources (
    variant TEXT PRIMARY KEY,
    registers INTEGER NOT NULL,
    shared_bytes INTEGER NOT NULL,
    occupancy INTEGER
) WITHOUT ROWID;

-- What a run found that a name stands for, on meeting results of another build of it.
CREATE TABLE builds (
    device INTEGER NOT NULL,
    routine TEXT NOT NULL,
    name TEXT NOT NULL,
    run INTEGER NOT NULL,
    variant TEXT NOT NULL, -- empty if the family no longer has it
    PRIMARY KEY (device, routine, name)
) WITHOUT ROWID;

-- For each name, the build that the device met last, as "DEVICE VARIANT". What was measured into a database comes
-- before what was imported.
CREATE VIEW current_builds AS
WITH met AS (
    SELECT x.device, v.routine, v.name, x.variant, x.run, 0 AS is_stated
    FROM (SELECT device, variant, run FROM measurements UNION SELECT device, variant, run FROM verdicts) AS x
    JOIN variants AS v ON v.id = x.variant
    UNION ALL
    SELECT device, routine, name, variant, run, 1 FROM builds
)
SELECT device || ' ' || variant AS build
FROM (SELECT met.device, met.variant, rank() OVER (
          PARTITION BY met.device, met.routine, met.name
          ORDER BY r.boot = 'imported', r.started DESC, met.is_stated DESC) AS place
      FROM met JOIN runs AS r ON r.id = met.run)
WHERE place = 1;

DROP VIEW results;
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
    r.started AS date, r.model, r.pci_id, r.pci_address, r.driver_version, r.compiler, d.gfx_override,
    m.device || ' ' || m.variant IN current_builds AS is_current, k.registers, k.shared_bytes, k.occupancy
FROM measurements AS m
JOIN devices AS d ON d.id = m.device
JOIN problems AS p ON p.id = m.problem
JOIN variants AS v ON v.id = m.variant
JOIN runs AS r ON r.id = m.run
LEFT JOIN resources AS k ON k.variant = m.variant
LEFT JOIN verdicts AS g ON g.variant = m.variant AND g.device = m.device
LEFT JOIN verdicts AS failed ON failed.variant = m.variant AND failed.device = m.device
    AND m.status = 'passed' AND failed.status NOT IN ('passed', 'started', 'skipped');

DROP VIEW winners;
CREATE VIEW winners AS
SELECT
    d.name AS device, d.architecture, p.routine, p.type, p.shape, t.covers,
    v.id AS variant, v.name, v.parameters, v.is_baseline,
    m.time_us, m.spread_us, b.time_us AS baseline_us, g.error, g.bound, p.bytes, p.flops,
    t.device || ' ' || t.variant IN current_builds AS is_current, k.registers, k.shared_bytes, k.occupancy
FROM titles AS t
JOIN devices AS d ON d.id = t.device
JOIN problems AS p ON p.id = t.problem
JOIN variants AS v ON v.id = t.variant
JOIN measurements AS m ON m.device = t.device AND m.problem = t.problem AND m.variant = t.variant
JOIN verdicts AS g ON g.variant = t.variant AND g.device = t.device AND g.status = 'passed'
LEFT JOIN resources AS k ON k.variant = t.variant
LEFT JOIN measurements AS b ON b.device = t.device AND b.problem = t.problem AND b.variant = t.baseline
WHERE NOT EXISTS (SELECT 1 FROM rejections AS x WHERE x.device = t.device AND x.variant = t.variant);

DROP VIEW failures;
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
       f.status, f.detail, f.reproduce, e.devices AS passes_on,
       f.device || ' ' || f.variant IN current_builds AS is_current, k.registers, k.shared_bytes, k.occupancy
FROM failed AS f
JOIN devices AS d ON d.id = f.device
JOIN variants AS v ON v.id = f.variant
LEFT JOIN resources AS k ON k.variant = f.variant
LEFT JOIN elsewhere AS e ON e.routine = v.routine AND e.name = v.name;
