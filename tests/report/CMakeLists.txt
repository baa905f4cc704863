option(HONE_REQUIRE_BROWSER_TESTS "Fail to configure, rather than skip the browser tests, without Chromium" OFF)

hone_lua_test(report_command)

find_program(HONE_CHROMIUM NAMES chromium chromium-browser)
if(HONE_CHROMIUM)
  hone_lua_test(report_page ENVIRONMENT HONE_CHROMIUM=${HONE_CHROMIUM})
elseif(HONE_REQUIRE_BROWSER_TESTS)
  message(FATAL_ERROR "The browser tests are required, but chromium is not on PATH")
else()
  hone_skipped_test(report_page "chromium is not on PATH")
endif()
