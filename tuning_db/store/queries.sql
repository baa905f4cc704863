-- Each statement follows a line that names it.

-- name: identify
SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) AS objects
FROM pragma_application_id, pragma_user_version;

-- name: add_device
INSERT INTO devices (name, backend, architecture, units, wave, shared_bytes, gfx_override)
VALUES (:stored_name, :backend, :architecture, :units, :wave, :shared_bytes, :gfx_override)
ON CONFLICT (name) DO UPDATE SET name = name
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
SELECT variant, status, time_us, spread_us,
       EXISTS (SELECT 1 FROM rejections AS x WHERE x.device = m.device AND x.variant = m.variant) AS rejected
FROM measurements AS m WHERE device = :device AND problem = :problem;

-- name: rejection
SELECT status FROM rejections WHERE device = :device AND variant = :variant LIMIT 1;

-- name: verdict
SELECT status FROM verdicts
WHERE device = :device AND variant = :variant AND (gate_version >= :gate_version OR status <> 'passed');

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

-- name: put_peaks
INSERT OR REPLACE INTO peaks VALUES (:run, :float_flops_per_us, :double_flops_per_us);

-- name: note_skipped_cases
UPDATE measurements SET detail = (SELECT detail FROM verdicts WHERE device = :device AND variant = :variant)
WHERE device = :device AND problem = :problem AND variant = :variant AND status = 'passed';

-- name: winners
SELECT w.*, g.detail AS gate_detail
FROM winners AS w
JOIN devices AS d ON d.name = w.device
JOIN verdicts AS g ON g.device = d.id AND g.variant = w.variant
ORDER BY w.device, w.routine, instr('sdcz', w.type), w.type, w.bytes, w.shape;

-- name: devices
SELECT * FROM devices ORDER BY name;

-- name: last_run
SELECT model, driver_version, compiler, started AS date FROM runs WHERE device = :device ORDER BY started DESC, process LIMIT 1;

-- name: recorded_verdicts
SELECT v.name, g.variant, g.status, g.gate_version, g.error, g.bound, g.cases, g.detail
FROM verdicts AS g JOIN variants AS v ON v.id = g.variant
WHERE g.device = :device AND g.status = 'passed'
UNION ALL
SELECT v.name, x.variant, min(x.status), NULL, NULL, NULL, NULL, NULL
FROM rejections AS x JOIN variants AS v ON v.id = x.variant
WHERE x.device = :device AND x.status <> 'compile_error'
GROUP BY x.variant;

-- name: recorded_times
SELECT t.problem, p.routine, p.type, p.shape, t.covers, b.time_us AS baseline_us,
       v.name, m.variant, m.time_us, round(m.spread_us, 3) AS spread_us
FROM titles AS t
JOIN problems AS p ON p.id = t.problem
JOIN measurements AS w ON w.device = t.device AND w.problem = t.problem AND w.variant = t.variant
JOIN measurements AS m ON m.device = t.device AND m.problem = t.problem AND m.time_us <= :tolerance * w.time_us
JOIN verdicts AS g ON g.device = t.device AND g.variant = m.variant AND g.status = 'passed'
JOIN variants AS v ON v.id = m.variant
LEFT JOIN measurements AS b ON b.device = t.device AND b.problem = t.problem AND b.variant = t.baseline
WHERE t.device = :device
    AND (m.variant = t.baseline OR m.variant IN (SELECT variant FROM titles WHERE device = :device))
ORDER BY p.id, m.variant <> t.variant, m.time_us, m.variant;

-- name: setbacks
SELECT variant, name, is_baseline, status, min(detail) AS detail, reproduce FROM results
WHERE device = :name AND status NOT IN ('passed', 'started')
GROUP BY variant, status ORDER BY name;
