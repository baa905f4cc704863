-- The statements of the commands that only read. :devices and :problems are a Selection.

-- name: kinds_of_problem
SELECT routine, type, min(shape) AS shape FROM problems GROUP BY routine, type;

-- name: problems_of_kinds
SELECT DISTINCT p.id, p.shape, t.covers
FROM problems AS p
LEFT JOIN titles AS t ON t.problem = p.id AND t.device IN (SELECT value FROM json_each(:devices))
WHERE (p.routine, p.type) IN (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(:kinds));

-- name: limits
SELECT * FROM limits;

-- This is the view `winners`, by ids. With +, a list is only tested against, never searched through.

-- name: selected_winners
SELECT d.name AS device, p.routine, p.type, p.shape, t.covers, t.variant, v.name, m.time_us, m.spread_us,
       b.time_us AS baseline_us, g.error, g.bound, p.bytes, p.flops, r.function AS vendor_function,
       r.time_us AS vendor_us, r.time_us / iif(r.variant = t.variant, r.beside_us, m.time_us) AS vendor_ratio
FROM devices AS d
CROSS JOIN titles AS t ON t.device = d.id
CROSS JOIN problems AS p ON p.id = t.problem
CROSS JOIN variants AS v ON v.id = t.variant
CROSS JOIN measurements AS m ON m.device = t.device AND m.problem = t.problem AND m.variant = t.variant
CROSS JOIN verdicts AS g ON g.variant = t.variant AND g.device = t.device AND g.status = 'passed'
LEFT JOIN measurements AS b ON b.device = t.device AND b.problem = t.problem AND b.variant = t.baseline
LEFT JOIN vendor_timings AS r ON r.device = t.device AND r.problem = t.problem
WHERE d.id IN (SELECT value FROM json_each(:devices)) AND +t.problem IN (SELECT value FROM json_each(:problems))
    AND NOT EXISTS (SELECT 1 FROM measurements AS x INDEXED BY measurements_not_passed
                    WHERE x.variant = t.variant AND x.device = t.device
                        AND x.status <> 'passed' AND x.status NOT IN ('started', 'skipped'))
ORDER BY d.name, p.routine, instr('sdcz', p.type), p.type, p.bytes, p.shape;

-- Another tuner's problem has no type.

-- name: fastest_imported
SELECT d.name AS device, p.routine, p.type, p.shape, f.variant, v.name, f.time_us, f.spread_us, f.detail,
       p.bytes, p.flops
FROM (SELECT device, problem, variant, min(time_us) AS time_us, spread_us, detail FROM measurements
      WHERE device IN (SELECT value FROM json_each(:devices)) AND time_us > 0
          AND problem IN (SELECT id FROM problems WHERE type = '' AND id IN (SELECT value FROM json_each(:problems)))
      GROUP BY device, problem) AS f
JOIN devices AS d ON d.id = f.device
JOIN problems AS p ON p.id = f.problem
JOIN variants AS v ON v.id = f.variant
ORDER BY 1, 2;

-- name: problems_timed
SELECT p.id, p.routine, p.type, p.shape, t.covers, d.name AS device
FROM devices AS d CROSS JOIN problems AS p LEFT JOIN titles AS t ON t.device = d.id AND t.problem = p.id
WHERE d.id IN (SELECT value FROM json_each(:devices)) AND p.id IN (SELECT value FROM json_each(:problems))
    AND EXISTS (SELECT 1 FROM measurements WHERE device = d.id AND problem = p.id AND time_us > 0)
ORDER BY p.routine, instr('sdcz', p.type), p.type, p.bytes, p.shape;

-- Of the current builds that the device has not rejected. Another tuner's variant has only one build.

-- name: standing_times
SELECT m.problem, v.name, m.time_us FROM measurements AS m CROSS JOIN variants AS v ON v.id = m.variant
WHERE m.device IN (SELECT value FROM json_each(:devices)) AND m.problem IN (SELECT value FROM json_each(:problems))
    AND m.time_us > 0
    AND (v.type = '' OR m.device || ' ' || m.variant IN current_builds
         AND NOT EXISTS (SELECT 1 FROM rejections AS x WHERE x.device = m.device AND x.variant = m.variant));

-- name: selected_history
SELECT h.*, p.bytes, p.flops
FROM history AS h JOIN problems AS p ON (p.routine, p.type, p.shape) = (h.routine, h.type, h.shape)
WHERE h.run = :run AND p.id IN (SELECT value FROM json_each(:problems))
ORDER BY h.routine, h.type, p.bytes, h.shape;

-- name: run_numbers
SELECT run FROM tuning_runs;

-- The full gate's verdict has no shape, so it counts for those on which its variant was timed.

-- name: selected_failures
SELECT f.status, f.device, f.routine, f.type, f.shape, f.name, f.variant, f.passes_on, f.detail, f.reproduce
FROM failures AS f JOIN devices AS d ON d.name = f.device
WHERE d.id IN (SELECT value FROM json_each(:devices))
    AND (f.routine, f.type) IN (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(:kinds))
    AND (NOT :is_sized OR EXISTS (
        SELECT 1 FROM measurements AS m JOIN problems AS p ON p.id = m.problem
        WHERE m.device = d.id AND m.variant = f.variant AND m.problem IN (SELECT value FROM json_each(:problems))
            AND p.shape = coalesce(f.shape, p.shape)))
ORDER BY f.passes_on IS NULL, f.status, f.device, f.name, f.shape;

-- name: runners_up
SELECT v.name, m.variant, m.time_us, m.spread_us
FROM devices AS d
CROSS JOIN problems AS p
CROSS JOIN measurements AS m ON m.device = d.id AND m.problem = p.id
JOIN variants AS v ON v.id = m.variant
WHERE d.name = :device AND (p.routine, p.type, p.shape) = (:routine, :type, :shape) AND m.time_us IS NOT NULL
ORDER BY m.time_us, v.name;

-- name: views
SELECT v.value AS view, (SELECT group_concat(name, ', ') FROM pragma_table_info(v.value)) AS columns
FROM json_each('["results", "winners", "failures", "history", "tuning_runs", "limits", "vendor_times"]') AS v;

-- name: devices_tuned_for
SELECT * FROM devices AS d
WHERE gfx_override IS NULL AND EXISTS (
    SELECT 1 FROM problems AS p CROSS JOIN titles AS t ON t.device = d.id AND t.problem = p.id
    WHERE p.routine = :routine AND p.type = :type);
