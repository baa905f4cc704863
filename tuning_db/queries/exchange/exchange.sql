-- The statements of merge, import and export.

-- name: attach_source
ATTACH :path AS source;

-- name: copy_into
VACUUM main INTO :path;

-- name: count_results
SELECT count(*) AS count FROM measurements;

-- name: count_selected
SELECT count(*) AS count FROM measurements
WHERE device IN (SELECT value FROM json_each(:devices)) AND problem IN (SELECT value FROM json_each(:problems));

-- name: exported_results
SELECT d.name AS device, p.routine, p.type, p.shape, m.variant, v.name, v.parameters, v.is_baseline,
       m.status, m.time_us, m.spread_us, m.samples, m.error, m.bound, m.detail, m.reproduce, g.status AS gate,
       r.started AS date, r.model, r.pci_id, r.pci_address, r.driver_version, r.compiler,
       k.registers, k.shared_bytes, k.occupancy
FROM measurements AS m
JOIN devices AS d ON d.id = m.device
JOIN problems AS p ON p.id = m.problem
JOIN variants AS v ON v.id = m.variant
JOIN runs AS r ON r.id = m.run
LEFT JOIN resources AS k ON k.variant = m.variant
LEFT JOIN verdicts AS g ON g.variant = m.variant AND g.device = m.device AND g.status NOT IN ('started', 'skipped')
WHERE m.device IN (SELECT value FROM json_each(:devices)) AND m.problem IN (SELECT value FROM json_each(:problems))
    AND m.status <> 'started'
ORDER BY d.name, p.routine, p.type, p.shape, v.name, m.variant;

-- name: import_run
INSERT INTO runs (device, started, model, pci_address, pci_id, driver_version, compiler, hone_version,
                  copy_bytes_per_us, boot, process)
VALUES (:device, ifnull(strftime('%Y-%m-%dT%H:%M:%SZ', nullif(:date, 'now')), ''), ifnull(:model, ''), :pci_address,
        :pci_id, :driver_version, ifnull(:compiler, ''), '', :bytes_per_us, 'imported', '')
RETURNING id;

-- name: import_result
INSERT OR IGNORE INTO measurements
VALUES (:device, :problem, :variant, :run, :status, :detail, :reproduce, :error, :bound,
        :time_us, :spread_us, :samples);

-- name: import_best_result
INSERT INTO measurements
VALUES (:device, :problem, :variant, :run, :status, :detail, :reproduce, :error, :bound,
        :time_us, :spread_us, :samples)
ON CONFLICT (device, problem, variant) DO UPDATE
SET (run, status, detail, reproduce, error, bound, time_us, spread_us, samples) = (:run, :status, :detail, :reproduce,
    :error, :bound, :time_us, :spread_us, :samples)
WHERE status = 'skipped' OR status = 'passed' AND (:status NOT IN ('passed', 'skipped') OR :time_us < time_us);
