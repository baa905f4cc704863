-- Each statement follows a line that names it.

-- name: identify
SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) AS objects
FROM pragma_application_id, pragma_user_version;

-- name: add_device
INSERT INTO devices (name, backend, architecture, units, wave, shared_bytes, gfx_override)
VALUES (:stored_name, :backend, :architecture, :units, :wave, :shared_bytes, :gfx_override)
ON CONFLICT (name) DO UPDATE
SET (backend, architecture, units, wave, shared_bytes) = (:backend, :architecture, :units, :wave, :shared_bytes)
RETURNING id;

-- name: add_run
INSERT INTO runs (device, started, model, pci_address, pci_id, driver_version, compiler, hone_version,
                  copy_bytes_per_us, boot, process)
VALUES (:device, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), :model, nullif(:pci, ''), :pci_id,
        nullif(:driver_version, 0), :compiler, :hone_version, :copy_bytes_per_us, :boot, :process)
RETURNING id;

-- name: add_problem
INSERT INTO problems (routine, type, shape, bytes, flops) VALUES (:routine, :type, :shape, :bytes, :flops)
ON CONFLICT (routine, type, shape) DO UPDATE SET bytes = excluded.bytes, flops = excluded.flops
RETURNING id;

-- name: add_variant
INSERT OR IGNORE INTO variants (id, routine, type, name, target, parameters, is_baseline)
VALUES (:id, :routine, :type, :name, :target, :parameters, :is_baseline);

-- name: unfinished_runs
SELECT id, boot, process FROM runs
WHERE device = :device AND id IN (SELECT run FROM measurements WHERE status <> 'passed' AND status = 'started'
                                  UNION SELECT run FROM verdicts WHERE status = 'started');

-- TABLE stands for measurements, and for verdicts.

-- name: unmark_baselines
DELETE FROM TABLE WHERE status <> 'passed' AND status = 'started' AND run = :run
    AND variant IN (SELECT id FROM variants WHERE is_baseline);

-- name: condemn
UPDATE TABLE SET status = 'interrupted', detail = 'the tuner or the machine stopped while this candidate ran'
WHERE status <> 'passed' AND status = 'started' AND run = :run;

-- name: forget_setbacks
DELETE FROM TABLE
WHERE device = :device AND variant = :variant AND status <> 'passed'
    AND (status IN ('skipped', 'compile_error') OR :retry AND status IN ('interrupted', 'timeout', 'crash'));

-- name: start_measurement
INSERT OR IGNORE INTO measurements (device, problem, variant, run, status, reproduce)
VALUES (:device, :problem, :variant, :run, 'started', :reproduce)
RETURNING 1;

-- name: finish_measurement
UPDATE measurements
SET run = :run, status = :status, detail = :detail, reproduce = iif(:status = 'passed', NULL, :reproduce),
    error = :error, bound = :bound, time_us = iif(:status = 'passed', :time_us, NULL), spread_us = :spread_us,
    samples = :samples
WHERE device = :device AND problem = :problem AND variant = :variant;

-- name: retime
UPDATE measurements SET run = :run, time_us = :time_us, spread_us = :spread_us, samples = :samples
WHERE device = :device AND problem = :problem AND variant = :variant AND status = 'passed';

-- name: unmark_measurement
DELETE FROM measurements
WHERE device = :device AND problem = :problem AND variant = :variant AND status = 'started';

-- name: measurements
SELECT variant, (SELECT name FROM variants WHERE id = m.variant) AS name, status, time_us, spread_us,
       EXISTS (SELECT 1 FROM rejections AS x WHERE x.device = m.device AND x.variant = m.variant) AS rejected
FROM measurements AS m WHERE device = :device AND problem = :problem;

-- name: rejection
SELECT status FROM rejections WHERE device = :device AND variant = :variant LIMIT 1;

-- name: verdict
SELECT status FROM verdicts
WHERE device = :device AND variant = :variant AND (gate_version = :gate_version OR status <> 'passed');

-- name: put_verdict
INSERT OR REPLACE INTO verdicts (device, variant, gate_version, run, status, detail, reproduce, error, bound, cases)
VALUES (:device, :variant, :gate_version, :run, :status, :detail, iif(:status = 'passed', NULL, :reproduce),
        :error, :bound, :cases);

-- name: unmark_verdict
DELETE FROM verdicts WHERE device = :device AND variant = :variant AND status = 'started';

-- name: title
SELECT t.variant, v.name, t.field FROM titles AS t JOIN variants AS v ON v.id = t.variant
WHERE device = :device AND problem = :problem;

-- name: put_title
INSERT OR REPLACE INTO titles (device, problem, variant, baseline, covers, field, run)
VALUES (:device, :problem, :variant, :baseline, :covers, :field, :run);

-- name: supersede_standings
UPDATE standings SET is_superseded = 1 WHERE problem = :problem AND run IN (SELECT id FROM runs WHERE device = :device);

-- name: put_standing
INSERT OR REPLACE INTO standings
SELECT :problem, :run, :variant, :baseline, :covers, :field, m.time_us, m.spread_us, g.error, g.bound, 0
FROM measurements AS m LEFT JOIN verdicts AS g ON g.device = m.device AND g.variant = m.variant
WHERE m.device = :device AND m.problem = :problem AND m.variant = :variant AND m.time_us IS NOT NULL;

-- name: vendor_time
SELECT variant FROM vendor_timings WHERE device = :device AND problem = :problem;

-- name: put_vendor_time
INSERT OR REPLACE INTO vendor_timings
VALUES (:device, :problem, :run, :name, :time_us, :variant, :beside_us, :ceilings);

-- name: put_resources
INSERT OR REPLACE INTO resources VALUES (:variant, :registers, :shared_bytes, :occupancy);

-- name: put_build
INSERT OR REPLACE INTO builds VALUES (:device, :routine, :name, :run, :variant);

-- name: put_peaks
INSERT OR REPLACE INTO peaks VALUES (:run, :float_flops_per_us, :double_flops_per_us);

-- name: note_skipped_cases
UPDATE measurements SET detail = (SELECT detail FROM verdicts WHERE device = :device AND variant = :variant)
WHERE device = :device AND problem = :problem AND variant = :variant AND status = 'passed';

-- name: winners
SELECT w.device, w.architecture, w.routine, w.type, w.shape, w.covers, w.variant, w.name, w.parameters, w.is_baseline,
       w.time_us, w.spread_us, w.baseline_us, w.error, w.bound, w.bytes, w.flops,
       g.detail AS gate_detail, x.function AS vendor_function, x.time_us AS vendor_us,
       x.time_us / iif(x.variant = w.variant, x.beside_us, w.time_us) AS vendor_ratio
FROM winners AS w
JOIN devices AS d ON d.name = w.device
JOIN verdicts AS g ON g.device = d.id AND g.variant = w.variant
JOIN problems AS p ON (p.routine, p.type, p.shape) = (w.routine, w.type, w.shape)
LEFT JOIN vendor_timings AS x ON x.device = d.id AND x.problem = p.id
ORDER BY w.device, w.routine, instr('sdcz', w.type), w.type, w.bytes, w.shape;

-- name: devices
SELECT * FROM devices ORDER BY name;

-- name: models
SELECT device, group_concat(DISTINCT model) AS model FROM runs GROUP BY device;

-- From here on, :architectures, :routine and :type may be null for all.

-- name: tuned_devices
SELECT * FROM devices
WHERE backend <> 'imported' AND gfx_override IS NULL
    AND (:architectures IS NULL OR architecture IN (SELECT value FROM json_each(:architectures)))
ORDER BY name;

-- name: last_run
SELECT nullif(model, '') AS model, driver_version, nullif(compiler, '') AS compiler, nullif(started, '') AS date
FROM runs WHERE device = :device ORDER BY started DESC, process DESC LIMIT 1;

-- name: recorded_verdicts
WITH wanted AS MATERIALIZED (
    SELECT id, name FROM variants
    WHERE :routine IS NULL
       OR routine = :routine AND type = :type AND target IN (SELECT value FROM json_each(:architectures))
)
SELECT g.device, v.name, g.variant, g.status, nullif(g.gate_version, 0) AS gate_version, g.error, g.bound, g.cases,
       g.detail, k.registers, k.shared_bytes, k.occupancy, 0 AS later
FROM wanted AS v CROSS JOIN verdicts AS g ON g.variant = v.id LEFT JOIN resources AS k ON k.variant = v.id
WHERE g.status NOT IN ('started', 'skipped', 'compile_error')
UNION ALL
SELECT m.device, v.name, m.variant, min(m.status), NULL, NULL, NULL, NULL, NULL,
       k.registers, k.shared_bytes, k.occupancy, 1
FROM wanted AS v CROSS JOIN measurements AS m INDEXED BY measurements_not_passed ON m.variant = v.id
LEFT JOIN resources AS k ON k.variant = v.id
WHERE m.status <> 'passed' AND m.status NOT IN ('started', 'skipped', 'compile_error')
GROUP BY m.device, m.variant
ORDER BY later;

-- Only a variant that has won some shape, or a baseline, can be in a library already.

-- name: recorded_times
WITH held AS MATERIALIZED (
    SELECT t.*, p.routine, p.type, p.shape FROM problems AS p CROSS JOIN devices AS d
    CROSS JOIN titles AS t ON t.device = d.id AND t.problem = p.id
    WHERE (:routine IS NULL OR (p.routine, p.type) = (:routine, :type))
        AND (:architectures IS NULL OR d.architecture IN (SELECT value FROM json_each(:architectures)))
), holders AS MATERIALIZED (
    SELECT device, routine, type, variant FROM held UNION SELECT device, routine, type, baseline FROM held
)
SELECT t.device, t.problem, t.routine, t.type, t.shape, t.covers, nullif(t.baseline, '') AS baseline,
       b.time_us AS baseline_us, v.name, m.variant, m.time_us, round(m.spread_us, 3) AS spread_us,
       x.function AS vendor_function, x.time_us AS vendor_us,
       iif(x.variant = t.variant, x.beside_us, NULL) AS beside_vendor_us, x.ceilings AS vendor_ceilings
FROM held AS t
CROSS JOIN measurements AS w ON w.device = t.device AND w.problem = t.problem AND w.variant = t.variant
CROSS JOIN holders AS h ON (h.device, h.routine, h.type) = (t.device, t.routine, t.type)
CROSS JOIN measurements AS m ON m.device = t.device AND m.problem = t.problem AND m.variant = h.variant
CROSS JOIN verdicts AS g ON g.device = t.device AND g.variant = m.variant AND g.status = 'passed'
CROSS JOIN variants AS v ON v.id = m.variant
LEFT JOIN measurements AS b ON b.device = t.device AND b.problem = t.problem AND b.variant = t.baseline
LEFT JOIN vendor_timings AS x ON x.device = t.device AND x.problem = t.problem
WHERE m.time_us <= :tolerance * w.time_us
ORDER BY t.device, t.problem, m.variant <> t.variant, round(m.time_us, 3), m.variant;

-- name: fallback
SELECT v.name AS reserve_name, m.variant AS reserve, m.time_us AS reserve_us
FROM variants AS w CROSS JOIN measurements AS m CROSS JOIN variants AS v ON v.id = m.variant
WHERE w.id = :variant AND m.device = :device AND m.problem = :problem AND m.time_us <= :range * :time_us
    AND NOT v.is_baseline AND json_extract(v.parameters, '$.algorithm') <> json_extract(w.parameters, '$.algorithm')
ORDER BY round(m.time_us, 3), m.variant LIMIT 1;

-- Of several builds of one name, only the latest counts. :listed is a JSON list of the names to leave out.

-- name: near_winners
SELECT name, variant, time_us
FROM (SELECT v.name, m.variant, m.time_us, row_number() OVER (
          PARTITION BY v.name ORDER BY r.boot = 'imported', r.started DESC, m.time_us, m.variant) AS age
      FROM measurements AS m CROSS JOIN variants AS v ON v.id = m.variant CROSS JOIN runs AS r ON r.id = m.run
      WHERE m.device = :device AND m.problem = :problem AND NOT v.is_baseline) AS latest
WHERE age = 1 AND time_us <= :slowest_us AND name NOT IN (SELECT value FROM json_each(:listed))
    AND NOT EXISTS (SELECT 1 FROM rejections AS x WHERE x.device = :device AND x.variant = latest.variant)
ORDER BY round(time_us, 3), variant LIMIT :most;

-- name: setbacks
SELECT variant, name, is_baseline, status, min(detail) AS detail, reproduce FROM results
WHERE device = :name AND status NOT IN ('passed', 'started')
GROUP BY variant, status ORDER BY name;

-- name: results_of_problem
SELECT r.*, r.variant IN (
    SELECT variant FROM winners
    WHERE device = :name AND (routine, type, shape) = (SELECT routine, type, shape FROM problems WHERE id = :problem)
) AS is_winner
FROM problems AS p CROSS JOIN results AS r ON (r.routine, r.type, r.shape) = (p.routine, p.type, p.shape)
WHERE p.id = :problem AND r.device = :name ORDER BY r.name;

-- name: imported_problems
SELECT d.id AS device, d.name, p.id AS problem, p.routine, p.shape FROM problems AS p CROSS JOIN devices AS d
WHERE p.routine IN (SELECT value FROM json_each(:routines)) AND p.type = '' AND d.backend = 'imported'
    AND EXISTS (SELECT 1 FROM measurements WHERE device = d.id AND problem = p.id AND status = 'passed')
ORDER BY d.name, p.routine, p.shape;

-- name: imported_times
SELECT v.parameters, m.time_us FROM measurements AS m JOIN variants AS v ON v.id = m.variant
WHERE m.device = :device AND m.problem = :problem AND m.status = 'passed' ORDER BY m.time_us, v.name;

-- The problems of which other devices have at least :least results. It reads no more of them than that. Times on the
-- host say nothing of a GPU.

-- name: history_sources
SELECT d.id AS device, d.architecture, p.id AS problem, p.shape FROM problems AS p CROSS JOIN devices AS d
WHERE p.routine IN (SELECT value FROM json_each(:routines)) AND p.type = :type
    AND d.name <> :name AND d.backend <> 'host'
    AND (SELECT 1 FROM measurements WHERE device = d.id AND problem = p.id LIMIT 1 OFFSET :least - 1)
ORDER BY d.name, p.routine, p.shape;

-- name: history_times
SELECT v.parameters, v.is_baseline,
       iif(g.status NOT IN ('passed', 'started', 'skipped', 'interrupted'), NULL, m.time_us) AS time_us
FROM measurements AS m CROSS JOIN variants AS v ON v.id = m.variant
LEFT JOIN verdicts AS g ON g.variant = m.variant AND g.device = m.device
WHERE m.device = :device AND m.problem = :problem AND m.status NOT IN ('started', 'skipped', 'interrupted');
