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
