-- Adds the attached database `source` to the main one. Each conflict goes to the greater of the two rows in an order
-- that depends on their contents alone, so the outcome is the same in any order and any number of times.
-- RANK(status) stands for the weight of a status: a rejection outweighs a pass, and a pass any setback.

INSERT INTO devices (name, backend, architecture, units, wave, shared_bytes, gfx_override)
SELECT name, backend, architecture, units, wave, shared_bytes, gfx_override FROM source.devices WHERE true ORDER BY name
ON CONFLICT (name) DO UPDATE
SET (backend, architecture, units, wave, shared_bytes, gfx_override) = (excluded.backend, excluded.architecture,
    excluded.units, excluded.wave, excluded.shared_bytes, excluded.gfx_override)
WHERE (excluded.units, excluded.wave, excluded.shared_bytes, excluded.architecture, ifnull(excluded.gfx_override, ''))
    > (units, wave, shared_bytes, architecture, ifnull(gfx_override, ''));

INSERT INTO problems (routine, type, shape, bytes, flops)
SELECT routine, type, shape, bytes, flops FROM source.problems WHERE true ORDER BY routine, type, shape
ON CONFLICT (routine, type, shape) DO UPDATE SET bytes = max(bytes, excluded.bytes), flops = max(flops, excluded.flops);

INSERT INTO variants SELECT id, routine, type, name, target, parameters, is_baseline FROM source.variants WHERE true
ON CONFLICT (id) DO UPDATE
SET (routine, type, name, target, parameters, is_baseline) = (excluded.routine, excluded.type, excluded.name,
    excluded.target, excluded.parameters, excluded.is_baseline)
WHERE (length(excluded.parameters), excluded.parameters, excluded.name, excluded.target, excluded.is_baseline)
    > (length(parameters), parameters, name, target, is_baseline);

-- From the source's ids to this database's. A reference to a row that is missing becomes NULL, which is refused.
CREATE TEMP TABLE device_ids (old INTEGER PRIMARY KEY, new INTEGER);
CREATE TEMP TABLE problem_ids (old INTEGER PRIMARY KEY, new INTEGER);
CREATE TEMP TABLE run_ids (old INTEGER PRIMARY KEY, new INTEGER);
CREATE TEMP TABLE run_order (run INTEGER PRIMARY KEY, position INTEGER);

INSERT INTO device_ids SELECT s.id, d.id FROM source.devices AS s JOIN main.devices AS d USING (name);
INSERT INTO problem_ids
SELECT s.id, p.id FROM source.problems AS s JOIN main.problems AS p USING (routine, type, shape);

INSERT INTO runs (device, started, boot, process, model, pci_address, pci_id, driver_version, compiler, hone_version,
                  copy_bytes_per_us)
SELECT d.new, started, boot, process, model, pci_address, pci_id, driver_version, compiler, hone_version,
       copy_bytes_per_us
FROM source.runs LEFT JOIN device_ids AS d ON d.old = device
EXCEPT
SELECT device, started, boot, process, model, pci_address, pci_id, driver_version, compiler, hone_version,
       copy_bytes_per_us
FROM main.runs;

INSERT INTO run_ids
SELECT s.id, min(r.id) FROM source.runs AS s JOIN device_ids AS d ON d.old = s.device
JOIN main.runs AS r ON (r.device, r.started, r.boot, r.process, r.model, r.compiler, r.hone_version)
                     = (d.new, s.started, s.boot, s.process, s.model, s.compiler, s.hone_version)
    AND (r.pci_address, r.pci_id, r.driver_version, r.copy_bytes_per_us)
     IS (s.pci_address, s.pci_id, s.driver_version, s.copy_bytes_per_us)
GROUP BY s.id;

-- What was measured into a database comes before what was imported, and then the later before the earlier.
INSERT INTO run_order
SELECT id, row_number() OVER (ORDER BY boot <> 'imported', started, boot, process, pci_address, copy_bytes_per_us,
                                       model, compiler, driver_version)
FROM main.runs;

INSERT INTO peaks
SELECT r.new, k.float_flops_per_us, k.double_flops_per_us FROM source.peaks AS k JOIN run_ids AS r ON r.old = k.run
WHERE true ON CONFLICT DO NOTHING;

INSERT INTO measurements
SELECT d.new, p.new, m.variant, r.new, m.status, m.detail, m.reproduce, m.error, m.bound, m.time_us, m.spread_us,
       m.samples
FROM source.measurements AS m
LEFT JOIN device_ids AS d ON d.old = m.device
LEFT JOIN problem_ids AS p ON p.old = m.problem
LEFT JOIN run_ids AS r ON r.old = m.run
WHERE true
ON CONFLICT (device, problem, variant) DO UPDATE
SET (run, status, detail, reproduce, error, bound, time_us, spread_us, samples) = (excluded.run, excluded.status,
    excluded.detail, excluded.reproduce, excluded.error, excluded.bound, excluded.time_us, excluded.spread_us,
    excluded.samples)
WHERE (RANK(excluded.status), (SELECT position FROM run_order AS o WHERE o.run = excluded.run),
       ifnull(excluded.samples, 0), ifnull(excluded.time_us, 0), excluded.status, ifnull(excluded.detail, ''))
    > (RANK(status), (SELECT position FROM run_order AS o WHERE o.run = measurements.run),
       ifnull(samples, 0), ifnull(time_us, 0), status, ifnull(detail, ''));

INSERT INTO verdicts
SELECT d.new, g.variant, g.gate_version, r.new, g.status, g.detail, g.reproduce, g.error, g.bound, g.cases
FROM source.verdicts AS g
LEFT JOIN device_ids AS d ON d.old = g.device
LEFT JOIN run_ids AS r ON r.old = g.run
WHERE true
ON CONFLICT (variant, device) DO UPDATE
SET (gate_version, run, status, detail, reproduce, error, bound, cases) = (excluded.gate_version, excluded.run,
    excluded.status, excluded.detail, excluded.reproduce, excluded.error, excluded.bound, excluded.cases)
WHERE (RANK(excluded.status), excluded.gate_version = PRESENT_GATE, excluded.gate_version > 0,
       (SELECT position FROM run_order AS o WHERE o.run = excluded.run), excluded.gate_version, excluded.status,
       ifnull(excluded.detail, ''))
    > (RANK(status), gate_version = PRESENT_GATE, gate_version > 0,
       (SELECT position FROM run_order AS o WHERE o.run = verdicts.run), gate_version, status, ifnull(detail, ''));

INSERT INTO standings
SELECT p.new, r.new, s.variant, s.baseline, s.covers, s.field, s.time_us, s.spread_us, s.error, s.bound, s.is_superseded
FROM source.standings AS s
LEFT JOIN problem_ids AS p ON p.old = s.problem
LEFT JOIN run_ids AS r ON r.old = s.run
WHERE true
ON CONFLICT (problem, run) DO UPDATE
SET (variant, baseline, covers, field, time_us, spread_us, error, bound, is_superseded) = (excluded.variant,
    excluded.baseline, excluded.covers, excluded.field, excluded.time_us, excluded.spread_us, excluded.error,
    excluded.bound, excluded.is_superseded)
WHERE (excluded.is_superseded, -excluded.time_us, excluded.variant, excluded.field)
    > (is_superseded, -time_us, variant, field);

INSERT INTO vendor_timings
SELECT d.new, p.new, r.new, x.function, x.time_us, x.variant, x.beside_us, x.ceilings
FROM source.vendor_timings AS x
LEFT JOIN device_ids AS d ON d.old = x.device
LEFT JOIN problem_ids AS p ON p.old = x.problem
LEFT JOIN run_ids AS r ON r.old = x.run
WHERE true
ON CONFLICT (device, problem) DO UPDATE
SET (run, function, time_us, variant, beside_us, ceilings) = (excluded.run, excluded.function, excluded.time_us,
    excluded.variant, excluded.beside_us, excluded.ceilings)
WHERE ((SELECT position FROM run_order AS o WHERE o.run = excluded.run), excluded.time_us, excluded.function,
       ifnull(excluded.variant, ''), ifnull(excluded.beside_us, 0), ifnull(excluded.ceilings, ''))
    > ((SELECT position FROM run_order AS o WHERE o.run = vendor_timings.run), time_us, function,
       ifnull(variant, ''), ifnull(beside_us, 0), ifnull(ceilings, ''));

INSERT INTO resources SELECT variant, registers, shared_bytes, occupancy FROM source.resources WHERE true
ON CONFLICT (variant) DO UPDATE
SET (registers, shared_bytes, occupancy) = (excluded.registers, excluded.shared_bytes, excluded.occupancy)
WHERE (excluded.registers, excluded.shared_bytes, ifnull(excluded.occupancy, 0))
    > (registers, shared_bytes, ifnull(occupancy, 0));

INSERT INTO builds
SELECT d.new, b.routine, b.name, r.new, b.variant
FROM source.builds AS b
LEFT JOIN device_ids AS d ON d.old = b.device
LEFT JOIN run_ids AS r ON r.old = b.run
WHERE true
ON CONFLICT (device, routine, name) DO UPDATE SET (run, variant) = (excluded.run, excluded.variant)
WHERE ((SELECT position FROM run_order AS o WHERE o.run = excluded.run), excluded.variant)
    > ((SELECT position FROM run_order AS o WHERE o.run = builds.run), variant);

-- Of the winners that no later run has replaced, the fastest that has not been rejected stays the winner.
INSERT OR REPLACE INTO titles
SELECT device, problem, variant, baseline, covers, field, run
FROM (SELECT r.device, s.*, row_number() OVER (
          PARTITION BY r.device, s.problem
          ORDER BY s.is_superseded,
                   EXISTS (SELECT 1 FROM main.rejections AS x WHERE x.device = r.device AND x.variant = s.variant),
                   s.time_us, o.position DESC) AS place
      FROM main.standings AS s JOIN main.runs AS r ON r.id = s.run JOIN run_order AS o ON o.run = s.run)
WHERE place = 1;

DROP TABLE device_ids;
DROP TABLE problem_ids;
DROP TABLE run_ids;
DROP TABLE run_order;
