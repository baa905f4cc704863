-- From format 2 to 3. It only adds, so that it can also be laid over a database that must not be written.

-- The vendor's library on a problem, and the winner of that moment, timed in turns.
CREATE TABLE vendor_timings (
    device INTEGER NOT NULL,
    problem INTEGER NOT NULL,
    run INTEGER NOT NULL,
    function TEXT NOT NULL,
    time_us REAL NOT NULL,
    variant TEXT, -- null if a record has kept only the vendor's time
    beside_us REAL,
    ceilings TEXT, -- JSON: above any of these sizes the winner's range is the vendor's
    PRIMARY KEY (device, problem)
) WITHOUT ROWID;

-- A winner that has come since is compared by its own time.
CREATE VIEW vendor_times AS
SELECT d.name AS device, d.architecture, p.routine, p.type, p.shape, x.function, x.time_us AS vendor_us,
       t.variant, v.name, iif(x.variant = t.variant, x.beside_us, m.time_us) AS hone_us,
       x.time_us / iif(x.variant = t.variant, x.beside_us, m.time_us) AS ratio, x.ceilings, r.started AS date
FROM vendor_timings AS x
JOIN devices AS d ON d.id = x.device
JOIN problems AS p ON p.id = x.problem
JOIN runs AS r ON r.id = x.run
LEFT JOIN titles AS t ON t.device = x.device AND t.problem = x.problem
LEFT JOIN measurements AS m ON m.device = t.device AND m.problem = t.problem AND m.variant = t.variant
LEFT JOIN variants AS v ON v.id = t.variant;
