-- name: workload_detail
SELECT detail FROM measurements WHERE device = :device AND problem = :problem AND variant = :variant;
