# A test is quick unless it is named here. docs/building.md has each tier's command and its budget.

# Up to a minute or so each: CI runs these too.
set(slow_tests
  barriers check_arguments check_findings check_waves code_objects contribute conversions_gate cuda_source
  dialect_on_amd dialect_on_host dialect_on_nvidia drafts exchange family_file gate gesvd_cases/winners gesvd_gate
  gesvd_lapack/winners gesvd_numerics gesvd_winners gpus guides hip_launch hip_source hip_tuning hosted_source install
  instructions known layout_gate level1_gate level3_gate level3_numerics level3_plans lu_cases/winners
  lu_exchange/winners lu_gate lu_netlib lu_numerics lu_winners merge near_winners netlib new_routine own_cases own_gate
  own_identity own_space plans planted_bugs preload_dense python_opinfo python_tune_kernel python_wheel qr_gate
  qr_numerics rebuilt_routine records released_templates report_page rounding sampled_blocks shards shipping
  solvers_gate syev_cases/winners syev_exchange/winners syev_gate syev_numerics syev_winners t1 takes_on_host tiles
  tutorial vendor_times workload_tuning)

# Minutes each, or with daemons of their own: only `./run test --all` runs these.
set(long_tests hip_versions mutation occupancy planted real_libraries released_packs slurm slurm_gpus survival
               whole_library)

# What CI runs again under the sanitizers, beside every test that is written in C.
set(sanitized_tests accesses packs shipped_library workload_fuzz)

function(hone_label_test name)
  foreach(label slow long sanitized)
    if(name IN_LIST ${label}_tests)
      set_property(TEST ${name} APPEND PROPERTY LABELS ${label})
    endif()
  endforeach()
endfunction()
