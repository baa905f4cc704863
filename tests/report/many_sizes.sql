-- Beside tuned.sql: asum on 1,000 sizes, of which one, n = 502, comes close to its bound.

INSERT INTO variants VALUES ('sum', 'asum', 's', 'asum_sum', 'gfx90a', '{}', 1);

WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000)
INSERT INTO problems SELECT 1000 + n, 'asum', 's', json_object('batch', 1, 'n', n), 4 * n, n FROM numbers;

INSERT INTO measurements (device, run, problem, variant, status, error, bound, time_us)
SELECT 1, 1, id, 'sum', 'passed', iif(id = 1502, 0.9, 0.01), 1, 1 FROM problems WHERE routine = 'asum';
