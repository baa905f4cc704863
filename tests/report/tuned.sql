-- Two devices with round numbers. The GPU copies 1,000 GB/s and computes 2,000 GFLOP/s in float.

INSERT INTO devices VALUES (1, 'gfx90a-104cu', 'hip', 'gfx90a', 104, 64, 65536, NULL),
                           (2, 'host', 'host', 'host', 2, 32, 65536, NULL);
INSERT INTO runs VALUES (1, 1, '2026-01-01T00:00:00Z', 'MI210', NULL, NULL, 1, 'clang', '0', 1e6, 'boot', '1'),
                        (2, 2, '2026-01-02T00:00:00Z', 'A CPU', NULL, NULL, 1, 'cc', '0', 1e4, 'boot', '2');
INSERT INTO peaks VALUES (1, 2e6, 1e6);

INSERT INTO problems VALUES
    (1, 'nrm2', 's', '{"batch":1,"n":1000}', 4e3, 2e3),
    (2, 'nrm2', 's', '{"batch":1,"n":1000000}', 4e6, 2e6),
    (3, 'nrm2', 'd', '{"batch":1,"n":1000}', 8e3, 2e3),
    (4, 'potrf', 's', '{"batch":1000,"n":8,"upper":0}', 1e6, 1e6),
    (5, 'potrf', 's', '{"batch":100,"n":64,"upper":0}', 1e6, 1e7),
    (6, 'potrf', 's', '{"batch":10,"n":64,"upper":0}', 1e5, 1e6),
    (7, 'potrf', 'd', '{"batch":1000,"n":8,"upper":0}', 2e6, 1e6);

INSERT INTO variants VALUES
    ('base', 'nrm2', 's', 'nrm2_base', 'gfx90a', '{"threads":256,"packs":1,"fixed":1}', 1),
    ('wide', 'nrm2', 's', 'nrm2_wide', 'gfx90a', '{"threads":256,"packs":4,"fixed":1}', 0),
    ('slim', 'nrm2', 's', 'nrm2_slim', 'gfx90a', '{"threads":64,"packs":4,"fixed":1}', 0),
    ('wrong', 'nrm2', 's', 'nrm2_wrong', 'gfx90a', '{"threads":32,"packs":4,"fixed":1}', 0),
    ('racy', 'nrm2', 's', 'nrm2_racy', 'gfx90a', '{"threads":128,"packs":4,"fixed":1}', 0),
    ('racy on host', 'nrm2', 's', 'nrm2_racy', 'host', '{"threads":128,"packs":4,"fixed":1}', 0),
    ('double', 'nrm2', 'd', 'nrm2_double', 'gfx90a', '{}', 1),
    ('tile', 'potrf', 's', 'potrf_tile', 'gfx90a', '{}', 1),
    ('double tile', 'potrf', 'd', 'potrf_double_tile', 'gfx90a', '{}', 1),
    ('untimed', 'sytrf', 'z', 'sytrf_untimed', 'gfx90a', '{}', 0);

-- The two that are rejected have the best times, which must count nowhere.
INSERT INTO measurements (device, run, problem, variant, status, error, bound, time_us) VALUES
    (1, 1, 1, 'base', 'passed', 1e-8, 1e-6, 4),
    (1, 1, 1, 'wide', 'passed', 2e-8, 1e-6, 2),
    (1, 1, 1, 'slim', 'passed', 1e-8, 1e-6, 8),
    (1, 1, 1, 'wrong', 'passed', 1e-8, 1e-6, 0.5),
    (1, 1, 2, 'base', 'passed', 5e-8, 1e-6, 40),
    (1, 1, 2, 'wide', 'passed', 1e-8, 1e-6, 5),
    (1, 1, 2, 'slim', 'passed', 1e-8, 1e-6, 40),
    (1, 1, 2, 'wrong', 'inaccurate', 3e-5, 1e-6, NULL),
    (1, 1, 2, 'racy', 'passed', 9e-7, 1e-6, 1),
    (1, 1, 3, 'double', 'passed', NULL, NULL, 4),
    (1, 1, 4, 'tile', 'passed', NULL, NULL, 10),
    (1, 1, 5, 'tile', 'passed', NULL, NULL, 20),
    (1, 1, 6, 'tile', 'passed', NULL, NULL, 25),
    (1, 1, 7, 'double tile', 'passed', NULL, NULL, 10),
    (2, 2, 1, 'racy on host', 'passed', 1e-8, 1e-6, 8);

INSERT INTO verdicts (device, run, gate_version, variant, status, detail, reproduce, error, bound) VALUES
    (1, 1, 1, 'wide', 'passed', NULL, NULL, 2e-7, 1e-6),
    (1, 1, 1, 'racy', 'race', 'lanes in reverse', 'hone verify nrm2', NULL, NULL),
    (1, 1, 1, 'untimed', 'race', NULL, NULL, NULL, NULL);

INSERT INTO titles VALUES (1, 1, 'wide', 'base', '{"n":[0,9999]}', '', 1),
                          (1, 2, 'wide', 'base', '{"n":[10000,9999999]}', '', 1);
