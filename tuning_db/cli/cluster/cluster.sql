-- The statements of searches that several GPUs or tasks share. A run that did a part of one says which after its
-- process: "PID@START one of 4 GPUs", or "PID@START shard 3/8, then COMMAND".

-- name: origins
SELECT m.variant, m.run FROM measurements AS m CROSS JOIN runs AS r ON r.id = m.run
WHERE m.device = :device AND m.problem = :problem AND r.process GLOB '* *';

-- name: note_attempt
UPDATE measurements SET detail = :detail WHERE device = :device AND problem = :problem AND variant = :variant;

-- name: settle_attempts
UPDATE TABLE
SET status = iif(detail = :first, 'skipped', 'interrupted'), detail = :cut_short || iif(detail = :first, '', ', twice')
WHERE status <> 'passed' AND status = 'started' AND detail IN (:first, :second) AND run = ifnull(:run, run);

-- name: suspects
SELECT variant FROM measurements WHERE status <> 'passed' AND device = :device AND detail = :cut_short
UNION SELECT variant FROM verdicts WHERE device = :device AND detail = :cut_short;

-- name: forgettable_setbacks
SELECT device, variant, run FROM measurements
WHERE status <> 'passed' AND status IN ('skipped', 'compile_error', 'interrupted', 'timeout', 'crash')
UNION
SELECT device, variant, run FROM verdicts
WHERE status IN ('skipped', 'compile_error', 'interrupted', 'timeout', 'crash');

-- name: forget_setback
DELETE FROM TABLE WHERE device = :device AND variant = :variant AND run = :run
    AND status <> 'passed' AND status IN ('skipped', 'compile_error', 'interrupted', 'timeout', 'crash');

-- name: check_soundness
SELECT quick_check AS outcome FROM pragma_quick_check(1);

-- name: shard_runs
SELECT DISTINCT process FROM runs WHERE process GLOB '* shard *';

-- A shape awaits its finals if a shard has timed a sound candidate since the last winner was named.

-- name: awaiting_finals
SELECT DISTINCT d.name AS device, r.process, m.problem
FROM measurements AS m
CROSS JOIN runs AS r ON r.id = m.run
CROSS JOIN devices AS d ON d.id = m.device
WHERE r.process GLOB '* shard *' AND m.status = 'passed'
    AND NOT EXISTS (SELECT 1 FROM rejections AS x WHERE x.device = m.device AND x.variant = m.variant)
    AND NOT EXISTS (SELECT 1 FROM titles AS t JOIN runs AS named ON named.id = t.run
                    WHERE t.device = m.device AND t.problem = m.problem AND named.started >= r.started)
ORDER BY d.name, r.process;
