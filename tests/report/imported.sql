-- What another tuner leaves: 2,000 variants of one problem. The time is (1 + tile), and three times that in columns.

INSERT INTO devices VALUES (1, 'A100', 'imported', 'A100', 0, 0, 0, NULL);
INSERT INTO runs VALUES (1, 1, '2026-01-01T00:00:00Z', 'A100', NULL, NULL, NULL, '', '0', NULL, '', '');
INSERT INTO problems VALUES (1, 'convolution', '', '{}', 0, 0);

WITH RECURSIVE numbers (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM numbers WHERE i < 1999)
INSERT INTO variants
SELECT i, 'convolution', '', 'convolution_' || i, '', json_object(
    'tile', i % 100, 'layout', iif(i / 100 % 2, 'columns', 'rows'), 'padded', json(iif(i / 200 % 2, 'true', 'false')),
    'grid', json_array(i / 400, 1), 'unset', NULL
), 0 FROM numbers;

INSERT INTO measurements (device, run, problem, variant, status, time_us)
SELECT 1, 1, 1, id, 'passed', (1 + id % 100) * iif(id / 100 % 2, 3, 1) FROM variants;
