-- The statements of `hone report`. :devices and :problems are JSON lists of ids; null is every problem.

-- name: report_views
WITH chosen AS (
    SELECT id, routine, type FROM problems WHERE :problems IS NULL OR id IN (SELECT value FROM json_each(:problems))
), met AS (
    SELECT d.value AS device, p.routine, p.type, p.id AS problem FROM chosen AS p CROSS JOIN json_each(:devices) AS d
    WHERE EXISTS (SELECT 1 FROM measurements WHERE device = d.value AND problem = p.id)
    UNION ALL
    -- The gate can reject a variant before anything is timed.
    SELECT g.device, v.routine, v.type, NULL FROM verdicts AS g CROSS JOIN variants AS v ON v.id = g.variant
    WHERE g.status NOT IN ('passed', 'started', 'skipped') AND g.device IN (SELECT value FROM json_each(:devices))
        AND (:problems IS NULL OR (v.routine, v.type) IN (SELECT routine, type FROM chosen))
)
SELECT device, routine, type, json_group_array(problem) FILTER (WHERE problem IS NOT NULL) AS problems
FROM met GROUP BY device, routine, type ORDER BY routine, instr('sdczhb', type), type;

-- name: report_failures
SELECT d.id AS device, f.routine, f.type, f.shape, f.variant, f.name, f.status, f.detail, f.reproduce, f.passes_on,
       f.is_current
FROM failures AS f
JOIN devices AS d ON d.name = f.device
LEFT JOIN problems AS p ON p.routine = f.routine AND p.type = f.type AND p.shape = f.shape
WHERE d.id IN (SELECT value FROM json_each(:devices))
    AND (:problems IS NULL OR f.shape IS NULL OR p.id IN (SELECT value FROM json_each(:problems)))
-- What is right on one device and wrong on another matters most, and a spill least.
ORDER BY NOT f.is_current, f.status = 'spills', f.passes_on IS NULL, f.name, f.shape;

-- name: report_problems
WITH checks AS (
    SELECT m.problem, m.status = 'passed' AND g.status IS NULL AS passed,
           iif(g.status IS NULL, m.error, g.error) AS error, iif(g.status IS NULL, m.bound, g.bound) AS bound
    FROM measurements AS m
    LEFT JOIN verdicts AS g ON g.variant = m.variant AND g.device = m.device
        AND m.status = 'passed' AND g.status NOT IN ('passed', 'started', 'skipped')
    WHERE m.device = :device AND m.problem IN (SELECT value FROM json_each(:problems))
), totals AS (
    SELECT problem, count(*) AS results,
           max(error / bound) FILTER (WHERE passed) AS worst_passed,
           -- SQLite stores NaN as null, and reads 9e999 as infinity.
           max(coalesce(error / bound, 9e999))
               FILTER (WHERE NOT passed AND coalesce(error, 9e999) > bound) AS worst_rejected
    FROM checks GROUP BY problem
)
SELECT p.id, p.type, p.shape, p.bytes, p.flops, t.results, t.worst_passed, t.worst_rejected
FROM totals AS t CROSS JOIN problems AS p ON p.id = t.problem;

-- name: report_winners
SELECT p.id, w.name, w.covers, x.ceilings, w.time_us, w.baseline_us, w.error / w.bound AS winner_error, x.time_us AS vendor_us,
       x.time_us / iif(x.variant = w.variant, x.beside_us, w.time_us) AS vendor_ratio
FROM json_each(:problems) AS chosen
CROSS JOIN problems AS p ON p.id = chosen.value
CROSS JOIN winners AS w ON w.routine = p.routine AND w.type = p.type AND w.shape = p.shape
LEFT JOIN vendor_timings AS x ON x.device = :device AND x.problem = p.id
WHERE w.device = (SELECT name FROM devices WHERE id = :device);

-- name: report_times
SELECT m.problem, m.time_us, v.name, v.parameters, v.is_baseline
FROM measurements AS m CROSS JOIN variants AS v ON v.id = m.variant
WHERE m.device = :device AND m.problem IN (SELECT value FROM json_each(:problems))
    AND m.time_us > 0 AND m.time_us < 9e999
    AND NOT EXISTS (SELECT 1 FROM rejections AS x WHERE x.device = m.device AND x.variant = m.variant)
ORDER BY m.problem;
